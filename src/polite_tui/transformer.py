"""Cluster features as a scikit-learn transformer."""

from collections.abc import Iterable
from contextlib import closing
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.features import presence
from polite_tui.analysis.clusters.forest import frequent_words
from polite_tui.analysis.clusters.grow import Growth
from polite_tui.analysis.clusters.parallel import grow_trees
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.clusters.tree import NONE
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.limits import MAX_LABELS
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.settings import Assign, Precision, Settings
from polite_tui.api import warn
from polite_tui.cache.store import Store
from polite_tui.workspace.batch import texts_of
from polite_tui.workspace.embedder import Embedder
from polite_tui.workspace.folders import cache_folder


class ClusterFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Texts to a sparse matrix that says which clusters each one has. The arguments are `Settings`'s.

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
        texts = texts_of(X)
        classes, label_of = np.unique(np.array(list(y)), return_inverse=True)
        check_consistent_length(texts, label_of)
        if not 2 <= len(classes) <= MAX_LABELS:
            raise CorpusError(f"Trees need 2 to {MAX_LABELS} different labels, not {len(classes):,}.")
        everything = np.ones(len(texts), bool)
        with closing(self._spool(texts)) as spool:
            words = frequent_words(spool.lexicon, everything, self.min_count)
            batches = grow_trees(spool, words, label_of, everything, Growth(len(classes), self.seed))
            routers = {
                spool.lexicon.words[word]: grown[1] for batch in batches for word, grown in batch.items()
            }
        self.routers_ = dict(sorted(routers.items()))
        return self

    def transform(self, X: Iterable[str]) -> sparse.csr_matrix:
        check_is_fitted(self)
        with closing(self._spool(texts_of(X))) as spool:
            lexicon, columns = spool.lexicon, 0
            column_of = np.full(len(lexicon.word_of), NONE)
            for word, router in self.routers_.items():
                if (number := lexicon.numbers.get(word)) is not None:
                    leaves = router.assign(spool.vectors_of(number), self.assign)
                    column_of[lexicon.uses_of(number)] = columns + np.searchsorted(router.leaves, leaves)
                columns += len(router.leaves)
        return presence(lexicon, column_of, columns)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Cluster ids, such as `please_2`."""
        check_is_fitted(self)
        ids = [
            f"{word}_{number}"
            for word, router in self.routers_.items()
            for number in range(len(router.leaves))
        ]
        return np.array(ids, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.target_tags.required = True, False, True
        return tags

    def _spool(self, texts: list[str]) -> Spool:
        embedder = Embedder(Settings(**self.get_params()), Store(cache_folder(), warn))
        return Spool(Lexicon.of(texts), embedder.each(texts))
