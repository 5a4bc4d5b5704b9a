"""The permutation test of a difference in means. On a label's share it is Fisher's exact test.

Among thousands of candidates, p must be right near 0.00001, also for ten texts and a lopsided outcome.
A t test is not, and sampled permutations would take millions. Skovgaard's (1987) saddlepoint formula is.
"""

import numpy as np
from scipy.special import expit, ndtr

from polite_tui.analysis.arrays import Array

_MOST_LEVELS, _MOST_LEVELS_OF_A_LABEL = 32, 8
_MOST_STEPS = 200
_TOLERANCE = 1e-7
_NO_EVIDENCE = 0.05
"""Standard errors. Nearer to zero the formula divides nothing by nothing, and p is about 1 anyway."""


def coarse_levels(values: Array, is_label: bool) -> tuple[Array, Array]:
    """Give a few levels, and each value's. Near values share their mean as a level.

    Cuts at quantiles tell the bulk of the values apart, and cuts at even distances their tail.
    """
    distinct, level_of = np.unique(values.round(9), return_inverse=True)
    if len(distinct) > (most := _MOST_LEVELS_OF_A_LABEL if is_label else _MOST_LEVELS):
        shares = np.linspace(0, 1, most // 2 + 1)[1:-1]
        cuts = np.append(np.quantile(distinct, shares), distinct[0] + shares * np.ptp(distinct))
        level_of = np.unique(np.searchsorted(np.sort(cuts), distinct), return_inverse=True)[1][level_of]
    return np.bincount(level_of, values) / np.bincount(level_of), level_of


def permutation_p(levels: Array, counts: Array, label_step: float | None = None) -> Array:
    """Twice the smaller tail. `counts` is (pairs, 2, levels), and need not be whole numbers.

    A label moves a sum by `label_step`, however the controls have blurred its two values.
    """
    p = np.ones(len(counts))
    occupied = (counts.sum(axis=1) > 0).sum(axis=1)
    varied = np.flatnonzero(occupied > 1)
    first, whole = counts[varied, 0], counts[varied].sum(axis=1)
    size, total = first.sum(axis=1), whole.sum(axis=1)

    # Standardised within each pair, and turned so that the first side lies above the mean.
    scale = np.where(whole > 0, levels - (whole @ levels / total)[:, None], 0)
    spread = np.sqrt((whole * scale**2).sum(axis=1) / total)
    scale /= spread[:, None]
    observed = (first * scale).sum(axis=1)
    scale[observed < 0] *= -1
    # Sums move in steps, and the tail starts half a step before the observed one.
    step = np.ptp(scale, axis=1) / (occupied[varied] - 1)
    if label_step:
        step = np.minimum(np.maximum(step, label_step / spread), np.ptp(scale, axis=1))
    border = np.abs(observed) - step / 2
    far = border > _NO_EVIDENCE * np.sqrt(size * (1 - size / total))
    p[varied[far]] = 2 * _upper_tail(scale[far], whole[far], size[far], border[far], step[far])
    return p.clip(max=1)


def _upper_tail(scale: Array, whole: Array, size: Array, border: Array, step: Array) -> Array:
    """The chance that `size` texts drawn from the whole have a sum beyond the border."""
    share = size / whole.sum(axis=1)
    untilted = np.log(share / (1 - share))
    intercept, tilt, determinant = _saddlepoint(scale, whole, size, border, untilted)

    def cumulant(intercept: Array, tilt: Array) -> Array:
        terms = np.logaddexp(0, intercept[:, None] + tilt[:, None] * scale)
        return np.asarray((whole * terms).sum(axis=1) - intercept * size - tilt * border)

    root = np.sqrt(2 * (cumulant(untilted, np.zeros_like(tilt)) - cumulant(intercept, tilt)))
    curvature = np.sqrt(determinant / (size * (1 - share)))
    wald = 2 * np.sinh(tilt * step / 2) / step * curvature
    return np.asarray(ndtr(-root - np.log(wald / root) / root))


def _saddlepoint(
    scale: Array, whole: Array, size: Array, border: Array, untilted: Array
) -> tuple[Array, Array, Array]:
    """The logistic chance of being drawn under which the size and the border are expected, by Newton."""
    intercept, tilt, determinant = untilted.copy(), np.zeros(len(size)), np.zeros(len(size))
    moving = np.arange(len(size))
    for _ in range(_MOST_STEPS):
        x = scale[moving]
        chance = expit(intercept[moving, None] + tilt[moving, None] * x)
        drawn = whole[moving] * chance
        spread = drawn * (1 - chance)
        weight = spread.sum(axis=1)
        centre = (spread * x).sum(axis=1) / weight
        variance = (spread * (x - centre[:, None]) ** 2).sum(axis=1)
        size_gap = size[moving] - drawn.sum(axis=1)
        sum_gap = border[moving] - (drawn * x).sum(axis=1)
        tilt_move = (sum_gap - centre * size_gap) / variance
        intercept_move = size_gap / weight - centre * tilt_move
        # A full step can overshoot, so no level's log-odds moves by much more than its own size.
        moves = np.abs(intercept_move[:, None] + tilt_move[:, None] * x).max(axis=1)
        reach = 1 + np.abs(tilt[moving]) * np.abs(x).max(axis=1) / 2
        damping = reach / np.maximum(moves, reach)
        intercept[moving] += damping * intercept_move
        tilt[moving] += damping * tilt_move
        determinant[moving] = weight * variance
        moving = moving[moves > _TOLERANCE]
        if not len(moving):
            break
    return intercept, tilt, determinant
