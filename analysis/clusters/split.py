"""Equation 1 of the paper, and Algorithm 1 for one node: the pair of centres whose split gains most."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from polite_tui.analysis.arrays import Array

MAX_PAIRS = 20_000
GAIN_DECIMALS = 10
"""Gains that agree to this many decimals are equal, and the earlier pair wins."""

_FEWEST_CENTRES = 201  # It takes this many centres to make MAX_PAIRS pairs.
_MAX_DISTANCES = 1 << 25
_BLOCK_CELLS = 1 << 17
_BLOCK_DISTANCES = 1 << 21


def n_log_n(largest: int) -> Array:
    """Tabulate n·log₂(n) for every count up to `largest`, so that scoring a split takes no logarithm."""
    counts = np.arange(largest + 1)
    return np.multiply(counts, np.log2(np.maximum(counts, 1)))


def information_gain(parent: Array, first: Array, table: Array) -> Array:
    """Equation 1: the parent's entropy less its children's, which are weighted by size.

    `parent` and `first` count each label, along their first axis, in a node and in its first child.
    `table` is `n_log_n` of at least the node's size.
    """

    def total_entropy(counts: Array) -> Array:
        return np.asarray(table[counts.sum(axis=0)] - table[counts].sum(axis=0))

    children = total_entropy(first) + total_entropy(parent - first)
    return np.asarray((total_entropy(parent) - children) / parent.sum(axis=0)).clip(min=0)


def squared_distances(centres: Array, vectors: Array) -> Array:
    """Return the squared distances, as (centres, vectors).

    Products of float16 are exact in float64, so threads cannot change a split.
    """
    wide = centres.astype(np.float64)
    lengths = np.einsum("ij,ij->i", wide, wide)[:, None]
    distances = np.empty((len(centres), len(vectors)), np.float32)
    step = max(1, _BLOCK_DISTANCES // max(wide.shape))
    for start in range(0, len(vectors), step):
        is_whole = centres is vectors and len(wide) <= step
        block = wide if is_whole else vectors[start : start + step].astype(np.float64)
        block_lengths = np.einsum("ij,ij->i", block, block)
        distances[:, start : start + step] = lengths - 2 * (wide @ block.T) + block_lengths
    return np.maximum(distances, 0, out=distances)


def pool_size(uses: int) -> int:
    """A very frequent word draws its pairs from a pool of its uses, so that its distances fit in memory."""
    return min(uses, max(_FEWEST_CENTRES, _MAX_DISTANCES // max(uses, 1)))


def goes_first(centres: Array, vectors: Array) -> Array:
    """Whether each vector is nearer the first of two centres. A tie goes to the second."""
    distances = squared_distances(centres, vectors)
    return np.asarray(distances[0] < distances[1])


@dataclass(frozen=True)
class Split:
    centres: Array
    """(2,) The indices, among the node's uses, of the two centres."""
    in_first: Array
    """(uses,) Whether each use goes to the first child."""
    gain: float


class CentrePairs:
    """Each pair of centres partitions a node's uses. The partitions do not depend on the labels."""

    def __init__(self, vectors: Array, rng: "np.random.Generator") -> None:
        count, pool = len(vectors), pool_size(len(vectors))
        self._pool = np.arange(count) if count <= pool else np.sort(rng.choice(count, pool, replace=False))
        self._first, self._second = _pairs(len(self._pool), rng)
        self._distances = squared_distances(vectors if count <= pool else vectors[self._pool], vectors)
        self._table = n_log_n(count)

    def best_split(self, label_of: Array) -> Split:
        """Algorithm 1 for one node: try each pair, and keep the one that gains most."""
        parent, columns = _label_columns(label_of[None])
        firsts = np.concatenate(list(self._count_first_sides(columns)), axis=1)
        gains = information_gain(parent, firsts.astype(np.intp), self._table)[:, 0].round(GAIN_DECIMALS)
        best = int(gains.argmax())
        first, second = self._first[best], self._second[best]
        in_first = self._distances[first] < self._distances[second]
        return Split(self._pool[[first, second]], in_first, float(gains[best]))

    def best_gains(self, labellings: Array) -> Array:
        """Return the best gain of the same search under each row of (labellings, uses)."""
        parent, columns = _label_columns(labellings)
        blocks = self._extremes(columns[:1]) if len(parent) == 2 else self._count_first_sides(columns)
        gains = [information_gain(parent, block.astype(np.intp), self._table).max(axis=0) for block in blocks]
        return np.asarray(np.max(gains, axis=0)).round(GAIN_DECIMALS)

    def _count_first_sides(self, columns: Array) -> Iterator[Array]:
        """Count every label on each pair's first side, and yield blocks of (labels, pairs, labellings)."""
        labels, uses, labellings = columns.shape
        step = max(32, _BLOCK_CELLS // max(uses, labels * labellings))
        for start in range(0, len(self._first), step):
            block = slice(start, start + step)
            in_first = self._distances[self._first[block]] < self._distances[self._second[block]]
            yield in_first.astype(np.float32) @ columns

    def _extremes(self, first_label: Array) -> Iterator[Array]:
        """Yield only the first sides that can win, when there are two labels.

        Among sides of one size, the gain is convex in the count of either label. So only the sides with the
        lowest and the highest count can win.
        """
        and_all = np.pad(first_label, [(0, 0), (0, 0), (0, 1)], constant_values=1)
        (counts,) = np.concatenate(list(self._count_first_sides(and_all)), axis=1)
        counts = counts[np.argsort(counts[:, -1])]
        sizes, starts = np.unique(counts[:, -1], return_index=True)
        groups = np.split(counts[:, :-1], starts[1:])
        step = max(1, _BLOCK_CELLS // counts.shape[1])
        for extreme, start in product((np.minimum, np.maximum), range(0, len(groups), step)):
            found = np.array([extreme.reduce(group) for group in groups[start : start + step]])
            yield np.array([found, sizes[start : start + step, None] - found])


def _label_columns(labellings: Array) -> tuple[Array, Array]:
    """Return the present labels' counts and indicators.

    Their shapes are (labels, 1, labellings) and (labels, uses, labellings).
    """
    has_label = labellings == np.flatnonzero(np.bincount(labellings[0]))[:, None, None]
    return has_label.sum(axis=2)[:, None], has_label.transpose(0, 2, 1).astype(np.float32, order="C")


def _pairs(count: int, rng: "np.random.Generator") -> tuple[Array, Array]:
    """Return all pairs i < j in order, or a sample of MAX_PAIRS of them."""
    total = count * (count - 1) // 2
    ranks = np.arange(total) if total <= MAX_PAIRS else np.sort(rng.choice(total, MAX_PAIRS, replace=False))
    rows = np.arange(count)
    row_starts = rows * (2 * count - rows - 1) // 2
    first = np.searchsorted(row_starts, ranks, side="right") - 1
    return first, ranks - row_starts[first] + first + 1
