"""Runs of words within a sentence. Phrases and queries are both found by joining runs."""

from collections.abc import Iterable
from functools import partial, reduce

import numpy as np

from polite_tui.analysis.arrays import Array, distinct, matching_places
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.phrases import START, Phrase

Runs = tuple[Array, Array]
"""These are the first and the last use of each run, in reading order."""


def find_phrase(lexicon: Lexicon, cues: Cues, phrase: Phrase) -> Runs:
    first, last = one_after_another(cues, (any_of(lexicon, [word]) for word in phrase if word != START))
    if phrase[0] != START:
        return first, last
    opens = cues.at_start[first]
    return first[opens], last[opens]


def any_of(lexicon: Lexicon, words: Iterable[str]) -> Runs:
    """Each use of these words is a run of its own."""
    uses = lexicon.uses_of_any(words)
    return uses, uses


def one_after_another(cues: Cues, parts: Iterable[Runs]) -> Runs:
    """Find where a run of each part follows a run of the part before it, in the same sentence."""
    return reduce(partial(_followed_by, cues), parts)


def spelling_out(lexicon: Lexicon, cues: Cues, letters: str) -> Runs:
    """Find the runs of words that spell these letters, wherever the texts were cut between them.

    A dictionary would cut a short query otherwise than it cuts the same letters within a sentence.
    """
    up_to: dict[int, Runs] = {}
    for end in range(1, len(letters) + 1):
        ways = [any_of(lexicon, [letters[:end]])]
        for start, before in up_to.items():
            if letters[start:end] in lexicon.numbers:
                ways.append(_followed_by(cues, before, any_of(lexicon, [letters[start:end]])))
        if len((found := either(ways))[0]):
            up_to[end] = found
    return up_to.get(len(letters), any_of(lexicon, []))


def either(found: list[Runs]) -> Runs:
    if len(found) == 1:
        return found[0]
    firsts, lasts = zip(*found, strict=True)
    return in_order(np.concatenate(firsts), np.concatenate(lasts))


def in_order(first: Array, last: Array) -> Runs:
    """Sort runs, and drop those that repeat."""
    both = distinct((first.astype(np.int64) << 32) + last)
    return both >> 32, both & 0xFFFFFFFF


def _followed_by(cues: Cues, before: Runs, after: Runs) -> Runs:
    left, right = matching_places(before[1] + 1, after[0])
    goes_on = ~cues.opens_sentence[after[0][right]]
    return before[0][left[goes_on]], after[1][right[goes_on]]
