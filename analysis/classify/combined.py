"""The `combined` classifier: a bias, plus the weights of a text's phrases, plus its tone."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.linear import LinearModel
from polite_tui.analysis.classify.unusual import Norms
from polite_tui.analysis.corpus.words import Span, sentences, word_key, word_spans

LONGEST_PHRASE = 3
EDGE = ""
"""The start or end of a sentence counts as a word of a phrase. No real word is empty."""


def phrases_in(text: str, spans: list[Span]) -> Iterator[tuple[str, range]]:
    """Yield each run of words within a sentence, joined by spaces, with the positions of those words."""
    for sentence in sentences(text, spans):
        keys = [EDGE, *(word_key(text[slice(*spans[word])]) for word in sentence), EDGE]
        for length in range(1, LONGEST_PHRASE + 1):
            for place in range(len(keys) - length + 1):
                if phrase := " ".join(keys[place : place + length]):
                    yield phrase, sentence[max(place - 1, 0) : place - 1 + length]


def phrases_of(text: str) -> list[str]:
    return [phrase for phrase, _ in phrases_in(text, word_spans(text))]


@dataclass(frozen=True, eq=False)
class Combined:
    phrases: list[str]
    centre: Array
    """(size,) The corpus's mean word vector."""
    padding: float
    """The tone is divided by the number of words plus this, so that a short text has little tone."""
    linear: LinearModel
    """The weights have a row for each phrase, then one for each dimension of the tone."""
    norms: Norms

    @cached_property
    def rows(self) -> dict[str, int]:
        """A scorer that was saved with `straße` knows it as `strasse`."""
        rows = {phrase: row for row, phrase in enumerate(self.phrases)}
        return {
            " ".join(map(word_key, key.split(" "))): row for key, row in rows.items() if not key.isascii()
        } | rows

    def unusual(self, text: str, spans: list[Span], if_foreign: str = "") -> str | None:
        keys = [word_key(text[start:end]) for start, end in spans]
        return self.norms.why_unusual(keys, self.rows, if_foreign)


def tone_of(means: Array, lengths: Array, centre: Array, padding: float) -> Array:
    """Compute the (texts, size) tone features from each text's mean word vector and number of words."""
    shrinking = (lengths / (lengths + padding)).astype(np.float32)
    return np.asarray((means - centre) * shrinking[:, None])
