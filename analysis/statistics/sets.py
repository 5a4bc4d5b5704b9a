"""Many sets of texts at once, and pairs of them to contrast."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from polite_tui.analysis.arrays import (
    Array,
    batches,
    groups_of,
    is_new,
    joined_ranges,
    marked,
    offsets_of,
    stable_order,
)
from polite_tui.analysis.statistics.controls import Grouping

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

    def cells(self, grouping: Grouping) -> "Cells":
        if grouping not in self._cells:
            self._cells[grouping] = Cells(self, grouping)
        return self._cells[grouping]

    @cached_property
    def _cells(self) -> dict[Grouping, "Cells"]:
        return {}

    def sums(self, summands: Summands) -> Array:
        """Sum over each side, which gives (pairs, 2, columns)."""
        return self.on_sides(summands.over(self.sets))

    def on_sides(self, of_sets: Array) -> Array:
        """From a total for each set and a last one for EVERY_UNIT, give the totals of each pair's sides."""
        return np.stack([of_sets[self.first], of_sets[self.whole] - of_sets[self.first]], axis=1)


class Cells:
    """A cell holds the units that one set has in one group. A last set has all units.

    Units that are alone in their groups, as most often are, get no cells, since their sums say all.
    """

    def __init__(self, pairs: Pairs, grouping: Grouping) -> None:
        sets, count, shared = pairs.sets, grouping.count, grouping.shared
        self._wholes, self._side_sizes = pairs.whole, pairs.sizes
        units, offsets = sets.indices, sets.indptr
        if len(shared) < count:
            entries = np.flatnonzero(grouping.has_company.take(units))
            units, offsets = units.take(entries), np.searchsorted(entries, offsets)
        # Turning the matrix and turning it back sorts each set's units by group, in linear time.
        by_group = sparse.csr_matrix((units, grouping.of_unit.take(units), offsets), (sets.shape[0], count))
        by_group = by_group.tocsc().tocsr()
        self._units, opens_cell = by_group.data, np.append(is_new(by_group.indices), True)
        opens_cell[offsets] = True
        self._bounds = np.flatnonzero(opens_cell)
        own_groups = by_group.indices.take(self._bounds[:-1])
        own_offsets = np.searchsorted(self._bounds, offsets)
        self.group_of = np.append(own_groups, shared)
        self.sizes = np.append(np.diff(self._bounds), grouping.sizes[shared]).astype(float)
        self.offsets = np.append(own_offsets, len(self.sizes))

        lengths = np.diff(self.offsets)[pairs.first]
        self._pair_offsets = np.append(0, np.cumsum(lengths))
        self.pair_of = groups_of(self._pair_offsets)
        self.first = joined_ranges(self.offsets[pairs.first], lengths)
        """These are the cells of each pair's first side, and `whole` has its whole's in the same groups."""
        groups, wholes = self.group_of.take(self.first), pairs.whole.repeat(lengths)
        self.whole = len(own_groups) + (np.cumsum(grouping.sizes > 1) - 1).take(groups)
        if len(listed := np.flatnonzero(wholes >= 0)):
            keys = groups_of(own_offsets) * count + own_groups
            self.whole[listed] = np.searchsorted(keys, wholes.take(listed) * count + groups.take(listed))
        self.first_sizes, self.whole_sizes = self.sizes.take(self.first), self.sizes.take(self.whole)
        self.alone = pairs.sizes - pairs.on_sides(self.over_sets(self.sizes))
        """(pairs, 2) Each side has this many units that are alone."""

    def sums(self, values: Array, of_groups: Array) -> Array:
        """Sum the units' values in each cell. `of_groups` has their sums in the groups that are shared."""
        sums = np.diff(np.append(0, np.cumsum(values.take(self._units))).take(self._bounds))
        return np.append(sums, of_groups)

    def over_sets(self, of_cells: Array) -> Array:
        return _sums_between(of_cells, self.offsets)

    def over_whole(self, of_cells: Array) -> Array:
        return np.take(self.over_sets(of_cells), self._wholes)

    def over_first(self, terms: Array) -> Array:
        """Sum, for each pair, terms that have an entry for each of `first`."""
        return _sums_between(terms, self._pair_offsets)

    @cached_property
    def concentration(self) -> Array:
        """(pairs, 2) This is the sum of the squared shares that a side has in each group."""
        first, whole = self.first_sizes, self.whole_sizes
        of_second = self.over_whole(self.sizes**2) - self.over_first(first * (2 * whole - first))
        squares = np.column_stack([self.over_first(first**2), of_second]) + self.alone
        return np.asarray(squares / self._side_sizes**2.0)


def _sums_between(values: Array, offsets: Array) -> Array:
    sums, is_filled = np.zeros(len(offsets) - 1), offsets[:-1] < offsets[1:]
    sums[is_filled] = np.add.reduceat(values, offsets[:-1][is_filled]) if len(values) else 0
    return sums
