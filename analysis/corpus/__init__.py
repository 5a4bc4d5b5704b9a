"""Labelled texts, their splits and their words."""
