"""What an English sentence's grammar adds to the formality of its words."""

import math
import re

_MARKS = {
    "contractions": re.compile(
        r"(?i)\b\w+n['’]t\b|\w['’](?:m|re|ve|ll|d)\b|\b(?:it|that|there|what|s?he|let)['’]s\b"
    ),
    "no capital": re.compile(r"^\W*[a-z]|\bi\b(?!\.)"),
    "shouting": re.compile(r"\b[A-Z]{2,}\b[ ,]+\b[A-Z]{2,}\b"),
    "no full stop": re.compile(r"\w\s*$"),
    "punctuation": re.compile(r"!|\?\?|\.\.|…|[:;]-?[()DP](?!\w)"),
}
_USUAL_WORDS = 12
WEIGHTS = dict(zip(_MARKS, (-0.2, -0.3, -0.2, -0.1, -0.2), strict=True)) | {"length": 0.15}
"""A model set these by judgement. A fit to the utterances learnt each source's topic instead."""


def grammar_of(text: str, words: int) -> dict[str, float]:
    """A mark is there or not, and length counts by its logarithm."""
    found = {name: 1.0 for name, pattern in _MARKS.items() if pattern.search(text)}
    return found | {"length": math.log(min(words, 40) / _USUAL_WORDS)}
