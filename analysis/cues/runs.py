"""Runs of words within a sentence. Phrases and queries are both found by joining runs."""

from collections.abc import Iterable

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


def one_after_another(cues: Cues, parts: Iterable[Runs | None]) -> Runs:
    """Find where a run of each part follows a run of the part before it, in the same sentence.

    None stands for any one word. The runs beside it are stretched, which spares listing every use.
    """
    found, leading = None, 0
    for part in parts:
        if found is None:
            found, leading = part, leading + (part is None)
        elif part is None:
            goes_on = ~cues.ends_at(found[1])
            found = found[0][goes_on], found[1][goes_on] + 1
        else:
            found = _followed_by(cues, found, part)
    if found is None:
        every_use = np.arange(len(cues.opens_sentence), dtype=np.int32)
        found, leading = (every_use, every_use), leading - 1
    for _ in range(leading):
        has_room = ~cues.opens_sentence[found[0]]
        found = found[0][has_room] - 1, found[1][has_room]
    return found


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
    if all(map(_are_single_words, found)):
        uses = distinct(np.concatenate(firsts))
        return uses, uses
    return in_order(np.concatenate(firsts), np.concatenate(lasts))


def in_order(first: Array, last: Array) -> Runs:
    """Sort runs, and drop those that repeat."""
    if (first[1:] > first[:-1]).all():
        return first, last
    both = distinct((first.astype(np.int64) << 32) + last)
    return (both >> 32).astype(np.int32), both.astype(np.int32)


def _followed_by(cues: Cues, before: Runs, after: Runs) -> Runs:
    if _are_single_words(before) and _are_single_words(after) and len(after[0]) < len(before[0]):
        right, left = matching_places(after[0] - 1, before[1])  # The fewer are looked up among the more.
    else:
        left, right = matching_places(before[1] + 1, after[0])
    goes_on = ~cues.opens_sentence[after[0][right]]
    return before[0][left[goes_on]], after[1][right[goes_on]]


def _are_single_words(runs: Runs) -> bool:
    return runs[0] is runs[1]
