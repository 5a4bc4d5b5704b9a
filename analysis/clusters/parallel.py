"""Many words' trees grow at once: on as many threads as a budget of memory allows, or on other machines."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from multiprocessing.pool import ThreadPool
from queue import SimpleQueue
from typing import TypeVar
from warnings import filterwarnings

from joblib import Parallel, cpu_count, delayed
from joblib.parallel import ThreadingBackend, get_active_backend
from threadpoolctl import threadpool_limits

from polite_tui.analysis.clusters.grow import WordVectors, memory_to_grow
from polite_tui.analysis.clusters.workers import Result, Workers

W = TypeVar("W", bound=WordVectors)
USES_PER_TASK = 1000
MEMORY_BUDGET = 1_000_000_000
"""The trees that grow at once take this many bytes at most. A word that needs more grows alone."""

# Cancelling a build abandons its queued tasks on purpose.
filterwarnings("ignore", message=".*adjusting the input task iterator", module="joblib")


def grow_trees(
    words: Iterable[W], grow: Callable[[W], Result], workers: Workers | None = None
) -> Iterator[dict[str, Result]]:
    """Yield batches of trees, in any order. `words` is read as needed, so that few vectors are in memory."""
    work, batches = partial(_grow_batch, grow=grow), _batches(words)
    if workers:
        yield from workers.run(work, batches)
        return
    backend, _ = get_active_backend(prefer="threads")
    run = _on_threads if isinstance(backend, ThreadingBackend) else _on_configured_backend
    with threadpool_limits(1, user_api="blas"):
        yield from run(work, batches)


def local_threads(uses: WordVectors) -> int:
    """Say how many words of this size can grow at once on this machine."""
    return max(1, min(cpu_count(), MEMORY_BUDGET // memory_to_grow(*uses.vectors.shape)))


def _on_threads(work: Callable[[list[W]], Result], batches: Iterable[list[W]]) -> Iterator[Result]:
    """Start a batch once a core is free and the budget has room for it.

    Unlike the threads of `concurrent.futures`, this pool's do not keep a cancelled build from exiting.
    """
    threads = cpu_count()
    memory_of: dict[int, int] = {}
    finished: SimpleQueue[tuple[int, Result | BaseException]] = SimpleQueue()

    def finish(number: int, outcome: Result | BaseException) -> None:
        finished.put((number, outcome))

    def next_result() -> Result:
        number, outcome = finished.get()
        del memory_of[number]
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    with ThreadPool(threads) as pool:
        for number, batch in enumerate(batches):
            needed = max(memory_to_grow(*uses.vectors.shape) for uses in batch)
            # One batch more than there are threads, so that none idles while a result is stored.
            while memory_of and (
                len(memory_of) > threads or sum(memory_of.values()) + needed > MEMORY_BUDGET
            ):
                yield next_result()
            memory_of[number], done = needed, partial(finish, number)
            pool.apply_async(work, [batch], callback=done, error_callback=done)
        while memory_of:
            yield next_result()


def _on_configured_backend(work: Callable[[list[W]], Result], batches: Iterable[list[W]]) -> Iterator[Result]:
    """A caller in Python may have chosen a backend with `joblib.parallel_config`."""
    parallel = Parallel(n_jobs=-1, batch_size=1, return_as="generator")
    with closing(parallel(map(delayed(work), batches))) as results:
        yield from results


def _batches(words: Iterable[W]) -> Iterator[list[W]]:
    batch: list[W] = []
    size = 0
    for uses in words:
        batch.append(uses)
        size += len(uses.numbers)
        if size >= USES_PER_TASK:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _grow_batch(batch: list[W], grow: Callable[[W], Result]) -> dict[str, Result]:
    return {uses.word: grow(uses) for uses in batch}
