"""How far a difference between two means strays by chance, when sides differ in spread and units cluster."""

from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.statistics.clustered import Added, ClusteredValues
from polite_tui.analysis.statistics.sets import Pairs, Summands
from polite_tui.analysis.statistics.units import Clustering

NO_SPREAD = 1e-9


class Variable:
    """A variable is a value for each unit, with what every pair of sides needs to know of all the units."""

    def __init__(self, values: Array, clusterings: tuple[Clustering, ...]) -> None:
        self.variance = float(values.var())
        self.moments = Summands(np.column_stack([values, values**2]))
        self.clustered = [ClusteredValues(values, each) for each in clusterings]
        self.nested = [
            (inner, outer)
            for inner, clustering in enumerate(clusterings)
            for outer, other in enumerate(clusterings)
            if (other.count, outer) < (clustering.count, inner) and clustering.lies_within(other)
        ]
        """In each of these pairs of clusterings, the first lies within the second."""


@dataclass(frozen=True, eq=False)
class Spread:
    """Each array has an entry for each pair. The variances are those of the difference between its means."""

    sums: Array
    """(pairs, 2, 2) Each side has the sum of its values, and that of their squares."""
    alike: Array
    """This variance holds if the two sides are alike in every way, and all units are independent."""
    welch: Array
    """This variance holds if each side has its own spread."""
    welch_freedom: Array
    clustered: Array
    """Clusters add this much to either variance."""
    cluster_freedom: Array
    fewest_clusters: Array
    """The side with fewer clusters is worth this many of equal size."""

    @classmethod
    def of(cls, pairs: Pairs, variable: Variable) -> "Spread":
        n, sums = pairs.sizes, pairs.sums(variable.moments)
        mean, total = sums[:, :, 0] / n, n.sum(axis=1)
        squares = (sums[:, :, 1] - n * mean**2).clip(min=0)
        together = sums[:, :, 1].sum(axis=1) / total - (sums[:, :, 0].sum(axis=1) / total) ** 2
        # A side whose units all have one value takes the corpus's variance.
        has_spread = squares > NO_SPREAD * n
        parts = np.where(has_spread, squares / np.maximum(n - 1, 1), variable.variance or 1.0) / n
        welch, measured = parts.sum(axis=1), np.where(has_spread, parts, 0).sum(axis=1)
        added = [each.added_to(pairs, sums, measured) for each in variable.clustered]
        clustered, freedom, fewest = _combined(added, variable.nested, len(pairs))
        return cls(
            sums=sums,
            alike=together.clip(min=0) * (1 / n).sum(axis=1),
            welch=welch,
            welch_freedom=welch**2 / (parts**2 / np.maximum(n - 1, 1)).sum(axis=1),
            clustered=clustered,
            cluster_freedom=freedom,
            fewest_clusters=fewest,
        )

    @property
    def variance(self) -> Array:
        return np.add(self.welch, self.clustered)

    @property
    def freedom(self) -> Array:
        """These are Satterthwaite's degrees of freedom for `variance`."""
        return freedom_of(
            self.variance, (self.welch, self.welch_freedom), (self.clustered, self.cluster_freedom)
        )

    @property
    def design_effect(self) -> Array:
        """Clusters make the sides worth this many times fewer units."""
        return np.asarray(1 + self.clustered / np.maximum(self.alike, NO_SPREAD))


def freedom_of(variance: Array, *estimated: tuple[Array, Array]) -> Array:
    """Give Satterthwaite's degrees of freedom for a variance, from each estimated part of it and its own."""
    uncertainty = sum(part**2 / freedom for part, freedom in estimated)
    return np.asarray(np.maximum(variance, NO_SPREAD) ** 2 / np.maximum(uncertainty, NO_SPREAD**3))


def _combined(added: list[Added], nested: list[tuple[int, int]], pairs: int) -> Added:
    """Clusterings that cross add up. One that lies within another adds only what that one has missed."""
    variances = [variance for variance, _, _ in added]
    for inner, outer in nested:
        variances[inner] = np.minimum(variances[inner], (added[inner][0] - added[outer][0]).clip(min=0))
    total = sum(variances, np.zeros(pairs))
    parts = [(variance, freedom) for variance, (_, freedom, _) in zip(variances, added, strict=True)]
    fewest = np.min([np.full(pairs, np.inf), *(each[2] for each in added)], axis=0)
    return total, freedom_of(total, *parts), fewest
