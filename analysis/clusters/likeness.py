"""How like each other uses or texts are: on a plane, beside a new use, and beside the user's codes."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.words import split_words, word_key

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

PENALTY = 0.3
WORDING_SHARE = 0.5
"""Shared words and pairs of words make up this much of two texts' likeness, and their vectors the rest."""


def principal_plane(vectors: Array) -> tuple[Array, float]:
    """Return the (uses, 2) points on the first two principal components, and their share of the variance."""
    centred = vectors.astype(np.float32) - vectors.mean(axis=0, dtype=np.float32)
    few = len(centred) < centred.shape[1]
    variances, axes = np.linalg.eigh(centred @ centred.T if few else centred.T @ centred)
    variances, axes = np.maximum(variances[::-1], 0), axes[:, ::-1]
    points = np.zeros((len(centred), 2), np.float32)
    found = axes[:, :2] * np.sqrt(variances[:2]) if few else centred @ axes[:, :2]
    points[:, : found.shape[1]] = found
    return points, float(variances[:2].sum() / max(variances.sum(), 1e-12))


def cosines(vectors: Array, vector: Array) -> Array:
    rows, one = vectors.astype(np.float32), vector.astype(np.float32)
    return np.asarray(rows @ one / np.maximum(np.linalg.norm(rows, axis=1) * np.linalg.norm(one), 1e-12))


@dataclass(frozen=True, eq=False)
class Features:
    """The likeness of two items is the product of their features, which is 1 for an item and itself."""

    vectors: Array
    wording: "csr_matrix | None" = None

    def __getitem__(self, chosen: Array) -> "Features":
        return Features(self.vectors[chosen], None if self.wording is None else self.wording[chosen])

    def weighted_likeness(self, others: "Features", weights: Array) -> Array:
        """Sum each item's likeness to the others, once for each column of (others, columns) weights."""
        summed = self.vectors @ (others.vectors.T @ weights)
        if self.wording is not None and others.wording is not None:
            summed += self.wording @ (others.wording.T @ weights)
        return np.asarray(summed)

    def among_themselves(self) -> Array:
        likeness = self.vectors @ self.vectors.T
        if self.wording is not None:
            likeness += (self.wording @ self.wording.T).toarray()
        return np.asarray(likeness)


def features_of_uses(vectors: Array) -> Features:
    return Features(_unit_length(vectors - vectors.mean(axis=0)))


class TextSpace:
    """It gives a corpus's texts their features, and any other text features that compare with those."""

    def __init__(self, texts: list[str], means: Array) -> None:
        """`means` has the mean of each text's word vectors."""
        from sklearn.feature_extraction.text import TfidfVectorizer

        self._centre = means.mean(axis=0)
        self._counter = TfidfVectorizer(
            tokenizer=_words,
            token_pattern=None,
            lowercase=False,
            ngram_range=(1, 2),
            binary=True,
            dtype=np.float32,
        )
        self.features = self._joined(means, self._counter.fit_transform(texts))

    def features_of(self, texts: list[str], means: Array) -> Features:
        return self._joined(means, self._counter.transform(texts))

    def _joined(self, means: Array, wording: Any) -> Features:
        vectors = _unit_length(means - self._centre)
        return Features(vectors * (1 - WORDING_SHARE) ** 0.5, wording * WORDING_SHARE**0.5)


def code_scores(features: Features, coded: Array, code_of: Array, codes: int) -> Array:
    """Fit kernel ridge regression to the coded items, and give (items, codes) scores from about 0 to 1."""
    known = features[coded]
    kernel = known.among_themselves() + PENALTY * np.eye(len(coded), dtype=np.float32)
    weights = np.linalg.solve(kernel, np.eye(codes, dtype=np.float32)[code_of])
    return features.weighted_likeness(known, weights)


def _words(text: str) -> list[str]:
    return list(map(word_key, split_words(text)))


def _unit_length(vectors: Array) -> Array:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / lengths.clip(min=1e-9), np.float32)
