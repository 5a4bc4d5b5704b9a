"""A grouping joins units that tend to be alike."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.pools import Pools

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
