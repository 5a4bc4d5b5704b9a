"""A writer for each file format, and the one table that lists them."""
