"""Running text says which phrases are common, and which words and phrases fill the same slots."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.words import sentences, word_key, word_spans
from polite_tui.analysis.style.vectors import unit_rows

LONGEST_PHRASE = 3
_FEWEST_USES, _FEWEST_USES_IF_LISTED = 40, 5
_EDGE = ""
_MARKS = (_EDGE, ",", ".", "?", "!")
_NEIGHBOURS = 1000
_SLOT_SIZE, _TELLING_A_SENSE = 128, 200


@dataclass(frozen=True, eq=False)
class Usage:
    terms: list[str]
    """The words, and after them the phrases."""
    counts: Array
    slots: Array
    """(terms, size) unit vectors. Terms that stand between the same words are near each other."""
    beside: list[str]
    sides: Array
    """(terms, 2, beside + 1) how often each of those words, or any other, stands before and after."""


def usage_of(
    lines: Iterable[str], words: Sequence[str], listed: Container[str], wanted: Iterable[str]
) -> Usage:
    """`words` has the most frequent first. A phrase that a dictionary has `listed` needs fewer uses.

    The `wanted` terms need none.
    """
    split = [sentence for line in lines for sentence in _sentences_of(line)]
    terms = list(dict.fromkeys([*words, *_phrases(split, words, listed), *wanted]))
    rows = {term: row for row, term in enumerate(terms)}
    columns = {word: column for column, word in enumerate([*_MARKS, *words][:_NEIGHBOURS])}
    rare = len(columns)
    before, after = np.zeros((2, len(terms), rare + 1), np.float32)
    for sentence in split:
        for term, start, stop in _runs(sentence):
            if term in rows:
                before[rows[term], columns.get(sentence[start - 1], rare)] += 1
                after[rows[term], columns.get(sentence[stop], rare)] += 1
    counts, seen = before.sum(axis=1), np.hstack([before, after])
    expected = counts[:, None] * (seen[: len(words)].sum(axis=0) / counts[: len(words)].sum())
    surprise = unit_rows(np.log1p(seen / (expected + 1)))
    # The first direction is what all terms share. The last ones are the accidents of a small corpus.
    axes = np.linalg.eigh(surprise.T @ surprise)[1][:, -_SLOT_SIZE - 1 : -1]
    both = np.stack([before, after], axis=1)
    sides = np.dstack([both[..., :_TELLING_A_SENSE], both[..., _TELLING_A_SENSE:].sum(axis=2)])
    return Usage(terms, counts, unit_rows(surprise @ axes), list(columns)[:_TELLING_A_SENSE], sides)


def _phrases(split: list[list[str]], words: Sequence[str], listed: Container[str]) -> list[str]:
    whole_words = {word for word in words if not word.startswith("'")}
    uses = Counter(term for sentence in split for term, start, stop in _runs(sentence) if stop - start > 1)
    return [
        phrase
        for phrase, count in uses.most_common()
        if count >= (_FEWEST_USES_IF_LISTED if phrase in listed else _FEWEST_USES)
        and whole_words.issuperset(phrase.split(" "))
    ]


def _sentences_of(line: str) -> Iterator[list[str]]:
    spans = word_spans(line)
    for sentence in sentences(line, spans):
        yield [_EDGE, *(word_key(line[slice(*spans[word])]) for word in sentence), _EDGE]


def _runs(sentence: list[str]) -> Iterator[tuple[str, int, int]]:
    """Yield each short run of words between the sentence's edges, with its start and stop."""
    for size in range(1, LONGEST_PHRASE + 1):
        for start in range(1, len(sentence) - size):
            yield " ".join(sentence[start : start + size]), start, start + size
