"""Saving a built corpus's classifier, and scoring texts with a saved one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from os import PathLike
from pathlib import Path

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.as_written import score_as_written
from polite_tui.analysis.classify.by_sentence import Scored
from polite_tui.analysis.classify.combined import Combined
from polite_tui.analysis.classify.scorer import PROBE, SavedScorer, open_scorer
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.errors import ModelError
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.reading.own_words import Stripping
from polite_tui.analysis.settings import Precision, Settings
from polite_tui.build.builder import Builder
from polite_tui.build.embedder import Embedder
from polite_tui.build.store import Warn, open_store
from polite_tui.cache.keys import digest_of_values


def scorer_of(builder: Builder, progress: Progress = silent) -> SavedScorer:
    """Build the corpus, and make a scorer of the same `combined` classifier that the explorer uses."""
    corpus = builder.opened.sample.corpus
    corpus.require_training("A scorer needs")
    combined = builder.build(progress).model.combined
    credit = f"Learnt from {corpus.title}. {corpus.credit}".strip()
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


class Scoring:
    """A saved scorer with its encoder. `model` overrides the place where the scorer expects the encoder."""

    def __init__(
        self,
        scorer: str | PathLike[str] | None,
        model: str | None,
        device: str,
        precision: Precision,
        warn: Warn,
    ) -> None:
        self.scorer, path = open_scorer(scorer)
        encoder, layers = model or self.scorer.encoder, self.scorer.layers
        self.files_read = [path, Path(encoder).expanduser()]
        self._settings = Settings(model=encoder, layers=layers, device=device, precision=precision)
        self._store = open_store(warn)
        self._embedder = Embedder(self._settings, self._store)
        self._is_checked = False

    def load(self, progress: Progress = silent) -> None:
        if self._is_checked:
            return
        self._embedder.load(progress)
        if not self.scorer.suits(self._embedder.of_typed([PROBE])[0]):
            raise ModelError(
                f"{self._settings.model} is not the encoder that this scorer was trained with, which is "
                f"{self.scorer.encoder}, revision {self.scorer.revision[:12]}. Give --model a copy of that."
            )
        self._is_checked = True

    def of_typed(self, texts: Sequence[str], stripping: Stripping) -> Iterator[Scored]:
        """Score texts without caching their vectors."""
        return self._scored(texts, stripping, self._embedder.of_typed)

    def of_file(self, texts: Sequence[str], stripping: Stripping) -> Iterator[Scored]:
        """Score texts and cache their vectors, so that a run can resume. Call this within `keeping`."""
        return self._scored(texts, stripping, self._embedder.of_corpus)

    def _scored(
        self, texts: Sequence[str], stripping: Stripping, embed: Callable[[list[str]], Iterable[Array]]
    ) -> Iterator[Scored]:
        self.load()
        cutter = self._embedder.load().cutter
        is_unknown = cache(lambda word: cutter.cut(word).unknown_words > 0)
        return score_as_written(self.scorer, texts, stripping, embed, is_unknown)

    @contextmanager
    def keeping(self, file: Path) -> Iterator[None]:
        """The file's vectors stay in the cache as one build, however the run ends."""
        self._store.claim(digest_of_values(str(file.resolve()), self._settings.model, self.scorer.layers))
        try:
            yield
        finally:
            self._store.settle()
