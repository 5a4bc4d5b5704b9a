"""Fitting, explaining, evaluating and saving the classifiers."""
