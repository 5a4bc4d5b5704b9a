"""A long build first says what it will take. The time comes from a short trial on the machines that do it."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from polite_tui.analysis.clusters.grow import PERMUTATIONS, Growth, WordUses, grow_tree
from polite_tui.analysis.clusters.workers import Workers
from polite_tui.analysis.progress import Progress
from polite_tui.build.embedder import Embedder
from polite_tui.build.workload import Workload, size_in_words

LONG_SECONDS = 60
_TRIAL_USES = 500

# A real use takes this share of the time of one in the trial's tree. The shares were fitted to real builds.
_SHARE_FOR_GAIN_TREES = 0.65
_SHARE_FOR_THE_REST = 0.14
"""The rest is the senses, their names and the classifiers. More cores hardly shorten it."""


def forecast(
    workload: Workload, embedder: Embedder, workers: Workers | None, progress: Progress
) -> str | None:
    """Say what a long build will take, and nothing about a short one."""
    if workload.new_texts:
        embedder.load(progress)
    progress("Timing the build", 0, 0)
    with embedder.right_of_way:  # A tree that the user is waiting for goes first, and upsets no timing.
        seconds = _seconds_to_embed(workload, embedder, workers) + _seconds_to_grow(workload, workers)
    if seconds < LONG_SECONDS:
        return None
    work = f"Embedding {len(workload.new_texts):,} texts and growing" if workload.new_texts else "Growing"
    cache, temporary = size_in_words(workload.cache_bytes), size_in_words(workload.temporary_bytes)
    return (
        f"{work} the trees will take roughly {_duration(seconds)}. "
        f"It needs about {cache} in the cache, and {temporary} for a temporary file."
    )


def _seconds_to_embed(workload: Workload, embedder: Embedder, workers: Workers | None) -> float:
    """Time a trial, in which each thread embeds a few of the texts. Their vectors are not kept."""
    if not workload.new_uses:
        return 0
    chosen = slice(None, None, max(1, workload.new_uses // _TRIAL_USES))
    texts, threads = workload.new_texts[chosen], workers.threads() if workers else 1

    def embed() -> object:
        if workers:
            return list(workers.run(embedder.task_for_workers(), [texts] * threads))
        return embedder.of_typed(texts)

    embed()  # The first round loads the encoder, or warms it up.
    return _seconds_taken(embed) / threads * workload.new_uses / max(sum(workload.new_lengths[chosen]), 1)


def _seconds_to_grow(workload: Workload, workers: Workers | None) -> float:
    """Time a trial, in which each thread grows one tree from random vectors."""
    from polite_tui.analysis.clusters.parallel import USES_PER_TASK, grow_trees, local_threads

    rng, numbers, labels = np.random.default_rng(0), np.arange(USES_PER_TASK), max(workload.labels, 2)
    vectors = rng.standard_normal((USES_PER_TASK, workload.width), np.float32).astype(np.float16)
    trial = WordUses("", numbers, vectors, numbers % labels, numbers, np.ones(USES_PER_TASK, bool))
    threads = workers.threads() if workers else local_threads(trial)
    grow = partial(grow_tree, growth=Growth(labels, permutations=PERMUTATIONS))
    seconds = _seconds_taken(lambda: list(grow_trees([trial] * threads, grow, workers)))
    # A frequent word's tree is deeper, so each of its uses takes longer, up to twice as long as the trial's.
    weights = np.sqrt(workload.gain_counts / USES_PER_TASK).clip(max=2)
    shared = _SHARE_FOR_GAIN_TREES * float(weights @ workload.gain_counts) / threads
    return (shared + _SHARE_FOR_THE_REST * workload.sense_uses) * seconds / USES_PER_TASK


def _seconds_taken(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes >= 120:
        return f"{round(minutes / 60)} hours"
    return "a minute" if minutes <= 1 else f"{minutes if minutes < 15 else 5 * round(minutes / 5)} minutes"
