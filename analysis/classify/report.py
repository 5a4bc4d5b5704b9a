"""What an evaluation gives: the paper's Tables 1 and 4, with our rows added."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.strategies import STRATEGIES
from polite_tui.analysis.clusters.evidence import wilson_interval
from polite_tui.analysis.corpus.corpus import Corpus

PUBLISHED = {
    "unigrams": (0.786, 0.670),
    "strategies": (0.788, 0.603),
    "clusters-politeness": (0.805, 0.628),
    "unigrams+strategies": (0.822, 0.672),
    "unigrams+clusters-politeness": (0.829, 0.667),
    "clusters": (0.841, 0.631),
    "clusters+strategies": (0.851, 0.659),
    "fine-tuned": (0.891, 0.755),
}
"""The paper's accuracies when trained on Wikipedia: in-domain, and on Stack Exchange."""
_CALIBRATION_BINS = 10


@dataclass(frozen=True, kw_only=True)
class ModelScore:
    model: str
    features: int | None
    confusion: list[list[int]]
    """On the test set: a row for each true label, a column for each verdict."""
    cross: float | None = None
    cross_interval: tuple[float, float] | None = None
    cv: float | None = None
    calibration_error: float | None = None

    @property
    def test(self) -> float:
        return float(np.trace(self.confusion) / np.sum(self.confusion))

    @property
    def test_interval(self) -> tuple[float, float]:
        return wilson_interval(int(np.trace(self.confusion)), int(np.sum(self.confusion)))


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    rows: list[ModelScore]
    word_accuracy: float | None
    """The share of dev words whose nearest cluster has their text's label."""
    politeness_word_accuracy: float | None

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Evaluation":
        return replace(cls(**stored), rows=[ModelScore(**row) for row in stored["rows"]])


def score_model(
    model: str, features: int | None, probabilities: Array, label_of: Array, test: Array, cross: Array
) -> ModelScore:
    """`probabilities` and `label_of` have a row per text; `test` and `cross` choose among them."""
    verdicts, labels = probabilities.argmax(axis=1), probabilities.shape[1]
    right = verdicts == label_of
    confusion = np.bincount((label_of * labels + verdicts)[test], minlength=labels**2)
    return ModelScore(
        model=model,
        features=features,
        confusion=confusion.reshape(labels, labels).tolist(),
        cross=float(right[cross].mean()) if cross.any() else None,
        cross_interval=wilson_interval(int(right[cross].sum()), int(cross.sum())) if cross.any() else None,
        calibration_error=calibration_error(probabilities[test].max(axis=1), right[test]),
    )


def calibration_error(confidence: Array, right: Array) -> float:
    """The expected gap between confidence and accuracy, over equal bins of confidence."""
    bins = np.minimum((confidence * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


@dataclass(frozen=True)
class StrategyShare:
    name: str
    n: int
    """Training texts that have the strategy."""
    shares: dict[str, float]
    published: float


def strategy_shares(corpus: Corpus, has_strategy: Array) -> list[StrategyShare]:
    rows = []
    for strategy, has in zip(STRATEGIES, has_strategy.T, strict=True):
        counts = np.bincount(corpus.label_of[has & corpus.in_training], minlength=len(corpus.labels))
        shares = dict(zip(corpus.labels.names, (counts / max(counts.sum(), 1)).tolist(), strict=True))
        rows.append(StrategyShare(strategy.name, int(counts.sum()), shares, strategy.published))
    return rows
