"""Every run of words within a sentence, numbered. A sentence's start counts as a word."""

import re

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.cues.cues import Cues

START = ""
"""This stands for a sentence's start among a phrase's words. No word is empty."""
NO_PHRASE = -1
Phrase = tuple[str, ...]
_SPECIAL_IN_A_QUERY = re.compile(r"[\\^$|*_@/]")


class Phrases:
    """The corpus is one stream of words, with a start before each use that `^` finds.

    A *place* is an index into the stream. In `"Please go`, both the mark and the word have a start before
    them. Only a phrase's first place can be a start: it passes over any others in its sentence.
    """

    def __init__(self, lexicon: Lexicon, cues: Cues, longest: int) -> None:
        self._words, self._word_of, self._at_start = [*lexicon.words, START], lexicon.word_of, cues.at_start
        start = len(lexicon.words)
        self.start = start
        """A sentence's start has this number, which follows those of the words."""
        self.place_of = np.arange(len(cues.at_start)) + np.cumsum(cues.at_start)
        """(uses,)"""
        self._stream = np.full(len(cues.at_start) + int(cues.at_start.sum()), start)
        self._stream[self.place_of] = lexicon.word_of
        self.use_at = np.searchsorted(self.place_of, np.arange(len(self._stream)))
        """(places,) At a start, the use that follows it."""
        self.starting = np.full((longest + 1, len(self._stream)), NO_PHRASE, np.int32)
        """(lengths, places) the phrase of that length that starts there. Single words keep their numbers."""
        self.starting[1] = self._stream
        first_places, lengths = [np.unique(self._stream, return_index=True)[1]], [np.ones(start + 1, int)]
        is_cut_off = np.append(cues.opens_sentence, True)
        places, last = np.arange(len(self._stream)), self.use_at - (self._stream == start)
        for length in range(2, longest + 1):
            last = last + 1
            goes_on = ~is_cut_off[last] | (last == self.use_at[places])
            places, last = places[goes_on], last[goes_on]
            spelt = (
                self.starting[length - 1, places].astype(np.int64) * len(self._words) + self._word_of[last]
            )
            _, first, numbers = np.unique(spelt, return_index=True, return_inverse=True)
            self.starting[length, places] = numbers + sum(map(len, lengths))
            first_places.append(places[first])
            lengths.append(np.full(len(first), length))
        self.first_place, self.length = np.concatenate(first_places), np.concatenate(lengths)
        """(phrases,)"""

    def __len__(self) -> int:
        return len(self.length)

    def words_of(self, phrase: int) -> Phrase:
        place = self.first_place[phrase]
        opening = (START,) if self._stream[place] == self.start else ()
        words = self._word_of[self.use_at[place] :][: self.length[phrase] - len(opening)]
        return (*opening, *(self._words[word] for word in words.tolist()))

    def holding(self, uses: Array) -> Array:
        """Give every longer phrase that each use is part of, as (uses, windows), padded with NO_PHRASE."""
        windows = []
        for left in range(len(self.starting) - 1):
            first, exists = (uses - left).clip(min=0), uses >= left
            place, has_start = self.place_of[first], exists & self._at_start[first]
            windows.append(np.where(exists, self.starting[max(left + 1, 2) :, place], NO_PHRASE))
            windows.append(np.where(has_start, self.starting[left + 2 :, place - 1], NO_PHRASE))
        return np.vstack(windows).T

    def sum_over_words(self, phrases: Array, of_words: Array) -> Array:
        """Sum a (words, columns) array over the words of each phrase. A start adds nothing."""
        place = self.first_place[phrases]
        first, words = self.use_at[place], self.length[phrases] - (self._stream[place] == self.start)
        sums = np.zeros((len(phrases), of_words.shape[1]))
        for step in range(int(words.max(initial=0))):
            is_long_enough = words > step
            sums[is_long_enough] += of_words[self._word_of[first[is_long_enough] + step]]
        return sums

    def parts(self, phrases: Array) -> Array:
        """Give each phrase less its first word and less its last, as (phrases, 2). A start is no part."""
        place, shorter = self.first_place[phrases], self.length[phrases] - 1
        second = self.place_of[self.use_at[place] + (self._stream[place] != self.start)]
        less_first, less_last = self.starting[shorter, second], self.starting[shorter, place]
        is_start = less_last == self.start
        return np.column_stack([less_first, np.where(is_start, less_first, less_last)])


def query_of(phrase: Phrase) -> str:
    """Write the query that finds a phrase, such as `^ please`."""
    return " ".join("^" if word == START else _SPECIAL_IN_A_QUERY.sub(r"\\\g<0>", word) for word in phrase)


def phrase_of(query: str) -> Phrase:
    return tuple(START if word == "^" else re.sub(r"\\(.)", r"\1", word) for word in query.split(" "))


def without(query: str, other: str) -> str:
    """Write the query for the hits in texts that lack `other`, which must have no qualifier of its own."""
    quoted = re.sub(r'(\\.)|"', lambda match: match[1] or '\\"', other)
    return f'{query} without:"{quoted}"'.strip()
