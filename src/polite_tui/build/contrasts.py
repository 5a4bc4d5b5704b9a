"""The cached steps behind contrasts. Each imports its own libraries, so that a warm start waits for none."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.senses import SenseForest
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.clusters.workers import Workers
from polite_tui.analysis.contrasts.tested import TestedPhrases, TestedSenses
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.names import Name
from polite_tui.analysis.overview.chosen import Chosen
from polite_tui.analysis.progress import Progress
from polite_tui.analysis.statistics.design import Design
from polite_tui.build import kinds
from polite_tui.build.embedder import Embedder
from polite_tui.cache.keys import Key, digest_of_values
from polite_tui.cache.store import Store
from polite_tui.study.corpora import BuiltCorpus, OpenCorpus, ScannedCorpus, Senses, TestedCorpus

T = TypeVar("T")


class ContrastSteps:
    def __init__(self, opened: OpenCorpus, store: Store) -> None:
        self._opened, self._store = opened, store
        rows = opened.as_read
        self.design_key = kinds.DESIGN.key(rows.fingerprint, rows.plan.digest)
        self.result_keys: set[Key[Any]] = set()
        """The results so far are kept under these keys."""

    def design(self) -> Design:
        return self._result(self.design_key, partial(Design.of, self._opened.as_read, self._opened.lexicon))

    def phrases(self, scanned: ScannedCorpus, progress: Progress) -> TestedPhrases:
        def compute() -> TestedPhrases:
            progress("Testing phrases", 0, 0)
            from polite_tui.analysis.contrasts.phrases import contrast_phrases

            return contrast_phrases(scanned.lexicon, scanned.cues, scanned.design)

        return self._result(kinds.PHRASES.key(self.design_key.name), compute)

    def senses(
        self,
        scanned: ScannedCorpus,
        sample_cues: Callable[[], Cues],
        embedder: Embedder,
        encoder: str,
        progress: Progress,
        workers: Workers | None,
    ) -> Senses:
        """No label is in the key of the trees or of their names, so other labels regrow nothing."""
        sample = self._opened.sample
        corpus, lexicon = sample.corpus, sample.lexicon
        rows = rows_with_senses(self._opened)[sample.rows]

        def grow() -> SenseForest:
            from polite_tui.analysis.contrasts.senses import grow_senses

            with Spool(corpus.texts, lexicon, rows, embedder.of_corpus) as spool:
                return grow_senses(spool, progress, workers)

        def name() -> list[Name]:
            progress("Naming senses", 0, 0)
            from polite_tui.analysis.contrasts.naming import name_senses

            return name_senses(grown, corpus.texts, lexicon, sample_cues())

        def test() -> TestedSenses:
            progress("Testing senses", 0, 0)
            from polite_tui.analysis.contrasts.senses import contrast_senses

            return contrast_senses(forest, scanned.lexicon, scanned.design)

        grown = self._result(senses_key(self._opened, encoder), grow)
        forest = grown.renumbered(sample.uses, len(scanned.lexicon.word_of))
        names = self._result(kinds.SENSE_NAMES.key(corpus.texts_digest, forest.digest), name)
        tested = self._result(kinds.SENSE_TESTS.key(self.design_key.name, forest.digest), test)
        return Senses(forest, names, tested)

    def overviews(self, tested: TestedCorpus, rows: int, progress: Progress) -> list[Chosen]:
        """Rows get alternatives only from a built corpus, whose vectors say what is near in meaning."""
        built = tested if isinstance(tested, BuiltCorpus) else None

        def choose() -> list[Chosen]:
            progress("Choosing the overview", 0, 0)
            from polite_tui.analysis.contrasts.phrases import Candidates
            from polite_tui.analysis.overview.meanings import meanings_of
            from polite_tui.analysis.overview.measuring import MOST_CANDIDATES, choose_overviews
            from polite_tui.analysis.overview.wordings import Wordings

            candidates = Candidates.of(tested.lexicon, tested.cues, tested.design, MOST_CANDIDATES)
            meanings = None
            if built:
                embedded = rows_with_senses(built)
                vectors = built.vectors.of_corpus
                meanings = meanings_of(candidates, built.lexicon, embedded, built.corpus.texts, vectors)
            candidates.phrases.forget_occurrences()
            wordings = Wordings(candidates, tested.speller, meanings)
            return choose_overviews(candidates, tested.phrases, tested.design, wordings, rows, progress)

        vectors_key = built and [built.encoder, built.senses.forest.digest]
        return self._store.memoise(kinds.OVERVIEW.key(self.design_key.name, vectors_key, rows), choose)

    def _result(self, key: Key[T], compute: Callable[[], T]) -> T:
        self.result_keys.add(key)
        return self._store.memoise(key, compute)


def rows_with_senses(opened: OpenCorpus) -> Array:
    """The sample's rows have senses, less the middle if the user has asked to spare the time it takes."""
    return np.logical_and(opened.sample.has_row, ~opened.corpus.in_middle | opened.settings.use_middle)


def senses_key(opened: OpenCorpus, encoder: str) -> Key[SenseForest]:
    chosen = digest_of_values(rows_with_senses(opened)[opened.sample.rows].tobytes().hex())
    return kinds.SENSES.key(opened.sample.corpus.texts_digest, chosen, encoder)
