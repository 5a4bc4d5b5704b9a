"""Training runs on several threads, which share the vectors without locks, as word2vec's do."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import get_args

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.style.options import Mode, TrainedVectors, Training
from polite_tui.analysis.style.utterances import Lines, Utterances

_NOISE_POWER = 0.75
_NOISE_SLOTS_PER_WORD = 50
_LOWEST_RATE = 1e-4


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
