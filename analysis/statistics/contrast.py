"""The one test of two sets of units. Phrases, senses, queries and groups all come here."""

import numpy as np
from scipy.special import stdtrit

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.statistics.comparison import Comparison
from polite_tui.analysis.statistics.evidence import wilson_bounds
from polite_tui.analysis.statistics.figures import Figures
from polite_tui.analysis.statistics.permutation import levels_of, permutation_p
from polite_tui.analysis.statistics.sets import Pairs, text_sets
from polite_tui.analysis.statistics.speakers import design_effects

_NO_SPREAD = 1e-9


def contrast(pairs: Pairs, comparison: Comparison) -> Figures:
    """Give a row for each pair and outcome, the first outcome's rows first. No side may be empty."""
    numbers = range(len(comparison.labels) if comparison.units else 0)
    return Figures.joined([_contrast(pairs, comparison, outcome) for outcome in numbers])


def _contrast(pairs: Pairs, comparison: Comparison, outcome: int) -> Figures:
    label, raw = comparison.labels[outcome], comparison.values[:, outcome]
    # Standardised, so that sums of squares lose no digits and thresholds suit any scale.
    centre, spread = raw.mean(), raw.std() or 1.0
    values, predicted = (raw - centre) / spread, (comparison.predicted[:, outcome] - centre) / spread

    n = pairs.sizes
    columns = np.column_stack([raw, values, values**2, predicted, predicted**2, values * predicted])
    means = pairs.sums(columns) / n[:, :, None]
    raw_mean, mean, mean_square, prediction, prediction_square, product = np.moveaxis(means, 2, 0)

    design_effect = np.ones(len(pairs))
    if comparison.speaker_of is not None:
        design_effect = design_effects(pairs, values, comparison.speaker_of)
    effective_n = n / design_effect[:, None]

    levels, level_of = levels_of(values)
    counts = pairs.sums(text_sets(np.arange(len(values)), level_of, len(values), len(levels)))
    p = permutation_p(levels, counts / design_effect[:, None, None])

    if label == NO_LABEL:
        interval = spread * _welch_interval(mean, mean_square - mean**2, n, effective_n)
        odds_ratio = np.full(len(pairs), np.nan)
    else:
        interval, odds_ratio = _newcombe_interval(raw_mean, effective_n), _odds_ratio(raw_mean, n)

    # The side's coefficient in a regression that has the prediction beside it.
    covariance = (n * (product - mean * prediction)).sum(axis=1)
    variance = (n * (prediction_square - prediction**2)).sum(axis=1)
    slope = np.divide(covariance, variance, out=np.zeros(len(pairs)), where=variance > _NO_SPREAD)
    return Figures(
        pair=np.arange(len(pairs)),
        label=np.full(len(pairs), label),
        n=n,
        mean=raw_mean,
        interval=interval,
        odds_ratio=odds_ratio,
        adjusted=spread * (_difference(mean) - slope * _difference(prediction)),
        chance_error=spread * np.sqrt((1 / effective_n).sum(axis=1)),
        p=p,
        q=np.full(len(pairs), np.nan),
    )


def _difference(sides: Array) -> Array:
    return np.subtract(sides[:, 0], sides[:, 1])


def _welch_interval(mean: Array, variance: Array, n: Array, effective_n: Array) -> Array:
    """A side whose texts all have one score takes the corpus's variance, which is 1."""
    unbiased = np.where(variance > _NO_SPREAD, variance * n / np.maximum(n - 1, 1), 1)
    parts = unbiased / effective_n
    freedom = parts.sum(axis=1) ** 2 / (parts**2 / np.maximum(effective_n - 1, 1)).sum(axis=1)
    reach = stdtrit(freedom, 0.975) * np.sqrt(parts.sum(axis=1))
    return np.column_stack([_difference(mean) - reach, _difference(mean) + reach])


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
