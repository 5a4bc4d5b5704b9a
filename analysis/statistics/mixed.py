"""The mixed model, and how far a difference strays by chance under it.

The model has fixed terms, and a level for each group of each grouping.
No wording is in it. By Frisch, Waugh and Lovell, a side's coefficient then needs only the sum of its
residuals, and the information that the model leaves of it. So one factorisation serves all candidates.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.statistics.controls import Grouping
from polite_tui.analysis.statistics.figures import FEWEST_GROUPS
from polite_tui.analysis.statistics.sets import Pairs, Summands, TextSets, sets_of_sorted

NO_SPREAD = 1e-9
_MOST_DENSE, _DEPENDENT = 16, 1e-10
_LEAST_RATIO, _MOST_RATIO = 1e-6, 1e4
_MOST_ROUNDS, _TOLERANCE = 30, 0.003
FEWEST_TO_MEASURE = 10
"""A grouping that was found needs this many groups' worth, or its robust variance would be mostly noise."""
_CROWDED = 3


class Levels(NamedTuple):
    grouping: Grouping
    penalty: float
    """This is the residual variance over that of the levels. With 0, each group has a fixed term."""

    @property
    def pull(self) -> Array:
        """In a model with these levels alone, a group's level is this much of the sum of its values."""
        return 1 / (self.grouping.sizes + self.penalty)


class Information(NamedTuple):
    """The outcome is regressed on the model, on being in the pair, and on being on its first side."""

    of_first: Array
    """The first side's coefficient has the residual variance over this for its variance."""
    first_share: Array
    """The first side is this share of the pair, once the model is allowed for."""

    def effects(self, sums: Array) -> Array:
        """Give the first side's coefficient, from (pairs, 2) sums of residuals."""
        return np.asarray((sums[:, 0] - self.first_share * sums.sum(axis=1)) / self.of_first)


class MixedModel:
    """The first grouping is absorbed, so it may have any number of groups. The others are solved for."""

    def __init__(self, terms: Any, levels: Sequence[Levels] = ()) -> None:
        self.levels, self.units = levels, terms.shape[0]
        blocks = [terms, *(_indicators(each.grouping) for each in levels[1:])]
        penalties = np.repeat([0, *(each.penalty for each in levels[1:])], [each.shape[1] for each in blocks])
        self._terms = sparse.hstack(blocks, format="csr")
        products = (self._terms.T @ self._terms).toarray() + np.diag(penalties)
        scale = np.sqrt(np.diag(products).clip(min=NO_SPREAD))
        left_alone = self._terms
        if levels:
            grouping, self._pull = levels[0].grouping, levels[0].pull
            in_groups = _indicators(grouping).T.tocsr() @ self._terms
            pulled = sparse.diags(self._pull) @ in_groups
            products -= (in_groups.T @ pulled).toarray()
            self._pulled = _dense_if_narrow(pulled)
            self._lone_pull = 1 / (1 + levels[0].penalty)
            left_alone = sparse.diags(1 - self._lone_pull * ~grouping.has_company) @ self._terms
        self._summands = Summands(_dense_if_narrow(left_alone))
        # The terms times this matrix are orthonormal, like the Q of a QR factorisation.
        self._whitening = _inverse_root(products / np.outer(scale, scale)) / scale[:, None]
        absorbed = levels[0].grouping.count if levels and not levels[0].penalty else 0
        self.rank = int(self._whitening.shape[1] - np.count_nonzero(penalties) + absorbed)
        """It has this many fixed terms."""

    def residuals(self, values: Array) -> Array:
        """Take the fixed terms and the groups' levels off (units,) or (units, columns) values."""
        weights = self._whitening @ (self._whitening.T @ (self._terms.T @ self._absorb(values)))
        return self._absorb(values - self._terms @ weights)

    def information(self, pairs: Pairs) -> Information:
        n, in_terms = pairs.sizes.astype(float), self._summands.over(pairs.sets)
        own, shared, of_whole = n[:, 0], n[:, 0], n.sum(axis=1)
        if self.levels:
            cells = pairs.cells(self.levels[0].grouping)
            pulled, lone = self._pull.take(cells.group_of) * cells.sizes, self._lone_pull * cells.alone
            of_sets = cells.over_sets(pulled * cells.sizes)
            own = own - of_sets[pairs.first] - lone[:, 0]
            shared = shared - cells.over_first(pulled.take(cells.first) * cells.whole_sizes) - lone[:, 0]
            of_whole = of_whole - of_sets[pairs.whole] - lone.sum(axis=1)
            shape = (len(in_terms), len(self._pull))
            counts = sparse.csr_matrix((cells.sizes, cells.group_of, cells.offsets), shape)
            in_terms -= counts @ self._pulled
        explained = np.asarray(in_terms) @ self._whitening
        first, whole = explained[pairs.first], explained[pairs.whole]
        shared, of_whole = shared - (first * whole).sum(axis=1), of_whole - (whole**2).sum(axis=1)
        share = first_share_of(shared, of_whole, n)
        return Information((own - (first**2).sum(axis=1) - share * shared).clip(min=NO_SPREAD), share)

    def left_of(self, sets: TextSets) -> Array:
        """Give the information on each set, against all other units."""
        return self.information(Pairs.each_against_the_rest(sets)).of_first

    def _absorb(self, values: Array) -> Array:
        if not self.levels:
            return values
        of_unit = self.levels[0].grouping.of_unit
        columns = values.reshape(self.units, -1).T
        levels = [(np.bincount(of_unit, each) * self._pull).take(of_unit) for each in columns]
        return np.asarray(values - np.reshape(levels, columns.shape).T.reshape(values.shape))


def _inverse_root(products: Array) -> Array:
    """Give a column for each independent term. Eigenvectors would take several times as long."""
    if products.diagonal().max() <= _DEPENDENT:
        return np.zeros((len(products), 0))
    factor, order, rank, _ = lapack.dpstrf(products, tol=_DEPENDENT)
    root = np.zeros((len(products), rank))
    root[order[:rank] - 1] = lapack.dtrtri(np.triu(factor[:rank, :rank]))[0]
    return root


def first_share_of(shared: Array, of_whole: Array, n: Array) -> Array:
    """Where the model leaves nothing of a pair, its first side's plain share of the units stands."""
    units = n.sum(axis=1)
    return np.asarray(np.divide(shared, of_whole, out=n[:, 0] / units, where=of_whole > 1e-7 * units))


def fit_levels(terms: Any, groupings: Sequence[Grouping], values: Array) -> list[Levels]:
    """Find each grouping's variance by REML, one grouping at a time, with Fisher's scoring."""
    levels = [Levels(each, 0.0 if each.kind == "held" else 1.0) for each in groupings]
    groups = {at: _indicators(each).T.tocsr() for at, each in enumerate(groupings) if each.kind != "held"}
    pairs = {at: Pairs.each_against_the_rest(sets) for at, sets in groups.items()}
    for _ in range(_MOST_ROUNDS):
        moves = [0.0]
        for at, sets in groups.items():
            model = MixedModel(terms, levels)
            residuals, left = model.residuals(values), model.information(pairs[at]).of_first
            variance = max(values @ residuals / max(model.units - model.rank, 1), NO_SPREAD)
            step = (((sets @ residuals) ** 2).sum() / variance - left.sum()) / (left**2).sum()
            before = 1 / levels[at].penalty
            ratio = float(np.clip(before + step, _LEAST_RATIO, _MOST_RATIO))
            moves.append(abs(ratio - before) * (left**2).sum() / left.sum())
            levels[at] = Levels(groupings[at], 1 / ratio)
        if max(moves) < _TOLERANCE:
            break
    return levels


def _indicators(grouping: Grouping) -> Any:
    return sets_of_sorted(grouping.of_unit, np.arange(len(grouping.of_unit) + 1), grouping.count)


def _dense_if_narrow(matrix: Any) -> Any:
    return matrix.toarray() if matrix.shape[1] <= _MOST_DENSE else matrix.tocsr()


class Residuals:
    """This is what every pair of sides needs to know of the residuals of all units."""

    def __init__(
        self, values: Array, residuals: Array, model: MixedModel, watched: Sequence[Grouping]
    ) -> None:
        freedom = max(model.units - model.rank, 1)
        self.variance = max(float(values @ residuals) / freedom, NO_SPREAD)
        # A unit pulls its own group's level, so its residual has only this share of the variance.
        kept = np.ones(model.units)
        for each in model.levels:
            kept *= (1 - each.pull).take(each.grouping.of_unit)
        total = max(residuals @ residuals / self.variance, 1) * model.units / max(model.units - 1, 1)
        kept *= total / max(kept.sum(), NO_SPREAD)
        self.kept = max(float(kept.mean()), NO_SPREAD)
        self.moments = Summands(np.column_stack([residuals, residuals**2, kept]))
        self.grouped = [_Grouped(residuals, self.kept, model, each) for each in watched]


@dataclass(frozen=True, eq=False)
class Spread:
    """Each array has an entry for each pair. The variances are those of a plain difference of means."""

    alike: Array
    """This variance holds if the two sides are alike in every way."""
    welch: Array
    """This variance holds if each side has its own spread."""
    welch_freedom: Array
    added: Array
    """Groupings add this much to either variance."""
    robust: Array
    """This is the largest of the groupings' robust variances."""
    uncertainty: Array
    """This is the sum of the groupings' squared parts in the variance, each over its degrees of freedom."""
    too_few: Array
    """This is the place of a grouping of which a side has too few groups, or −1."""

    @classmethod
    def of(cls, pairs: Pairs, residuals: Residuals, sums: Array, information: Array) -> "Spread":
        """`sums` has each side's sums of `residuals.moments`."""
        n, (total, squares, kept) = pairs.sizes, np.moveaxis(sums, 2, 0)
        together = (squares.sum(axis=1) - total.sum(axis=1) ** 2 / n.sum(axis=1)).clip(min=0)
        alike = together / kept.sum(axis=1).clip(min=NO_SPREAD) * (1 / n).sum(axis=1)
        welch, welch_freedom = welch_of(n, total, squares, (kept / n).clip(min=0.01), residuals.variance)
        base = np.maximum(alike, welch)
        added, robust, uncertainty, of_levels = np.zeros((4, len(pairs)))
        too_few = np.full(len(pairs), -1)
        for place, grouped in enumerate(residuals.grouped):
            found = grouped.spread(pairs, total, squares, information)
            excess = np.maximum(found.robust - base, found.modelled)
            freedom = np.where(found.robust - base > found.modelled, found.freedom, grouped.freedom)
            uncertainty = np.where(excess > added, excess**2 / freedom, uncertainty)
            added, robust = np.maximum(added, excess), np.maximum(robust, found.robust)
            of_levels = np.maximum(of_levels, (found.between * base) ** 2 / grouped.freedom)
            too_few[found.is_too_few] = place
        return cls(alike, welch, welch_freedom, added, robust, uncertainty + of_levels, too_few)

    @property
    def design_effect(self) -> Array:
        """Groupings make the sides worth this many times fewer units."""
        return np.asarray(1 + self.added / np.maximum(self.alike, NO_SPREAD))

    def freedom(self, variance: Array, from_welch: Array) -> Array:
        """Give Satterthwaite's degrees of freedom for a variance, of which this much is Welch's."""
        uncertainty = self.uncertainty + from_welch**2 / self.welch_freedom
        return np.asarray(variance.clip(min=NO_SPREAD) ** 2 / uncertainty.clip(min=NO_SPREAD**3)).clip(min=1)


def welch_of(
    n: Array, total: Array, squares: Array, kept: Array | float, usual: float
) -> tuple[Array, Array]:
    """Give Welch's variance and its degrees of freedom. A side without any spread takes the usual one."""
    about_mean, freedom = (squares - total**2 / n).clip(min=0), np.maximum(n - 1, 1)
    parts = np.where(about_mean > NO_SPREAD * n, about_mean / freedom / kept, usual) / n
    return parts.sum(axis=1), parts.sum(axis=1) ** 2 / (parts**2 / freedom).sum(axis=1)


class _OfGrouping(NamedTuple):
    robust: Array
    freedom: Array
    modelled: Array
    """The levels of a grouping that is not in the model add this much."""
    between: Array
    """The levels of one that is in the model make up this share of the variance."""
    is_too_few: Array


class _Grouped:
    def __init__(self, residuals: Array, kept: float, model: MixedModel, grouping: Grouping) -> None:
        self._residuals, self.grouping, self.freedom = residuals, grouping, max(grouping.count - 1, 1)
        self._penalty = next((each.penalty for each in model.levels if each.grouping is grouping), np.inf)
        self._pull = 1 / (grouping.sizes + self._penalty)
        self._kept_by_own = max(1 - float(self._pull @ grouping.sizes) / model.units, NO_SPREAD)
        self._kept_by_others = kept / self._kept_by_own
        absorbed = model.levels[0].grouping if model.levels else grouping
        self._holds_absorbed = absorbed is not grouping and absorbed.lies_within(grouping)
        self._is_cancelled = self._holds_absorbed and not model.levels[0].penalty
        """Within a story, its month plays no part."""
        self._sums = np.bincount(grouping.of_unit, residuals)
        self._in_company = Summands((residuals**2 * grouping.has_company)[:, None])
        self._of_levels = self._variance_of_levels(model) / kept if self._penalty == np.inf else 0.0

    def spread(self, pairs: Pairs, total: Array, squares: Array, information: Array) -> _OfGrouping:
        """The robust variance sums each group's squared share in the estimate, and supposes nothing."""
        cells, n, grouping = pairs.cells(self.grouping), pairs.sizes.astype(float), self.grouping
        plain = n.prod(axis=1) / n.sum(axis=1)
        sums, pull = cells.sums(self._residuals, self._sums[grouping.shared]), self._pull.take(cells.group_of)
        left, lone_left = cells.sizes * (1 - pull * cells.sizes), 1 - 1 / (1 + self._penalty)
        n_first, n_whole, whole_left = cells.first_sizes, cells.whole_sizes, left.take(cells.whole)
        of_whole = cells.over_whole(left) + lone_left * cells.alone.sum(axis=1)
        first_left = left.take(cells.first)
        both_left = n_first * whole_left / n_whole
        shared = cells.over_first(both_left) + lone_left * cells.alone[:, 0]
        share = first_share_of(shared, of_whole, n)

        # Sums over a whole are made once for all its pairs, then corrected in the groups of the first side.
        its_share = share.take(cells.pair_of)
        untouched_score, untouched_weight = -its_share * sums.take(cells.whole), its_share**2 * whole_left
        score = sums.take(cells.first) + untouched_score
        weight = untouched_weight + first_left - 2 * its_share * both_left
        side = np.column_stack([1 - share, -share])
        lone_total = total - pairs.on_sides(cells.over_sets(sums))
        lone_squares = squares - pairs.sums(self._in_company)[:, :, 0]
        scores_squared = (
            cells.over_first(score**2 - untouched_score**2)
            + share**2 * cells.over_whole(sums**2)
            + (side**2 * lone_squares).sum(axis=1)
        )
        products = (
            cells.over_first(score * weight - untouched_score * untouched_weight)
            - share**3 * cells.over_whole(sums * left)
            + lone_left * (side**3 * lone_total).sum(axis=1)
        )
        weights_squared = (
            cells.over_first(weight**2 - untouched_weight**2)
            + share**4 * cells.over_whole(left**2)
            + lone_left**2 * (side**4 * cells.alone).sum(axis=1)
        )
        weights = cells.over_sets(left)[pairs.first] + lone_left * cells.alone[:, 0] - share * shared
        weights = weights.clip(min=NO_SPREAD)
        effect = (side * total).sum(axis=1) / weights
        leverage = (weights_squared / weights**2).clip(1e-9, 0.9)
        about_effect = (scores_squared - 2 * effect * products + effect**2 * weights_squared) / (1 - leverage)
        expected = information if self._holds_absorbed else weights * self._kept_by_others
        has_enough = grouping.kind not in ("found", "held") or grouping.worth >= FEWEST_TO_MEASURE

        together = cells.over_first(n_first * (n_whole - n_first))
        imbalance = cells.concentration.sum(axis=1) - 2 * together / n.prod(axis=1)
        return _OfGrouping(
            robust=about_effect / expected / plain * (has_enough and grouping.is_sample),
            freedom=np.maximum(1 / leverage - 1, 1),
            modelled=self._of_levels * (imbalance - 1 / plain).clip(min=0),
            between=(1 - weights / plain / self._kept_by_own).clip(0, 1) * (0 < self._penalty < np.inf),
            is_too_few=self._has_too_few(pairs, plain),
        )

    def _has_too_few(self, pairs: Pairs, plain: Array) -> Array:
        """A side of few units is judged as it is without groups, so long as hardly any two share one.

        So is a wording that varies within the few large groups that make up the whole corpus.
        """
        cells = pairs.cells(self.grouping)
        worth = 1 / cells.concentration
        is_crowded = ((worth < pairs.sizes / 2) & (worth < FEWEST_GROUPS)).any(axis=1)
        within = cells.over_first(cells.first_sizes * (1 - cells.first_sizes / cells.whole_sizes))
        is_like_the_corpus = _CROWDED * worth.min(axis=1) >= self.grouping.worth * self.grouping.is_sample
        varies_within = is_like_the_corpus & (within >= plain / 2)
        return np.asarray(is_crowded & ~varies_within & (not self._is_cancelled))

    def _variance_of_levels(self, model: MixedModel) -> float:
        """A large group weighs no more than a small one."""
        residuals, grouping = self._residuals, self.grouping
        # Near copies are taken to be one text, unless a grouping accounts for them, as it does for rewrites.
        if grouping.kind == "template" and not any(
            grouping.lies_within(each.grouping) for each in model.levels
        ):
            return float(residuals.var())
        means, count = self._sums / grouping.sizes, grouping.count
        within = ((residuals - means[grouping.of_unit]) ** 2).sum() / max(len(residuals) - count, 1)
        return max(float(means.var() * count / self.freedom - within * (1 / grouping.sizes).mean()), 0.0)
