"""The cache keeps results on disk. It holds only what can be recomputed, and never a pickle."""
