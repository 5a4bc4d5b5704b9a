"""Many sets of texts at once, and pairs of them to contrast."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from polite_tui.analysis.arrays import Array, batches, is_new, marked, offsets_of, stable_order
from polite_tui.analysis.statistics.groupings import Cells, Grouping

TextSets = Any
"""A sparse (sets, units) matrix of ones, or of True where memory matters."""
EVERY_UNIT = -1
"""This stands for the whole that has all units, which needs no row of its own."""
_UNITS_AT_ONCE = 1 << 19


def text_sets(set_of: Array, unit_of: Array, sets: int, units: int) -> TextSets:
    """Make sets from memberships, which may repeat. One with a negative number is passed over."""
    counted = (set_of >= 0) & (unit_of >= 0)
    cells = (set_of[counted], unit_of[counted])
    return sparse.csr_matrix((np.ones(len(cells[0])), cells), shape=(sets, units)).sign()


def sets_of_units(members: Sequence[Array], units: int) -> TextSets:
    set_of = np.repeat(np.arange(len(members)), list(map(len, members)))
    return text_sets(set_of, np.concatenate([np.zeros(0, int), *members]), len(members), units)


def sets_of_sorted(members: Array, offsets: Array, units: int, dtype: type = float) -> TextSets:
    """Make sets from a flat array in which each set's units ascend, and none repeats."""
    return sparse.csr_matrix((np.ones(len(members), dtype), members, offsets), (len(offsets) - 1, units))


def sizes_of(sets: TextSets) -> Array:
    return np.diff(np.asarray(sets.indptr))


class Summands:
    """These (units, columns) values, dense or sparse, are summed over sets. Their total is kept."""

    def __init__(self, of_units: Any) -> None:
        self._of_units = of_units
        self._total = (
            np.ones((1, of_units.shape[0])) @ of_units if sparse.issparse(of_units) else of_units.sum(axis=0)
        )

    def over(self, sets: TextSets) -> Array:
        """Give a row for each set, and a last one for EVERY_UNIT."""
        sums = sets @ self._of_units
        return np.vstack([sums.toarray() if sparse.issparse(sums) else sums, self._total])


@dataclass(frozen=True, eq=False)
class Pairs:
    """In each pair, the second side is what a whole has beyond the first side.

    Thousands of phrases share a few large wholes, so each whole is summed only once.
    """

    sets: TextSets
    first: Array
    """(pairs,) rows of `sets`."""
    whole: Array
    """(pairs,) rows of `sets`, or EVERY_UNIT; each includes its first side."""

    @classmethod
    def apart(cls, first: TextSets, second: TextSets) -> "Pairs":
        """Set each row against the same row of the other matrix. A unit on both sides is left out."""
        shared, count = first.multiply(second), first.shape[0]
        sets = sparse.vstack([first - shared, first + second - 2 * shared], format="csr")
        return cls(sets, np.arange(count), np.arange(count) + count)

    @classmethod
    def of_masks(cls, first: Array, second: Array) -> "Pairs":
        """Make one pair, from whether each unit is on its first side or on its second. None is on both."""
        whole = first | second
        members = [np.flatnonzero(each) for each in ([first] if whole.all() else [first, whole])]
        sets = sets_of_sorted(np.concatenate(members), offsets_of(map(len, members)), len(whole))
        return cls(sets, np.array([0]), np.array([1 if len(members) > 1 else EVERY_UNIT]))

    @classmethod
    def each_against_the_rest(cls, groups: TextSets) -> "Pairs":
        """Set each group against all the units that it lacks."""
        count = groups.shape[0]
        return cls(groups, np.arange(count), np.full(count, EVERY_UNIT))

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: Array | slice) -> "Pairs":
        return Pairs(self.sets, self.first[chosen], self.whole[chosen])

    def in_batches(self) -> Iterator[tuple[Array, "Pairs"]]:
        """Yield the numbers of some pairs, and those pairs with only the sets that they need.

        So the memory that a test takes does not grow with the corpus. Pairs with one whole stay together.
        """
        order = stable_order(self.whole - EVERY_UNIT)
        wholes = self.whole[order]
        opens_group = is_new(wholes) | (wholes == EVERY_UNIT)
        starts = np.append(np.flatnonzero(opens_group), len(order))
        sizes = np.append(sizes_of(self.sets), 0)
        work = sizes[self.first[order]] + sizes[wholes] * opens_group
        for groups, _ in batches(offsets_of(work)[starts], _UNITS_AT_ONCE):
            chosen = order[starts[groups.start] : starts[groups.stop]]
            yield chosen, self[chosen].trimmed()

    def trimmed(self) -> "Pairs":
        is_needed = marked(np.concatenate([self.first, self.whole]), self.sets.shape[0])
        new_number = np.append(np.cumsum(is_needed) - 1, EVERY_UNIT)
        sets = self.sets if is_needed.all() else self.sets[np.flatnonzero(is_needed)]
        sets = sets_of_sorted(sets.indices, sets.indptr, sets.shape[1]) if sets.dtype == bool else sets
        return Pairs(sets, new_number[self.first], new_number[self.whole])

    @cached_property
    def sizes(self) -> Array:
        """(pairs, 2)"""
        return self.on_sides(np.append(sizes_of(self.sets), self.sets.shape[1]))

    def cells(self, grouping: Grouping) -> Cells:
        if grouping not in self._cells:
            self._cells[grouping] = Cells(self, grouping)
        return self._cells[grouping]

    @cached_property
    def _cells(self) -> dict[Grouping, Cells]:
        return {}

    def sums(self, summands: Summands) -> Array:
        """Sum over each side, which gives (pairs, 2, columns)."""
        return self.on_sides(summands.over(self.sets))

    def on_sides(self, of_sets: Array) -> Array:
        """From a total for each set and a last one for EVERY_UNIT, give the totals of each pair's sides."""
        return np.stack([of_sets[self.first], of_sets[self.whole] - of_sets[self.first]], axis=1)
