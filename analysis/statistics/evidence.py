"""How each cluster fared on texts that its tree never saw."""

import math
from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array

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
