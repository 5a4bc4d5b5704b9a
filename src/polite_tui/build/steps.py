"""The steps from a corpus to its trees. Each runs when a question first needs it, and is then kept."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeVar, cast

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.model import FittedModel
from polite_tui.analysis.clusters.senses import SenseForest
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.clusters.tree import Forest, frequent_words
from polite_tui.analysis.clusters.workers import Workers
from polite_tui.analysis.contrasts.tested import TestedPhrases, TestedSenses
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.sample import Sample, draw_rows
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.lists import read_lists
from polite_tui.analysis.cues.spelling import Anonymity, Name, Speller
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.progress import Progress, report_progress, reporting_to
from polite_tui.analysis.settings import Settings
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.figures import HeldOut
from polite_tui.build import kinds
from polite_tui.build.embedder import Embedder, Encoding
from polite_tui.build.kinds import Warn
from polite_tui.build.recipe import Recipe
from polite_tui.build.trainer import CachedTrainer
from polite_tui.cache.keys import Key, digest_of_values
from polite_tui.cache.store import LimitedStore
from polite_tui.codes.book import Codebook

T = TypeVar("T")


class step(Generic[T]):
    """A cached property with a lock of its own, so that a search need not wait for a build."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

    def __get__(self, steps: "Steps | None", owner: type) -> T:
        if steps is None:
            return cast(T, self)
        with steps.lock(self._name):
            if self._name not in vars(steps):
                setattr(steps, self._name, self._compute(steps))
        return cast(T, getattr(steps, self._name))


@dataclass(frozen=True, eq=False)
class Senses:
    forest: SenseForest
    names: Sequence[Name]
    """Each of the forest's nodes has a name."""
    tested: TestedSenses


@dataclass(frozen=True, eq=False)
class _Trained:
    model: FittedModel
    forest: Forest
    evidence: HeldOut


@dataclass(frozen=True, eq=False)
class _Build:
    """It is all in memory, so its trees and their evidence stay together whatever happens to the cache."""

    encoding: Encoding
    trained: _Trained | None
    senses: Senses


class Steps:
    def __init__(
        self,
        as_read: Corpus,
        settings: Settings,
        store: LimitedStore,
        warn: Warn,
        recipe: Recipe | None = None,
    ) -> None:
        self.as_read = as_read
        """Every row of the file is here, with its own line, columns and outcome. Selections choose rows."""
        self.settings, self.recipe = settings.for_language(as_read.language), recipe
        self.store, self.warn = store, warn
        self.tell: Warn = logging.getLogger("polite_tui").warning
        """This says what is worth knowing but is no fault, such as how long a build will take."""
        self.why_unbuilt: str | None = None
        """If this is set, a question that needs the trees is refused so, and does not wait for a build."""
        self.lists = read_lists(settings.lists, warn)
        self.embedder = Embedder(self.settings, store)
        self.design_key = kinds.DESIGN.key(as_read.fingerprint, as_read.plan.digest)
        self._locks: dict[str, threading.RLock] = {}
        self._build: _Build | None = None
        self._result_keys: set[Key[Any]] = set()

    def lock(self, name: str) -> threading.RLock:
        return self._locks.setdefault(name, threading.RLock())

    @step
    def corpus(self) -> Corpus:
        """Each text is here once. The lexicon and the trees number these rows."""
        return self.as_read.for_analysis()

    @step
    def lexicon(self) -> Lexicon:
        return self._lexicon_of(self.corpus)

    @step
    def sample(self) -> Sample:
        """Only these texts are ever embedded. Within the budget, they are all of them."""
        as_read, corpus, choices = self.as_read, self.corpus, (self.settings.budget, self.settings.seed)

        def draw() -> Array:
            key = kinds.SAMPLE.key(as_read.fingerprint, corpus.texts_digest, kinds.LEXICON.version, choices)
            return self.store.memoise(key, lambda: draw_rows(as_read, corpus.texts, self.lexicon, *choices))

        return Sample(corpus, self.lexicon, self.settings.budget, draw, self._lexicon_of)

    @step
    def codebook(self) -> Codebook:
        return Codebook(self.as_read, self.recipe.identity if self.recipe else "", self.warn)

    @step
    def cues(self) -> Cues:
        return self._cues_of(self.corpus, self.lexicon)

    @step
    def sample_cues(self) -> Cues:
        return self.cues if self.sample.is_whole else self._cues_of(self.sample.corpus, self.sample.lexicon)

    @step
    def speller(self) -> Speller:
        return Speller(self.corpus.texts, self.lexicon, self.cues)

    @step
    def design(self) -> Design:
        return self._result(self.design_key, lambda: Design.of(self.as_read, self.lexicon))

    @step
    def phrases(self) -> TestedPhrases:
        """This is the last step that needs no encoder."""

        def test() -> TestedPhrases:
            report_progress("Testing phrases", 0, 0)
            from polite_tui.analysis.contrasts.phrases import contrast_phrases

            return contrast_phrases(self.lexicon, self.cues, self.design)

        return self._result(kinds.PHRASES.key(self.design_key.name), test)

    @property
    def senses(self) -> Senses:
        return self._built.senses

    @property
    def model(self) -> FittedModel:
        return self._trained.model

    @property
    def forest(self) -> Forest:
        return self._trained.forest

    @property
    def evidence(self) -> HeldOut:
        return self._trained.evidence

    @property
    def encoding(self) -> Encoding:
        return self._built.encoding

    @property
    def is_built(self) -> bool:
        return self._build is not None

    @property
    def has_build(self) -> bool:
        """What needs the trees can be answered without a wait."""
        return self.is_built or (not self.why_unbuilt and self.is_cached())

    def is_cached(self) -> bool:
        """Say whether `build` has only to load its results."""
        return self._finished_encoding() is not None

    def build(self, progress: Progress | None = None, *, scheduler: str | None = None) -> Self:
        """Build now. `progress(stage, done, total)` may raise to stop; the next build resumes there.

        With the address of a Dask scheduler, its workers embed the texts and grow the trees.
        """
        with self.lock("build"), reporting_to(progress) if progress else nullcontext():
            self._build = self._build or self._build_all(scheduler)
        return self

    def with_sense_names(self, names: Sequence[Name]) -> Self:
        renamed = copy(self)
        renamed._build = replace(self._built, senses=replace(self.senses, names=names))
        return renamed

    def spool(self, rows: Array) -> Spool:
        """Make a spool for the vectors of some of the sample's rows."""
        return Spool(self.sample.corpus.texts, self.sample.lexicon, rows, self.embedder.of_corpus)

    @property
    def rows_with_senses(self) -> Array:
        """The sample's rows have senses, less the middle if the user has asked to spare the time it takes."""
        return np.logical_and(self.sample.has_row, ~self.corpus.in_middle | self.settings.use_middle)

    @property
    def sample_key(self) -> list[str]:
        """Add this to a key whose value depends on the sample. It is empty within the budget."""
        return [] if self.sample.is_whole else [self.sample.corpus.fingerprint]

    def forest_key(self, encoding: Encoding) -> Key[Forest]:
        return kinds.FOREST.key(self.sample.corpus.fingerprint, encoding.key, self.settings.seed)

    def senses_key(self, encoding: Encoding) -> Key[SenseForest]:
        """No label is in the key of the trees or of their names, so other labels regrow nothing."""
        chosen = digest_of_values(self.rows_with_senses[self.sample.rows].tobytes().hex())
        return kinds.SENSES.key(self.sample.corpus.texts_digest, chosen, encoding.key)

    def anonymity(self) -> Anonymity:
        return Anonymity(self.lexicon, self.speller, self.settings.language)

    @property
    def unit_noun(self) -> str:
        """A side's `n` counts these, such as `requests` or `participants`."""
        unit = self.as_read.plan.unit
        return self.corpus.noun if unit == "text" else f"{unit}s"

    def describe(self, *, with_model: bool) -> str:
        """Name the corpus, for the foot of a table. One that rests on the trees names their model too."""
        corpus, settings = self.corpus, self.settings
        if not with_model:
            return f"Corpus: {corpus.title}. {corpus.credit}".strip()
        size = f"{corpus.is_labelled.sum():,} {corpus.noun}, {corpus.in_training.sum():,} in training"
        if corpus.untrainable:
            size = f"{len(corpus.texts):,} {corpus.noun}"
        sentences = [
            f"Corpus: {corpus.title} ({size}). Model: {self.encoding}.",
            f"Settings: min-count {settings.min_count}, assign {settings.assign}, seed {settings.seed}.",
            self.sample.notice,
            corpus.credit,
        ]
        return " ".join(filter(None, sentences))

    @property
    def _built(self) -> _Build:
        if self._build is None:
            if self.why_unbuilt:
                raise PoliteError(self.why_unbuilt)
            self.build()
        assert self._build
        return self._build

    @property
    def _trained(self) -> _Trained:
        self.corpus.require_training("Gain trees and classifiers need")
        assert self._built.trained
        return self._built.trained

    def _build_all(self, scheduler: str | None) -> _Build:
        corpus, sample = self.corpus, self.sample
        if sample.notice:
            self.warn(sample.notice)
        finished = self._finished_encoding()
        encoding = finished or self.embedder.prepare()
        self.store.claim(digest_of_values(corpus.fingerprint, encoding.key, self.settings.seed))
        if not (finished or corpus.untrainable):  # A sample that is no use is refused before the wait.
            sample.require_enough_labels()
            frequent_words(sample.lexicon, sample.corpus.in_training, self.settings.min_count)
        self._check_model(encoding)
        with self._workers(None if finished else scheduler) as workers:
            if not finished:
                from polite_tui.build.forecast import look_ahead

                look_ahead(self, encoding, workers)
                # All texts are embedded in one go, so that the time left is that of the whole.
                self.embedder.embed(corpus.texts_in(self.rows_with_senses), report_progress, workers)
            trained = None if corpus.untrainable else self._train(encoding, workers)
            _ = self.design, self.phrases  # A finished build has these too.
            build = _Build(encoding, trained, self._find_senses(encoding, workers))
        results = sorted(key.name for key in self._result_keys)
        if self.store.get(self._finished_key(encoding)) != results:
            self.store.put(self._finished_key(encoding), results)
        self.store.settle()
        return build

    def _workers(self, scheduler: str | None) -> AbstractContextManager[Workers | None]:
        if scheduler is None:
            return nullcontext()
        from polite_tui.build.scheduler import connect

        return connect(scheduler, self.tell)

    def _train(self, encoding: Encoding, workers: Workers | None) -> _Trained:
        corpus, forest_key = self.sample.corpus, self.forest_key(encoding)
        with self.spool(corpus.is_labelled) as spool:
            trainer = CachedTrainer(
                corpus, spool, self.settings, self.store, encoding.key, forest_key, workers
            )
            model, forest = trainer.fit()
            evidence = trainer.weigh(model, forest)
        self._result_keys.update(trainer.result_keys)
        return _Trained(model, replace(forest, uses=self.sample.uses[forest.uses]), evidence)

    def _find_senses(self, encoding: Encoding, workers: Workers | None) -> Senses:
        """Each part imports its own libraries, so that a warm start waits for none."""
        sample = self.sample

        def grow() -> SenseForest:
            from polite_tui.analysis.contrasts.senses import grow_senses

            with self.spool(self.rows_with_senses[sample.rows]) as spool:
                return grow_senses(spool, report_progress, workers)

        def name() -> list[Name]:
            report_progress("Naming senses", 0, 0)
            from polite_tui.analysis.contrasts.senses import name_senses

            return name_senses(grown, sample.corpus.texts, sample.lexicon, self.sample_cues)

        def test() -> TestedSenses:
            report_progress("Testing senses", 0, 0)
            from polite_tui.analysis.contrasts.senses import contrast_senses

            return contrast_senses(forest, self.lexicon, self.design)

        grown = self._result(self.senses_key(encoding), grow)
        forest = grown.renumbered(sample.uses, len(self.lexicon.word_of))
        names = self._result(kinds.SENSE_NAMES.key(sample.corpus.texts_digest, forest.digest), name)
        tested = self._result(kinds.SENSE_TESTS.key(self.design_key.name, forest.digest), test)
        return Senses(forest, names, tested)

    def _lexicon_of(self, corpus: Corpus) -> Lexicon:
        return self.store.mapped(kinds.LEXICON.key(corpus.texts_digest), lambda: Lexicon.of(corpus.texts))

    def _cues_of(self, corpus: Corpus, lexicon: Lexicon) -> Cues:
        return self.store.mapped(kinds.CUES.key(corpus.texts_digest), lambda: Cues.of(corpus.texts, lexicon))

    def _result(self, key: Key[T], compute: Callable[[], T]) -> T:
        self._result_keys.add(key)
        return self.store.memoise(key, compute)

    def _finished_encoding(self) -> Encoding | None:
        encoding = self.embedder.recall()
        results = encoding and self.store.get(self._finished_key(encoding))
        return encoding if results and all(map(self.store.has, results)) else None

    def _finished_key(self, encoding: Encoding) -> Key[Any]:
        settings, versions = self.settings, [kind.version for kind in kinds.OF_A_BUILD]
        choices = [settings.seed, settings.min_count, settings.assign, settings.use_middle, *self.sample_key]
        return kinds.FINISHED.key(self.design_key.name, encoding.key, choices, versions)

    def _check_model(self, encoding: Encoding) -> None:
        corpus, source = self.corpus, encoding.source
        key = kinds.COVERAGE.key(corpus.texts_digest, source.revision)
        coverage = self.store.memoise(key, lambda: self.embedder.load().cutter.coverage(corpus.texts))
        for warning in filter(None, [source.warning, coverage.warning(source.name)]):
            self.warn(warning)
