"""How much the clusters of one kind add to the variance of a difference between two means."""

from typing import NamedTuple

import numpy as np

from polite_tui.analysis.arrays import Array, groups_of, is_new, joined_ranges, stable_order
from polite_tui.analysis.statistics.figures import FEWEST_CLUSTERS
from polite_tui.analysis.statistics.sets import EVERY_UNIT, Pairs, TextSets
from polite_tui.analysis.statistics.units import Clustering

Added = tuple[Array, Array, Array]
"""These are the variance that clusters add, its degrees of freedom, and the fewest clusters on a side."""


class _Cells(NamedTuple):
    """A cell holds the units that one set has in one cluster. Cells are sorted by set, then by cluster."""

    set_of: Array
    cluster_of: Array
    sizes: Array
    sums: Array


class ClusteredValues:
    """Most units are often alone in their clusters. Those are not gone through, since their sums say all."""

    def __init__(self, values: Array, clustering: Clustering) -> None:
        self._values, self._cluster_of, self._count = values, clustering.of_unit, clustering.count
        self._sizes, self._sums = np.bincount(self._cluster_of), np.bincount(self._cluster_of, values)
        self._between = self._variance_between(clustering)
        self._has_company = (self._sizes > 1)[self._cluster_of]
        shared, in_company = np.flatnonzero(self._sizes > 1), values[self._has_company]
        everyone = _Cells(np.zeros_like(shared), shared, self._sizes[shared], self._sums[shared])
        self._terms_of_everyone = _over_clusters(everyone, np.array([len(values)]))
        self._moments_of_everyone = [len(in_company), in_company.sum(), (in_company**2).sum()]

    def added_to(self, pairs: Pairs, sums: Array, independent: Array) -> Added:
        """Take the larger of two estimates. `sums` has each side's sum of values, and that of their squares.

        One supposes that each cluster has a level of its own, and measures how far those levels spread in the
        whole corpus. It holds when one prolific speaker sets a side's mean, and so leaves no residual. The
        other is the cluster-robust variance with Bell and McCaffrey's correction, which supposes nothing.
        """
        n, total, mean = pairs.sizes, pairs.sizes.sum(axis=1), sums[:, :, 0] / pairs.sizes
        cells, moments = self._cells(pairs.sets)
        in_company = pairs.on_sides(np.vstack([moments, self._moments_of_everyone]))
        alone, (sum_alone, squares_alone) = (
            n - in_company[:, :, 0],
            np.moveaxis(sums - in_company[:, :, 1:], 2, 0),
        )
        residuals_alone = np.where(alone > 0, squares_alone - 2 * mean * sum_alone + alone * mean**2, 0)
        of_lone_units = (residuals_alone * _leverage(1, np.column_stack([n[:, 0], total])) / n**2).sum(axis=1)

        offsets = np.searchsorted(cells.set_of, np.arange(pairs.sets.shape[0] + 1))
        lengths = np.diff(offsets)[pairs.first]
        first = joined_ranges(offsets[pairs.first], lengths)
        pair, n_a, sum_a = np.repeat(np.arange(len(pairs)), lengths), cells.sizes[first], cells.sums[first]
        n_whole, sum_whole = self._looked_up(cells, np.repeat(pairs.whole, lengths), cells.cluster_of[first])
        n_b, sum_b = n_whole - n_a, sum_whole - sum_a
        size_a, size_b, mean_a, mean_b = (np.repeat(each, lengths) for each in (*n.T.astype(float), *mean.T))

        def per_pair(terms: Array) -> Array:
            return np.bincount(pair, terms, minlength=len(pairs))

        # Sums over a whole are made once for all its pairs, then corrected in the clusters of the first side.
        of_sets = np.hstack([_over_clusters(cells, np.diff(pairs.sets.indptr)), self._terms_of_everyone])
        squares, products, size_squares, plain_size_squares = of_sets[:, pairs.whole]
        as_if_untouched = (sum_whole - n_whole * mean_b) ** 2 * _leverage(n_whole, size_a + size_b)
        untouched = (
            squares - 2 * mean[:, 1] * products + mean[:, 1] ** 2 * size_squares - per_pair(as_if_untouched)
        )
        influence_a = (sum_a - n_a * mean_a) * np.sqrt(_leverage(n_a, size_a)) / size_a
        influence_b = (sum_b - n_b * mean_b) * np.sqrt(_leverage(n_b, size_b)) / size_b
        robust = (
            per_pair((influence_a - influence_b) ** 2)
            + untouched / n[:, 1] ** 2
            + of_lone_units
            - independent
        )

        crowding = np.column_stack([per_pair(n_a**2), plain_size_squares - per_pair(n_whole**2 - n_b**2)])
        concentration = (crowding + alone) / n**2
        imbalance = concentration.sum(axis=1) - 2 * per_pair(n_a * n_b) / n.prod(axis=1)
        modelled = self._between * (imbalance - (1 / n).sum(axis=1))

        fewest = 1 / concentration.max(axis=1)
        freedom = np.where(robust > modelled, np.maximum(fewest - 1, 1), max(self._count - 1, 1))
        # A side of few units is judged as it is without clusters, so long as hardly any two share one.
        is_crowded = (1 / concentration < n / 2).any(axis=1)
        fewest = np.where(is_crowded, fewest, np.inf)
        freedom = np.where(fewest < FEWEST_CLUSTERS, np.minimum(freedom, 2), freedom)
        return np.maximum(robust, modelled).clip(min=0), freedom, fewest

    def _cells(self, sets: TextSets) -> tuple[_Cells, Array]:
        """Give the cells of the units that have company, and each set's count, sum and squares of those."""
        entries = np.flatnonzero(self._has_company.take(sets.indices))
        units, offsets = sets.indices.take(entries), np.searchsorted(entries, sets.indptr)
        set_of, cluster_of, values = (
            groups_of(offsets),
            self._cluster_of.take(units),
            self._values.take(units),
        )
        sums = [np.bincount(set_of, each, minlength=sets.shape[0]) for each in (values, values**2)]
        order = stable_order(set_of * self._count + cluster_of)
        cluster_of = cluster_of.take(order)
        opens_cell = is_new(set_of) | is_new(cluster_of)
        starts, cell_of = np.flatnonzero(opens_cell), np.cumsum(opens_cell) - 1
        sizes = np.diff(starts, append=len(order)).astype(float)
        cells = _Cells(set_of[starts], cluster_of[starts], sizes, np.bincount(cell_of, values.take(order)))
        return cells, np.column_stack([np.diff(offsets), *sums])

    def _looked_up(self, cells: _Cells, wholes: Array, clusters: Array) -> tuple[Array, Array]:
        """Give the size and the sum that each of these wholes has in each of these clusters."""
        sizes, sums = self._sizes.take(clusters).astype(float), self._sums.take(clusters)
        if len(listed := np.flatnonzero(wholes != EVERY_UNIT)):
            wanted = wholes[listed] * self._count + clusters[listed]
            found = np.searchsorted(cells.set_of * self._count + cells.cluster_of, wanted)
            sizes[listed], sums[listed] = cells.sizes[found], cells.sums[found]
        return sizes, sums

    def _variance_between(self, clustering: Clustering) -> float:
        """Estimate the variance of the clusters' own levels. A large one weighs no more than a small one."""
        values, sizes = self._values, self._sizes
        if clustering.kind == "template":
            return float(values.var())  # Near copies are taken to be one text.
        means = self._sums / sizes
        within = ((values - means[clustering.of_unit]) ** 2).sum() / max(len(values) - len(sizes), 1)
        between = means.var() * len(sizes) / max(len(sizes) - 1, 1)
        return max(float(between - within * (1 / sizes).mean()), 0.0)


def _over_clusters(cells: _Cells, set_sizes: Array) -> Array:
    """Sum four terms over each set's cells, as (4, sets)."""
    set_of, _, sizes, sums = cells
    weight = _leverage(sizes, set_sizes[set_of])
    terms = (weight * sums**2, weight * sums * sizes, weight * sizes**2, sizes**2)
    return np.array([np.bincount(set_of, each, minlength=len(set_sizes)) for each in terms])


def _leverage(part: Array | int, whole: Array) -> Array:
    """A cluster pulls the mean towards itself, so its squared residual is too small by this factor."""
    return np.asarray(whole / np.maximum(whole - part, 1))
