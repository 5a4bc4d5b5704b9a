"""Word vectors by text, computed once. torch is imported only when a text is new."""

import platform
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, cast

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.encoder.source import ModelSource, fetch_model, find_model
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.settings import Precision, Settings
from polite_tui.cache.codecs import ARRAY, JSON
from polite_tui.cache.keys import key_of
from polite_tui.cache.store import Store

if TYPE_CHECKING:
    from polite_tui.analysis.encoder.encoder import Encoder


class Embedder:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store = settings, store
        self._encoder: Encoder | None = None
        self._loading = threading.Lock()
        self.embedded = 0
        """Texts computed, rather than found in the cache."""

    @property
    def is_known(self) -> bool:
        """Whether `key` can be had without the network or torch."""
        return find_model(self._settings.model) is not None and self._precision_key in self._store

    @property
    def is_loaded(self) -> bool:
        return self._encoder is not None

    @cached_property
    def source(self) -> ModelSource:
        return fetch_model(self._settings.model)

    @cached_property
    def layers(self) -> range:
        return self.source.layers(self._settings.layers)

    @cached_property
    def precision(self) -> Precision:
        """What `auto` means on this machine is remembered, since finding out takes torch."""

        def find() -> str:
            from polite_tui.analysis.encoder.hardware import pick_device, pick_precision

            return pick_precision(self._settings.precision, pick_device(self._settings.device))

        return cast(Precision, self._store.memoise(self._precision_key, JSON, find))

    @cached_property
    def key(self) -> str:
        return key_of("encoder", self.source.revision, list(self.layers), self.precision)

    @property
    def encoder(self) -> "Encoder":
        with self._loading:
            if self._encoder is None:
                from polite_tui.analysis.encoder.encoder import Encoder

                self._encoder = Encoder(self.source, replace(self._settings, precision=self.precision))
            return self._encoder

    def fetch(self, progress: Progress) -> None:
        if find_model(self._settings.model) is None:
            progress(f"Downloading {self._settings.model}", 0, 0)
        self.key  # noqa: B018 (it downloads the model, and checks the settings against it)

    def embed(self, texts: Iterable[str], progress: Progress = silent) -> None:
        """Compute and store whichever texts the cache lacks."""
        missing = [text for text in dict.fromkeys(texts) if self._text_key(text) not in self._store]
        if not missing:
            return
        if self._encoder is None:
            progress("Loading the model", 0, 0)
        for batch in self.encoder.batches(missing, progress):
            self._store.put_all(
                {self._text_key(missing[i]): ARRAY.encode(array) for i, array in batch.items()}
            )
            self.embedded += len(batch)

    def vectors(self, text: str) -> Array:
        """(words, size)"""

        def compute() -> Array:
            self.embedded += 1
            return self.encoder.encode([text])[0]

        return self._store.memoise(self._text_key(text), ARRAY, compute)

    def each(self, texts: Sequence[str], progress: Progress = silent) -> Iterator[tuple[int, Array]]:
        """Every text's vectors, one text in memory at a time."""
        self.embed(texts, progress)
        for index, text in enumerate(texts):
            if index % 256 == 0:
                progress("Gathering vectors", index, len(texts))
            yield index, self.vectors(text)

    def _text_key(self, text: str) -> str:
        return key_of("vectors", self.key, text)

    @property
    def _precision_key(self) -> str:
        return key_of("precision", self._settings.precision, self._settings.device, platform.node())
