"""Every use of every word in flat arrays. Each different stretch between spaces is cut only once."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from polite_tui.analysis.arrays import Array, batches, in_batches, joined_ranges, offsets_of, stable_order
from polite_tui.analysis.corpus.language import UNSPACED_LETTER
from polite_tui.analysis.corpus.words import Span, word_key, word_spans

_TEXTS_AT_ONCE = 500
_KEPT_SPACE = b"\xff"
"""UTF-8 never has this byte, so it can stand for a space at which a text is not to be cut."""


def find_words(
    texts: Sequence[str], spans_of: Callable[[str], list[Span]]
) -> tuple[list[str], Array, Array, Array]:
    """Give the vocabulary in alphabetical order, each use's word and span, and the offsets of the texts."""
    stretches, stretch_of, offsets = _numbered(texts, keep_whole=spans_of is not word_spans)
    words, known_words, known_spans, known_offsets = _cut(stretches, spans_of)
    word_counts = np.diff(known_offsets).astype(np.int32)
    widths = np.fromiter(map(len, stretches), np.int32) + 1  # A space follows each.
    text_offsets = offsets_of(np.add.reduceat(word_counts[stretch_of], offsets[:-1], dtype=np.int32))
    word_of, spans = np.empty(text_offsets[-1], np.int32), np.empty((text_offsets[-1], 2), np.int32)
    done = 0
    for found, its_offsets in in_batches(stretch_of, offsets):
        in_batch = offsets_of(widths.take(found))[:-1]
        in_text = in_batch - np.repeat(in_batch[its_offsets[:-1]], np.diff(its_offsets))
        # Each stretch brings the words that are known of it, shifted to where it starts in its text.
        sizes = word_counts.take(found)
        known, shifts = joined_ranges(known_offsets.take(found), sizes), np.repeat(in_text, sizes)
        uses = slice(done, done + len(known))
        word_of[uses], done = known_words.take(known), uses.stop
        for side in range(2):
            spans[uses, side] = known_spans[side].take(known) + shifts
    return words, word_of, spans, text_offsets


def _numbered(texts: Sequence[str], keep_whole: bool) -> tuple[list[str], Array, Array]:
    """Give the different stretches, the numbers of all in reading order, and the offsets of the texts."""
    number_of: defaultdict[bytes, int] = defaultdict(count().__next__)
    numbers, sizes = array("i"), []
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        encoded = [_encoded(text, keep_whole) for text in texts[start : start + _TEXTS_AT_ONCE]]
        found = b" ".join(encoded).split(b" ")
        numbers.frombytes(np.fromiter(map(number_of.__getitem__, found), np.int32, len(found)).tobytes())
        sizes += [each.count(b" ") + 1 for each in encoded]
    stretches = [each.replace(_KEPT_SPACE, b" ").decode(errors="surrogatepass") for each in number_of]
    return stretches, np.frombuffer(numbers, np.int32), offsets_of(sizes)


def _encoded(text: str, keep_whole: bool) -> bytes:
    """No word reaches over a space. But only the whole text shows whether it needs a dictionary."""
    encoded = text.encode("utf-8", "surrogatepass")
    if keep_whole or (not text.isascii() and UNSPACED_LETTER.search(text)):
        return encoded.replace(b" ", _KEPT_SPACE)
    return encoded


def _cut(
    stretches: list[str], spans_of: Callable[[str], list[Span]]
) -> tuple[list[str], Array, Array, Array]:
    """Give the vocabulary, each use's word, the (2, uses) spans, and the offsets of the stretches."""
    number_of_form: defaultdict[str, int] = defaultdict(count().__next__)
    seen, bounds, sizes = array("i"), array("i"), []
    for stretch in stretches:
        spans = spans_of(stretch)
        sizes.append(len(spans))
        for start, end in spans:
            seen.append(number_of_form[stretch[start:end]])
            bounds.extend((start, end))
    keys = [word_key(form) for form in number_of_form]
    words = sorted(set(keys))
    numbers = {word: number for number, word in enumerate(words)}
    word_of = np.array([numbers[key] for key in keys], np.int32)[np.array(seen)]
    return words, word_of, np.array(bounds).reshape(-1, 2).T.copy(), offsets_of(sizes)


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
