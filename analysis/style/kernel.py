"""The compiled inner loop is CBOW with negative sampling, in time linear in the utterance's length.

An utterance's contexts are differences of prefix sums of its input vectors, and the updates that they
owe their words gather in a difference array, which is applied once at the utterance's end.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.style.trainer import END

SEPARATED, NEAR, ALL, DISTANT = range(4)
LONGEST = 200
"""Longer utterances are learnt in parts, since their gathered updates would overshoot."""

F = TypeVar("F", bound=Callable[..., Any])
_ZERO, _ONE = np.float32(0), np.float32(1)


def _compiled(function: F) -> F:
    options: dict[str, Any] = {"nogil": True, "fastmath": True, "error_model": "numpy"}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the install nor the home can be written, so each run compiles anew.
        return cast(F, numba.njit(**options)(function))


@_compiled
def _error(is_target: bool, score: np.float32, rate: np.float32) -> np.float32:
    bounded = min(max(score, np.float32(-20)), np.float32(20))
    return np.float32(((_ONE if is_target else _ZERO) - _ONE / (_ONE + np.exp(-bounded))) * rate)


@_compiled
def _predict(outputs: Array, samples: Array, context: Array, owed: Array, rate: np.float32) -> None:
    """Take a plain CBOW step: one context predicts `samples[0]` against the negatives after it."""
    for index in range(len(samples)):
        if index and samples[index] == samples[0]:
            continue
        output, score = outputs[samples[index]], _ZERO
        for d in range(len(context)):
            score += context[d] * output[d]
        error = _error(index == 0, score, rate)
        for d in range(len(context)):
            owed[d] += error * output[d]
            output[d] += error * context[d]


@_compiled
def _predict_both(
    outputs: Array, samples: Array, contexts: Array, owed: Array, rate: np.float32, has_far: bool
) -> None:
    """The near context predicts with the whole vector, the far one with the style half alone."""
    size = outputs.shape[1]
    half = size // 2
    near, near_meaning, far = contexts[0], contexts[0, half:], contexts[1]
    to_near, to_meaning, to_far = owed[0], owed[0, half:], owed[1]
    for index in range(len(samples)):
        if index and samples[index] == samples[0]:
            continue
        style, meaning = outputs[samples[index]], outputs[samples[index], half:]
        near_score = far_score = _ZERO
        for d in range(size):
            near_score += near[d] * style[d]
        for d in range(half):
            far_score += far[d] * style[d]
        near_error = _error(index == 0, near_score, rate)
        far_error = _error(index == 0, far_score, rate) if has_far else _ZERO
        near_step, far_step = near_error / np.float32(3), far_error / np.float32(3)
        for d in range(half):
            old = style[d]
            to_near[d] += near_error * old
            to_far[d] += far_error * old
            style[d] = old + near_step * near[d] + far_step * far[d]
        for d in range(size - half):
            old = meaning[d]
            to_meaning[d] += near_error * old
            meaning[d] = old + near_step * near_meaning[d]


@_compiled
def learn_utterance(
    inputs: Array, outputs: Array, samples: Array, mode: int, window: int, rate: np.float32, room: Array
) -> None:
    """Update the vectors from one utterance.

    `samples` is (words, 1 + negatives), each word before its negatives. `room` comes from `make_room`.
    """
    length, size = len(samples), inputs.shape[1]
    half = size // 2
    sums, changes, contexts, owed = room[0], room[1], room[2, :2], room[3, :2]
    for place in range(length):
        before, after, vector = sums[place], sums[place + 1], inputs[samples[place, 0]]
        for d in range(size):
            after[d] = before[d] + vector[d]
    changes[: length + 1] = 0
    total, everywhere = sums[length], changes[0]
    near, far, to_near, to_far = contexts[0], contexts[1], owed[0], owed[1]
    reach = length if mode == ALL else window
    far_size = half if mode == SEPARATED else size if mode == DISTANT else 0
    for place in range(length):
        first, last = max(0, place - reach), min(length, place + reach + 1)
        far_count = length - (last - first)
        if mode == DISTANT and not far_count:
            continue
        left, right, own = sums[first], sums[last], inputs[samples[place, 0]]
        near_share, far_share = _ONE / np.float32(last - first - 1), _ONE / np.float32(max(far_count, 1))
        for d in range(size):
            near[d] = (right[d] - left[d] - own[d]) * near_share
            to_near[d] = 0
        for d in range(far_size):
            far[d] = (total[d] - right[d] + left[d]) * far_share
            to_far[d] = 0
        if mode == SEPARATED:
            _predict_both(outputs, samples[place], contexts, owed, rate, far_count > 0)
        elif mode == DISTANT:
            _predict(outputs, samples[place], far, to_far, rate)
        else:
            _predict(outputs, samples[place], near, to_near, rate)
        opens, closes, here, following = changes[first], changes[last], changes[place], changes[place + 1]
        if mode != DISTANT:
            _owe(opens, here, to_near, size)
            _owe(following, closes, to_near, size)
        if far_count and far_size:
            _owe(closes, opens, to_far, far_size)
            for d in range(far_size):
                everywhere[d] += to_far[d]
    # The style half is updated by two predictions, so it moves at half the rate.
    pace = room[2, 2]
    pace[:] = 1
    if mode == SEPARATED:
        pace[:half] = 0.5
    to_near[:] = 0
    for place in range(length):
        change, vector = changes[place], inputs[samples[place, 0]]
        for d in range(size):
            to_near[d] += change[d]
            vector[d] += to_near[d] * pace[d]


@_compiled
def _owe(start: Array, stop: Array, change: Array, size: int) -> None:
    """Add `change` to the words from one row of the difference array up to another."""
    for d in range(size):
        start[d] += change[d]
    for d in range(size):
        stop[d] -= change[d]


@_compiled
def make_room(size: int) -> Array:
    return np.zeros((4, LONGEST + 1, size), np.float32)


@_compiled
def learn_chunk(
    inputs: Array,
    outputs: Array,
    ids: Array,
    noise: Array,
    mode: int,
    window: int,
    rates: tuple[float, float],
) -> None:
    """Learn the utterances in `ids`, each closed by END. `noise` has a row of negatives for each id."""
    room = make_room(inputs.shape[1])
    samples = np.empty((LONGEST, 1 + noise.shape[1]), np.int32)
    length = 0
    for index in range(len(ids)):
        if ids[index] != END:
            samples[length, 0] = ids[index]
            samples[length, 1:] = noise[index]
            length += 1
        if ids[index] == END or length == LONGEST:
            if length > 1:
                rate = np.float32(rates[0] + (rates[1] - rates[0]) * index / len(ids))
                learn_utterance(inputs, outputs, samples[:length], mode, window, rate, room)
            length = 0
