"""Every use of every word in a list of texts, in flat arrays."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np

from polite_tui.analysis.arrays import Array, offsets_of
from polite_tui.analysis.corpus.words import Span, word_key, word_spans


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
        number_of_form: defaultdict[str, int] = defaultdict(count().__next__)
        seen, bounds, lengths = array("i"), array("i"), []
        for text in texts:
            spans = spans_of(text)
            lengths.append(len(spans))
            seen.extend([number_of_form[text[start:end]] for start, end in spans])
            bounds.extend(chain.from_iterable(spans))
        keys = [word_key(form) for form in number_of_form]
        words = sorted(set(keys))
        numbers = {word: number for number, word in enumerate(words)}
        word_of = np.array([numbers[key] for key in keys], np.int32)[np.array(seen)]
        return cls(
            words=words,
            word_of=word_of,
            spans=np.array(bounds).reshape(-1, 2),
            text_offsets=offsets_of(lengths),
            by_word=np.argsort(word_of, kind="stable").astype(np.int32),
            word_offsets=offsets_of(np.bincount(word_of, minlength=len(words))),
        )

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def text_of(self) -> Array:
        """(uses,)"""
        return np.repeat(np.arange(len(self.lengths), dtype=np.int32), self.lengths)

    @property
    def lengths(self) -> Array:
        """(texts,) in words."""
        return np.diff(self.text_offsets)

    def uses_of(self, word: int) -> Array:
        return self.by_word[self.word_offsets[word] : self.word_offsets[word + 1]]

    def uses_in(self, text: int) -> slice:
        return slice(self.text_offsets[text], self.text_offsets[text + 1])

    def spans_in(self, text: int) -> list[Span]:
        return list(zip(*self.spans[self.uses_in(text)].T.tolist(), strict=True))

    def uses_starting(self, texts: Array, starts: Array) -> Array:
        """The use that starts at each of these characters of these texts."""
        return np.searchsorted(self._positions, _position(texts, starts))

    def uses_within(self, texts: Array, spans: Array) -> tuple[Array, Array]:
        """The first and the last use that each span touches. The last is the lower where it touches none."""
        first = np.searchsorted(self._end_positions, _position(texts, spans[:, 0]), side="right")
        return first, self.uses_starting(texts, spans[:, 1]) - 1

    def neighbours(self, uses: Array, step: int) -> Array:
        """The word `step` places on from each use, or -1 beyond its text."""
        beside = np.clip(uses + step, 0, len(self.word_of) - 1)
        inside = (beside == uses + step) & (self.text_of[beside] == self.text_of[uses])
        return np.where(inside, self.word_of[beside], -1)

    def label_counts(self, label_of: Array, labels: int, chosen: Array) -> Array:
        """(words, labels): each word's uses in the `chosen` texts."""
        counted = chosen[self.text_of]
        cells = self.word_of[counted].astype(np.int64) * labels + label_of[self.text_of[counted]]
        return np.bincount(cells, minlength=len(self.words) * labels).reshape(len(self.words), labels)

    @cached_property
    def _positions(self) -> Array:
        return _position(self.text_of, self.spans[:, 0])

    @cached_property
    def _end_positions(self) -> Array:
        return _position(self.text_of, self.spans[:, 1])


def _position(texts: Array, starts: Array) -> Array:
    """One number that sorts uses in reading order."""
    return np.asarray((texts.astype(np.int64) << 32) + starts)
