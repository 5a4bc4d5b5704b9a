"""Signs that an encoder does not know a corpus's language."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_SAMPLE_TEXTS = 300
_MOST_UNKNOWN = 0.05
_MOST_CUT_UP = 0.25
"""BERT cuts up 2% to 6% of the words of English corpora, and over 40% of those of Spanish or French ones."""
_ADVICE = (
    "Choose a --model that knows their language, such as FacebookAI/xlm-roberta-base or the smaller "
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2."
)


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
