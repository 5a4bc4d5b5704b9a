"""What an evaluation is tested on, and what it gives: the paper's Tables 1 and 4, with our rows added."""

from dataclasses import dataclass, replace

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.pools import DEV, SPLIT_NAMES, TEST, deal
from polite_tui.analysis.cues.strategies import STRATEGIES
from polite_tui.analysis.errors import CorpusError, PoliteError
from polite_tui.analysis.statistics.figures import wilson_interval

PUBLISHED = {
    "unigrams": (0.786, 0.670),
    "strategies": (0.788, 0.603),
    "clusters-politeness": (0.805, 0.628),
    "unigrams+strategies": (0.822, 0.672),
    "unigrams+clusters-politeness": (0.829, 0.667),
    "clusters-nearest": (0.841, 0.631),
    "clusters": (0.841, 0.631),
    "clusters+strategies": (0.851, 0.659),
    "fine-tuned": (0.891, 0.755),
}
"""The paper's accuracies when trained on Wikipedia: in-domain, and on Stack Exchange."""
CONVOKIT_STRATEGIES = 0.761
"""The accuracy on Wikipedia's test set of the strategies as ConvoKit finds them."""
_PAPER_TEXTS = 2176
_CALIBRATION_BINS = 10
_LOPSIDED = 0.8
"""A test set gets a warning if one label has at least this share of it."""


@dataclass(frozen=True, eq=False)
class CrossTest:
    """A second corpus's test texts, with their labels in the first corpus's numbering."""

    texts: list[str]
    label_of: Array

    @classmethod
    def of(cls, corpus: Corpus, cross: Corpus) -> "CrossTest":
        ours = [name.casefold() for name in corpus.labels.names]
        theirs = [name.casefold() for name in cross.labels.names]
        rows = cross.labelled_in(TEST)
        if set(theirs) <= set(ours):
            label_of = np.take([ours.index(name) for name in theirs], cross.label_of[rows])
        elif corpus.labels.polar and cross.labels.polar:
            label_of = cross.label_of[rows]
        else:
            raise CorpusError(
                f"{cross.name} has the labels {', '.join(theirs)}, but {corpus.name} has {', '.join(ours)}. "
                "--cross needs the same labels."
            )
        return cls(cross.texts_in(rows), label_of)


@dataclass(frozen=True, kw_only=True)
class ModelScore:
    model: str
    features: int | None
    confusion: list[list[int]]
    """The test set's counts, with a row for each true label and a column for each verdict."""
    cross: float | None = None
    cross_interval: tuple[float, float] | None = None
    cv: float | None = None
    calibration_error: float | None = None
    cv_calibration_error: float | None = None

    @property
    def test(self) -> float:
        return float(np.trace(self.confusion) / np.sum(self.confusion))

    @property
    def test_interval(self) -> tuple[float, float]:
        return wilson_interval(int(np.trace(self.confusion)), int(np.sum(self.confusion)))

    @property
    def macro_f1(self) -> float:
        """The mean F1 on the test set, over the labels that occur in it or among the verdicts."""
        confusion = np.array(self.confusion)
        true_or_given = confusion.sum(axis=0) + confusion.sum(axis=1)
        present = true_or_given > 0
        return float(np.mean(2 * np.diag(confusion)[present] / true_or_given[present]))


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    rows: list[ModelScore]
    word_accuracy: float | None
    """The share of dev words whose nearest cluster has their text's label."""
    politeness_word_accuracy: float | None


@dataclass(frozen=True, eq=False)
class Predictions:
    probabilities: Array
    """(texts, labels)"""
    label_of: Array
    """(texts,) The true labels."""

    @property
    def verdicts(self) -> Array:
        return np.asarray(self.probabilities.argmax(axis=1))

    @property
    def is_right(self) -> Array:
        return np.equal(self.verdicts, self.label_of)


def score_model(model: str, features: int | None, test: Predictions, cross: Predictions | None) -> ModelScore:
    labels = test.probabilities.shape[1]
    confusion = np.zeros((labels, labels), int)
    np.add.at(confusion, (test.label_of, test.verdicts), 1)
    return ModelScore(
        model=model,
        features=features,
        confusion=confusion.tolist(),
        cross=float(cross.is_right.mean()) if cross else None,
        cross_interval=wilson_interval(int(cross.is_right.sum()), len(cross.label_of)) if cross else None,
        calibration_error=calibration_error(test.probabilities.max(axis=1), test.is_right),
    )


def folds_of(corpus: Corpus, folds: int, seed: int) -> Array:
    """Give each labelled row's fold."""
    labelled = corpus.is_labelled
    label_of, block_of = corpus.label_of[labelled], corpus.block_of
    if block_of is None:
        return deal(corpus.texts_in(labelled), label_of, folds, seed)
    fold_of = deal(corpus.texts_in(labelled), label_of, folds, seed, block_of[labelled])
    why = "A fold keeps each speaker, conversation and template whole"
    if (filled := len(np.unique(fold_of))) < folds:
        raise PoliteError(f"--folds cannot be {folds}. {why}, so for {corpus.name}, give 2 to {filled}.")
    for label, name in enumerate(corpus.labels.names):
        if len(np.unique(fold_of[label_of == label])) < 2:
            raise PoliteError(
                f"{why}, and so one fold has every text labelled {name!r}. "
                "Give another --folds or --seed, or leave --folds out."
            )
    return fold_of


def with_folds(row: ModelScore, out_of_fold: Predictions) -> ModelScore:
    row = replace(row, cv=float(out_of_fold.is_right.mean()))
    if row.model != "combined":
        return row  # The others are calibrated on the dev set, and a fold has none.
    error = calibration_error(out_of_fold.probabilities.max(axis=1), out_of_fold.is_right)
    return replace(row, cv_calibration_error=error)


def evaluation_warnings(corpus: Corpus) -> list[str]:
    """List the reasons why accuracy on this corpus's split may mislead."""
    warnings = []
    for split in (DEV, TEST):
        shares = corpus.label_shares(corpus.labelled_in(split))
        absent = [repr(name) for name, share in zip(corpus.labels.names, shares, strict=True) if not share]
        if absent:
            warnings.append(
                f"No {SPLIT_NAMES[split]} text has the label {' or '.join(absent)}, so the figures on that "
                "set say nothing about it. Check the split, or add --folds."
            )
    shares = corpus.label_shares(corpus.labelled_in(TEST))
    if shares.max() >= _LOPSIDED:
        warnings.append(
            f"{shares.max():.0%} of the test texts are {corpus.labels.names[shares.argmax()]!r}, so always "
            "saying that is as accurate. Compare the models by macro-F1."
        )
    return warnings


def is_the_papers(corpus: Corpus) -> bool:
    """Whether the published figures are about this very corpus."""
    is_wikipedia = corpus.name == "wikipedia" and corpus.as_published
    return is_wikipedia and int(corpus.is_labelled.sum()) == _PAPER_TEXTS


def published(corpus: Corpus, model: str) -> tuple[float, float] | None:
    return PUBLISHED.get(model) if is_the_papers(corpus) else None


def calibration_error(confidence: Array, right: Array) -> float:
    """The expected gap between confidence and accuracy, over equal bins of confidence."""
    bins = np.minimum((confidence * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


@dataclass(frozen=True)
class StrategyShare:
    name: str
    n: int
    """The number of training texts that have the strategy."""
    shares: dict[str, float]
    published: float


def strategy_shares(corpus: Corpus, has_strategy: Array) -> list[StrategyShare]:
    rows = []
    for strategy, has in zip(STRATEGIES, has_strategy.T, strict=True):
        counts = np.bincount(corpus.label_of[has & corpus.in_training], minlength=len(corpus.labels))
        shares = dict(zip(corpus.labels.names, (counts / max(counts.sum(), 1)).tolist(), strict=True))
        rows.append(StrategyShare(strategy.name, int(counts.sum()), shares, strategy.published))
    return rows
