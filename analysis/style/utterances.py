"""Utterances are kept as word ids in a temporary file, so that memory grows with the vocabulary alone."""

import tempfile
import threading
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from pathlib import Path

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.words import split_words, word_key
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import reading
from polite_tui.analysis.progress import Progress
from polite_tui.analysis.style.endings import frequent_endings, merge_endings
from polite_tui.analysis.style.options import Training

Lines = Callable[[], Iterable[str]]
"""Each call of such a function gives the utterances from the start."""

END, RARE = -1, -2
_CHUNK_IDS = 50_000
_LONGEST_LINE = 1 << 20


def lines_of(path: Path, encoding: str | None = None) -> Iterator[str]:
    try:
        with reading(path, "rt", encoding=encoding or "utf-8-sig") as file:
            while line := file.readline(_LONGEST_LINE):
                yield line
    except (UnicodeError, LookupError) as error:
        raise PoliteError(f"Cannot read {path} as {encoding or 'UTF-8'}. Give its --encoding.") from error


class Utterances:
    """The utterances lie in a temporary file, in chunks. Call `close` to free the file."""

    def __init__(self, lines: Lines, training: Training, progress: Progress) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `close`)
        self._lock = threading.Lock()
        self.chunks: list[tuple[int, int]] = []
        """Each chunk's first id and length. A chunk holds whole utterances."""
        try:
            forms, form_counts = self._write(_split(lines, training), progress)
        except BaseException:
            self.close()
            raise
        keys = forms if training.pretokenized else [word_key(form) for form in forms]
        counts: Counter[str] = Counter()
        for key, uses in zip(keys, form_counts.tolist(), strict=True):
            counts[key] += uses
        self.words = [word for word, uses in counts.most_common() if uses >= training.min_count]
        self.counts = np.array([counts[word] for word in self.words], np.int64)
        numbers = {word: number for number, word in enumerate(self.words)}
        # END indexes the last place, and so maps to itself.
        self._word_of_form = np.array([*(numbers.get(key, RARE) for key in keys), END], np.int32)

    def _write(self, utterances: Iterable[list[str]], progress: Progress) -> tuple[list[str], Array]:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        counts, ids = np.zeros(0, np.int64), array("i")

        def flush() -> Array:
            last_start, last_length = self.chunks[-1] if self.chunks else (0, 0)
            start = last_start + last_length
            self.chunks.append((start, len(ids)))
            self._file.write(ids)
            chunk = np.array(ids)
            del ids[:]
            progress("Reading", start, 0)
            added = np.bincount(chunk[chunk != END], minlength=len(numbers))
            added[: len(counts)] += counts
            return added

        for words in utterances:
            ids.extend(map(numbers.__getitem__, words))
            ids.append(END)
            if len(ids) >= _CHUNK_IDS:
                counts = flush()
        counts = flush()
        return list(numbers), counts

    def read(self, chunk: int) -> Array:
        """Return a chunk's word numbers, with RARE for a word that is too rare and END after an utterance."""
        start, length = self.chunks[chunk]
        with self._lock:
            self._file.seek(start * 4)
            return np.take(self._word_of_form, np.frombuffer(self._file.read(length * 4), np.int32))

    def close(self) -> None:
        self._file.close()


def _split(lines: Lines, training: Training) -> Iterable[list[str]]:
    split = str.split if training.pretokenized else split_words
    if not training.endings:
        return map(split, lines())
    endings = frequent_endings(map(split, lines()), training.endings)
    return (merge_endings(split(line), endings) for line in lines())
