"""Whether a cluster's lean holds on texts that its tree never saw. It never feeds a classifier."""

import math
from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.statistics.lean import expected_label

FEWEST_TO_TEST = 5
FALSE_DISCOVERY_RATE = 0.05
CONFIRMED, NOT_CONFIRMED, TOO_FEW = "confirmed", "not confirmed", "too few to tell"
_Z_95 = 1.959964


@dataclass(frozen=True)
class Evidence:
    """How one cluster fared on the distinct dev and test texts."""

    n: int
    right: int
    """Those with the label that the cluster leans to; without a lean, with its majority label."""
    q: float | None
    """The binomial test against the label's base rate, after Benjamini–Hochberg; None if untested."""
    design_effect: float = 1.0
    """This many texts tell as much as one independent text, since they share speakers or the like."""

    @property
    def accuracy(self) -> float | None:
        return self.right / self.n if self.n else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% Wilson interval of the accuracy."""
        return (
            wilson_interval(self.right / self.design_effect, self.n / self.design_effect) if self.n else None
        )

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


def weigh_evidence(corpus: Corpus, row_of: Array, node_of: Array, counts: Array, lean_of: Array) -> HeldOut:
    """`row_of` and `node_of` have an entry for each use, the latter negative where it is in no cluster.

    `counts` and `lean_of` are the nodes' own, from training.
    """
    from scipy.special import betainc
    from scipy.stats import false_discovery_control

    has_lean = lean_of != NO_LABEL
    expected = expected_label(counts, lean_of)
    counted = corpus.held_out[row_of] & (node_of >= 0)
    nodes, rows = np.unique(np.stack([node_of[counted], row_of[counted]]), axis=1)
    n = np.bincount(nodes, minlength=len(counts))
    is_right = corpus.label_of[rows] == expected[nodes]
    right = np.bincount(nodes[is_right], minlength=len(counts))
    base_rate = corpus.label_shares(corpus.held_out)[expected]
    design_effect = np.ones(len(counts))
    for group_of in () if corpus.kin_of is None else corpus.kin_of:
        of_tie = _design_effects(nodes, group_of[rows], is_right - base_rate[nodes], len(counts))
        design_effect = np.maximum(design_effect, of_tie)
    q = np.full(len(counts), np.nan)
    if len(tested := np.flatnonzero(n >= FEWEST_TO_TEST)):
        # This is the binomial tail, in a form that takes the fractional counts of independent texts.
        hits, misses = (right / design_effect)[tested], ((n - right) / design_effect)[tested]
        p = np.where(hits > 0, betainc(hits, misses + 1, base_rate[tested]), 1.0)
        # A cluster without a lean makes no claim, so there is nothing to confirm.
        q[tested] = false_discovery_control(np.where(has_lean[tested], p, 1.0))
    return HeldOut(n, right, q, design_effect)


def _design_effects(nodes: Array, groups: Array, surprise: Array, count: int) -> Array:
    """Give each node's variance with groups as units, over that with texts.

    Both are taken around the base rate, so twenty texts of one speaker that all agree count as one.
    """
    width = int(groups.max(initial=0)) + 1
    cells, cell_of = np.unique(nodes.astype(np.int64) * width + groups, return_inverse=True)
    by_groups = np.bincount(cells // width, np.bincount(cell_of, surprise) ** 2, count)
    by_texts = np.bincount(nodes, surprise**2, count)
    return np.asarray(np.divide(by_groups, by_texts, out=np.ones(count), where=by_texts > 0))


def wilson_interval(right: float, n: float) -> tuple[float, float]:
    low, high = wilson_bounds(np.array(right), np.array(n))
    return max(0.0, float(low)), min(1.0, float(high))


def wilson_bounds(right: Array, n: Array) -> tuple[Array, Array]:
    # Written out, since importing scipy.stats would double the time of a warm start.
    centre = right + _Z_95**2 / 2
    reach = _Z_95 * np.sqrt(right * (n - right) / n + _Z_95**2 / 4)
    return (centre - reach) / (n + _Z_95**2), (centre + reach) / (n + _Z_95**2)
