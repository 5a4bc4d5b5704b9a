"""A small reader for each format. Each takes a `Source` and a `Reading`, and gives a `Sheet`."""
