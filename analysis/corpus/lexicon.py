"""Every use of every word in a list of texts, in flat arrays."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array, batches, offsets_of, stable_order
from polite_tui.analysis.corpus.stretches import find_words
from polite_tui.analysis.corpus.words import Span, word_spans


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A *use* is one occurrence of a word. Uses are numbered in reading order, words alphabetically."""

    words: list[str]
    word_of: Array
    """(uses,)"""
    spans: Array
    """(uses, 2) start and end in the use's text."""
    text_offsets: Array
    by_word: Array
    """(uses,) all uses, grouped by word."""
    word_offsets: Array

    @classmethod
    def of(cls, texts: Sequence[str], spans_of: Callable[[str], list[Span]] = word_spans) -> "Lexicon":
        words, word_of, spans, text_offsets = find_words(texts, spans_of)
        return cls(
            words=words,
            word_of=word_of,
            spans=spans,
            text_offsets=text_offsets,
            by_word=stable_order(word_of).astype(np.int32),
            word_offsets=offsets_of(np.bincount(word_of, minlength=len(words))),
        )

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def text_of(self) -> Array:
        """(uses,)"""
        return np.repeat(np.arange(len(self.lengths), dtype=np.int32), self.lengths)

    @cached_property
    def lengths(self) -> Array:
        """(texts,) in words."""
        return np.diff(self.text_offsets)

    def uses_of(self, word: int) -> Array:
        return self.by_word[self.word_offsets[word] : self.word_offsets[word + 1]]

    def uses_of_any(self, words: Iterable[str]) -> Array:
        """Give the uses of these words in reading order. A word that the texts lack is passed over."""
        found = [self.uses_of(self.numbers[word]) for word in words if word in self.numbers]
        return found[0] if len(found) == 1 else np.sort(np.concatenate([np.zeros(0, np.int32), *found]))

    def uses_in(self, text: int) -> slice:
        return slice(self.text_offsets[text], self.text_offsets[text + 1])

    def uses_starting(self, texts: Array, starts: Array) -> Array:
        """The use that starts at each of these characters of these texts."""
        return self._first_reaching(self.spans[:, 0], texts, starts)

    def uses_within(self, texts: Array, spans: Array) -> tuple[Array, Array]:
        """The first and the last use that each span touches. The last is the lower where it touches none."""
        first = self._first_reaching(self.spans[:, 1], texts, spans[:, 0] + 1)
        return first, self.uses_starting(texts, spans[:, 1]) - 1

    def neighbours(self, uses: Array, step: int) -> Array:
        """The word `step` places on from each use, or -1 beyond its text."""
        beside = np.clip(uses + step, 0, len(self.word_of) - 1)
        inside = (beside == uses + step) & (self.text_of[beside] == self.text_of[uses])
        return np.where(inside, self.word_of[beside], -1)

    def label_counts(self, label_of: Array, labels: int, chosen: Array) -> Array:
        """(words, labels): each word's uses in the `chosen` texts."""
        counts = np.zeros(len(self.words) * labels, np.int64)
        for texts, uses in batches(self.text_offsets):
            lengths = self.lengths[texts]
            cells = self.word_of[uses].astype(np.int64) * labels + np.repeat(label_of[texts], lengths)
            np.add.at(counts, cells[np.repeat(chosen[texts], lengths)], 1)
        return counts.reshape(len(self.words), labels)

    def _first_reaching(self, bounds: Array, texts: Array, places: Array) -> Array:
        """Bisect each text for its first use whose bound is at the place or later, or else for its end."""
        low, high = self.text_offsets[texts], self.text_offsets[texts + 1]
        unsettled = np.flatnonzero(low < high)
        while len(unsettled):
            middle = (low[unsettled] + high[unsettled]) >> 1
            is_before = bounds[middle] < places[unsettled]
            low[unsettled] = np.where(is_before, middle + 1, low[unsettled])
            high[unsettled] = np.where(is_before, high[unsettled], middle)
            unsettled = unsettled[low[unsettled] < high[unsettled]]
        return np.asarray(low)
