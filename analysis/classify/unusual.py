"""Noticing when a text is too unlike a classifier's corpus for its verdict to be trusted."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

_SYMBOLS = frozenset("{}[]()<>=;_*/\\|&#$%^~`+")
_FEWEST_SYMBOLS = 3
_USUAL = 0.995
"""The share of the corpus's own texts that each limit lets pass."""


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
