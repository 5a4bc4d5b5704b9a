"""Sentence-final phrases carry much of the style in Japanese, so they can be treated as single words."""

from collections import Counter
from collections.abc import Iterable, Iterator

Ending = tuple[str, ...]
_LENGTHS = (4, 3, 2)
_MOST_COUNTED = 2_000_000


def frequent_endings(utterances: Iterable[list[str]], most: int) -> set[Ending]:
    counts: Counter[Ending] = Counter()
    for words in utterances:
        for start, end in _clauses(words):
            counts.update(tuple(words[end - length : end]) for length in _LENGTHS if end - length >= start)
        if len(counts) > _MOST_COUNTED:
            counts = Counter(dict(counts.most_common(_MOST_COUNTED // 10)))
    return {ending for ending, _ in counts.most_common(most)}


def merge_endings(words: list[str], endings: set[Ending]) -> list[str]:
    """Join the longest known ending of each clause into one word, without spaces."""
    merged = list(words)
    for start, end in reversed(list(_clauses(words))):
        for length in _LENGTHS:
            if end - length >= start and tuple(words[end - length : end]) in endings:
                merged[end - length : end] = ["".join(words[end - length : end])]
                break
    return merged


def _clauses(words: list[str]) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each run of words between punctuation marks."""
    start = 0
    for place, word in enumerate([*words, "."]):
        if not word[-1].isalnum():
            yield start, place
            start = place + 1
