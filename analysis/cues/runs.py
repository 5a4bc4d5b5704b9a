"""Runs of words within a sentence. Phrases and queries are both found by joining runs."""

from collections.abc import Iterable
from functools import partial, reduce

import numpy as np

from polite_tui.analysis.arrays import Array, matching_places
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.phrases import START, Phrase

Runs = tuple[Array, Array]
"""These are the first and the last use of each run, in reading order."""


def find_phrase(lexicon: Lexicon, cues: Cues, phrase: Phrase) -> Runs:
    first, last = one_after_another(cues, (any_of(lexicon, [word]) for word in phrase if word != START))
    if phrase[0] != START:
        return first, last
    opens = cues.opens_sentence[first]
    return first[opens], last[opens]


def any_of(lexicon: Lexicon, words: Iterable[str]) -> Runs:
    """Each use of these words is a run of its own."""
    found = [lexicon.uses_of(lexicon.numbers[word]) for word in words if word in lexicon.numbers]
    uses = found[0] if len(found) == 1 else np.sort(np.concatenate([np.zeros(0, int), *found]))
    return uses, uses


def one_after_another(cues: Cues, parts: Iterable[Runs]) -> Runs:
    """Find where a run of each part follows a run of the part before it, in the same sentence."""
    return reduce(partial(_followed_by, cues), parts)


def in_order(first: Array, last: Array) -> Runs:
    """Sort runs, and drop those that repeat."""
    both = np.unique((first.astype(np.int64) << 32) + last)
    return both >> 32, both & 0xFFFFFFFF


def _followed_by(cues: Cues, before: Runs, after: Runs) -> Runs:
    left, right = matching_places(before[1] + 1, after[0])
    goes_on = ~cues.opens_sentence[after[0][right]]
    return before[0][left[goes_on]], after[1][right[goes_on]]
