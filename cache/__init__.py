"""Memoisation on disk. It holds only what can be recomputed, and never a pickle."""
