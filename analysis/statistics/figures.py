"""What contrasts give, in arrays with a row for each."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from statistics import NormalDist

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.statistics.evidence import FALSE_DISCOVERY_RATE

POWER = 0.8
FEWEST_GROUPS = 4
NONE = TESTED = -1
DETERMINED, REVERSED = -2, -3
_IN_PAIRS = ("n", "mean", "interval", "raw_interval", "adjusted_interval")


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
    effect: Array
    """This is the first side's coefficient under the design. The interval and p are of the same model."""
    interval: Array
    """(rows, 2) 95%"""
    raw_interval: Array
    """(rows, 2) 95%, of the first mean less the second."""
    odds_ratio: Array
    """It is that of the two shares, and NaN for scores."""
    adjusted: Array
    """This is the effect beyond the other words. It is NaN where those alone tell the sides apart."""
    adjusted_interval: Array
    chance_error: Array
    """The effect would have this standard error if the sides were alike."""
    left: Array
    """The design leaves this share of the information that the sides would have without it."""
    design_effect: Array
    p: Array
    untested: Array
    """TESTED; DETERMINED by the controls; REVERSED by a checked column; or the place of a grouping of
    which a side has too few groups."""
    goes_with: Array
    """Each bit stands for one of the design's `suspects`, and is set if that one weakened the result."""
    inseparable: Array
    """These bits are set for the suspects that all but coincide with the sides, and were let go."""
    within: Array
    """The effect is that within the groups of the grouping at this place in the design, or this is NONE."""
    varies_in: Array
    """This many of those groups have both sides."""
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

    def with_rows(self, rows: Array, others: "Figures") -> "Figures":
        if not len(rows):
            return self
        changed = {field.name: getattr(self, field.name).copy() for field in fields(self)}
        for name, column in changed.items():
            column[rows] = getattr(others, name)
        return Figures(**changed)

    @property
    def raw(self) -> Array:
        return np.subtract(self.mean[:, 0], self.mean[:, 1])

    @property
    def confirmed(self) -> Array:
        return np.less_equal(self.q, FALSE_DISCOVERY_RATE)

    def corrected(self, counts: Array | bool = True) -> "Figures":
        """Add q, over all these rows. A row that does not count can never be confirmed."""
        q = corrected(np.where(counts, self.p, 1.0))
        return replace(self, q=q, candidates=np.full(len(self), len(self)))

    def detectable(self) -> Array:
        """Give the effect that each row needs to be confirmed four times in five, were it the only one."""
        deviate = NormalDist().inv_cdf
        errors = deviate(1 - FALSE_DISCOVERY_RATE / (2 * self.candidates.mean())) + deviate(POWER)
        return np.multiply(errors, self.chance_error)


def corrected(p: Array) -> Array:
    """Give Benjamini and Hochberg's q. Importing SciPy's takes longer than testing a small corpus."""
    order, q = np.argsort(p), np.empty(len(p))
    scaled = p[order] * (len(p) / np.arange(1, len(p) + 1))
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1].clip(max=1)
    return q
