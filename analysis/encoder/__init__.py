"""From a text to one contextual vector per word."""
