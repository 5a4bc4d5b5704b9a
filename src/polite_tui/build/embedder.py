"""Each text's word vectors are computed once, here or on a worker. A finished build needs no torch."""

import os
import platform
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.clusters.workers import Workers
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.words import has_language_rules, word_spans
from polite_tui.analysis.encoder.source import ModelSource, content_digest, fetch_model, find_model
from polite_tui.analysis.errors import ModelError, PoliteError
from polite_tui.analysis.progress import Progress, report_progress, silent
from polite_tui.analysis.settings import Precision, Settings
from polite_tui.build import kinds
from polite_tui.build.kinds import Warn, open_store
from polite_tui.cache.keys import Key, digest_of_values
from polite_tui.cache.store import Store

if TYPE_CHECKING:
    from polite_tui.analysis.encoder.encoder import Encoder

_loading = threading.Lock()
_TEXTS_PER_REPORT = 256


@dataclass(frozen=True)
class WantedEncoder:
    """A worker's vectors go into the sender's cache, so they must come from the very same encoder."""

    settings: Settings
    revision: str
    versions: tuple[int, ...]


def versions_of_results() -> tuple[int, ...]:
    """Two installations compute the same vectors and trees if these agree."""
    return kinds.VECTORS.version, kinds.TREE.version, kinds.SENSES.version


def encode_on_worker(texts: list[str], wanted: WantedEncoder) -> dict[str, Array]:
    """A Dask worker keeps its encoder from one task to the next."""
    try:
        with _loading:  # The worker's threads share one encoder.
            encoder = _load(wanted)
        return dict(zip(texts, encoder.encode(texts), strict=True))
    except PoliteError as error:
        raise ModelError(f"The worker on {platform.node()} cannot embed. {error}") from error


@lru_cache(maxsize=1)
def _load(wanted: WantedEncoder) -> "Encoder":
    from polite_tui.analysis.encoder.encoder import Encoder

    if wanted.versions != versions_of_results():
        raise ModelError("It has another version of polite-tui. Install the same one everywhere.")
    source = fetch_model(wanted.settings.model)
    if (content_digest(source.folder) if source.is_local else source.revision) != wanted.revision:
        raise ModelError(f"Its copy of {source.name} differs from this machine's. Give both the same files.")
    return Encoder(source, wanted.settings)


@dataclass(frozen=True)
class Encoding:
    """A model, its layers and a precision together decide a text's vectors."""

    source: ModelSource
    layers: range
    precision: Precision

    @property
    def key(self) -> str:
        return kinds.ENCODER.key(self.source.revision, list(self.layers), self.precision).name

    def __str__(self) -> str:
        return f"{self.source.name}, layers {self.layers[0]}–{self.layers[-1]}, {self.precision}"


class Embedder:
    def __init__(self, settings: Settings, store: Store) -> None:
        # A default's name is a subclass of str, which files cannot hold.
        self._settings, self._store = replace(settings, model=str(settings.model)), store
        self._encoding: Encoding | None = None
        self._is_certain = False
        self._encoder: Encoder | None = None
        self._lock = threading.RLock()
        self.right_of_way = threading.RLock()
        """While one thread holds this lock, the others stop embedding after their current batch."""
        self.embedded = 0
        """How many texts were computed rather than found in the cache."""

    def recall(self) -> Encoding | None:
        """Return the encoding that these settings last gave on this machine, without network or torch.

        It serves only to find what is cached: the device, and so the meaning of `auto`, may have changed.
        """
        if self._encoding is None:
            source, precision = find_model(self._settings.model), self._store.get(self._precision_key())
            if source and precision:
                self._encoding = self._encoding_of(source, precision)
                self._is_certain = self._settings.precision != "auto"
        return self._encoding

    def prepare(self) -> Encoding:
        """Return the encoding on the device that is in use now, downloading the model if need be."""
        with self._lock:
            if (recalled := self.recall()) and self._is_certain:
                return recalled
            source = fetch_model(self._settings.model, report_progress)
            precision = self.precision()
            self._store.put(self._precision_key(), precision)
            self._encoding = self._encoding_of(source, precision)
            self._is_certain = True
            return self._encoding

    def encoding(self) -> Encoding:
        return self.recall() or self.prepare()

    def precision(self) -> Precision:
        """Say what `auto` comes to on the device that is in use now."""
        from polite_tui.analysis.encoder.hardware import pick_device, pick_precision

        return cast(Precision, pick_precision(self._settings.precision, pick_device(self._settings.device)))

    def load(self) -> "Encoder":
        with self._lock:
            if self._encoder is None:
                report_progress("Loading the model", 0, 0)
                encoding = self.prepare()
                from polite_tui.analysis.encoder.encoder import Encoder

                self._encoder = Encoder(
                    encoding.source, replace(self._settings, precision=encoding.precision)
                )
            return self._encoder

    def of_typed(self, texts: Sequence[str]) -> list[Array]:
        """Embed texts without the cache, which half-written sentences would fill."""
        return self.load().encode(texts)

    def of_corpus(self, texts: Sequence[str], progress: Progress = silent) -> Iterator[Array]:
        """Yield each text's (words, size) vectors through the cache, holding one text's at a time."""
        if not texts:
            return
        self.embed(texts, progress)
        for index, key in enumerate(self._keys(texts)):
            if index % _TEXTS_PER_REPORT == 0:
                progress("Gathering vectors", index, len(texts))
            vectors = self._store.get(key)
            if vectors is None:  # The entry was damaged, or the cache was cleared meanwhile.
                self.embed(texts[index:], progress)
                vectors = self._store.get(key)
            yield self.of_typed([texts[index]])[0] if vectors is None else vectors

    def embed(
        self, texts: Sequence[str], progress: Progress = silent, workers: Workers | None = None
    ) -> None:
        """Compute and store whichever texts the cache lacks."""
        if not self.missing(texts):
            return
        encoder = self.load()
        self._give_way()
        missing = self.missing(texts)  # Loading may have shown that the precision is another.
        if workers:
            self._embed_on(workers, encoder.parcels(missing), progress)
            return
        for batch in encoder.batches(missing, progress, done_meanwhile=self):
            self._keep({missing[index]: vectors for index, vectors in batch.items()})
            self._give_way()

    def missing(self, texts: Iterable[str]) -> list[str]:
        distinct = list(dict.fromkeys(texts))
        return [
            text for text, key in zip(distinct, self._keys(distinct), strict=True) if key not in self._store
        ]

    def task_for_workers(self) -> Callable[[list[str]], dict[str, Array]]:
        """A worker picks its own device, but uses this machine's precision, which the cache goes by."""
        encoding, ours = self.prepare(), self._settings
        source = encoding.source
        model = str(source.folder.resolve()) if source.is_local else source.name
        settings = Settings(model=model, layers=ours.layers, device=ours.device, precision=encoding.precision)
        wanted = WantedEncoder(settings, source.revision, versions_of_results())
        return partial(encode_on_worker, wanted=wanted)

    def __contains__(self, text: object) -> bool:
        """Whether the text's vectors are cached."""
        return self._keys([str(text)])[0] in self._store

    def _embed_on(self, workers: Workers, parcels: list[list[str]], progress: Progress) -> None:
        done, total = 0, sum(len(text) for parcel in parcels for text in parcel)
        progress("Embedding", done, total)
        for vectors_of in workers.run(self.task_for_workers(), parcels):
            self._keep(vectors_of)
            done += sum(map(len, vectors_of))
            progress("Embedding", done, total)

    def _keep(self, vectors_of: dict[str, Array]) -> None:
        self._store.put_all(dict(zip(self._keys(vectors_of), vectors_of.values(), strict=True)))
        self.embedded += len(vectors_of)

    def _give_way(self) -> None:
        """Wait while another thread has the right of way."""
        with self.right_of_way:
            pass

    def _keys(self, texts: Iterable[str]) -> list[Key[Array]]:
        encoder_key = self.encoding().key
        # Dictionaries and elisions decide the words of some texts, so their keys name those words too.
        inputs = ((text, word_spans(text)) if has_language_rules(text) else (text,) for text in texts)
        return [kinds.VECTORS.key(encoder_key, *each) for each in inputs]

    def _encoding_of(self, source: ModelSource, precision: Precision) -> Encoding:
        if source.is_local:
            key = kinds.REVISION.key(source.revision)
            source = replace(source, revision=self._store.memoise(key, lambda: content_digest(source.folder)))
        return Encoding(source, source.layers(self._settings.layers), precision)

    def _precision_key(self) -> Key[Any]:
        machine = [platform.node(), os.environ.get("CUDA_VISIBLE_DEVICES")]
        return kinds.PRECISION.key(self._settings.precision, self._settings.device, machine)


@contextmanager
def spool_of_texts(texts: list[str], settings: Settings, warn: Warn) -> Iterator[Spool]:
    """Yield a spool that already holds the vectors of texts that belong to no open corpus."""
    store = open_store(warn)
    embedder = Embedder(settings, store)
    store.claim(digest_of_values(texts, embedder.prepare().key))
    with Spool(texts, Lexicon.of(texts), np.ones(len(texts), bool), embedder.of_corpus) as spool:
        spool.fill()
        store.settle()
        yield spool
