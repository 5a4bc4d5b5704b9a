"""The steps from texts to models, each cached under a key of just what it depends on."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.linear import LinearModel
from polite_tui.analysis.clusters.evidence import HeldOut, weigh_evidence
from polite_tui.analysis.clusters.forest import Forest, frequent_words
from polite_tui.analysis.clusters.grow import PERMUTATIONS, Growth, WordUses, grow_tree
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.clusters.tree import Router, Tree
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.splits import DEV
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.settings import Settings
from polite_tui.cache.codecs import arrays_of
from polite_tui.cache.keys import key_of
from polite_tui.cache.store import Store
from polite_tui.workspace.embedder import Embedder

if TYPE_CHECKING:
    from polite_tui.analysis.classify.evaluation import Middle

TREE, ROUTER, _MODEL = arrays_of(Tree), arrays_of(Router), arrays_of(LinearModel)


@dataclass(frozen=True)
class Keys:
    corpus: Corpus
    settings: Settings
    encoder: str

    def tree(self, word: str) -> str:
        return key_of("tree", self.corpus.fingerprint, self.encoder, self.settings.seed, word)

    def router(self, word: str) -> str:
        return key_of("router", self.tree(word))

    @cached_property
    def forest(self) -> str:
        return key_of("forest", self.tree(""), self.settings.min_count, self.settings.assign)

    @cached_property
    def context_model(self) -> str:
        middle = self.corpus.middle if self.settings.use_middle else None
        return key_of("model", self.corpus.fingerprint, self.encoder, middle)

    @property
    def cluster_model(self) -> str:
        return key_of("model", self.forest)

    @property
    def held_out(self) -> str:
        return key_of("evidence", self.forest)

    @property
    def results(self) -> list[str]:
        return [self.forest, self.context_model, self.cluster_model, self.held_out]


class Builder:
    """Imports scikit-learn and joblib only for a step that is not cached. Close it to free the spool."""

    def __init__(
        self, keys: Keys, lexicon: Lexicon, embedder: Embedder, store: Store, progress: Progress
    ) -> None:
        self._keys, self._lexicon, self._embedder, self._store = keys, lexicon, embedder, store
        self._corpus, self._settings, self._progress = keys.corpus, keys.settings, progress
        self._growth = Growth(len(self._corpus.labels), self._settings.seed, PERMUTATIONS)
        self._spool: Spool | None = None

    def forest(self) -> Forest:
        def compute() -> Forest:
            words = frequent_words(self._lexicon, self._corpus.in_training, self._settings.min_count)
            stored = {
                word: self._store.get(self._keys.tree(self._lexicon.words[word]), TREE) for word in words
            }
            trees = {word: tree for word, tree in stored.items() if tree}
            trees |= self._grow([word for word in words if word not in trees])
            return Forest.of(trees, self._lexicon, self._settings.assign)

        return self._store.memoise(self._keys.forest, arrays_of(Forest), compute)

    def held_out(self, forest: Forest) -> HeldOut:
        def compute() -> HeldOut:
            return weigh_evidence(
                forest, self._lexicon.text_of, self._corpus.label_of, ~self._corpus.in_training
            )

        return self._store.memoise(self._keys.held_out, arrays_of(HeldOut), compute)

    def context_model(self) -> LinearModel:
        def compute() -> LinearModel:
            means = (
                self._spool.text_means
                if self._spool
                else text_means(self._embedder, self._corpus.texts, self._progress)
            )
            middle = middle_of(self._corpus, self._settings, self._embedder, self._progress)
            self._progress("Fitting the classifiers", 0, 0)
            from polite_tui.analysis.classify.evaluation import context_model

            training = np.flatnonzero(self._corpus.in_training)
            return self._calibrated(context_model(self._corpus, means, training, middle), means)

        return self._store.memoise(self._keys.context_model, _MODEL, compute)

    def cluster_model(self, forest: Forest) -> LinearModel:
        def compute() -> LinearModel:
            from polite_tui.analysis.classify.features import presence
            from polite_tui.analysis.classify.fit import fit_svm

            features, training = (
                presence(self._lexicon, forest.leaf_of, len(forest.gain)),
                self._corpus.in_training,
            )
            return self._calibrated(fit_svm(features[training], self._corpus.label_of[training]), features)

        return self._store.memoise(self._keys.cluster_model, _MODEL, compute)

    def regrow(self, word: int) -> tuple[Tree, Router]:
        """One word's tree, after its entry was damaged or cleared."""
        corpus, uses = self._corpus, self._lexicon.uses_of(word)
        texts = self._lexicon.text_of[uses]
        vectors = use_vectors(self._embedder, corpus, self._lexicon, uses)
        spelt = self._lexicon.words[word]
        grown = grow_tree(
            WordUses(spelt, vectors, corpus.label_of[texts], texts, corpus.in_training[texts]), self._growth
        )
        self._keep({word: grown})
        return grown

    def close(self) -> None:
        if self._spool:
            self._spool.close()

    def _grow(self, words: list[int]) -> dict[int, Tree]:
        if not words:
            return {}
        from polite_tui.analysis.clusters.parallel import grow_trees

        corpus = self._corpus
        self._spool = Spool(self._lexicon, self._embedder.each(corpus.texts, self._progress))
        # A search tries a bounded number of pairs, so the work grows more slowly than the uses.
        work = np.minimum(np.diff(self._lexicon.word_offsets), 200) ** 2
        trees: dict[int, Tree] = {}
        done, total = 0, int(work[words].sum())
        self._progress("Growing trees", done, total)
        for batch in grow_trees(self._spool, words, corpus.label_of, corpus.in_training, self._growth):
            self._keep(batch)
            trees |= {word: tree for word, (tree, _) in batch.items()}
            done += int(work[list(batch)].sum())
            self._progress("Growing trees", done, total)
        return trees

    def _keep(self, grown: dict[int, tuple[Tree, Router]]) -> None:
        entries = {}
        for word, (tree, router) in grown.items():
            entries[self._keys.tree(self._lexicon.words[word])] = TREE.encode(tree)
            entries[self._keys.router(self._lexicon.words[word])] = ROUTER.encode(router)
        self._store.put_all(entries)

    def _calibrated(self, model: LinearModel, features: Array) -> LinearModel:
        from polite_tui.analysis.classify.fit import calibrated

        dev = self._corpus.split_of == DEV
        return calibrated(model, features[dev], self._corpus.label_of[dev])


def use_vectors(embedder: Embedder, corpus: Corpus, lexicon: Lexicon, uses: Array) -> Array:
    """(uses, size). Each row is copied, so that its text's other vectors can be freed."""
    texts = lexicon.text_of[uses]
    places = uses - lexicon.text_offsets[texts]
    embedder.embed(corpus.texts[text] for text in texts)
    return np.array([embedder.vectors(corpus.texts[t])[p].copy() for t, p in zip(texts, places, strict=True)])


def text_means(embedder: Embedder, texts: list[str], progress: Progress = silent) -> Array:
    return np.array([vectors.mean(axis=0, dtype=np.float32) for _, vectors in embedder.each(texts, progress)])


def middle_of(corpus: Corpus, settings: Settings, embedder: Embedder, progress: Progress) -> "Middle | None":
    # A copy of a labelled text would carry a held-out text into training.
    labelled = set(corpus.texts)
    middle = [(text, score) for text, score in corpus.middle if text not in labelled]
    if not (middle and settings.use_middle):
        return None
    from polite_tui.analysis.classify.evaluation import Middle

    def report(stage: str, done: int, total: int) -> None:
        progress(f"{stage} (the middle)", done, total)

    means = text_means(embedder, [text for text, _ in middle], report)
    return Middle(means, np.array([score for _, score in middle]))
