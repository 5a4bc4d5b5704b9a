"""Results as tables and records, for a terminal, a paper or a script."""
