"""Cluster features are offered as a scikit-learn transformer."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.fit import cluster_features
from polite_tui.analysis.classify.training import Trainer
from polite_tui.analysis.clusters.tree import Routers
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.language import main_language
from polite_tui.analysis.corpus.limits import MAX_LABELS, spread_sample, texts_of
from polite_tui.analysis.corpus.pools import TRAIN
from polite_tui.analysis.errors import CorpusError, warn_caller
from polite_tui.analysis.settings import Assign, Precision, Settings
from polite_tui.build.embedder import spool_of_texts


class ClusterFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn texts into a sparse matrix of the clusters that each has. The arguments are as in `Settings`.

    `fit` grows trees on the texts that it is given alone, so nothing leaks in cross-validation.
    Word vectors do not depend on labels, and are shared through the cache.
    """

    def __init__(
        self,
        *,
        model: str = Settings.model,
        layers: str | None = Settings.layers,
        min_count: int = Settings.min_count,
        assign: Assign = Settings.assign,
        seed: int = Settings.seed,
        device: str = Settings.device,
        precision: Precision = Settings.precision,
    ) -> None:
        self.model, self.layers, self.min_count, self.assign = model, layers, min_count, assign
        self.seed, self.device, self.precision = seed, device, precision

    def fit(self, X: Iterable[str], y: Iterable[object]) -> Self:
        corpus = _training_corpus(texts_of(X), list(y))
        self.language_ = main_language(spread_sample(corpus.texts))
        with spool_of_texts(corpus.texts, self._settings(), warn_caller) as spool:
            routers = Trainer(corpus, spool, self._settings()).grow_forest().routers
        self.routers_ = {word: routers[word] for word in routers.words}
        return self

    def transform(self, X: Iterable[str]) -> sparse.csr_matrix:
        check_is_fitted(self)
        routers = Routers.of(self.routers_)
        with spool_of_texts(texts_of(X), self._settings(), warn_caller) as spool:
            leaf_of = routers.assign(spool.lexicon, spool.of_word, self.assign)
        return cluster_features(routers, spool.lexicon, leaf_of)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Return the id of each column's cluster, such as `please_2`."""
        check_is_fitted(self)
        routers = Routers.of(self.routers_)
        leaves = np.flatnonzero(routers.is_leaf).tolist()
        return np.array([routers.id_of(leaf) for leaf in leaves], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.target_tags.required = True, False, True
        return tags

    def _settings(self) -> Settings:
        return Settings(**self.get_params()).for_language(self.language_)


def _training_corpus(texts: list[str], labels: list[object]) -> Corpus:
    """Make a corpus of the texts in sorted order, so that their given order cannot change the trees."""
    classes, label_of = np.unique(np.array(labels), return_inverse=True)
    check_consistent_length(texts, label_of)
    if not 2 <= len(classes) <= MAX_LABELS:
        raise CorpusError(f"Trees need 2 to {MAX_LABELS} different labels, not {len(classes):,}.")
    order = sorted(range(len(texts)), key=lambda row: (texts[row], label_of[row]))
    return Corpus(
        name="texts",
        texts=[texts[row] for row in order],
        lines=np.add(order, 1),
        labels=Labels(tuple(map(str, classes))),
        label_of=label_of[order],
        split_of=np.full(len(texts), TRAIN),
    )
