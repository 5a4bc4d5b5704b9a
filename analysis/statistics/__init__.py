"""The tests and intervals behind contrasts and held-out evidence, which say how sure a pattern is."""
