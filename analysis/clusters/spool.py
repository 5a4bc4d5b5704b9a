"""Vectors arrive text by text and are needed word by word. A temporary file regroups them."""

import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Self

import numpy as np

from polite_tui.analysis.arrays import Array, offsets_of
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.progress import Progress, silent

Embed = Callable[[Sequence[str], Progress], Iterable[Array]]
"""Such a function gives each text's (words, size) vectors in float16, in the order of the texts."""


class Spool:
    """A spool holds the vectors of the chosen texts. Only the word being read is in memory.

    Nothing is embedded until `fill` or `means` asks for it. Leave the `with` block to free the file.
    """

    def __init__(self, texts: Sequence[str], lexicon: Lexicon, chosen: Array, embed: Embed) -> None:
        self.lexicon, self.chosen = lexicon, chosen
        self._texts, self._embed = texts, embed
        self._uses = lexicon.by_word[chosen[lexicon.text_of[lexicon.by_word]]]
        """The chosen texts' uses are listed in the order of the file's rows."""
        self._offsets = offsets_of(np.bincount(lexicon.word_of[self._uses], minlength=len(lexicon.words)))
        self._means: dict[int, Array] = {}
        self._size = 0
        self._is_filled = False
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        self._file = tempfile.SpooledTemporaryFile()  # It touches the disk only once `fill` rolls it over.
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(OSError):  # Closing flushes, which fails again after a failed write.
            self._file.close()

    def fill(self, progress: Progress = silent) -> None:
        if self._is_filled:
            return
        row_of = np.zeros(len(self.lexicon.word_of), np.int64)
        row_of[self._uses] = np.arange(len(self._uses))
        with _explaining_faults():
            self._file.rollover()
        for text, vectors in self._each(np.flatnonzero(self.chosen).tolist(), progress):
            self._write(row_of[self.lexicon.uses_in(text)].tolist(), vectors)
        self._is_filled = True

    def of_word(self, word: int) -> tuple[Array, Array]:
        """Return the word's uses in the chosen texts, and their (uses, size) vectors. Call `fill` first."""
        first, last = self._offsets[word : word + 2].tolist()
        row_bytes = self._size * np.dtype(np.float16).itemsize
        with self._lock:
            self._file.seek(first * row_bytes)
            data = self._file.read((last - first) * row_bytes)
        return self._uses[first:last], np.frombuffer(data, np.float16).reshape(last - first, self._size)

    def means(self, wanted: Array, progress: Progress = silent) -> Array:
        """Return each wanted text's mean word vector, as (texts, size). They need not be chosen texts."""
        texts = np.flatnonzero(wanted).tolist()
        for _ in self._each([text for text in texts if text not in self._means], progress):
            pass
        return np.array([self._means[text] for text in texts])

    def _each(self, texts: list[int], progress: Progress) -> Iterator[tuple[int, Array]]:
        """Yield each text's number and vectors, and remember their mean."""
        embedded = self._embed([self._texts[text] for text in texts], progress)
        for text, vectors in zip(texts, embedded, strict=True):
            self._size = vectors.shape[1]
            if len(vectors):
                self._means[text] = vectors.mean(axis=0, dtype=np.float32)
            yield text, vectors

    def _write(self, rows: list[int], vectors: Array) -> None:
        with _explaining_faults():
            for row, vector in zip(rows, vectors, strict=True):
                self._file.seek(row * vector.nbytes)
                self._file.write(vector.data)
            self._file.flush()


@contextmanager
def _explaining_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PoliteError(
            f"Cannot write the temporary file that holds the vectors ({error.strerror}). "
            "Free some space, lift the limit on file size, or set TMPDIR to another folder."
        ) from error
