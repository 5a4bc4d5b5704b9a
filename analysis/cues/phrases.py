"""Runs of words within a sentence: numbering them all, and finding some by joining shorter ones."""

import re
from array import array
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from polite_tui.analysis.arrays import (
    Array,
    batches,
    distinct,
    groups_of,
    in_batches,
    is_new,
    joined_ranges,
    matching_places,
    offsets_of,
    stable_order,
)
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.cues.cues import Cues

START = ""
"""This stands for a sentence's start among a phrase's words. No word is empty."""
NO_PHRASE = -1
Phrase = tuple[str, ...]
_SPECIAL_IN_A_QUERY = re.compile(r"[\\^$|*_@/]")
Runs = tuple[Array, Array]
"""These are the first and the last use of each run, in reading order."""


class _Level(NamedTuple):
    """These are the phrases of one length, in the order of their words. They are numbered from 0."""

    stem: Array
    last_word: Array
    has_start: Array
    weight: Array
    uses: Array
    """Each occurrence is given by its first use. They are grouped by phrase, in reading order."""
    offsets: Array


class Phrases:
    """Each phrase is a shorter one, its *stem*, and one more word. Single words keep their numbers.

    A start stands before each use that `^` finds. In `"Please go`, both the mark and the word have one.
    Only a phrase's first word can be a start: it passes over any others in its sentence.
    """

    def __init__(
        self, lexicon: Lexicon, cues: Cues, longest: int, weight_of_text: Array | None = None, fewest: int = 0
    ) -> None:
        """A phrase of several words is left out if its occurrences weigh less than `fewest` in all."""
        self._lexicon, self._cues, self._words = lexicon, cues, [*lexicon.words, START]
        are_all_alike = weight_of_text is None or (weight_of_text == 1).all()
        self._weight_of_text = None if are_all_alike else weight_of_text
        self.start = len(lexicon.words)
        """A sentence's start has this number, which follows those of the words."""
        self._levels = [self._single_words()]
        for length in range(2, longest + 1):
            self._levels.append(self._extended(self._levels[-1], length, fewest))
        self._firsts = offsets_of(len(level.stem) for level in self._levels)
        """The phrases of each length are numbered from here on."""
        self.length = groups_of(self._firsts) + 1
        self.weight = np.concatenate([level.weight for level in self._levels])
        """(phrases,) Without weights for the texts, this counts the occurrences."""
        self._stem = np.concatenate(
            [each.stem + first for each, first in zip(self._levels, [0, *self._firsts], strict=False)]
        )
        self._last_word = np.concatenate([level.last_word for level in self._levels])
        self.has_start = np.concatenate([level.has_start for level in self._levels])

    def __len__(self) -> int:
        return len(self.length)

    def words_of(self, phrase: int) -> Phrase:
        words: Phrase = ()
        while phrase != NO_PHRASE:
            words, phrase = (self._words[self._last_word[phrase]], *words), self._stem[phrase]
        return words

    def occurrences(self, phrases: Array) -> Iterator[tuple[Array, Array]]:
        """Go through ascending phrases in batches. Yield their occurrences' first uses, and their offsets."""
        for level, (start, stop) in zip(self._levels, pairwise(self._firsts), strict=True):
            own = phrases[(phrases >= start) & (phrases < stop)] - start
            sizes = np.diff(level.offsets)[own]
            for some, _ in batches(offsets_of(sizes)):
                places = joined_ranges(level.offsets[own[some]], sizes[some])
                yield level.uses.take(places), offsets_of(sizes[some])

    def forget_occurrences(self) -> None:
        """They take nearly all the memory. The phrases keep their words, their parts and their weights."""
        del self._levels

    def holding(self, uses: Array) -> Array:
        """Give every longer phrase that each use is part of, as (uses, windows), padded with NO_PHRASE."""
        windows, (plain, after_a_start) = [], self._starting
        for left in range(len(self._levels)):
            first, exists = (uses - left).clip(min=0), uses >= left
            windows.append(np.where(exists, plain[max(left, 1) :, first], NO_PHRASE))
            windows.append(np.where(exists, after_a_start[left + 1 :, first], NO_PHRASE))
        return np.vstack(windows).T

    def sum_over_words(self, phrases: Array, of_words: Array) -> Array:
        """Sum a (words, columns) array over the words of each phrase. A start adds nothing."""
        sums = np.vstack([of_words, np.zeros(of_words.shape[1])])[self._last_word]
        for start, stop in pairwise(self._firsts[1:]):
            sums[start:stop] += sums[self._stem[start:stop]]
        return np.asarray(sums[phrases])

    def parts(self, phrases: Array) -> Array:
        """Give each phrase less its first word and less its last, as (phrases, 2). A start is no part."""
        spelt = self._stem * len(self._words) + self._last_word
        less_first = np.full(len(self), NO_PHRASE)
        for start, stop in pairwise(self._firsts[1:]):
            wanted = less_first[self._stem[start:stop]] * len(self._words) + self._last_word[start:stop]
            less_first[start:stop] = np.searchsorted(spelt, wanted)
        less_last = np.where(self._stem == self.start, less_first, self._stem)
        return np.column_stack([less_first[phrases], less_last[phrases]])

    @cached_property
    def _starting(self) -> Array:
        """(2, lengths, uses) This is the phrase that begins at each use: without a start, and with one."""
        starting = np.full((2, len(self._levels), len(self._lexicon.word_of)), NO_PHRASE, np.int32)
        for at, level in enumerate(self._levels):
            own = groups_of(level.offsets)
            starting[level.has_start[own].astype(int), at, level.uses] = own + self._firsts[at]
        return starting

    def _single_words(self) -> _Level:
        lexicon, words = self._lexicon, np.arange(self.start + 1)
        uses = np.concatenate([lexicon.by_word, np.flatnonzero(self._cues.at_start)], dtype=np.int32)
        offsets = np.append(lexicon.word_offsets, len(uses))
        weights = [self._weights(*batch) for batch in in_batches(uses, offsets)]
        return _Level(
            np.full(len(words), NO_PHRASE), words, words == self.start, np.concatenate(weights), uses, offsets
        )

    def _extended(self, shorter: _Level, length: int, fewest: int) -> _Level:
        """Group the occurrences of each shorter phrase by the word that follows them."""
        word_of, opens_sentence = self._lexicon.word_of, self._cues.opens_sentence
        kept_uses, found = array("i"), [np.zeros((3, 0), np.int64)]
        for stems, entries in batches(shorter.offsets):
            stem_of, uses = groups_of(shorter.offsets, stems), shorter.uses[entries]
            following = uses + (length - 1 - shorter.has_start[stems]).take(stem_of)
            # A start is followed by the very use that it stands before, which may well open a sentence.
            is_cut_off = opens_sentence.take(following, mode="clip") & (following != uses)
            goes_on = np.flatnonzero(~is_cut_off & (following < len(word_of)))
            spelt = stem_of.take(goes_on) * len(self._words) + word_of.take(following.take(goes_on))
            order = stable_order(spelt)
            spelt, uses = spelt.take(order), uses.take(goes_on.take(order))
            starts = np.flatnonzero(is_new(spelt))
            offsets = np.append(starts, len(uses))
            weights, sizes = self._weights(uses, offsets), np.diff(offsets)
            is_kept = weights >= fewest
            kept_uses.frombytes(uses[np.repeat(is_kept, sizes)].tobytes())
            spelt = spelt[starts] + stems.start * len(self._words)
            found.append(np.array([spelt, weights, sizes])[:, is_kept])
        spelt, weights, sizes = np.hstack(found)
        stem, last_word = np.divmod(spelt, len(self._words))
        uses = np.frombuffer(kept_uses, np.int32)
        return _Level(stem, last_word, shorter.has_start[stem], weights, uses, offsets_of(sizes))

    def _weights(self, uses: Array, offsets: Array) -> Array:
        if self._weight_of_text is None:
            return np.diff(offsets)
        return np.diff(offsets_of(self._weight_of_text.take(self._lexicon.text_of.take(uses)))[offsets])


def query_of(phrase: Phrase) -> str:
    """Write the query that finds a phrase, such as `^ please`."""
    return " ".join("^" if word == START else _SPECIAL_IN_A_QUERY.sub(r"\\\g<0>", word) for word in phrase)


def phrase_of(query: str) -> Phrase:
    return tuple(START if word == "^" else re.sub(r"\\(.)", r"\1", word) for word in query.split(" "))


def without(query: str, other: str) -> str:
    """Write the query for the hits in texts that lack `other`, which must have no qualifier of its own."""
    quoted = re.sub(r'(\\.)|"', lambda match: match[1] or '\\"', other)
    return f'{query} without:"{quoted}"'.strip()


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


def merged(first: Array, last: Array) -> Runs:
    """Join the runs that share a word."""
    first, last = first[first <= last], last[first <= last]  # A hit of only spaces has no word.
    reach = np.maximum.accumulate(last)
    is_apart = np.append(True, first[1:] > reach[:-1])[: len(first)]
    return first[is_apart], reach[np.roll(is_apart, -1)]


def _followed_by(cues: Cues, before: Runs, after: Runs) -> Runs:
    if _are_single_words(before) and _are_single_words(after) and len(after[0]) < len(before[0]):
        right, left = matching_places(after[0] - 1, before[1])  # The fewer are looked up among the more.
    else:
        left, right = matching_places(before[1] + 1, after[0])
    goes_on = ~cues.opens_sentence[after[0][right]]
    return before[0][left[goes_on]], after[1][right[goes_on]]


def _are_single_words(runs: Runs) -> bool:
    return runs[0] is runs[1]
