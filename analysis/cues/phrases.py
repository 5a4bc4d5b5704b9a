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
    """The corpus is one stream of words, with a start before each sentence. A *place* is an index into it."""

    def __init__(self, lexicon: Lexicon, cues: Cues, longest: int) -> None:
        self._words = [*lexicon.words, START]
        start, opens = len(lexicon.words), cues.opens_sentence
        self.start = start
        """A sentence's start has this number, which follows those of the words."""
        self.place_of = np.arange(len(opens)) + np.cumsum(opens)
        """(uses,)"""
        self._stream = np.full(len(opens) + int(opens.sum()), start)
        self._stream[self.place_of] = lexicon.word_of
        self.use_at = np.searchsorted(self.place_of, np.arange(len(self._stream)))
        """(places,) At a start, the sentence's first use."""
        self.starting = np.full((longest + 1, len(self._stream)), NO_PHRASE, np.int32)
        """(lengths, places) the phrase of that length that starts there. Single words keep their numbers."""
        self.starting[1] = self._stream
        first_places, lengths = [np.unique(self._stream, return_index=True)[1]], [np.ones(start + 1, int)]
        for length in range(2, longest + 1):
            shorter, last = self.starting[length - 1, : 1 - length], self._stream[length - 1 :]
            places = np.flatnonzero((shorter != NO_PHRASE) & (last != start))
            spelt = shorter[places].astype(np.int64) * len(self._words) + last[places]
            _, first, numbers = np.unique(spelt, return_index=True, return_inverse=True)
            self.starting[length, places] = numbers + sum(map(len, lengths))
            first_places.append(places[first])
            lengths.append(np.full(len(first), length))
        self.first_place, self.length = np.concatenate(first_places), np.concatenate(lengths)
        """(phrases,)"""

    def __len__(self) -> int:
        return len(self.length)

    def words_at(self, place: int, length: int) -> Phrase:
        return tuple(self._words[word] for word in self._stream[place : place + length].tolist())

    def words_of(self, phrase: int) -> Phrase:
        return self.words_at(self.first_place[phrase], self.length[phrase])

    def sum_over_words(self, phrases: Array, of_words: Array) -> Array:
        """Sum a (words, columns) array over the words of each phrase. A start adds nothing."""
        with_start = np.vstack([of_words, np.zeros(of_words.shape[1])])
        sums = np.zeros((len(phrases), of_words.shape[1]))
        for step in range(int(self.length[phrases].max(initial=0))):
            is_long_enough = self.length[phrases] > step
            sums[is_long_enough] += with_start[self._stream[self.first_place[phrases[is_long_enough]] + step]]
        return sums

    def parts(self, phrases: Array) -> Array:
        """Give each phrase less its first word and less its last, as (phrases, 2). A start is no part."""
        place, shorter = self.first_place[phrases], self.length[phrases] - 1
        less_first, less_last = self.starting[shorter, place + 1], self.starting[shorter, place]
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
