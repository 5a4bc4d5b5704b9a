"""The one test of two sets of units. Words, phrases, senses, queries and groups all come here."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.statistics.comparison import Comparison
from polite_tui.analysis.statistics.evidence import wilson_bounds
from polite_tui.analysis.statistics.figures import DETERMINED, FEW_CLUSTERS, FEWEST_CLUSTERS, TESTED, Figures
from polite_tui.analysis.statistics.outcome import Outcome
from polite_tui.analysis.statistics.permutation import permutation_p
from polite_tui.analysis.statistics.sets import Pairs
from polite_tui.analysis.statistics.spread import NO_SPREAD, Spread, freedom_of

_LEAST_LEFT = 0.02
"""What leaves less than this share of the difference between two sides is taken to determine them."""


def contrast(pairs: Pairs, comparison: Comparison, own_words: Array | None = None) -> Figures:
    """Give a row for each pair and outcome, the first outcome's rows first. No side may be empty.

    `own_words` is (pairs, outcomes): how much more the first side's own words add to its prediction than the
    second side's do. They are no part of the "other words" that a difference is beyond.
    """
    if not (comparison.units and len(pairs)):
        return Figures.joined([])
    outcomes = len(comparison.labels)
    own = np.zeros((len(pairs), outcomes)) if own_words is None else own_words
    return Figures.joined([_of_outcome(pairs, comparison, each, own[:, each]) for each in range(outcomes)])


def _of_outcome(pairs: Pairs, comparison: Comparison, number: int, own_words: Array) -> Figures:
    outcome = comparison.outcome(number)

    def of_batch(chosen: Array, batch: Pairs) -> Figures:
        figures = _contrast(_ControlledSides.of(batch, comparison), comparison, outcome, own_words[chosen])
        return replace(figures, pair=chosen)

    figures = Figures.joined([of_batch(*each) for each in pairs.in_batches()])
    return figures[np.argsort(figures.pair)]


@dataclass(frozen=True, eq=False)
class _ControlledSides:
    """The outcome is regressed on the controls, on being in the pair, and on being on its first side.

    By Frisch, Waugh and Lovell, that last coefficient needs only sums of the outcome's residuals.
    """

    pairs: Pairs
    first_share: Array
    """The first side is this share of the pair, once the controls are allowed for."""
    information: Array
    left: Array
    """The controls leave this share of the information that the sides would have without them."""

    @classmethod
    def of(cls, pairs: Pairs, comparison: Comparison) -> "_ControlledSides":
        n = pairs.sizes
        total, uncontrolled = n.sum(axis=1), n.prod(axis=1) / n.sum(axis=1)
        if not comparison.controls:
            return cls(pairs, n[:, 0] / total, uncontrolled, np.ones(len(pairs)))
        explained = comparison.regression.projections(pairs.sets)
        first, whole = explained[pairs.first], explained[pairs.whole]
        shared, of_whole = n[:, 0] - (first * whole).sum(axis=1), total - (whole**2).sum(axis=1)
        share = np.divide(shared, of_whole, out=n[:, 0] / total, where=of_whole > 1e-6 * total)
        information = (n[:, 0] - (first**2).sum(axis=1) - share * shared).clip(min=NO_SPREAD)
        return cls(pairs, share, information, information / uncontrolled)

    def effects(self, sums: Array) -> Array:
        """Give the first side's coefficient, from (pairs, 2) sums of residuals."""
        return np.asarray((sums[:, 0] - self.first_share * sums.sum(axis=1)) / self.information)


def _contrast(sides: _ControlledSides, comparison: Comparison, outcome: Outcome, own_words: Array) -> Figures:
    pairs, n, is_binary, scale = sides.pairs, sides.pairs.sizes, outcome.is_binary, outcome.scale
    raw, expected_variance, *of_prediction = np.moveaxis(pairs.sums(outcome.summands), 2, 0)
    mean, spread = raw / n, Spread.of(pairs, outcome.plain)
    if is_binary:
        interval, odds_ratio = (
            _newcombe_interval(mean, n / spread.design_effect[:, None]),
            _odds_ratio(mean, n),
        )
    else:
        interval = _interval(_difference(mean), scale**2 * spread.variance, spread.freedom)
        odds_ratio = np.full(len(pairs), np.nan)

    inflation = 1 / sides.left
    if comparison.controls:
        spread = Spread.of(pairs, outcome.tested)
        inflation *= (comparison.units - 1) / max(comparison.units - comparison.regression.rank, 1)
    effect = sides.effects(spread.sums[:, :, 0])
    unequal = (expected_variance / n**2).sum(axis=1) / scale**2 if is_binary else spread.welch
    # A share near 0 or 1 has hardly any spread of its own, and an interval from that would be too narrow.
    variance = inflation * (np.maximum(spread.welch, spread.alike * is_binary) + spread.clustered)

    untested = np.where(spread.fewest_clusters < FEWEST_CLUSTERS, FEW_CLUSTERS, TESTED)
    untested[sides.left < _LEAST_LEFT] = DETERMINED
    effect = np.where(untested == DETERMINED, np.nan, effect)
    beyond, beyond_variance = _beyond(sides, spread, of_prediction, effect, own_words / scale, variance)
    beyond[np.abs(beyond) > outcome.range / scale * (1 + 1e-6)] = np.nan
    controlled = scale * effect if comparison.controls else np.full(len(pairs), np.nan)
    p = _p_value(pairs, outcome, effect / np.sqrt(inflation), spread, unequal)
    return Figures(
        pair=np.arange(len(pairs)),
        label=np.full(len(pairs), outcome.label),
        n=n,
        mean=mean,
        interval=interval,
        odds_ratio=odds_ratio,
        controlled=controlled,
        controlled_interval=_interval(controlled, scale**2 * variance, spread.freedom),
        adjusted=scale * beyond,
        adjusted_interval=_interval(scale * beyond, scale**2 * beyond_variance, spread.freedom),
        chance_error=scale
        * np.sqrt(inflation * (outcome.tested.variance * (1 / n).sum(axis=1) + spread.clustered)),
        p=np.where(untested == TESTED, p, 1.0),
        untested=untested,
        q=np.full(len(pairs), np.nan),
        candidates=np.ones(len(pairs), int),
    )


def _p_value(pairs: Pairs, outcome: Outcome, effect: Array, spread: Spread, unequal: Array) -> Array:
    """The permutation test gives the shape of the tail, and the variances say how far out the effect is.

    That test takes the sides to be alike in spread. Where they are not, and that makes the difference stray
    more, its deviate shrinks by as much, and is read from a t distribution.
    """
    levels, counts, is_binary = outcome.levels, pairs.sums(outcome.in_level), outcome.is_binary
    permuted = permutation_p(levels, counts / spread.design_effect[:, None, None])
    deviate = -ndtri(np.maximum(permuted, 1e-300) / 2)

    # The permutation test saw the levels, not the values, so its own z is that of the levels.
    of_levels = counts.sum(axis=1) / pairs.sizes.sum(axis=1, keepdims=True)
    level_variance = (of_levels @ levels**2 - (of_levels @ levels) ** 2) * (1 / pairs.sizes).sum(axis=1)
    level_effect = np.abs(_difference(counts @ levels / pairs.sizes))
    permuted_z = level_effect / np.sqrt(np.maximum(level_variance * spread.design_effect, NO_SPREAD))
    # Controls may uncover an effect where the permutation test sees none, and so says nothing of the tail.
    is_uncovered = (permuted_z < 1) & (np.abs(effect) > 2 * level_effect + NO_SPREAD)
    shape = np.where(is_uncovered, 1, deviate / np.maximum(permuted_z, NO_SPREAD))

    excess = (unequal - spread.alike).clip(min=0)
    variance = np.maximum(spread.alike + spread.clustered + excess, NO_SPREAD)
    estimated = [(excess * (not is_binary), spread.welch_freedom), (spread.clustered, spread.cluster_freedom)]
    return np.asarray(
        2 * stdtr(freedom_of(variance, *estimated), -shape * np.abs(effect) / np.sqrt(variance))
    )


def _beyond(
    sides: _ControlledSides,
    spread: Spread,
    of_prediction: list[Array],
    effect: Array,
    own_words: Array,
    variance: Array,
) -> tuple[Array, Array]:
    """Give the side's coefficient beside the prediction from the other words, and its variance."""
    n = sides.pairs.sizes
    value, value_square = np.moveaxis(spread.sums, 2, 0)
    prediction, prediction_square, product = of_prediction
    of_values = (value_square - value**2 / n).sum(axis=1).clip(min=NO_SPREAD)
    of_predictions = (prediction_square - prediction**2 / n).sum(axis=1).clip(min=NO_SPREAD)
    together = (product - value * prediction / n).sum(axis=1)
    slope = np.where(of_predictions > NO_SPREAD, together / of_predictions, 0)
    gap = sides.effects(prediction) - own_words
    unexplained = (1 - slope * together / of_values).clip(0, 1)
    # If the other words alone tell the sides apart, no text shows what one side adds to them.
    overlap = of_predictions / (of_predictions + gap**2 * sides.information)
    beyond = np.where(overlap < _LEAST_LEFT, np.nan, effect - slope * gap)
    return beyond, variance * unexplained / np.maximum(overlap, _LEAST_LEFT)


def _difference(sides: Array) -> Array:
    return np.subtract(sides[:, 0], sides[:, 1])


def _interval(effect: Array, variance: Array, freedom: Array) -> Array:
    reach = stdtrit(freedom, 0.975) * np.sqrt(variance)
    return np.column_stack([effect - reach, effect + reach])


def _newcombe_interval(share: Array, n: Array) -> Array:
    low, high = wilson_bounds(share * n, n)
    below, above = share - low, high - share
    down, up = np.hypot(below[:, 0], above[:, 1]), np.hypot(above[:, 0], below[:, 1])
    return np.column_stack([_difference(share) - down, _difference(share) + up])


def _odds_ratio(share: Array, n: Array) -> Array:
    """With an empty cell, half a text is added to all four, so that the ratio is finite."""
    having = np.round(share * n)
    lacking = n - having
    half = np.where((having * lacking == 0).any(axis=1, keepdims=True), 0.5, 0)
    odds = (having + half) / (lacking + half)
    return np.asarray(odds[:, 0] / odds[:, 1])
