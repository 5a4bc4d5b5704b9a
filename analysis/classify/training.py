"""The one way from labelled texts to a model: for the explorer, for each fold, and for scikit-learn."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.model import Combined, FittedModel, LinearModel
from polite_tui.analysis.clusters.grow import Growth, WordUses, grow_tree
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.clusters.tree import Forest, Tree, frequent_words
from polite_tui.analysis.clusters.workers import Workers
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.pools import DEV
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.settings import Settings
from polite_tui.analysis.statistics.figures import HeldOut, lean_of

if TYPE_CHECKING:
    from polite_tui.analysis.classify.fit import TrainingSet

_LARGEST_SEARCH = 200
"""The search for a split tries a bounded number of pairs, so past this many uses its work hardly grows."""


class Trainer:
    """A trainer learns from the corpus's training rows. `spool` holds its labelled rows.

    Each step imports its own libraries, so that a subclass that finds the step cached waits for none.
    """

    permutations = 0

    def __init__(
        self,
        corpus: Corpus,
        spool: Spool,
        settings: Settings,
        progress: Progress = silent,
        workers: Workers | None = None,
    ) -> None:
        self.corpus, self.spool, self.settings, self.progress = corpus, spool, settings, progress
        self.lexicon, self._workers = spool.lexicon, workers

    def fit(self) -> tuple[FittedModel, Forest]:
        """Return the model, and the forest that says how its trees divide this corpus."""
        forest = self.grow_forest()
        model = FittedModel(
            labels=self.corpus.labels,
            routers=forest.routers,
            assign=self.settings.assign,
            lean_of=lean_of(forest.counts, self.corpus.label_shares(self.corpus.in_training)),
            classifiers={"context": self.fit_context(), "clusters": self.fit_clusters(forest)},
            combined=self.fit_combined(),
        )
        return model, forest

    def grow_forest(self) -> Forest:
        trees: dict[str, Tree] = {}
        for batch in self.grow(self.words_with_trees()):
            trees |= batch
        return Forest.of(trees)

    def words_with_trees(self) -> list[str]:
        return frequent_words(self.lexicon, self.corpus.in_training, self.settings.min_count)

    def grow(self, words: Sequence[str]) -> Iterator[dict[str, Tree]]:
        from polite_tui.analysis.clusters.parallel import grow_trees

        self.spool.fill(self.progress)
        work = np.minimum(np.diff(self.lexicon.word_offsets), _LARGEST_SEARCH) ** 2
        work_of = {word: int(work[self.lexicon.numbers[word]]) for word in words}
        done, total = 0, sum(work_of.values())
        self.progress("Growing trees", done, total)
        growth = Growth(len(self.corpus.labels), self.settings.seed, self.permutations)
        for batch in grow_trees(map(self._uses_of, words), partial(grow_tree, growth=growth), self._workers):
            yield batch
            done += sum(work_of[word] for word in batch)
            self.progress("Growing trees", done, total)

    def grow_one(self, word: str, permutations: int) -> Tree:
        """Grow one word's tree. The spool need only hold the labelled rows that have the word."""
        self.spool.fill(self.progress)
        growth = Growth(len(self.corpus.labels), self.settings.seed, permutations)
        return grow_tree(self._uses_of(word), growth)

    def fit_context(self) -> LinearModel:
        training_set = self._training_set()
        from polite_tui.analysis.classify.fit import fit_context

        model = fit_context(training_set)
        return self._calibrated(model, self.spool.means(self.corpus.is_labelled, self.progress))

    def fit_combined(self) -> Combined:
        training_set = self._training_set()
        from polite_tui.analysis.classify.fit import fit_combined

        return fit_combined(training_set, self.settings.seed, self.progress)

    def fit_anonymous(self, allows: Callable[[str], bool]) -> Combined:
        from polite_tui.analysis.classify.fit import fit_anonymous

        return fit_anonymous(self._training_set(), allows, self.settings.seed, self.progress)

    def fit_clusters(self, forest: Forest) -> LinearModel:
        from polite_tui.analysis.classify.fit import cluster_features

        leaf_of = forest.leaf_of(self.lexicon, self.settings.assign)
        features = cluster_features(forest.routers, self.lexicon, leaf_of)
        return self.fit_features(features[self.corpus.is_labelled])

    def fit_features(self, features: Any) -> LinearModel:
        """Fit the paper's SVM. `features` has a row for each labelled row."""
        from polite_tui.analysis.classify.fit import fit_svm

        corpus = self.corpus
        training = corpus.in_training[corpus.is_labelled]
        return self._calibrated(fit_svm(features[training], corpus.label_of[corpus.in_training]), features)

    def _training_set(self) -> "TrainingSet":
        corpus, middle = self.corpus, self.corpus.middle_in_training
        rows = np.flatnonzero(corpus.in_training)
        means, scores = self.spool.means(corpus.in_training, self.progress), None
        if corpus.scores is not None and self.settings.use_middle and middle.any():
            rows = np.concatenate([rows, np.flatnonzero(middle)])
            means = np.concatenate([means, self.spool.means(middle, self.progress)])
            scores = corpus.scores[rows]
        self.progress("Fitting the classifiers", 0, 0)
        from polite_tui.analysis.classify.fit import TrainingSet

        texts, lengths = [corpus.texts[row] for row in rows.tolist()], self.lexicon.lengths[rows]
        block_of = None if corpus.block_of is None else corpus.block_of[rows]
        return TrainingSet(texts, means, lengths, corpus.label_of[corpus.in_training], scores, block_of)

    def _calibrated(self, model: LinearModel, features: Any) -> LinearModel:
        from polite_tui.analysis.classify.fit import calibrated

        dev = self.corpus.labelled_in(DEV)
        if not dev.any():
            return model  # A fold has no dev set, and needs only verdicts, which calibration never changes.
        return calibrated(model, features[dev[self.corpus.is_labelled]], self.corpus.label_of[dev])

    def _uses_of(self, word: str) -> WordUses:
        numbers, vectors = self.spool.of_word(self.lexicon.numbers[word])
        rows = self.lexicon.text_of[numbers]
        return WordUses(
            word=word,
            numbers=numbers,
            vectors=vectors,
            label_of=self.corpus.label_of[rows],
            unit_of=self._unit_of_row[rows],
            in_training=self.corpus.in_training[rows],
        )

    @cached_property
    def _unit_of_row(self) -> Array:
        """For each row, this gives the first row that has the same label, and the same text or block."""
        corpus = self.corpus
        first_rows: dict[tuple[object, int], int] = {}
        sources = corpus.texts if corpus.block_of is None else corpus.block_of.tolist()
        rows = zip(sources, corpus.label_of.tolist(), strict=True)
        return np.array([first_rows.setdefault(content, row) for row, content in enumerate(rows)])


def weigh_forest(corpus: Corpus, lexicon: Lexicon, model: FittedModel, forest: Forest) -> HeldOut:
    """Weigh the held-out evidence for each cluster of a model and forest from `Trainer.fit`."""
    from polite_tui.analysis.statistics.contrast import weigh_evidence

    leaf_of = forest.leaf_of(lexicon, model.assign)
    return weigh_evidence(corpus, lexicon.text_of, leaf_of, forest.counts, model.lean_of)
