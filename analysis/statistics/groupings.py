"""A grouping joins units that tend to be alike. Cells say how the sides of pairs fall into its groups."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from polite_tui.analysis.arrays import Array, groups_of, is_new, joined_ranges, stable_order
from polite_tui.analysis.corpus.pools import Pools

if TYPE_CHECKING:
    from polite_tui.analysis.statistics.sets import Pairs

Kind = Literal["named", "found", "held", "partners", "template", "text"]


@dataclass(frozen=True, eq=False)
class Grouping:
    name: str
    of_unit: Array
    """The groups are numbered from 0, with no gaps."""
    kind: Kind = "named"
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
        sets, count, shared = pairs.sets, grouping.count, grouping.shared
        self._wholes, self._side_sizes = pairs.whole, pairs.sizes
        entries = np.flatnonzero(grouping.has_company.take(sets.indices))
        units = sets.indices.take(entries)
        set_of = groups_of(np.searchsorted(entries, sets.indptr))
        keys = set_of * count + grouping.of_unit.take(units)
        order = stable_order(keys)
        keys, self._units = keys.take(order), units.take(order)
        self._starts = np.flatnonzero(is_new(keys))
        keys, set_of = keys.take(self._starts), set_of.take(self._starts)
        self.group_of = np.append(keys - set_of * count, shared)
        self.sizes = np.append(np.diff(self._starts, append=len(order)), grouping.sizes[shared]).astype(float)
        self.offsets = np.append(np.searchsorted(set_of, np.arange(sets.shape[0] + 1)), len(self.sizes))

        lengths = np.diff(self.offsets)[pairs.first]
        self._pair_offsets = np.append(0, np.cumsum(lengths))
        self.pair_of = groups_of(self._pair_offsets)
        self.first = joined_ranges(self.offsets[pairs.first], lengths)
        """These are the cells of each pair's first side, and `whole` has its whole's in the same groups."""
        groups, wholes = self.group_of.take(self.first), pairs.whole.take(self.pair_of)
        self.whole = len(keys) + (np.cumsum(grouping.sizes > 1) - 1).take(groups)
        listed = np.flatnonzero(wholes >= 0)
        self.whole[listed] = np.searchsorted(keys, wholes.take(listed) * count + groups.take(listed))
        self.first_sizes, self.whole_sizes = self.sizes.take(self.first), self.sizes.take(self.whole)
        self.alone = pairs.sizes - pairs.on_sides(self.over_sets(self.sizes))
        """(pairs, 2) Each side has this many units that are alone."""

    def sums(self, values: Array, of_groups: Array) -> Array:
        """Sum the units' values in each cell. `of_groups` has their sums in the groups that are shared."""
        return np.append(
            _sums_between(values.take(self._units), np.append(self._starts, len(self._units))), of_groups
        )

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
