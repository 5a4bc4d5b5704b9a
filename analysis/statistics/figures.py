"""What contrasts give, in arrays with a row for each."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from statistics import NormalDist

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.statistics.evidence import FALSE_DISCOVERY_RATE

POWER = 0.8
FEWEST_CLUSTERS = 4
TESTED, FEW_CLUSTERS, DETERMINED = range(3)
"""A pair is not tested if a side has too few clusters, or if the controls determine who is on which side."""
_IN_PAIRS = ("n", "mean", "interval", "controlled_interval", "adjusted_interval")


@dataclass(frozen=True, eq=False)
class Figures:
    pair: Array
    """Each row is about this pair of sets. With three labels or more, a pair has a row for each."""
    label: Array
    """The means are shares of this label. It is NO_LABEL for scores."""
    n: Array
    """(rows, 2) units."""
    mean: Array
    """(rows, 2)"""
    interval: Array
    """(rows, 2) 95%, of the first mean less the second."""
    odds_ratio: Array
    """It is NaN for scores."""
    controlled: Array
    """This is the effect when the controls are held constant. It is NaN without controls."""
    controlled_interval: Array
    adjusted: Array
    """This is the effect beyond the other words. It is NaN where those alone tell the sides apart."""
    adjusted_interval: Array
    chance_error: Array
    """The effect would have this standard error if the sides were alike."""
    p: Array
    untested: Array
    """This is TESTED, or else the reason why p is 1."""
    q: Array
    """It is NaN for single tests."""
    candidates: Array
    """q is corrected over this many rows."""

    @classmethod
    def joined(cls, parts: Sequence["Figures"]) -> "Figures":
        names = [field.name for field in fields(cls)]
        if not parts:
            return cls(**{name: np.zeros((0, 2) if name in _IN_PAIRS else 0, int) for name in names})
        if len(parts) == 1:
            return parts[0]
        return cls(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in names})

    def __len__(self) -> int:
        return len(self.pair)

    def __getitem__(self, rows: Array) -> "Figures":
        return Figures(**{field.name: getattr(self, field.name)[rows] for field in fields(self)})

    @property
    def effect(self) -> Array:
        return np.subtract(self.mean[:, 0], self.mean[:, 1])

    @property
    def tested_effect(self) -> Array:
        """p and q are of this effect: the controlled one, if there is one."""
        return np.where(np.isnan(self.controlled), self.effect, self.controlled)

    @property
    def confirmed(self) -> Array:
        return np.less_equal(self.q, FALSE_DISCOVERY_RATE)

    def corrected(self) -> "Figures":
        """Add Benjamini and Hochberg's q, over all these rows."""
        if not len(self):
            return self
        # SciPy has this too, but importing its `stats` takes longer than testing a small corpus.
        order, q = np.argsort(self.p), np.empty(len(self))
        scaled = self.p[order] * (len(self) / np.arange(1, len(self) + 1))
        q[order] = np.minimum.accumulate(scaled[::-1])[::-1].clip(max=1)
        return replace(self, q=q, candidates=np.full(len(self), len(self)))

    def detectable(self) -> Array:
        """Give the effect that each row needs to be confirmed four times in five, were it the only one."""
        normal = NormalDist()
        errors = normal.inv_cdf(1 - FALSE_DISCOVERY_RATE / (2 * self.candidates.mean())) + normal.inv_cdf(
            POWER
        )
        return np.multiply(errors, self.chance_error)
