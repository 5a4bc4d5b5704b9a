"""The steps from an open corpus to a built one. Each runs when it is first needed, and is then kept."""

import logging
import threading
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from polite_tui.analysis.clusters.forest import frequent_words
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.clusters.workers import Workers
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.spelling import Speller
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.settings import Settings
from polite_tui.build import kinds
from polite_tui.build.contrasts import ContrastSteps, rows_with_senses
from polite_tui.build.embedder import Embedder, Encoding
from polite_tui.build.sampling import cues_of, open_for_analysis, sample_key
from polite_tui.build.scheduler import connect
from polite_tui.build.store import Warn
from polite_tui.build.trainer import CachedTrainer
from polite_tui.cache.eviction import LimitedStore
from polite_tui.cache.keys import Key, digest_of_values
from polite_tui.codes.book import Codebook
from polite_tui.study.corpora import BuiltCorpus, ScannedCorpus, TestedCorpus, Trained
from polite_tui.study.selection import Selection


class Builder:
    def __init__(
        self, as_read: Corpus, settings: Settings, store: LimitedStore, warn: Warn, location: str = ""
    ) -> None:
        settings = settings.for_language(as_read.language)
        self.opened = open_for_analysis(as_read, settings, store, Codebook(as_read, location, warn))
        self.store, self.warn, self.location = store, warn, location
        self.tell: Warn = logging.getLogger("polite_tui").warning
        """This says what is worth knowing but is no fault, such as how long a build will take."""
        self.embedder = Embedder(settings, store)
        self.contrasts = ContrastSteps(self.opened, store)
        self._cues: Cues | None = None
        self._scanned: ScannedCorpus | None = None
        self._tested: TestedCorpus | None = None
        self._built: BuiltCorpus | None = None
        self._cueing, self._scanning, self._testing = threading.Lock(), threading.Lock(), threading.Lock()
        self._building = threading.RLock()
        for notice in as_read.notices:
            warn(notice)

    def is_cached(self) -> bool:
        """Say whether `build` has only to load its results."""
        return self._finished_encoding() is not None

    def build(self, progress: Progress = silent, scheduler: str | None = None) -> BuiltCorpus:
        """Compute whatever the cache lacks. It can be stopped at any point, and resumes there.

        With the address of a Dask scheduler, its workers embed the texts and grow the trees.
        """
        with self._building:
            if self._built is None:
                if notice := self.opened.sample.notice:
                    self.warn(notice)
                finished = self._finished_encoding()
                encoding = finished or self.embedder.prepare(progress)
                corpus, settings = self.opened.corpus, self.opened.settings
                self.store.claim(digest_of_values(corpus.fingerprint, encoding.key, settings.seed))
                if not (finished or corpus.untrainable):
                    self._require_trainable_sample()
                self._check_model(encoding, progress)
                is_local = finished or scheduler is None
                with nullcontext() if is_local else connect(str(scheduler), self.tell) as workers:
                    if not finished:
                        self._embed_all(encoding, progress, workers)
                    self._built = self._build(encoding, progress, workers)
                self.store.settle()
            return self._built

    def scan(self) -> ScannedCorpus:
        """Make the corpus ready to search. This does not wait for the phrase tests or for a build."""
        with self._scanning:
            if self._scanned is None:
                opened, cues = self.opened, self.find_cues()
                speller = Speller(opened.corpus.texts, opened.lexicon, cues)
                design = self.contrasts.design()
                self._scanned = ScannedCorpus(**vars(opened), cues=cues, design=design, speller=speller)
            return self._scanned

    def test_phrases(self, progress: Progress = silent) -> TestedCorpus:
        """This needs no encoder, and does not wait for a build that is under way."""
        with self._testing:
            if self._tested is None:
                scanned = self.scan()
                self._tested = TestedCorpus(
                    **vars(scanned), phrases=self.contrasts.phrases(scanned, progress)
                )
            return self._tested

    def ready_for(self, selections: Iterable[Selection], progress: Progress = silent) -> ScannedCorpus:
        """Run the steps that the selections need, and no others."""
        stages = {selection.needs(self.opened) for selection in selections}
        if BuiltCorpus in stages:
            return self.build(progress)
        return self.test_phrases(progress) if TestedCorpus in stages else self.scan()

    def find_cues(self) -> Cues:
        with self._cueing:
            if self._cues is None:
                self._cues = cues_of(self.opened.corpus, self.opened.lexicon, self.store)
            return self._cues

    def find_sample_cues(self) -> Cues:
        sample = self.opened.sample
        return self.find_cues() if sample.is_whole else cues_of(sample.corpus, sample.lexicon, self.store)

    def spool(self) -> Spool:
        """Make a spool for the vectors of the sample's labelled rows."""
        sample = self.opened.sample
        return Spool(sample.corpus.texts, sample.lexicon, sample.corpus.is_labelled, self.embedder.of_corpus)

    def _embed_all(self, encoding: Encoding, progress: Progress, workers: Workers | None) -> None:
        """All texts are embedded in one go, so that the time left is that of the whole."""
        self._look_ahead(encoding, progress, workers)
        self.embedder.embed(self.opened.corpus.texts_in(rows_with_senses(self.opened)), progress, workers)

    def _require_trainable_sample(self) -> None:
        """A sample that cannot be trained on is refused before the wait."""
        sample = self.opened.sample
        sample.require_enough_labels()
        frequent_words(sample.lexicon, sample.corpus.in_training, self.opened.settings.min_count)

    def _look_ahead(self, encoding: Encoding, progress: Progress, workers: Workers | None) -> None:
        """Refuse a build that cannot fit, and say what a long one will take."""
        from polite_tui.build.forecast import forecast
        from polite_tui.build.workload import require_room, workload_of

        workload = workload_of(self.opened, self.embedder, encoding, self.store)
        if workload.is_large:
            require_room(workload, self.store.folder)
            if message := forecast(workload, self.embedder, workers, progress):
                self.tell(message)

    def _build(self, encoding: Encoding, progress: Progress, workers: Workers | None) -> BuiltCorpus:
        trained, keys = (
            (None, []) if self.opened.corpus.untrainable else self._train(encoding, progress, workers)
        )
        tested = self.test_phrases(progress)
        senses = self.contrasts.senses(
            tested, self.find_sample_cues, self.embedder, encoding.key, progress, workers
        )
        results = sorted(key.name for key in (*keys, *self.contrasts.result_keys))
        if self.store.get(self._finished_key(encoding)) != results:
            self.store.put(self._finished_key(encoding), results)
        return BuiltCorpus(
            **vars(tested),
            trained=trained,
            senses=senses,
            vectors=self.embedder,
            encoder=str(encoding),
        )

    def _train(
        self, encoding: Encoding, progress: Progress, workers: Workers | None
    ) -> tuple[Trained, list[Key[Any]]]:
        with self.spool() as spool:
            trainer = CachedTrainer(self.opened, spool, self.store, encoding.key, progress, workers)
            model, forest = trainer.fit()
            evidence = trainer.weigh(model, forest)
        in_whole_corpus = replace(forest, uses=self.opened.sample.uses[forest.uses])
        return Trained(model, in_whole_corpus, evidence), trainer.result_keys

    def _finished_encoding(self) -> Encoding | None:
        encoding = self.embedder.recall()
        results = encoding and self.store.get(self._finished_key(encoding))
        return encoding if results and all(map(self.store.has, results)) else None

    def _finished_key(self, encoding: Encoding) -> Key[Any]:
        settings = self.opened.settings
        versions = [kind.version for kind in kinds.OF_A_BUILD]
        choices = [
            settings.seed,
            settings.min_count,
            settings.assign,
            settings.use_middle,
            *sample_key(self.opened),
        ]
        return kinds.FINISHED.key(self.contrasts.design_key.name, encoding.key, choices, versions)

    def _check_model(self, encoding: Encoding, progress: Progress) -> None:
        corpus, source = self.opened.corpus, encoding.source
        key = kinds.COVERAGE.key(corpus.texts_digest, source.revision)
        coverage = self.store.memoise(key, lambda: self.embedder.load(progress).cutter.coverage(corpus.texts))
        for warning in filter(None, [source.warning, coverage.warning(source.name)]):
            self.warn(warning)
