"""A word's uses are points, which can be drawn on a plane or compared with a new use."""

import numpy as np

from polite_tui.analysis.arrays import Array


def principal_plane(vectors: Array) -> tuple[Array, float]:
    """Return the (uses, 2) points on the first two principal components, and their share of the variance."""
    centred = vectors.astype(np.float32) - vectors.mean(axis=0, dtype=np.float32)
    few = len(centred) < centred.shape[1]
    variances, axes = np.linalg.eigh(centred @ centred.T if few else centred.T @ centred)
    variances, axes = np.maximum(variances[::-1], 0), axes[:, ::-1]
    points = np.zeros((len(centred), 2), np.float32)
    found = axes[:, :2] * np.sqrt(variances[:2]) if few else centred @ axes[:, :2]
    points[:, : found.shape[1]] = found
    return points, float(variances[:2].sum() / max(variances.sum(), 1e-12))


def cosines(vectors: Array, vector: Array) -> Array:
    rows, one = vectors.astype(np.float32), vector.astype(np.float32)
    return np.asarray(rows @ one / np.maximum(np.linalg.norm(rows, axis=1) * np.linalg.norm(one), 1e-12))
