"""Saving a built corpus's classifier, and scoring texts with a saved one."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path

from polite_tui.analysis.classify.as_written import score_as_written
from polite_tui.analysis.classify.by_sentence import Scored
from polite_tui.analysis.classify.combined import Combined
from polite_tui.analysis.classify.scorer import ENGLISH, MULTILINGUAL, PROBE, SavedScorer, open_scorer
from polite_tui.analysis.classify.training import Trainer
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.language import languages_of
from polite_tui.analysis.errors import ModelError
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.reading.own_words import Stripping
from polite_tui.analysis.settings import ForEnglish, Settings
from polite_tui.build.builder import Builder
from polite_tui.build.embedder import Embedder
from polite_tui.build.store import Warn, open_store
from polite_tui.cache.keys import digest_of_values
from polite_tui.cache.store import Store

_LANGUAGES_NAMED = 4


def scorer_of(builder: Builder, progress: Progress = silent) -> SavedScorer:
    """Build the corpus, and fit `combined` again without the phrases that could identify anyone."""
    corpus = builder.opened.sample.corpus
    corpus.require_training("A scorer needs")
    built = builder.build(progress)
    with builder.spool() as spool:
        combined = Trainer(corpus, spool, built.settings, progress).fit_anonymous(built.anonymity().allows)
    credit = (
        f"Learnt from {' + '.join(map(os.path.basename, corpus.name.split(' + ')))}. {corpus.credit}".strip()
    )
    return with_encoder(combined, corpus.labels, credit, builder.embedder)


def with_encoder(combined: Combined, labels: Labels, credit: str, embedder: Embedder) -> SavedScorer:
    (probe,) = embedder.of_corpus([PROBE])
    encoding = embedder.recall() or embedder.prepare()
    source = encoding.source
    return SavedScorer(
        labels=labels,
        combined=combined,
        encoder=str(source.folder.resolve()) if source.is_local else source.name,
        revision=source.revision,
        layers=f"{encoding.layers[0]}-{encoding.layers[-1]}",
        probe=probe,
        credit=credit,
    )


class _Running:
    """A saved scorer with its encoder. `model` overrides the place where the scorer expects the encoder."""

    def __init__(self, given: str | PathLike[str], model: str | None, how: Settings, store: Store) -> None:
        self.scorer, path = open_scorer(given)
        self.name = Path(given).name
        self._encoder = model or self.scorer.encoder
        self.files_read = [path, Path(self._encoder).expanduser()]
        self.embedder = Embedder(replace(how, model=self._encoder, layers=self.scorer.layers), store)
        self._is_checked = False

    def load(self, progress: Progress) -> None:
        if self._is_checked:
            return
        self.embedder.load(progress)
        if not self.scorer.suits(self.embedder.of_typed([PROBE])[0]):
            raise ModelError(
                f"{self._encoder} is not the encoder that this scorer was trained with, which is "
                f"{self.scorer.encoder}, revision {self.scorer.revision[:12]}. Give --model a copy of that."
            )
        self._is_checked = True

    def scored(self, texts: list[str], *, cached: bool) -> Iterator[Scored]:
        cutter = self.embedder.load().cutter
        is_unknown = cache(lambda word: cutter.cut(word).unknown_words > 0)
        embed = self.embedder.of_corpus if cached else self.embedder.of_typed
        return score_as_written(self.scorer, texts, embed, is_unknown)


class Scoring:
    """Without a scorer given, each text's language chooses between the ready ones."""

    def __init__(
        self, scorer: str | PathLike[str] | None, model: str | None, how: Settings, warn: Warn
    ) -> None:
        self._store = open_store(warn)
        if scorer is None and not isinstance(how.language, ForEnglish):
            scorer = ENGLISH if how.language == "en" else MULTILINGUAL
        self._main = _Running(scorer or ENGLISH, model, how, self._store)
        self._other = None if scorer else _Running(MULTILINGUAL, None, how, self._store)
        self._languages: Counter[str] = Counter()
        self.scorer, self.files_read = self._main.scorer, self._main.files_read

    def load_for(self, texts: Sequence[str], progress: Progress) -> None:
        for running in dict.fromkeys(self._chosen_for(texts)[1]):
            self._load(running, progress)

    def scored(self, texts: Sequence[str], stripping: Stripping, *, cached: bool = False) -> Iterator[Scored]:
        """With `cached`, the vectors are kept, so that a run can resume. Call that within `keeping`."""
        owns = list(map(stripping.own_words, texts))
        languages, chosen = self._chosen_for(owns)
        self._languages.update(languages)
        for running in dict.fromkeys(chosen):
            self._load(running, silent)
        results = {
            running: running.scored(
                [own for own, its in zip(owns, chosen, strict=True) if its is running], cached=cached
            )
            for running in set(chosen)
        }
        for text, running in zip(texts, chosen, strict=True):
            yield replace(next(results[running]), text=text, scorer=running.name)

    def _load(self, running: _Running, progress: Progress) -> None:
        try:
            running.load(progress)
        except ModelError as error:
            if running is not self._other:
                raise
            raise ModelError(
                f"Some texts are not English, and need the multilingual scorer "
                f"unless you give --scorer {ENGLISH}. {error}"
            ) from error

    def _chosen_for(self, texts: Sequence[str]) -> tuple[list[str], list[_Running]]:
        if self._other is None:
            return [], [self._main] * len(texts)
        languages = languages_of(texts)
        return languages, [self._main if language == "en" else self._other for language in languages]

    def account(self) -> list[str]:
        """Give one sentence if the texts since the last account were in several languages."""
        found, self._languages = self._languages, Counter()
        listed = ", ".join(f"{language} {count:,}" for language, count in found.most_common(_LANGUAGES_NAMED))
        said = (
            f"The texts are in several languages ({listed}{', …' * (len(found) > _LANGUAGES_NAMED)}), and "
            "`scorer` says what scored each. Scores do not compare one language with another."
        )
        return [said] if len(found) > 1 else []

    @contextmanager
    def keeping(self, file: Path) -> Iterator[None]:
        """The file's vectors stay in the cache as one build, however the run ends."""
        self._store.claim(digest_of_values(str(file.resolve()), self.scorer.encoder, self.scorer.layers))
        try:
            yield
        finally:
            self._store.settle()
