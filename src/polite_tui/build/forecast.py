"""A build's work is counted and timed before it starts. One that cannot fit is refused at once."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.grow import PERMUTATIONS, Growth, WordUses, grow_tree, memory_to_grow
from polite_tui.analysis.clusters.workers import Workers
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.progress import report_progress
from polite_tui.build.embedder import Embedder, Encoding

if TYPE_CHECKING:
    from polite_tui.build.steps import Steps

LARGE_BUILD = 50_000
"""A build of fewer uses is over in a minute or two, and is simply started."""

# Each use adds this many times its vector's size to the cache. Real builds take slightly less.
_STORED_PER_VECTOR = 1.08
_STORED_PER_GAIN_USE = 0.4
_STORED_PER_SENSE_USE = 0.05
_SMALLER = "Lower --budget, or use a smaller encoder such as that of --quick"
LONG_SECONDS = 60
_TRIAL_USES = 500

# A real use takes this share of the time of one in the trial's tree. The shares were fitted to real builds.
_SHARE_FOR_GAIN_TREES = 0.65
_SHARE_FOR_THE_REST = 0.14
"""The rest is the senses, their names and the classifiers. More cores hardly shorten it."""


@dataclass(frozen=True, kw_only=True)
class Workload:
    """This counts what the cache still lacks. A use is one occurrence of a word, and has one vector."""

    new_texts: list[str]
    new_lengths: list[int]
    """Each new text has this many uses."""
    gain_counts: Array
    """Each word has this many uses for its gain tree."""
    sense_uses: int
    commonest: int
    """The most frequent word that needs a tree has this many uses."""
    width: int
    """A vector has this many numbers."""
    labels: int

    @property
    def new_uses(self) -> int:
        return sum(self.new_lengths)

    @property
    def gain_uses(self) -> int:
        return int(self.gain_counts.sum())

    @property
    def is_large(self) -> bool:
        return max(self.new_uses, self.gain_uses, self.sense_uses) >= LARGE_BUILD

    @property
    def cache_bytes(self) -> int:
        trees = _STORED_PER_GAIN_USE * self.gain_uses + _STORED_PER_SENSE_USE * self.sense_uses
        return round((_STORED_PER_VECTOR * self.new_uses + trees) * self._vector_bytes)

    @property
    def temporary_bytes(self) -> int:
        """The two kinds of tree take turns to spool their vectors."""
        return max(self.gain_uses, self.sense_uses) * self._vector_bytes

    @property
    def _vector_bytes(self) -> int:
        return self.width * np.dtype(np.float16).itemsize


def workload_of(steps: "Steps", encoding: Encoding) -> Workload:
    corpus, lexicon = steps.sample.corpus, steps.sample.lexicon
    lengths, embedded = lexicon.lengths, steps.rows_with_senses[steps.sample.rows]
    length_of = dict(zip(corpus.texts_in(embedded), lengths[embedded].tolist(), strict=True))
    new_texts = steps.embedder.missing(length_of)
    for_gain = corpus.is_labelled & (not corpus.untrainable and steps.forest_key(encoding) not in steps.store)
    for_senses = embedded & (steps.senses_key(encoding) not in steps.store)
    uses_of_word = np.bincount(lexicon.word_of[(for_gain | for_senses)[lexicon.text_of]])
    return Workload(
        new_texts=new_texts,
        new_lengths=[length_of[text] for text in new_texts],
        gain_counts=np.bincount(lexicon.word_of[for_gain[lexicon.text_of]]),
        sense_uses=int(lengths[for_senses].sum()),
        commonest=int(uses_of_word.max(initial=0)),
        width=encoding.source.width,
        labels=len(corpus.labels),
    )


def require_room(workload: Workload, cache: Path) -> None:
    temporary = Path(tempfile.gettempdir())
    needs = {temporary: workload.temporary_bytes}
    if os.path.isdir(cache):  # If it is not, the store has said that nothing is kept.
        is_one_disk = cache.stat().st_dev == temporary.stat().st_dev
        needs[cache] = workload.cache_bytes + (needs.pop(temporary) if is_one_disk else 0)
    for folder, needed in needs.items():
        if needed > (free := shutil.disk_usage(folder).free):
            variable = "POLITE_TUI_CACHE" if folder == cache else "TMPDIR"
            raise PoliteError(
                f"This build needs about {size_in_words(needed)} on the disk of {folder}, which has "
                f"{size_in_words(free)} free. {_SMALLER}. "
                f"You can also free some space, or set {variable} to a folder on another disk."
            )
    needed, installed = memory_to_grow(workload.commonest, workload.width), _installed_memory()
    if installed and needed > installed:
        raise PoliteError(
            f"The tree of the commonest word needs about {size_in_words(needed)} of memory, "
            f"and this machine has {size_in_words(installed)}. {_SMALLER}."
        )


def size_in_words(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"


def _installed_memory() -> int | None:
    """Windows does not say."""
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") if hasattr(os, "sysconf") else None


def look_ahead(steps: "Steps", encoding: Encoding, workers: Workers | None) -> None:
    """Refuse a build that cannot fit, and say what a long one will take."""
    workload = workload_of(steps, encoding)
    if workload.is_large:
        require_room(workload, steps.store.folder)
        if message := forecast(workload, steps.embedder, workers):
            steps.tell(message)


def forecast(workload: Workload, embedder: Embedder, workers: Workers | None) -> str | None:
    """Say what a long build will take, and nothing about a short one."""
    if workload.new_texts:
        embedder.load()
    report_progress("Timing the build", 0, 0)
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
