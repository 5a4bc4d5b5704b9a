"""Scoring the model that ships, and the paper's other models beside it. Each fold is trained anew."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.accuracy import (
    CrossTest,
    Evaluation,
    Predictions,
    folds_of,
    score_model,
    with_folds,
)
from polite_tui.analysis.classify.fit import cluster_features, presence, side_by_side, word_features
from polite_tui.analysis.classify.model import FittedModel, LinearModel, softmax, tone_of
from polite_tui.analysis.classify.training import Trainer
from polite_tui.analysis.clusters.spool import Embed, Spool
from polite_tui.analysis.clusters.tree import NONE, WAYS, Forest
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.pools import DEV, TEST, TRAIN
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.strategies import politeness_words
from polite_tui.analysis.progress import Progress
from polite_tui.analysis.settings import Assign, Settings

_STRATEGY_WEIGHT = 3
"""The 21 strategies are scaled up, so that they are penalised less than the thousands of clusters.

The factor was chosen by cross-validation.
"""


@dataclass(frozen=True, eq=False)
class _Placed:
    """Some texts, with the leaf in which one model's trees place each of their words."""

    texts: list[str]
    lexicon: Lexicon
    rows: Array
    """A mask that says which of the lexicon's texts these are."""
    leaf_of: dict[Assign, Array]
    means: Array
    strategies: Array


class Evaluator:
    """`spool` holds the corpus's labelled rows."""

    def __init__(self, corpus: Corpus, cues: Cues, spool: Spool, settings: Settings, progress: Progress):
        self._corpus, self._cues, self._spool = corpus, cues, spool
        self._settings, self._progress = settings, progress

    def evaluate(
        self, model: FittedModel, forest: Forest, cross: CrossTest | None, embed: Embed, folds: int
    ) -> Evaluation:
        """`model` and `forest` are the ones that were fitted on the corpus's own split."""
        corpus = self._corpus
        own = self._placed(forest)
        crossed = {} if cross is None else _features(model, self._place_unseen(model, cross.texts, embed))
        self._progress("Evaluating", 0, folds + 1)
        test = corpus.labelled_in(TEST)
        rows = []
        for name, classifier, features in self._classifiers(corpus, model, own):
            on_test = _predict(classifier, features[test[corpus.is_labelled]], corpus.label_of[test])
            on_cross = None if cross is None else _predict(classifier, crossed[name], cross.label_of)
            rows.append(score_model(name, features.shape[1], on_test, on_cross))
        if folds:
            out_of_fold = self._cross_validate(folds)
            rows = [with_folds(row, out_of_fold[row.model]) for row in rows]
        everything = np.ones(len(model.routers.children), bool)
        return Evaluation(
            rows=rows,
            word_accuracy=self._word_accuracy(forest, own, everything),
            politeness_word_accuracy=self._word_accuracy(forest, own, _of_politeness_words(model)),
        )

    def _cross_validate(self, folds: int) -> dict[str, Predictions]:
        corpus, labelled = self._corpus, self._corpus.is_labelled
        label_of = corpus.label_of[labelled]
        fold_of = folds_of(corpus, folds, self._settings.seed)
        self._spool.fill(self._progress)
        chances: dict[str, Array] = defaultdict(lambda: np.zeros((len(label_of), len(corpus.labels))))
        for fold in range(folds):
            self._progress("Evaluating", fold + 1, folds + 1)
            tested = fold_of == fold
            split_of = corpus.split_of.copy()
            split_of[labelled] = np.where(tested, TEST, TRAIN)
            if corpus.block_of is not None:
                # The middle is trained on too, so the tested blocks' share of it is held out with them.
                split_of[np.isin(corpus.block_of, corpus.block_of[labelled][tested])] = TEST
            folded = replace(corpus, split_of=split_of)
            model, forest = Trainer(folded, self._spool, self._settings).fit()
            for name, classifier, features in self._classifiers(folded, model, self._placed(forest)):
                chances[name][tested] = softmax(classifier.logits(features[tested]))
        return {name: Predictions(each, label_of) for name, each in chances.items()}

    def _classifiers(
        self, corpus: Corpus, model: FittedModel, placed: _Placed
    ) -> Iterator[tuple[str, LinearModel, Any]]:
        """Yield the name, classifier and features of each row of the table.

        The model's own classifiers are used as they are, and the others are fitted here.
        """
        trainer = Trainer(corpus, self._spool, self._settings)
        shipped = {str(name): classifier for name, classifier in model.classifiers.items()}
        shipped["combined"] = model.combined.linear
        for name, features in _features(model, placed).items():
            yield name, shipped.get(name) or trainer.fit_features(features), features

    def _placed(self, forest: Forest) -> _Placed:
        lexicon, rows = self._spool.lexicon, self._corpus.is_labelled
        leaf_of = {way: forest.leaf_of(lexicon, way) for way in WAYS}
        means = self._spool.means(rows, self._progress)
        texts = self._corpus.texts_in(rows)
        return _Placed(texts, lexicon, rows, leaf_of, means, self._cues.strategies[rows])

    def _place_unseen(self, model: FittedModel, texts: list[str], embed: Embed) -> _Placed:
        lexicon, rows = Lexicon.of(texts), np.ones(len(texts), bool)
        with Spool(texts, lexicon, rows, embed) as spool:
            spool.fill(self._progress)
            leaf_of = {way: model.routers.assign(lexicon, spool.of_word, way) for way in WAYS}
            return _Placed(texts, lexicon, rows, leaf_of, spool.means(rows), Cues.of(texts).strategies)

    def _word_accuracy(self, forest: Forest, placed: _Placed, counted_nodes: Array) -> float | None:
        """Give the paper's measure: the share of dev words whose nearest cluster has their text's label."""
        row_of, leaf_of = placed.lexicon.text_of, placed.leaf_of["nearest"]
        counted = self._corpus.labelled_in(DEV)[row_of] & (leaf_of != NONE) & counted_nodes[leaf_of]
        if not counted.any():
            return None
        majority = forest.counts.argmax(axis=1)
        return float(np.mean(majority[leaf_of[counted]] == self._corpus.label_of[row_of[counted]]))


def _features(model: FittedModel, placed: _Placed) -> dict[str, Any]:
    """Give the features for each row of the table. The paper's rows send a use to the nearest cluster."""
    routers, lexicon = model.routers, placed.lexicon
    unigrams = word_features(routers.words, lexicon)[placed.rows]
    clusters = {way: cluster_features(routers, lexicon, placed.leaf_of[way])[placed.rows] for way in WAYS}
    polite = clusters["nearest"][:, _of_politeness_words(model)[routers.is_leaf]]
    strategies = side_by_side(placed.strategies)
    combined = model.combined
    tone = tone_of(placed.means, lexicon.lengths[placed.rows], combined.centre, combined.padding)
    return {
        "majority": unigrams[:, :0],
        "unigrams": unigrams,
        "strategies": strategies,
        "clusters-politeness": polite,
        "unigrams+strategies": side_by_side(unigrams, strategies),
        "unigrams+clusters-politeness": side_by_side(unigrams, polite),
        "clusters-nearest": clusters["nearest"],
        "clusters+strategies": side_by_side(clusters["nearest"], strategies),
        "clusters": clusters[model.assign],
        "clusters-best": side_by_side(clusters["descend"], strategies * _STRATEGY_WEIGHT),
        "context": placed.means,
        "combined": side_by_side(presence(combined.phrases, placed.texts), tone),
    }


def _of_politeness_words(model: FittedModel) -> Array:
    """Mark the nodes that belong to the tree of a politeness word."""
    wanted = politeness_words()
    is_wanted = np.array([word in wanted for word in model.routers.words])
    return np.take(is_wanted, model.routers.word_of)


def _predict(classifier: LinearModel, features: Any, label_of: Array) -> Predictions:
    return Predictions(softmax(classifier.logits(features)), label_of)
