"""Many words' trees grow on a few threads, or on whichever joblib backend is configured."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import TypeVar
from warnings import filterwarnings

from joblib import Parallel, cpu_count, delayed
from joblib.parallel import get_active_backend
from threadpoolctl import threadpool_limits

from polite_tui.analysis.clusters.grow import WordVectors

Uses = TypeVar("Uses", bound=WordVectors)
Grown = TypeVar("Grown")
_USES_PER_TASK = 1000
_MOST_THREADS = 3

# Cancelling a build abandons its queued tasks on purpose.
filterwarnings("ignore", message=".*adjusting the input task iterator", module="joblib")


def grow_trees(words: Iterable[Uses], grow: Callable[[Uses], Grown]) -> Iterator[dict[str, Grown]]:
    """Yield batches of trees. `words` is read only a few tasks ahead, so that few vectors are in memory."""
    parallel = Parallel(n_jobs=_workers(), prefer="threads", batch_size=1, return_as="generator")
    tasks = (delayed(_grow_batch)(batch, grow) for batch in _batches(words))
    with threadpool_limits(1, user_api="blas"), closing(parallel(tasks)) as results:
        yield from results


def _workers() -> int:
    """Return joblib's `n_jobs`. Threads are limited, since each holds a word's distances in memory."""
    backend, _ = get_active_backend(prefer="threads")
    return min(cpu_count(), _MOST_THREADS) if getattr(backend, "uses_threads", False) else -1


def _batches(words: Iterable[Uses]) -> Iterator[list[Uses]]:
    batch: list[Uses] = []
    size = 0
    for uses in words:
        batch.append(uses)
        size += len(uses.numbers)
        if size >= _USES_PER_TASK:
            yield batch
            batch, size = [], 0
    yield batch


def _grow_batch(batch: list[Uses], grow: Callable[[Uses], Grown]) -> dict[str, Grown]:
    return {uses.word: grow(uses) for uses in batch}
