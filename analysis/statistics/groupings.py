"""A grouping joins units that tend to be alike. Cells say how the sides of pairs fall into its groups."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from polite_tui.analysis.arrays import Array, groups_of, is_new, joined_ranges
from polite_tui.analysis.corpus.pools import Pools

if TYPE_CHECKING:
    from polite_tui.analysis.statistics.sets import Pairs

GroupingKind = Literal["named", "found", "held", "partners", "template", "text"]


@dataclass(frozen=True, eq=False)
class Grouping:
    name: str
    of_unit: Array
    """The groups are numbered from 0, with no gaps."""
    kind: GroupingKind = "named"
    """One that was found counts only for an outcome that it goes with. One that is held is a control.

    The last three kinds get no levels, and only widen the interval. A wording sways both partners in a
    conversation, so setting one against the other would cancel its effect.
    """
    is_sample: bool = True
    """Its groups stand for many others, in which the effect may differ. Periods do not."""

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.of_unit)

    @property
    def count(self) -> int:
        return len(self.sizes)

    @cached_property
    def worth(self) -> float:
        """Its groups are worth this many of equal size."""
        return float(len(self.of_unit) ** 2 / (self.sizes.astype(float) ** 2).sum())

    @cached_property
    def shared(self) -> Array:
        """These groups have several units."""
        return np.flatnonzero(self.sizes > 1)

    @cached_property
    def has_company(self) -> Array:
        return np.take(self.sizes > 1, self.of_unit)

    def lies_within(self, other: "Grouping") -> bool:
        """A few of its groups may not."""
        return len(Pools(self.of_unit).parted_by(other.of_unit)) - self.count <= 0.1 * len(self.shared)


class Cells:
    """A cell holds the units that one set has in one group. A last set has all units.

    Units that are alone in their groups, as most often are, get no cells, since their sums say all.
    """

    def __init__(self, pairs: "Pairs", grouping: Grouping) -> None:
        from scipy.sparse import csr_matrix

        sets, count, shared = pairs.sets, grouping.count, grouping.shared
        self._wholes, self._side_sizes = pairs.whole, pairs.sizes
        units, offsets = sets.indices, sets.indptr
        if len(shared) < count:
            entries = np.flatnonzero(grouping.has_company.take(units))
            units, offsets = units.take(entries), np.searchsorted(entries, offsets)
        # Turning the matrix and turning it back sorts each set's units by group, in linear time.
        by_group = (
            csr_matrix((units, grouping.of_unit.take(units), offsets), (sets.shape[0], count)).tocsc().tocsr()
        )
        self._units, opens_cell = by_group.data, np.append(is_new(by_group.indices), True)
        opens_cell[offsets] = True
        self._bounds = np.flatnonzero(opens_cell)
        own_groups, own_offsets = (
            by_group.indices.take(self._bounds[:-1]),
            np.searchsorted(self._bounds, offsets),
        )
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
