"""Utterances are kept as word ids on disk, and learnt on threads that share the vectors without locks."""

import tempfile
import threading
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import get_args

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.words import split_words, word_key
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import reading
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.style.options import Mode, TrainedVectors, Training

Ending = tuple[str, ...]
_LENGTHS = (4, 3, 2)
_MOST_COUNTED = 2_000_000
Lines = Callable[[], Iterable[str]]
"""Each call of such a function gives the utterances from the start."""

END, RARE = -1, -2
_CHUNK_IDS = 50_000
_LONGEST_LINE = 1 << 20
_NOISE_POWER = 0.75
_NOISE_SLOTS_PER_WORD = 50
_LOWEST_RATE = 1e-4


def frequent_endings(utterances: Iterable[list[str]], most: int) -> set[Ending]:
    counts: Counter[Ending] = Counter()
    for words in utterances:
        for start, end in clauses(words):
            counts.update(tuple(words[end - length : end]) for length in _LENGTHS if end - length >= start)
        if len(counts) > _MOST_COUNTED:
            counts = Counter(dict(counts.most_common(_MOST_COUNTED // 10)))
    return {ending for ending, _ in counts.most_common(most)}


def merge_endings(words: list[str], endings: set[Ending]) -> list[str]:
    """Join the longest known ending of each clause into one word, without spaces."""
    merged = list(words)
    for start, end in reversed(list(clauses(words))):
        for length in _LENGTHS:
            if end - length >= start and tuple(words[end - length : end]) in endings:
                merged[end - length : end] = ["".join(words[end - length : end])]
                break
    return merged


def clauses(words: list[str]) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each run of words between punctuation marks."""
    start = 0
    for place, word in enumerate([*words, "."]):
        if not word[-1].isalnum():
            yield start, place
            start = place + 1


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


def train_vectors(lines: Lines, training: Training, progress: Progress = silent) -> TrainedVectors:
    with closing(Utterances(lines, training, progress)) as utterances:
        if len(utterances.words) < 2:
            raise PoliteError(
                f"Fewer than two words occur {training.min_count} times. Add text, or lower --min-count."
            )
        matrix = _Trainer(utterances, training).run(progress)
    return TrainedVectors(utterances.words, utterances.counts, matrix)


class _Trainer:
    def __init__(self, utterances: Utterances, training: Training) -> None:
        self._utterances, self._training = utterances, training
        self._rng = np.random.default_rng(training.seed)
        counts = utterances.counts
        self._inputs = self._rng.random((len(counts), training.size), np.float32)
        self._inputs -= 0.5
        self._inputs /= training.size
        self._outputs = np.zeros_like(self._inputs)
        ratio = training.subsampling * counts.sum() / counts
        # RARE and END index the last two places. A rare word is never kept, and an end always is.
        self._keep = np.append(np.sqrt(ratio) + ratio, [0, 1]).astype(np.float32)
        weights = np.cumsum(counts**_NOISE_POWER)
        slots = np.linspace(0, weights[-1], _NOISE_SLOTS_PER_WORD * len(counts), endpoint=False)
        self._noise = np.searchsorted(weights, slots, side="right").astype(np.int32)

    def run(self, progress: Progress) -> Array:
        chunks, threads = self._utterances.chunks, self._training.threads
        total = self._training.epochs * sum(length for _, length in chunks)
        running: deque[Future[None]] = deque()
        done = 0
        with ThreadPoolExecutor(threads) as pool:
            for _ in range(self._training.epochs):
                # Each epoch takes the chunks in a new order, so that the last file does not weigh most.
                for chunk in self._rng.permutation(len(chunks)).tolist():
                    if len(running) > threads:
                        running.popleft().result()
                    progress("Training", done, total)
                    span = (done / total, (done + chunks[chunk][1]) / total)
                    running.append(pool.submit(self._learn, chunk, span, self._rng.spawn(1)[0]))
                    done += chunks[chunk][1]
            for task in running:
                task.result()
        return self._inputs

    def _learn(self, chunk: int, span: tuple[float, float], rng: np.random.Generator) -> None:
        from polite_tui.analysis.style.kernel import learn_chunk

        training = self._training
        ids = self._utterances.read(chunk)
        ids = ids[rng.random(len(ids), np.float32) < self._keep[ids]]
        noise = self._noise[
            rng.integers(len(self._noise), size=(len(ids), training.negatives), dtype=np.int32)
        ]
        first, last = (training.rate * max(1 - part, _LOWEST_RATE) for part in span)
        mode = get_args(Mode).index(training.mode)
        learn_chunk(self._inputs, self._outputs, ids, noise, mode, training.window, (first, last))
