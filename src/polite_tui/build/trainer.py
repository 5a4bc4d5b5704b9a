"""The trainer, with each step cached under a key of just what it depends on."""

from functools import partial
from typing import Any

from polite_tui.analysis.classify.model import Combined, FittedModel, LinearModel
from polite_tui.analysis.classify.training import Trainer, weigh_forest
from polite_tui.analysis.clusters.grow import PERMUTATIONS
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.clusters.tree import Forest, Tree
from polite_tui.analysis.clusters.workers import Workers
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.progress import report_progress
from polite_tui.analysis.settings import Settings
from polite_tui.analysis.statistics.figures import HeldOut
from polite_tui.build import kinds
from polite_tui.cache.keys import Key
from polite_tui.cache.store import Store


class CachedTrainer(Trainer):
    permutations = PERMUTATIONS

    def __init__(
        self,
        corpus: Corpus,
        spool: Spool,
        settings: Settings,
        store: Store,
        encoder: str,
        forest_key: Key[Forest],
        workers: Workers | None,
    ):
        super().__init__(corpus, spool, settings, report_progress, workers)
        self._store, self._encoder, self._forest_key = store, encoder, forest_key
        self.result_keys: list[Key[Any]] = [forest_key]

    def grow_forest(self) -> Forest:
        """One cache entry holds every tree grown so far, whatever `min_count` was at the time."""
        words = self.words_with_trees()
        forest = self._store.get(self._forest_key)
        if forest is None or not all(word in forest.routers for word in words):
            trees = {word: forest.tree(word) for word in forest.routers.words} if forest else {}
            missing = [word for word in words if word not in trees]
            forest = Forest.of(trees | self._grow_resumably(missing))
            self._store.put(self._forest_key, forest)
            self._store.remove(self._tree_key(word).name for word in missing)
        return forest.only(words)

    def fit_context(self) -> LinearModel:
        key = kinds.CLASSIFIER.key(self.corpus.fingerprint, self._encoder, self.settings.use_middle)
        self.result_keys.append(key)
        return self._store.memoise(key, super().fit_context)

    def fit_combined(self) -> Combined:
        settings = self.settings
        key = kinds.COMBINED.key(self.corpus.fingerprint, self._encoder, settings.use_middle, settings.seed)
        self.result_keys.append(key)
        return self._store.memoise(key, super().fit_combined)

    def fit_clusters(self, forest: Forest) -> LinearModel:
        key = kinds.CLASSIFIER.key(*self._key_parts(forest))
        self.result_keys.append(key)
        return self._store.memoise(key, partial(super().fit_clusters, forest))

    def weigh(self, model: FittedModel, forest: Forest) -> HeldOut:
        key = kinds.EVIDENCE.key(*self._key_parts(forest), self.corpus.plan.digest)
        self.result_keys.append(key)
        return self._store.memoise(key, lambda: weigh_forest(self.corpus, self.lexicon, model, forest))

    def _key_parts(self, forest: Forest) -> list[str]:
        """The key names the forest's content, so that trees which grow back differently are weighed anew."""
        return [self.corpus.fingerprint, forest.digest, self.settings.assign]

    def _grow_resumably(self, words: list[str]) -> dict[str, Tree]:
        trees = {word: tree for word in words if (tree := self._store.get(self._tree_key(word)))}
        if ungrown := [word for word in words if word not in trees]:
            for batch in self.grow(ungrown):
                self._store.put_all({self._tree_key(word): tree for word, tree in batch.items()})
                trees |= batch
        return trees

    def _tree_key(self, word: str) -> Key[Tree]:
        return kinds.TREE.key(self._forest_key.name, word)
