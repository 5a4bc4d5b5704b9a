"""Vectors arrive text by text and are needed word by word. A temporary file regroups them."""

import tempfile
import threading
from collections.abc import Iterable

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.lexicon import Lexicon


class Spool:
    """Only the word being read is in memory. Close it to free the file."""

    def __init__(self, lexicon: Lexicon, vectors_by_text: Iterable[tuple[int, Array]]) -> None:
        self.lexicon = lexicon
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `close`)
        self._lock = threading.Lock()
        self.text_means: Array = np.empty((0, 0), np.float32)
        """(texts, size) the mean of each text's word vectors."""
        try:
            self._fill(vectors_by_text)
        except BaseException:
            self.close()
            raise

    def _fill(self, vectors_by_text: Iterable[tuple[int, Array]]) -> None:
        row_of = np.argsort(self.lexicon.by_word)
        for text, vectors in vectors_by_text:
            if not self.text_means.size:
                self.text_means = np.zeros((len(self.lexicon.text_offsets) - 1, vectors.shape[1]), np.float32)
            if len(vectors):
                self.text_means[text] = vectors.mean(axis=0, dtype=np.float32)
            for row, vector in zip(row_of[self.lexicon.uses_in(text)].tolist(), vectors, strict=True):
                self._file.seek(row * vector.nbytes)
                self._file.write(vector.data)

    def vectors_of(self, word: int) -> Array:
        """(uses, size), in the order of `Lexicon.uses_of`."""
        first, last = self.lexicon.word_offsets[word : word + 2].tolist()
        row_bytes = self.text_means.shape[1] * np.dtype(np.float16).itemsize
        with self._lock:
            self._file.seek(first * row_bytes)
            data = self._file.read((last - first) * row_bytes)
        return np.frombuffer(data, np.float16).reshape(last - first, -1)

    def close(self) -> None:
        self._file.close()
