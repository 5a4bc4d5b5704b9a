"""How far a difference between two means strays by chance, when sides differ in spread and units cluster."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.statistics.figures import FEWEST_CLUSTERS
from polite_tui.analysis.statistics.sets import Pairs
from polite_tui.analysis.statistics.units import Clustering

NO_SPREAD = 1e-9


@dataclass(frozen=True, eq=False)
class Spread:
    """Each array has an entry for each pair. The variances are those of the difference between its means."""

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
    def of(cls, pairs: Pairs, values: Array, clusterings: tuple[Clustering, ...]) -> "Spread":
        n, sums = pairs.sizes, pairs.sums(np.column_stack([values, values**2]))
        mean, total = sums[:, :, 0] / n, n.sum(axis=1)
        squares = (sums[:, :, 1] - n * mean**2).clip(min=0)
        together = sums[:, :, 1].sum(axis=1) / total - (sums[:, :, 0].sum(axis=1) / total) ** 2
        # A side whose units all have one value takes the corpus's variance.
        has_spread = squares > NO_SPREAD * n
        parts = np.where(has_spread, squares / np.maximum(n - 1, 1), values.var() or 1.0) / n
        welch, measured = parts.sum(axis=1), np.where(has_spread, parts, 0).sum(axis=1)
        added = [_added_by(pairs, values, mean, measured, each) for each in clusterings]
        clustered, freedom, fewest = _combined(added, clusterings, len(pairs))
        return cls(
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


Added = tuple[Array, Array, Array]
"""These are the variance that clusters add, its degrees of freedom, and the fewest clusters on a side."""


def _combined(added: list[Added], clusterings: tuple[Clustering, ...], pairs: int) -> Added:
    """Clusterings that cross add up. One that lies within another adds only what that one has missed."""
    variances = [variance for variance, _, _ in added]
    for inner, clustering in enumerate(clusterings):
        for outer, other in enumerate(clusterings):
            if (other.count, outer) < (clustering.count, inner) and clustering.lies_within(other):
                variances[inner] = np.minimum(
                    variances[inner], (added[inner][0] - added[outer][0]).clip(min=0)
                )
    total = sum(variances, np.zeros(pairs))
    parts = [(variance, freedom) for variance, (_, freedom, _) in zip(variances, added, strict=True)]
    fewest = np.min([np.full(pairs, np.inf), *(each[2] for each in added)], axis=0)
    return total, freedom_of(total, *parts), fewest


def _added_by(pairs: Pairs, values: Array, mean: Array, independent: Array, clustering: Clustering) -> Added:
    """Take the larger of two estimates.

    One supposes that each cluster has a level of its own, and measures how far those levels spread in the
    whole corpus. It holds when one prolific speaker sets a side's mean, and so leaves no residual. The other
    is the cluster-robust variance with Bell and McCaffrey's correction, which supposes nothing.
    """
    n, count, units = pairs.sizes, clustering.count, len(values)
    # The real part counts a set's units in a cluster, and the imaginary part sums their values.
    members = sparse.csr_matrix((1 + 1j * values, (np.arange(units), clustering.of_unit)), (units, count))
    in_sets = (pairs.sets @ members).sorted_indices()
    first = in_sets[pairs.first].tocoo()
    pair, n_a, sum_a = first.row, first.data.real, first.data.imag
    whole = np.asarray(in_sets[pairs.whole[pair], first.col]).ravel() if len(pair) else first.data
    n_b, sum_b = whole.real - n_a, whole.imag - sum_a

    def per_pair(terms: Array) -> Array:
        return np.bincount(pair, terms, minlength=len(pairs))

    # Sums over a whole are made once for all its pairs, then corrected in the clusters of the first side.
    squares, products, size_squares, plain_size_squares = _over_clusters(in_sets)[:, pairs.whole]
    as_if_untouched = (whole.imag - whole.real * mean[pair, 1]) ** 2 * _leverage(
        whole.real, n.sum(axis=1)[pair]
    )
    untouched = (
        squares - 2 * mean[:, 1] * products + mean[:, 1] ** 2 * size_squares - per_pair(as_if_untouched)
    )
    influence_a = (sum_a - n_a * mean[pair, 0]) * np.sqrt(_leverage(n_a, n[pair, 0])) / n[pair, 0]
    influence_b = (sum_b - n_b * mean[pair, 1]) * np.sqrt(_leverage(n_b, n[pair, 1])) / n[pair, 1]
    robust = per_pair((influence_a - influence_b) ** 2) + untouched / n[:, 1] ** 2 - independent

    concentration = (
        np.column_stack([per_pair(n_a**2), plain_size_squares - per_pair(whole.real**2 - n_b**2)]) / n**2
    )
    imbalance = concentration.sum(axis=1) - 2 * per_pair(n_a * n_b) / n.prod(axis=1)
    modelled = _variance_between(values, clustering) * (imbalance - (1 / n).sum(axis=1))

    fewest = 1 / concentration.max(axis=1)
    freedom = np.where(robust > modelled, np.maximum(fewest - 1, 1), max(count - 1, 1))
    # A side of few units is judged as it is without clusters, so long as hardly any two share one.
    is_crowded = (1 / concentration < n / 2).any(axis=1)
    fewest = np.where(is_crowded, fewest, np.inf)
    freedom = np.where(fewest < FEWEST_CLUSTERS, np.minimum(freedom, 2), freedom)
    return np.maximum(robust, modelled).clip(min=0), freedom, fewest


def _over_clusters(in_sets: Any) -> Array:
    """Sum four terms over each set's clusters, as (4, sets)."""
    set_of = np.repeat(np.arange(in_sets.shape[0]), np.diff(in_sets.indptr))
    sizes, sums = in_sets.data.real, in_sets.data.imag
    weight = _leverage(sizes, np.bincount(set_of, sizes)[set_of])
    terms = (weight * sums**2, weight * sums * sizes, weight * sizes**2, sizes**2)
    return np.array([np.bincount(set_of, each, minlength=in_sets.shape[0]) for each in terms])


def _leverage(part: Array, whole: Array) -> Array:
    """A cluster pulls the mean towards itself, so its squared residual is too small by this factor."""
    return np.asarray(whole / np.maximum(whole - part, 1))


def _variance_between(values: Array, clustering: Clustering) -> float:
    """Estimate the variance of the clusters' own levels, with no more weight for a large one than a small."""
    if clustering.kind == "template":
        return float(values.var())  # Near copies are taken to be one text.
    sizes = np.bincount(clustering.of_unit)
    means = np.bincount(clustering.of_unit, values) / sizes
    within = ((values - means[clustering.of_unit]) ** 2).sum() / max(len(values) - len(sizes), 1)
    between = means.var() * len(sizes) / max(len(sizes) - 1, 1)
    return max(float(between - within * (1 / sizes).mean()), 0.0)
