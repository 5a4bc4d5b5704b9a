"""The model that training gives, and its linear classifiers. Applying them needs only NumPy."""

import math
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.manner import Manners
from polite_tui.analysis.clusters.tree import Routers
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.words import Span, sentences, word_key, word_spans
from polite_tui.analysis.settings import Assign, Classifier

_SYMBOLS = frozenset("{}[]()<>=;_*/\\|&#$%^~`+")
_FEWEST_SYMBOLS = 3
_USUAL = 0.995
"""The share of the corpus's own texts that each limit lets pass."""
LONGEST_PHRASE = 3
EDGE = ""
"""The start or end of a sentence counts as a word of a phrase. No real word is empty."""
_NO_TREES = Routers([], np.zeros(1, int), np.zeros((0, 2), int), np.zeros((0, 2, 0)), np.zeros((0, 0)))


@dataclass(frozen=True, eq=False)
class LinearModel:
    weights: Array
    """(features, labels)"""
    bias: Array
    """(labels,)"""

    def logits(self, features: Array) -> Array:
        """`features` is (texts, features), dense or sparse."""
        return np.asarray(features @ self.weights + self.bias)


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def score_axis(logits: Array) -> tuple[int, Array]:
    """Return the label that a positive score speaks for, and the weights that turn logits into the score.

    With two labels, the score is the log-odds of the second. With more, it is the winner's lead over the
    mean of the others.
    """
    toward = 1 if len(logits) == 2 else int(logits.argmax())
    return toward, np.where(np.arange(len(logits)) == toward, 1.0, -1 / (len(logits) - 1))


@dataclass(frozen=True)
class Norms:
    """The most words, unknown words and symbols that a usual text of the corpus has."""

    words: int
    unknown_share: float
    symbol_share: float

    @classmethod
    def of(cls, texts: Iterable[Sequence[str]], known: Container[str]) -> "Norms":
        """Measure a corpus, each of whose texts is given as the keys of its words.

        Each limit has a floor, so that a very uniform corpus does not make every other text unusual.
        """
        measures = [(len(keys), _unknown_share(keys, known), _symbol_share(keys)) for keys in texts]
        words, unknown, symbols = np.quantile(measures, _USUAL, axis=0).tolist()
        return cls(max(round(1.5 * words), 40), min(max(unknown, 0.5), 0.75), max(symbols, 0.2))

    def why_unusual(self, keys: Sequence[str], known: Container[str], if_foreign: str = "") -> str | None:
        """`if_foreign` is the advice for a text that may be in another language."""
        reasons = []
        if (symbols := _symbol_share(keys)) > self.symbol_share:
            reasons.append(f"{symbols:.0%} of it is symbols, as in code or markup")
        elif (unknown := _unknown_share(keys, known)) > self.unknown_share:
            reasons.append(f"{unknown:.0%} of its words are new, as in another language or field")
            reasons.append(if_foreign)
        if len(keys) > self.words:
            reasons.append(f"at {len(keys):,} words it is far longer than the texts learnt from")
        return all_reasons(*reasons)


def all_reasons(*reasons: str | None) -> str | None:
    return "; ".join(filter(None, reasons)) or None


def _unknown_share(keys: Sequence[str], known: Container[str]) -> float:
    words = [key for key in keys if key[0].isalpha()]
    return sum(word not in known for word in words) / max(len(words), 1)


def _symbol_share(keys: Sequence[str]) -> float:
    """Round brackets alone do not count, since prose and smileys have them too."""
    symbols = [key for key in keys if key in _SYMBOLS]
    if len(symbols) < _FEWEST_SYMBOLS or set(symbols) <= set("()"):
        return 0
    return len(symbols) / len(keys)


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


@dataclass(frozen=True)
class Middle:
    """Where a cut left a middle, this turns a score into the chances of the low, middle and high verdict."""

    slope: float
    low: float
    high: float
    """At these two scores, the low and the high verdict are as likely as not."""

    def chances(self, score: float) -> list[float]:
        below, above = (
            0.5 + 0.5 * math.tanh(self.slope * gap / 2) for gap in (self.low - score, score - self.high)
        )
        return [below, 1 - below - above, above]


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
    middle: Middle | None = None
    manners: Manners | None = None
    stand_ins: dict[str, str] = field(default_factory=dict)
    """A word that names a group of people is read as another that names none, so it moves no score."""

    @cached_property
    def rows(self) -> dict[str, int]:
        """A scorer that was saved with `straße` knows it as `strasse`."""
        rows = {phrase: row for row, phrase in enumerate(self.phrases)}
        return {
            " ".join(map(word_key, key.split(" "))): row for key, row in rows.items() if not key.isascii()
        } | rows

    def unusual(self, text: str, spans: list[Span], if_foreign: str = "") -> str | None:
        keys = [self.stand_ins.get(key := word_key(text[start:end]), key) for start, end in spans]
        return self.norms.why_unusual(keys, self.rows, if_foreign)


def with_stand_ins(text: str, stand_ins: dict[str, str]) -> str:
    """The text keeps its number of words."""
    for start, end in reversed(word_spans(text) if stand_ins else []):
        if stand_in := stand_ins.get(word_key(text[start:end])):
            text = text[:start] + (stand_in.title() if text[start].isupper() else stand_in) + text[end:]
    return text


def tone_of(means: Array, lengths: Array, centre: Array, padding: float) -> Array:
    """Compute the (texts, size) tone features from each text's mean word vector and number of words."""
    shrinking = (lengths / (lengths + padding)).astype(np.float32)
    return np.asarray((means - centre) * shrinking[:, None])


@dataclass(frozen=True, kw_only=True, eq=False)
class FittedModel:
    """Only `labels` and `combined` are needed. A model without trees places no word in a cluster."""

    labels: Labels
    combined: Combined
    routers: Routers = _NO_TREES
    assign: Assign = "descend"
    lean_of: Array = field(default_factory=lambda: np.zeros(0, int))
    """(nodes,) The label that each node leans to, or NO_LABEL."""
    classifiers: dict[Classifier, LinearModel] = field(default_factory=dict)
    """`context` weighs a text's mean word vector; `clusters` weighs the clusters that it has."""

    @property
    def verdicts(self) -> tuple[str, ...]:
        return self.labels.with_middle if self.combined.middle else self.labels.names
