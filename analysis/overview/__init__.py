"""The few kinds of wording that together account for most of an outcome."""
