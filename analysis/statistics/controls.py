"""What a design allows for: groupings of units that tend to be alike, and controls such as length."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import LENGTH, Corpus
from polite_tui.analysis.corpus.pools import Pools
from polite_tui.analysis.corpus.units import NO_UNIT, groups_of_rows
from polite_tui.analysis.corpus.values import MOST_STEPS

GroupingKind = Literal["named", "found", "held", "partners", "template", "text"]
_KNOTS = (0.05, 0.35, 0.65, 0.95)
_TAMED = (0.01, 0.99)
_FEWEST_LENGTHS = 7
"""Texts with fewer lengths are made from a few frames, which a curve would all but tell apart."""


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

    @property
    def is_informative(self) -> bool:
        """It tells some units apart, and joins others."""
        return self.count > 1 and len(self.shared) > 0

    def lies_within(self, other: "Grouping") -> bool:
        """A few of its groups may not."""
        return len(Pools(self.of_unit).parted_by(other.of_unit)) - self.count <= 0.1 * len(self.shared)


@dataclass(frozen=True, eq=False)
class Control:
    name: str
    kind: Literal["length", "curve", "terms"]
    of_row: Array
    """Each row has its number of words, its value (NaN for a missing one), or its category's number."""

    @classmethod
    def of(cls, corpus: Corpus, name: str, lengths: Array) -> "Control":
        """`lengths` counts the words of each row."""
        if name == LENGTH:
            return cls(LENGTH, "length", lengths)
        if name in corpus.columns and (column := corpus.column(name)).kind == "numbers":
            present = column.values[~np.isnan(column.values)]
            if len(np.unique(present)) > MOST_STEPS:
                return cls(name, "curve", column.numbers())
        return cls(name, "terms", np.unique(groups_of_rows(corpus, name), return_inverse=True)[1])

    def terms(self, unit_of: Array, is_pooled: bool) -> Any:
        """Give its predictors, as a sparse (units, terms) matrix. A unit has the mean of its rows."""
        from scipy import sparse

        rows = np.flatnonzero(unit_of != NO_UNIT)
        units, values = unit_of[rows], self.of_row[rows]
        sizes = np.bincount(units)
        if self.kind == "terms":
            return sparse.csr_matrix((1 / sizes[units], (units, values)))
        if self.kind == "length":
            words = np.bincount(units, values)
            logarithm = np.log(words if is_pooled else words / sizes)
            logarithm = (logarithm - logarithm.mean()) * (np.ptp(logarithm) > 0)
            powers = (1, 2) if len(np.unique(logarithm.round(9))) >= _FEWEST_LENGTHS else (1,)
            return sparse.csr_matrix(np.power.outer(logarithm, powers))
        # A missing cell gets a predictor of its own, so that its row still counts.
        is_missing = np.isnan(values)
        terms = np.zeros((len(values), len(_KNOTS)))
        if not is_missing.all():
            terms[~is_missing] = _curve(values[~is_missing])
        means = [np.bincount(units, each) / sizes for each in (*terms.T, is_missing)]
        return sparse.csr_matrix(np.column_stack(means))


def _curve(values: Array) -> Array:
    """Give a natural cubic spline's terms. A wild value gets one of its own, so that it tilts no other."""
    tamed = values.clip(*np.quantile(values, _TAMED, method="nearest"))
    standard = (tamed - tamed.mean()) / (tamed.std() or 1)
    *knots, last = np.quantile(standard, _KNOTS)
    bends = [
        ((standard - knot).clip(min=0) ** 3 - (standard - last).clip(min=0) ** 3) / (last - knot or 1)
        for knot in knots
    ]
    return np.column_stack([standard, *(bend - bends[-1] for bend in bends[:-1]), values - tamed])
