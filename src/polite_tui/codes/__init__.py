"""The user's own codes: how they are stored, and where each stands in the corpus that is open."""
