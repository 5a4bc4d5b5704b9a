"""A set of style vectors, and a word's neighbours in its two spaces."""

import difflib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.errors import PoliteError, UnknownWordError

_CLOSE_IN_MEANING = 40


@dataclass(frozen=True, kw_only=True)
class Neighbors:
    """Words with their cosines to `word`, the nearest first."""

    word: str
    style: list[tuple[str, float]]
    meaning: list[tuple[str, float]]
    other_style: list[tuple[str, float]]
    """Close in meaning and far in style, with the meaning cosine less the style cosine."""


class StyleVectors:
    def __init__(
        self,
        name: str,
        words: list[str],
        matrix: Array,
        style_size: int | None = None,
        topical: Array | None = None,
    ) -> None:
        """`style_size` is how many dimensions come before the meaning half; 0 means a single space.

        Words that are `topical` can be looked up, but are not offered as style neighbours.
        """
        self._topical = np.zeros(len(words), bool) if topical is None else topical
        size = matrix.shape[1]
        style_size = size // 2 if style_size is None else style_size
        if not 0 <= style_size <= size:
            raise PoliteError(f"--style-size cannot be {style_size}: the vectors have {size} dimensions.")
        self.name, self.words = name, words
        self.style = _unit_rows(matrix[:, : style_size or size])
        self.meaning = _unit_rows(matrix[:, style_size:]) if 0 < style_size < size else self.style
        self._rows = {word: row for row, word in reversed(list(enumerate(words)))}

    def find(self, word: str) -> int | None:
        return self._rows.get(word, self._rows.get(word_key(word)))

    def complete(self, prefix: str) -> str | None:
        """The most frequent word that starts so."""
        if self.find(prefix) is not None:
            return None
        return next((word for word in self.words if word.startswith(prefix)), None)

    def near_spellings(self, word: str) -> list[str]:
        return difflib.get_close_matches(word_key(word), self.words, n=6, cutoff=0.7)

    def neighbors(self, word: str, count: int = 10) -> Neighbors:
        row = self.find(word.strip())
        if row is None:
            near = self.near_spellings(word)
            hint = f"Did you mean: {', '.join(near)}?" if near else "Try another word, or other --vectors."
            raise UnknownWordError(f"{word!r} has no vector in {self.name}. {hint}")
        style, meaning = self.style @ self.style[row], self.meaning @ self.meaning[row]
        others = self._has_letters[self._has_letters != row]
        close = _best(meaning, others, max(count, _CLOSE_IN_MEANING))

        def listed(scores: Array, among: Array) -> list[tuple[str, float]]:
            return [(self.words[i], round(float(scores[i]), 4)) for i in _best(scores, among, count)]

        return Neighbors(
            word=self.words[row],
            style=listed(style, others[~self._topical[others]]),
            meaning=listed(meaning, others),
            other_style=listed(meaning - style, close),
        )

    @cached_property
    def _has_letters(self) -> Array:
        """Punctuation and numbers have vectors, but say little as neighbours."""
        return np.flatnonzero([word != "</s>" and any(map(str.isalpha, word)) for word in self.words])


def _unit_rows(matrix: Array) -> Array:
    rows = np.nan_to_num(matrix.astype(np.float32), copy=False)
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-12)[:, None]
    return rows


def _best(scores: Array, among: Array, count: int) -> Array:
    if count < len(among):
        among = among[np.argpartition(-scores[among], count)[:count]]
    return among[np.argsort(-scores[among], kind="stable")]
