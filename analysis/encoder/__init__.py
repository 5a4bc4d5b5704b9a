"""The encoder turns a text into one contextual vector for each word."""
