"""The one test of two sets of units. Words, phrases, senses, clusters, queries and groups come here."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import LENGTH, Corpus
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.statistics.controls import Control
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.figures import (
    DETERMINED,
    FEWEST_TO_TEST,
    NO_GROUPING,
    REVERSED,
    TESTED,
    Figures,
    HeldOut,
    corrected,
    expected_label,
    wilson_bounds,
)
from polite_tui.analysis.statistics.mixed import NO_SPREAD, Information, Spread, welch_of
from polite_tui.analysis.statistics.outcome import Fit, Outcome
from polite_tui.analysis.statistics.permutation import permutation_p
from polite_tui.analysis.statistics.sets import Pairs, sizes_of, text_sets

LEVEL = 0.05
_DETERMINED, _COINCIDING = 0.02, 0.1
"""What leaves less than these shares of the information on two sides determines them, or all but does."""
_NOTABLE_LOSS, _NOTABLE_SHARE = 0.2, 0.05
"""A checked column weakens a result if it takes both this many standard errors and this share of them."""


def contrast(pairs: Pairs, design: Design, own_words: Array | None = None, tries: int = 1) -> Figures:
    """Give a row for each pair and outcome, the first outcome's rows first. No side may be empty.

    `own_words` is (pairs, outcomes): how much more the first side's own words add to its prediction than the
    second side's do. They are no part of the "other words" that a difference is beyond.
    If the best of several `tries` is to be picked, p and the interval allow for that, as Bonferroni has it.
    """
    if not (design.units and len(pairs)):
        return Figures.joined([])
    own = np.zeros((len(pairs), len(design.labels))) if own_words is None else own_words
    parts = []
    for number in range(len(design.labels)):
        test = _Test(design, design.outcome(number), tries)
        batches = (replace(test.of(batch, own[at, number]), pair=at) for at, batch in pairs.in_batches())
        figures = Figures.joined(list(batches))
        parts.append(figures[np.argsort(figures.pair)])
    return Figures.joined(parts)


class _Test:
    """Each method tests under one more rule of the design, and leaves the others to the next."""

    def __init__(self, design: Design, outcome: Outcome, tries: int) -> None:
        self._design, self._outcome, self._tries = design, outcome, tries

    def of(self, pairs: Pairs, own: Array) -> Figures:
        """Length is let go where it all but is the wording. Other controls then leave nothing to test."""
        design, outcome = self._design, self._outcome
        asked = tuple(each for each in design.controls if each.name != LENGTH)
        if design.is_of_rates and len(asked) < len(design.controls) and outcome.makes_up_length:
            figures = self._checked(pairs, own, asked)
            return replace(figures, inseparable=figures.inseparable | 1)
        figures = self._checked(pairs, own, design.controls)
        if not len(rows := np.flatnonzero(figures.left < _COINCIDING)):
            return figures
        doubtful = pairs[rows].trimmed()
        in_full = outcome.fit(design.controls, False).model.information(doubtful).of_first
        without_length = outcome.model(asked).information(doubtful).of_first
        bare = outcome.model((), held=False).information(doubtful).of_first
        if (is_length := in_full < _COINCIDING * without_length).any():
            plain = self._checked(doubtful[is_length], own[rows[is_length]], asked)
            figures = figures.with_rows(rows[is_length], replace(plain, inseparable=plain.inseparable | 1))
        rows = rows[without_length < _DETERMINED * bare]
        return figures.with_rows(rows, self._untested(figures[rows], DETERMINED))

    def _checked(self, pairs: Pairs, own: Array, controls: tuple[Control, ...]) -> Figures:
        """Test with each checked column, with all and with none. The weakest result stands."""
        weakest = plain = self._within(pairs, own, controls)
        checked = self._design.checked
        if checked and not self._design.checks_all and (plain.p > LEVEL).any():
            if not len(rows := np.flatnonzero(plain.p <= LEVEL)):
                return plain
            return plain.with_rows(rows, self._checked(pairs[rows].trimmed(), own[rows], controls))
        trials: list[tuple[int, tuple[Control, ...]]] = [
            (2 << at, (each,)) for at, each in enumerate(checked)
        ]
        goes_with, inseparable = np.zeros((2, len(pairs)), np.int64)
        is_reversed, every_mark = np.zeros(len(pairs), bool), sum(mark for mark, _ in trials)
        for mark, added in [*trials, (0, checked)] if len(checked) > 1 else trials:
            tried = self._within(pairs, own, (*controls, *added))
            coincides = tried.left < _COINCIDING * plain.left
            is_turned = tried.effect * plain.effect < 0
            loss = _deviate(plain) - np.where(is_turned, -1, 1) * _deviate(tried)
            is_weaker = ~coincides & (loss > np.maximum(_NOTABLE_SHARE * _deviate(plain), _NOTABLE_LOSS))
            inseparable |= mark * coincides
            goes_with |= (mark or every_mark * (goes_with == 0)) * is_weaker
            is_reversed |= is_weaker & is_turned
            rows = np.flatnonzero(is_weaker & (tried.p > weakest.p))
            weakest = weakest.with_rows(rows, tried[rows])
        weakest = replace(weakest, goes_with=goes_with, inseparable=inseparable, left=plain.left)
        rows = np.flatnonzero(is_reversed & (weakest.p <= LEVEL))
        return weakest.with_rows(rows, self._untested(weakest[rows], REVERSED))

    def _within(self, pairs: Pairs, own: Array, controls: tuple[Control, ...]) -> Figures:
        """Where most of the information lies within groups that differ much, give the effect within them."""
        outcome = self._outcome
        random = outcome.fit(controls, False)
        information = random.model.information(pairs)
        if not outcome.within:
            return self._figures(pairs, own, random, information)
        within = outcome.fit(controls, True)
        inside = within.model.information(pairs)
        cells = pairs.cells(finest := max(outcome.within, key=lambda each: each.count))
        varies_in = cells.over_first(1.0 * (cells.first_sizes < cells.whole_sizes)).astype(int)
        place = np.full(len(pairs), self._design.groupings.index(finest))
        figures = replace(self._figures(pairs, own, within, inside), within=place, varies_in=varies_in)
        if len(rows := np.flatnonzero(inside.of_first < information.of_first / 2)):
            between = Information(information.of_first[rows], information.first_share[rows])
            across = self._figures(pairs[rows].trimmed(), own[rows], random, between)
            figures = figures.with_rows(rows, across)
        return figures

    def _figures(self, pairs: Pairs, own: Array, fit: Fit, information: Information) -> Figures:
        outcome, n, scale = self._outcome, pairs.sizes, self._outcome.scale
        sums, left = pairs.sums(fit.residuals.moments), information.of_first * (1 / n).sum(axis=1)
        spread = Spread.of(pairs, fit.residuals, sums, information.of_first)
        expected_variance, *of_prediction = np.moveaxis(pairs.sums(fit.summands), 2, 0)
        effect = information.effects(sums[:, :, 0])
        unequal = (expected_variance / n**2).sum(axis=1) if outcome.is_binary else spread.welch
        p = _p_value(pairs, outcome, fit, effect * np.sqrt(left), spread, unequal)

        # A share near 0 or 1 has hardly any spread of its own, and an interval from that would be too narrow.
        variance = np.maximum(spread.welch, spread.alike * outcome.is_binary) + spread.added
        variance = np.maximum(variance, spread.robust)
        freedom, error = spread.freedom(variance, spread.welch), np.sqrt(variance / left)
        critical = stdtrit(freedom, 1 - LEVEL / 2 / self._tries)
        reach = error * _reach(np.abs(effect) / error, -stdtrit(freedom, p.clip(min=1e-30) / 2), critical)
        beyond, widening = _beyond(n, information, sums, of_prediction, effect, own / scale)
        beyond[np.abs(beyond) > outcome.range / scale * (1 + 1e-6)] = np.nan
        # No share differs by more than everything, though a straight line may say so.
        most = np.inf if outcome.label < 0 else 1
        mean, raw_interval, odds_ratio = _plain(pairs, outcome)
        chance_variance = fit.residuals.variance * (1 / n).sum(axis=1) + spread.added
        figures = Figures(
            pair=np.arange(len(pairs)),
            label=np.full(len(pairs), outcome.label),
            n=n,
            mean=mean,
            effect=(scale * effect).clip(-most, most),
            interval=_around(scale * effect, scale * reach).clip(-most, most),
            raw_interval=raw_interval,
            odds_ratio=odds_ratio,
            adjusted=scale * beyond,
            adjusted_interval=_around(scale * beyond, scale * reach * widening),
            chance_error=scale * np.sqrt(chance_variance / left),
            left=left,
            design_effect=spread.design_effect,
            p=(p * self._tries).clip(max=1),
            untested=np.full(len(pairs), TESTED),
            goes_with=np.zeros(len(pairs), np.int64),
            inseparable=np.zeros(len(pairs), np.int64),
            within=np.full(len(pairs), NO_GROUPING),
            varies_in=np.zeros(len(pairs), int),
            q=np.full(len(pairs), np.nan),
            candidates=np.ones(len(pairs), int),
        )
        rows = np.flatnonzero(spread.too_few != NO_GROUPING)
        places = np.array([self._design.groupings.index(each) for each in outcome.watched], int)
        return figures.with_rows(rows, self._untested(figures[rows], places[spread.too_few[rows]]))

    def _untested(self, figures: Figures, reason: Array | int) -> Figures:
        """The interval then rules out nothing. Without any effect of the model's, the plain one stands."""
        count, span = len(figures), self._outcome.range
        return replace(
            figures,
            effect=np.where(np.equal(reason, DETERMINED), figures.raw, figures.effect.clip(-span, span)),
            interval=np.tile([-span, span], (count, 1)),
            adjusted=np.full(count, np.nan),
            p=np.ones(count),
            untested=np.full(count, reason),
        )


def _p_value(
    pairs: Pairs, outcome: Outcome, fit: Fit, effect: Array, spread: Spread, unequal: Array
) -> Array:
    """The permutation test gives the shape of the tail, and the variances say how far out the effect is.

    That test takes the sides to be alike in spread. Where they are not, and that makes the difference stray
    more, its deviate shrinks by as much, and is read from a t distribution.
    """
    levels, counts, is_binary = fit.steps, pairs.sums(fit.in_step), outcome.is_binary
    step = fit.residuals.kept / outcome.scale if is_binary else None
    permuted = permutation_p(levels, counts / spread.design_effect[:, None, None], step)
    deviate = -ndtri(np.maximum(permuted, 1e-300) / 2)

    # The permutation test saw the levels, not the values, so its own z is that of the levels.
    of_levels = counts.sum(axis=1) / pairs.sizes.sum(axis=1, keepdims=True)
    level_variance = (of_levels @ levels**2 - (of_levels @ levels) ** 2) * (1 / pairs.sizes).sum(axis=1)
    level_effect = np.abs(np.diff(counts @ levels / pairs.sizes)[:, 0])
    permuted_z = level_effect / np.sqrt(np.maximum(level_variance * spread.design_effect, NO_SPREAD))
    excess = (unequal - spread.alike).clip(min=0)
    variance = np.maximum(spread.alike + spread.added + excess, NO_SPREAD)
    z = np.abs(effect) / np.sqrt(variance)
    # The model may uncover an effect where the permutation test sees none, and so says nothing of the tail.
    is_uncovered = (permuted_z < 1) & (z > 2 * permuted_z + NO_SPREAD)
    shape = np.where(is_uncovered, 1, deviate / np.maximum(permuted_z, NO_SPREAD))
    return np.asarray(2 * stdtr(spread.freedom(variance, excess * (not is_binary)), -shape * z))


def _reach(t: Array, t_of_p: Array, critical: Array) -> Array:
    """Give half the interval in standard errors, such that it leaves out zero just if p is below the level.

    Near that border it moves by what the shape of the tail has moved p. Far beyond, it is the usual one.
    """
    reach = critical + (t - t_of_p) * (2 - t_of_p / critical).clip(0, 1)
    most = np.where(t_of_p > critical, t * (1 + critical / np.maximum(t_of_p, critical)) / 2, np.inf)
    return np.asarray(np.minimum(reach, most))


def _beyond(
    n: Array,
    information: Information,
    sums: Array,
    of_prediction: list[Array],
    effect: Array,
    own_words: Array,
) -> tuple[Array, Array]:
    """Give the side's coefficient beside the prediction from the other words, and how much wider it is."""
    value, value_square, _ = np.moveaxis(sums, 2, 0)
    prediction, prediction_square, product = of_prediction
    of_values = (value_square - value**2 / n).sum(axis=1).clip(min=NO_SPREAD)
    of_predictions = (prediction_square - prediction**2 / n).sum(axis=1).clip(min=NO_SPREAD)
    together = (product - value * prediction / n).sum(axis=1)
    slope = np.where(of_predictions > NO_SPREAD, together / of_predictions, 0)
    gap = information.effects(prediction) - own_words
    unexplained = (1 - slope * together / of_values).clip(0, 1)
    # If the other words alone tell the sides apart, no text shows what one side adds to them.
    overlap = of_predictions / (of_predictions + gap**2 * information.of_first)
    beyond = np.where(overlap < _DETERMINED, np.nan, effect - slope * gap)
    return beyond, np.sqrt(unexplained / np.maximum(overlap, _DETERMINED))


def _plain(pairs: Pairs, outcome: Outcome) -> tuple[Array, Array, Array]:
    """Give the means, the interval of their difference (Welch's or Newcombe's), and a label's odds ratio."""
    n, (raw, total, squares) = pairs.sizes, np.moveaxis(pairs.sums(outcome.moments), 2, 0)
    mean = raw / n
    difference = mean[:, 0] - mean[:, 1]
    if not outcome.is_binary:
        variance, freedom = welch_of(n, total, squares, 1.0, 1.0)
        reach = outcome.scale * stdtrit(freedom, 1 - LEVEL / 2) * np.sqrt(variance)
        return mean, _around(difference, reach), np.full(len(pairs), np.nan)
    low, high = wilson_bounds(raw, n)
    below, above = mean - low, high - mean
    down, up = np.hypot(below[:, 0], above[:, 1]), np.hypot(above[:, 0], below[:, 1])
    # With an empty cell, half a text is added to all four, so that the ratio is finite.
    half = np.where((raw * (n - raw) == 0).any(axis=1, keepdims=True), 0.5, 0)
    odds = (raw + half) / (n - raw + half)
    return mean, np.column_stack([difference - down, difference + up]), odds[:, 0] / odds[:, 1]


def _deviate(figures: Figures) -> Array:
    return np.asarray(-ndtri(figures.p.clip(min=1e-300) / 2))


def _around(middle: Array, reach: Array) -> Array:
    return np.column_stack([middle - reach, middle + reach])


def weigh_evidence(corpus: Corpus, row_of: Array, node_of: Array, counts: Array, lean_of: Array) -> HeldOut:
    """Set each cluster's held-out texts against all other held-out texts, in the share of its lean.

    `row_of` and `node_of` have an entry for each use, the latter negative where it is in no cluster.
    `counts` and `lean_of` are the nodes' own, from training.
    """
    design = Design.of_held_out(corpus, np.bincount(row_of, minlength=len(corpus.texts)))
    sets = text_sets(node_of, design.unit_of[row_of], len(counts), design.units)
    n, expected = sizes_of(sets), expected_label(counts, lean_of)
    right = np.take_along_axis(sets @ design.values, expected[:, None], axis=1)[:, 0].astype(int)
    # A cluster without a lean makes no claim, so there is nothing to confirm.
    p, design_effect, is_tested = np.ones(len(counts)), np.ones(len(counts)), n >= FEWEST_TO_TEST
    for label in np.unique(lean_of[lean_of != NO_LABEL]).tolist():
        nodes = np.flatnonzero(is_tested & (lean_of == label) & (n < design.units))
        figures = contrast(Pairs.each_against_the_rest(sets[nodes]), design.only(label))
        p[nodes] = np.where(figures.effect > 0, figures.p / (2 - (figures.p == 1)), 1.0)
        design_effect[nodes] = np.maximum(figures.design_effect, 1)
    q = np.full(len(counts), np.nan)
    q[is_tested] = corrected(p[is_tested])
    return HeldOut(n, right, q, design_effect)
