"""Training every model of Table 4 and scoring it. Trees are grown anew for each training set."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.cues import Cues
from polite_tui.analysis.classify.features import presence, side_by_side
from polite_tui.analysis.classify.fit import calibrated, fit_context, fit_svm
from polite_tui.analysis.classify.linear import LinearModel, softmax
from polite_tui.analysis.classify.report import Evaluation, score_model
from polite_tui.analysis.classify.strategies import politeness_words
from polite_tui.analysis.clusters.forest import Forest, frequent_words
from polite_tui.analysis.clusters.grow import Growth
from polite_tui.analysis.clusters.parallel import grow_trees
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.clusters.tree import NONE
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.splits import DEV, TEST, TRAIN, deal
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.progress import Progress
from polite_tui.analysis.settings import Settings

CROSS = 3
_STRATEGY_WEIGHT = 3
"""Twenty-one strategies among thousands of clusters are penalised less. Chosen by cross-validation."""


@dataclass(frozen=True, eq=False)
class Middle:
    """The texts that the cut left without a label."""

    means: Array
    scores: Array


def context_model(corpus: Corpus, means: Array, training: Array, middle: Middle | None) -> LinearModel:
    """`training` lists rows of the corpus and of `means`."""
    if middle is None or corpus.scores is None:
        return fit_context(means[training], corpus.label_of[training])
    scores = np.concatenate([corpus.scores[training], middle.scores])
    return fit_context(np.concatenate([means[training], middle.means]), corpus.label_of[training], scores)


@dataclass(frozen=True, eq=False)
class Trial:
    """A corpus's texts, followed by the test texts of a second corpus."""

    corpus: Corpus
    texts: list[str]
    label_of: Array
    split_of: Array

    @classmethod
    def of(cls, corpus: Corpus, cross: Corpus | None) -> "Trial":
        if cross is None:
            return cls(corpus, corpus.texts, corpus.label_of, corpus.split_of)
        ours, theirs = ([name.casefold() for name in each.labels.names] for each in (corpus, cross))
        if set(theirs) <= set(ours):
            their_labels = np.take([ours.index(name) for name in theirs], cross.label_of)
        elif corpus.labels.polar and cross.labels.polar:
            their_labels = cross.label_of
        else:
            raise CorpusError(
                f"{cross.name} has the labels {', '.join(theirs)}, but {corpus.name} has {', '.join(ours)}. "
                "--cross needs the same labels."
            )
        rows = np.flatnonzero(cross.split_of == TEST)
        return cls(
            corpus,
            corpus.texts + [cross.texts[row] for row in rows],
            np.concatenate([corpus.label_of, their_labels[rows]]),
            np.concatenate([corpus.split_of, np.full(len(rows), CROSS)]),
        )


class Evaluator:
    def __init__(self, trial: Trial, spool: Spool, middle: Middle | None, settings: Settings) -> None:
        self._trial, self._spool, self._middle, self._settings = trial, spool, middle, settings
        self._lexicon = spool.lexicon

    def evaluate(self, folds: int, progress: Progress) -> Evaluation:
        label_of, split_of = self._trial.label_of, self._trial.split_of
        progress("Evaluating", 0, folds + 1)
        nearest, descend = self._forests(split_of == TRAIN)
        rows = []
        for name, features in self._features(nearest, descend).items():
            model = self._fit(name, features, split_of == TRAIN)
            model = calibrated(model, features[split_of == DEV], label_of[split_of == DEV])
            chances = softmax(model.logits(features))
            rows.append(
                score_model(name, features.shape[1], chances, label_of, split_of == TEST, split_of == CROSS)
            )
        if folds:
            accuracies = self._cross_validate(folds, progress)
            rows = [replace(row, cv=accuracies[row.model]) for row in rows]
        placed = (split_of == DEV)[self._lexicon.text_of] & (nearest.leaf_of != NONE)
        right = nearest.label_of[nearest.leaf_of] == label_of[self._lexicon.text_of]
        polite = placed & self._is_politeness_word[self._lexicon.word_of]
        return Evaluation(
            rows=rows,
            word_accuracy=float(right[placed].mean()) if placed.any() else None,
            politeness_word_accuracy=float(right[polite].mean()) if polite.any() else None,
        )

    def _cross_validate(self, folds: int, progress: Progress) -> dict[str, float]:
        corpus, label_of = self._trial.corpus, self._trial.label_of
        fold_of = np.full(len(label_of), -1)
        fold_of[: len(corpus.texts)] = deal(corpus.texts, corpus.label_of, folds, self._settings.seed)
        accuracies: dict[str, float] = {}
        for fold in range(folds):
            progress("Evaluating", fold + 1, folds + 1)
            held_out = fold_of == fold
            training = (fold_of >= 0) & ~held_out
            for name, features in self._features(*self._forests(training)).items():
                verdicts = self._fit(name, features, training).logits(features[held_out]).argmax(axis=1)
                right = int((verdicts == label_of[held_out]).sum())
                accuracies[name] = accuracies.get(name, 0) + right / len(corpus.texts)
        return accuracies

    def _forests(self, training: Array) -> tuple[Forest, Forest]:
        words = frequent_words(self._lexicon, training, self._settings.min_count)
        growth = Growth(len(self._trial.corpus.labels), self._settings.seed)
        batches = grow_trees(self._spool, words, self._trial.label_of, training, growth)
        trees = {word: tree for batch in batches for word, (tree, _) in batch.items()}
        return Forest.of(trees, self._lexicon, "nearest"), Forest.of(trees, self._lexicon, "descend")

    def _features(self, nearest: Forest, descend: Forest) -> dict[str, Any]:
        lexicon = self._lexicon
        has_tree = np.diff(nearest.node_offsets) > 0
        unigrams = presence(lexicon, lexicon.word_of, len(has_tree))[:, has_tree]
        nodes, descended = (presence(lexicon, each.leaf_of, len(each.gain)) for each in (nearest, descend))
        clusters = nodes[:, nearest.is_leaf]
        polite = nodes[:, nearest.is_leaf & self._is_politeness_word[nearest.word_of]]
        strategies = side_by_side(self._strategies)
        return {
            "majority": unigrams[:, :0],
            "unigrams": unigrams,
            "strategies": strategies,
            "clusters-politeness": polite,
            "unigrams+strategies": side_by_side(unigrams, strategies),
            "unigrams+clusters-politeness": side_by_side(unigrams, polite),
            "clusters": clusters,
            "clusters+strategies": side_by_side(clusters, strategies),
            "clusters-best": side_by_side(descended[:, descend.is_leaf], strategies * _STRATEGY_WEIGHT),
            "context": self._spool.text_means,
        }

    def _fit(self, name: str, features: Any, training: Array) -> LinearModel:
        if name == "context":
            return context_model(self._trial.corpus, features, np.flatnonzero(training), self._middle)
        return fit_svm(features[training], self._trial.label_of[training])

    @cached_property
    def _strategies(self) -> Array:
        return Cues.of(self._trial.texts).strategies

    @cached_property
    def _is_politeness_word(self) -> Array:
        wanted = politeness_words()
        return np.array([word in wanted for word in self._lexicon.words])
