"""Features, politeness strategies, linear models and their evaluation."""
