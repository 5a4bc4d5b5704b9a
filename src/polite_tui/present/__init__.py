"""Results put into words, tables and records, the same on screen and in a file."""
