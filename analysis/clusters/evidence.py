"""Whether a cluster's lean holds on texts that its tree never saw. It never feeds a classifier."""

import math
from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.forest import Forest
from polite_tui.analysis.clusters.tree import NONE

FEWEST_TO_TEST = 5
FALSE_DISCOVERY_RATE = 0.05
CONFIRMED, NOT_CONFIRMED, TOO_FEW = "confirmed", "not confirmed", "too few to tell"
_Z_95 = 1.959964


@dataclass(frozen=True)
class Evidence:
    """How one cluster fared on the dev and test texts, each counted once."""

    n: int
    right: int
    q: float | None
    """The binomial test against the label's base rate, after Benjamini–Hochberg; None if untested."""

    @property
    def accuracy(self) -> float | None:
        return self.right / self.n if self.n else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% Wilson interval of the accuracy."""
        return wilson_interval(self.right, self.n) if self.n else None

    @property
    def confirmed(self) -> bool:
        return self.q is not None and self.q <= FALSE_DISCOVERY_RATE

    @property
    def verdict(self) -> str:
        return TOO_FEW if self.q is None else CONFIRMED if self.confirmed else NOT_CONFIRMED


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The evidence for every node of a forest."""

    n: Array
    right: Array
    q: Array

    def __getitem__(self, node: int) -> Evidence:
        q = float(self.q[node])
        return Evidence(int(self.n[node]), int(self.right[node]), None if math.isnan(q) else q)

    def ranked(self, *, confirmed_only: bool) -> Array:
        """The tested nodes, strongest first."""
        nodes = np.flatnonzero(self.q <= (FALSE_DISCOVERY_RATE if confirmed_only else 1))
        return nodes[np.lexsort((-self.right[nodes] / self.n[nodes], self.q[nodes]))]


def weigh_evidence(forest: Forest, text_of: Array, label_of: Array, held_out: Array) -> HeldOut:
    """`text_of` has a row per use; `label_of` and `held_out` have one per text."""
    from scipy.stats import binom, false_discovery_control

    nodes, labels = forest.counts.shape
    counted = held_out[text_of] & (forest.leaf_of != NONE)
    leaves, texts = np.unique(np.stack([forest.leaf_of[counted], text_of[counted]]), axis=1)
    n = np.bincount(leaves, minlength=nodes)
    right = np.bincount(leaves[label_of[texts] == forest.label_of[leaves]], minlength=nodes)
    q = np.full(nodes, np.nan)
    if len(tested := np.flatnonzero(n >= FEWEST_TO_TEST)):
        base_rate = np.bincount(label_of[held_out], minlength=labels) / held_out.sum()
        p = binom.sf(right[tested] - 1, n[tested], base_rate[forest.label_of[tested]])
        q[tested] = false_discovery_control(p)
    return HeldOut(n, right, q)


def wilson_interval(right: int, n: int) -> tuple[float, float]:
    # Written out, since importing scipy.stats would double the time of a warm start.
    centre = right + _Z_95**2 / 2
    reach = _Z_95 * math.sqrt(right * (n - right) / n + _Z_95**2 / 4)
    return max(0.0, (centre - reach) / (n + _Z_95**2)), min(1.0, (centre + reach) / (n + _Z_95**2))
