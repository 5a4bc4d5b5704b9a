"""Signs that our words or the model do not suit a corpus."""

from collections.abc import Sequence

import numpy as np
import regex

_UNSPACED_RUN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]{10}")
_SAMPLE_TEXTS = 300
_UNKNOWN_SHARE = 0.05


def spread_sample(texts: Sequence[str]) -> list[str]:
    return [texts[row] for row in np.unique(np.linspace(0, len(texts) - 1, _SAMPLE_TEXTS, dtype=int))]


def spacing_warning(texts: Sequence[str]) -> str | None:
    sample = spread_sample(texts)
    if sum(not text.isascii() and bool(_UNSPACED_RUN.search(text)) for text in sample) < len(sample) / 5:
        return None
    return (
        "Many texts have no spaces to split on, so whole phrases count as words. "
        "Segment them first, with a space between words."
    )


def unknown_warning(share: float, model: str) -> str | None:
    if share < _UNKNOWN_SHARE:
        return None
    return (
        f"{share:.0%} of the words are unknown to {model}. Choose a --model for this language, "
        "such as FacebookAI/xlm-roberta-base."
    )
