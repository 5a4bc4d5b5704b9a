"""Algorithm 1 of the paper, for one node: the pair of centres whose split gains most."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.gain import information_gain, n_log_n

MAX_PAIRS = 20_000
GAIN_DECIMALS = 10
"""Gains that agree this far are equal, and the earlier pair wins."""

_FEWEST_CENTRES = 201  # The fewest that make MAX_PAIRS pairs.
_MAX_DISTANCES = 1 << 25
_BLOCK_CELLS = 1 << 17
_BLOCK_USES = 4096


def squared_distances(centres: Array, vectors: Array) -> Array:
    """(centres, vectors). Products of float16 are exact in float64, so threads cannot change a split."""
    wide = centres.astype(np.float64)
    lengths = np.einsum("ij,ij->i", wide, wide)[:, None]
    distances = np.empty((len(centres), len(vectors)), np.float32)
    for start in range(0, len(vectors), _BLOCK_USES):
        block = wide if centres is vectors and len(wide) <= _BLOCK_USES else None
        block = vectors[start : start + _BLOCK_USES].astype(np.float64) if block is None else block
        distances[:, start : start + _BLOCK_USES] = (
            lengths - 2 * (wide @ block.T) + np.einsum("ij,ij->i", block, block)
        )
    return np.maximum(distances, 0, out=distances)


def goes_first(centres: Array, vectors: Array) -> Array:
    """Whether each vector is nearer the first of two centres. A tie goes to the second."""
    distances = squared_distances(centres, vectors)
    return np.less(distances[0], distances[1])


@dataclass(frozen=True)
class Split:
    centres: Array
    """(2,) indices of the node's uses."""
    in_first: Array
    """(uses,)"""
    gain: float


class Candidates:
    """The partitions of a node's uses that pairs of centres make. They do not depend on the labels."""

    def __init__(self, vectors: Array, rng: np.random.Generator) -> None:
        count = len(vectors)
        # A very frequent word draws its pairs from a pool, so that its distances fit in memory.
        pool = max(_FEWEST_CENTRES, _MAX_DISTANCES // count)
        self._pool = np.arange(count) if count <= pool else np.sort(rng.choice(count, pool, replace=False))
        self._first, self._second = _pairs(len(self._pool), rng)
        self._distances = squared_distances(vectors if count <= pool else vectors[self._pool], vectors)

    def best_split(self, label_of: Array) -> Split:
        gains = np.concatenate([block[:, 0] for block in self._gains(label_of[None])]).round(GAIN_DECIMALS)
        best = int(gains.argmax())
        first, second = self._first[best], self._second[best]
        in_first = self._distances[first] < self._distances[second]
        return Split(self._pool[[first, second]], in_first, float(gains[best]))

    def best_gains(self, labellings: Array) -> Array:
        """What the same search gains under each of (labellings, uses)."""
        best: Array = np.max([block.max(axis=0) for block in self._gains(labellings)], axis=0)
        return best.round(GAIN_DECIMALS)

    def _gains(self, labellings: Array) -> Iterator[Array]:
        """Blocks of (pairs, labellings). One matrix product counts every label on each first side."""
        labels, uses = np.flatnonzero(np.bincount(labellings[0])), labellings.shape[1]
        has_label = labellings == labels[:, None, None]
        parent = has_label.sum(axis=2)[:, None]
        columns = has_label.transpose(0, 2, 1).astype(np.float32)
        table = n_log_n(uses)
        step = max(32, _BLOCK_CELLS // max(uses, len(labels) * len(labellings)))
        for start in range(0, len(self._first), step):
            first, second = self._first[start : start + step], self._second[start : start + step]
            in_first = (self._distances[first] < self._distances[second]).astype(np.float32)
            yield information_gain(parent, (in_first @ columns).astype(np.intp), table)


def _pairs(count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """All pairs i < j in order, or a sample of MAX_PAIRS of them."""
    total = count * (count - 1) // 2
    ranks = np.arange(total) if total <= MAX_PAIRS else np.sort(rng.choice(total, MAX_PAIRS, replace=False))
    rows = np.arange(count)
    row_starts = rows * (2 * count - rows - 1) // 2
    first = np.searchsorted(row_starts, ranks, side="right") - 1
    return first, ranks - row_starts[first] + first + 1
