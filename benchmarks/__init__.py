"""Each measurement beside its baseline, in one run: see docs/performance.md."""
