"""What the tests give: a cluster's lean and held-out evidence, and the figures of contrasts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from statistics import NormalDist

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.labels import NO_LABEL

SMALLEST_LEAD = 0.1
"""In standard deviations of one text's label: with two even labels, 55% against 50%."""
FEWEST_TO_TEST = 5
FALSE_DISCOVERY_RATE = 0.05
CONFIRMED, NOT_CONFIRMED, TOO_FEW = "confirmed", "not confirmed", "too few to tell"
_Z_95 = 1.959964
POWER = 0.8
FEWEST_GROUPS = 4
NO_GROUPING = TESTED = -1
DETERMINED, REVERSED = -2, -3
_IN_PAIRS = ("n", "mean", "interval", "raw_interval", "adjusted_interval")


def lean_of(counts: Array, base_rates: Array) -> Array:
    """(sets,) from (sets, labels) counts. NO_LABEL where no label stands out."""
    if counts.shape[1] < 2 or not base_rates.all():
        return np.full(len(counts), NO_LABEL)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    leads = (shares - base_rates) / np.sqrt(base_rates * (1 - base_rates))
    leads = leads.round(12)  # So that equal leads compare as equal.
    best = leads.max(axis=1)
    is_tie = (leads == best[:, None]).sum(axis=1) > 1
    return np.where((best >= SMALLEST_LEAD) & ~is_tie, leads.argmax(axis=1), NO_LABEL)


def expected_label(counts: Array, leans: Array) -> Array:
    """(sets,) what an unseen text is checked against: the lean, or without one the majority label."""
    return np.where(leans == NO_LABEL, counts.argmax(axis=1), leans)


@dataclass(frozen=True)
class Evidence:
    """How one cluster fared on the distinct dev and test texts."""

    n: int
    right: int
    """Those with the label that the cluster leans to; without a lean, with its majority label."""
    q: float | None
    """The one-sided test against the other held-out texts, after Benjamini–Hochberg; None if untested."""
    design_effect: float = 1.0
    """This many texts tell as much as one independent text, since they share speakers or the like."""

    @property
    def accuracy(self) -> float | None:
        return self.right / self.n if self.n else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% Wilson interval of the accuracy."""
        if not self.n:
            return None
        return wilson_interval(self.right / self.design_effect, self.n / self.design_effect)

    @property
    def confirmed(self) -> bool:
        return self.q is not None and self.q <= FALSE_DISCOVERY_RATE

    @property
    def verdict(self) -> str:
        if self.q is None:
            return TOO_FEW
        return CONFIRMED if self.confirmed else NOT_CONFIRMED


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The evidence for every node of a forest."""

    n: Array
    right: Array
    q: Array
    design_effect: Array

    def __getitem__(self, node: int) -> Evidence:
        n, right, q = int(self.n[node]), int(self.right[node]), float(self.q[node])
        return Evidence(n, right, None if math.isnan(q) else q, float(self.design_effect[node]))

    def ranked(self, *, confirmed_only: bool) -> Array:
        """The tested nodes, strongest first."""
        nodes = np.flatnonzero(self.q <= (FALSE_DISCOVERY_RATE if confirmed_only else 1))
        return nodes[np.lexsort((-self.right[nodes] / self.n[nodes], self.q[nodes]))]


def wilson_interval(right: float, n: float) -> tuple[float, float]:
    low, high = wilson_bounds(np.array(right), np.array(n))
    return max(0.0, float(low)), min(1.0, float(high))


def wilson_bounds(right: Array, n: Array) -> tuple[Array, Array]:
    # Written out, since importing scipy.stats would double the time of a warm start.
    centre = right + _Z_95**2 / 2
    reach = _Z_95 * np.sqrt(right * (n - right) / n + _Z_95**2 / 4)
    return (centre - reach) / (n + _Z_95**2), (centre + reach) / (n + _Z_95**2)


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
    """The effect is that within the groups of the grouping at this place in the design, if there is one."""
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


def error_of(interval: tuple[float, float]) -> float:
    """Give the standard error that a 95% interval stands for."""
    return (interval[1] - interval[0]) / (2 * _Z_95)


def p_of_differing(effects: Array, errors: Array) -> float:
    """Test whether the effects of separate groups lie further apart than their errors allow: Cochran's Q."""
    from scipy.special import chdtrc

    weights = 1 / errors**2
    return float(chdtrc(len(effects) - 1, weights @ (effects - np.average(effects, weights=weights)) ** 2))


def share_interval(has: Array, groupings: Sequence[Array]) -> tuple[float, float]:
    """Give Wilson's interval, as much wider as the units of one group are alike."""
    deviations = has - has.mean()
    alike = [(np.bincount(group_of, deviations) ** 2).sum() for group_of in groupings]
    design_effect = max([1, *(each / max(deviations @ deviations, 1e-9) for each in alike)])
    return wilson_interval(has.sum() / design_effect, len(has) / design_effect)


def mean_of(effects: Array, errors: Array, correlations: Array) -> tuple[float, tuple[float, float], float]:
    """Give the mean of some effects, with its interval and p."""
    mean, error = float(effects.mean()), math.sqrt(errors @ correlations @ errors) / len(effects)
    return mean, (mean - _Z_95 * error, mean + _Z_95 * error), 2 * NormalDist().cdf(-abs(mean) / error)
