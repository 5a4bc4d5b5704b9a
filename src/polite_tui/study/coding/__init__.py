"""Coding: what can be coded, what the product suggests, and which item it offers next."""
