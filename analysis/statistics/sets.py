"""Many sets of texts at once, and pairs of them to contrast."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from polite_tui.analysis.arrays import Array

TextSets = Any
"""A sparse (sets, units) matrix of ones."""


def text_sets(set_of: Array, unit_of: Array, sets: int, units: int) -> TextSets:
    """Make sets from memberships, which may repeat. One with a negative number is passed over."""
    counted = (set_of >= 0) & (unit_of >= 0)
    cells = (set_of[counted], unit_of[counted])
    return sparse.csr_matrix((np.ones(len(cells[0])), cells), shape=(sets, units)).sign()


def sets_of_units(members: Sequence[Array], units: int) -> TextSets:
    set_of = np.repeat(np.arange(len(members)), list(map(len, members)))
    return text_sets(set_of, np.concatenate([np.zeros(0, int), *members]), len(members), units)


def sizes_of(sets: TextSets) -> Array:
    return np.diff(np.asarray(sets.indptr))


@dataclass(frozen=True, eq=False)
class Pairs:
    """In each pair, the second side is what a whole has beyond the first side.

    Thousands of phrases share a few large wholes, so each whole is summed only once.
    """

    sets: TextSets
    first: Array
    """(pairs,) rows of `sets`."""
    whole: Array
    """(pairs,) rows of `sets`; each includes its first side."""

    @classmethod
    def apart(cls, first: TextSets, second: TextSets) -> "Pairs":
        """Set each row against the same row of the other matrix. A unit on both sides is left out."""
        shared, count = first.multiply(second), first.shape[0]
        sets = sparse.vstack([first - shared, first + second - 2 * shared], format="csr")
        return cls(sets, np.arange(count), np.arange(count) + count)

    @classmethod
    def each_against_the_rest(cls, groups: TextSets) -> "Pairs":
        """Set each group against all the units that it lacks."""
        count, units = groups.shape
        sets = sparse.vstack([groups, sparse.csr_matrix(np.ones((1, units)))], format="csr")
        return cls(sets, np.arange(count), np.full(count, count))

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: Array | slice) -> "Pairs":
        return Pairs(self.sets, self.first[chosen], self.whole[chosen])

    @property
    def sizes(self) -> Array:
        """(pairs, 2)"""
        sizes = sizes_of(self.sets)
        return np.column_stack([sizes[self.first], sizes[self.whole] - sizes[self.first]])

    def sums(self, values: Any) -> Array:
        """Sum (units, columns), dense or sparse, over each side, which gives (pairs, 2, columns)."""
        totals = self.sets @ values
        if sparse.issparse(totals):
            totals = totals.toarray()
        return np.stack([totals[self.first], totals[self.whole] - totals[self.first]], axis=1)
