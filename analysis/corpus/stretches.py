"""The words of many texts. Each different stretch between two spaces is cut into words only once."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count

import numpy as np

from polite_tui.analysis.arrays import Array, batches, joined_ranges, offsets_of
from polite_tui.analysis.corpus.unspaced import UNSPACED_LETTER
from polite_tui.analysis.corpus.words import Span, word_key, word_spans


def find_words(
    texts: Sequence[str], spans_of: Callable[[str], list[Span]]
) -> tuple[list[str], Array, Array, Array]:
    """Give the vocabulary in alphabetical order, each use's word and span, and the offsets of the texts."""
    stretches, stretch_of, offsets = _numbered(texts, _stretches if spans_of is word_spans else _whole)
    words, known_words, known_spans, known_offsets = _cut(stretches, spans_of)
    word_counts = np.diff(known_offsets).astype(np.int32)
    widths = np.fromiter(map(len, stretches), np.int32) + 1
    text_offsets = offsets_of(np.add.reduceat(word_counts[stretch_of], offsets[:-1], dtype=np.int32))
    word_of, spans = np.empty(text_offsets[-1], np.int32), np.empty((text_offsets[-1], 2), np.int32)
    for some_texts, entries in batches(offsets):
        found = stretch_of[entries]
        sizes, starts = word_counts.take(found), offsets_of(widths.take(found))[:-1]
        starts -= np.repeat(starts[offsets[some_texts] - entries.start], offsets[1:][some_texts] - offsets[some_texts])
        known = joined_ranges(known_offsets.take(found), sizes)
        uses = slice(text_offsets[some_texts.start], text_offsets[some_texts.stop])
        word_of[uses], shifts = known_words.take(known), np.repeat(starts, sizes)
        for side in range(2):
            spans[uses, side] = known_spans[side].take(known) + shifts
    return words, word_of, spans, text_offsets


def _stretches(text: str) -> list[str]:
    """No word reaches over a space. But only the whole text shows whether it needs a dictionary."""
    return text.split(" ") if text.isascii() or not UNSPACED_LETTER.search(text) else [text]


def _whole(text: str) -> list[str]:
    return [text]


def _numbered(texts: Sequence[str], split: Callable[[str], list[str]]) -> tuple[list[str], Array, Array]:
    """Give the different stretches, the numbers of all in reading order, and the offsets of the texts."""
    number_of: defaultdict[str, int] = defaultdict(count().__next__)
    sizes = []

    def of_each_text() -> Iterator[list[str]]:
        for stretches in map(split, texts):
            sizes.append(len(stretches))
            yield stretches

    numbers = np.fromiter(map(number_of.__getitem__, chain.from_iterable(of_each_text())), np.int32)
    return list(number_of), numbers, offsets_of(sizes)


def _cut(stretches: list[str], spans_of: Callable[[str], list[Span]]) -> tuple[list[str], Array, Array, Array]:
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
