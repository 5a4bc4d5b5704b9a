"""How large a corpus and a text may be, and how well an encoder's vocabulary covers them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from polite_tui.analysis.errors import CorpusError, PoliteError

T = TypeVar("T")
MAX_CHARACTERS = 100_000
MAX_ROWS = 1_000_000
MAX_CELLS = 50_000_000
MAX_LABELS = 50
MAX_BYTES = 1 << 29
_SAMPLE_TEXTS = 300
_MOST_UNKNOWN = 0.05
_MOST_CUT_UP = 0.25
"""BERT cuts up 2% to 6% of the words of English corpora, and over 40% of those of Spanish or French ones."""
_ADVICE = (
    "Choose a --model that knows their language, such as FacebookAI/xlm-roberta-base or the smaller "
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2."
)


def check_length(text: str, where: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise CorpusError(
            f"{where} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}. Split it into parts."
        )


def check_size(name: str, *, size: int = 0, rows: int = 0, cells: int = 0) -> None:
    if size > MAX_BYTES:
        raise CorpusError(
            f"{name} unpacks to more than the limit of {MAX_BYTES >> 20} MiB. Use a part of it."
        )
    if rows > MAX_ROWS:
        raise CorpusError(f"{name} has more than the limit of {MAX_ROWS:,} rows. Use a part of it.")
    if cells > MAX_CELLS:
        raise CorpusError(f"{name} has more than the limit of {MAX_CELLS:,} cells. Use a part of it.")


@dataclass(frozen=True)
class Coverage:
    """This says how well an encoder's vocabulary covers a sample of the texts."""

    unknown: float
    """This share of the words has a piece that the encoder does not know."""
    cut_up: float
    """This share of the words that consist of letters takes several pieces."""
    is_english: bool
    """Whether the encoder's vocabulary was made for English alone."""

    def warning(self, model: str) -> str | None:
        if self.is_english and self.cut_up >= _MOST_CUT_UP:
            return (
                f"{model} is an English encoder, and these texts do not look English: its vocabulary "
                f"lacks {self.cut_up:.0%} of their words. {_ADVICE}"
            )
        if self.unknown >= _MOST_UNKNOWN:
            return f"{self.unknown:.0%} of the texts' words are unknown to {model}. {_ADVICE}"
        return None


def spread_sample(texts: Sequence[str]) -> list[str]:
    return [texts[row] for row in np.unique(np.linspace(0, len(texts) - 1, _SAMPLE_TEXTS, dtype=int))]


def texts_of(given: Iterable[str]) -> list[str]:
    """Check that a caller's texts are strings of an allowed length, and list them."""
    if isinstance(given, str):
        raise PoliteError("Give a list of texts, not one string.")
    texts = list(given)
    for number, text in enumerate(texts, start=1):
        if not isinstance(text, str):
            raise PoliteError(f"Text {number} is {text!r:.40}, not a string.")
        check_length(text, f"Text {number}")
    return texts


def in_portions(items: list[T], size: int = 512) -> Iterator[list[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
