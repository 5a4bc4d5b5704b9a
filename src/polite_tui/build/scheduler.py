"""A Dask scheduler's workers take over a build's tasks. Whatever goes wrong there is said plainly."""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any

from polite_tui.analysis.clusters.workers import Result, Task
from polite_tui.analysis.errors import PoliteError

_CONNECT_SECONDS = 10
_POLL_SECONDS = 1
_TASKS_PER_THREAD = 2
_RESUME = "What was embedded is kept, and the same command goes on from there."


@contextmanager
def connect(address: str, tell: Callable[[str], None]) -> Iterator["DaskWorkers"]:
    try:
        import dask
        from distributed import Client
    except ImportError as error:
        raise PoliteError("--scheduler needs Dask. Install it with: pip install distributed") from error
    if not address.strip():
        raise PoliteError("--scheduler is empty. Give the address that `dask scheduler` printed.")
    # A task carries its own vectors, so that the scheduler can give it to another worker. It may be large.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}), _without_dasks_log():
        try:
            _in_time(lambda: asyncio.run(_ask_who_is_at(address)))
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except TypeError as error:
            raise PoliteError(
                f"{address} needs Dask's settings for TLS: a certificate, its key and the authority's file."
            ) from error
        except Exception as error:
            raise PoliteError(
                f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` printed, "
                "such as tcp://127.0.0.1:8786."
            ) from error
        try:
            yield DaskWorkers(client, address, tell)
        finally:
            with suppress(TimeoutError):
                _in_time(client.close, _POLL_SECONDS * 2)


async def _ask_who_is_at(address: str) -> None:
    """A client waits for ever on a port that is open and silent, and then hangs at exit."""
    from distributed import Security, rpc

    security = Security().get_connection_args("client")
    async with rpc(address, timeout=_CONNECT_SECONDS, connection_args=security) as there:
        if (await asyncio.wait_for(there.identity(), _CONNECT_SECONDS))["type"] != "Scheduler":
            raise ValueError("It is a worker.")


def _in_time(call: Callable[[], Result], seconds: float | None = None) -> Result:
    """A frozen scheduler never answers, and Dask would wait for it."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome.result(seconds or _CONNECT_SECONDS)


class DaskWorkers:
    """If a worker dies, the scheduler itself gives that worker's tasks to the others."""

    def __init__(self, client: Any, address: str, tell: Callable[[str], None]) -> None:
        self._client, self._address, self._tell = client, address, tell
        self._has_workers = True

    def threads(self) -> int:
        with self._explaining_faults():
            threads: int = sum(_in_time(self._client.nthreads).values())
        if self._has_workers and not threads:
            self._tell(f"The build is waiting for a worker. Start one with: dask worker {self._address}")
        self._has_workers = threads > 0
        return max(threads, 1)

    def run(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        running: set[Any] = set()
        finished: SimpleQueue[Any] = SimpleQueue()

        def next_result() -> Result:
            future = self._next_of(finished)
            running.remove(future)
            with self._explaining_faults():
                result: Result = future.result()
            return result

        for task in tasks:
            while len(running) >= _TASKS_PER_THREAD * self.threads():
                yield next_result()
            with self._explaining_faults():
                running.add(future := self._client.submit(work, task, pure=False))
                future.add_done_callback(finished.put)
        while running:
            yield next_result()

    def _next_of(self, finished: SimpleQueue[Any]) -> Any:
        while True:
            with suppress(Empty):
                return finished.get(timeout=_POLL_SECONDS)
            self.threads()  # This notices that the scheduler or its last worker has gone.

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.comm import CommClosedError

        try:
            yield
        except PoliteError:
            raise
        except TimeoutError as error:
            raise PoliteError(f"The scheduler at {self._address} has stopped answering. {_RESUME}") from error
        except MemoryError as error:
            raise PoliteError(
                f"A worker at {self._address} ran out of memory. Give it more. {_RESUME}"
            ) from error
        except KilledWorker as error:
            raise PoliteError(
                f"One batch has ended several workers in turn, so they may need more memory. {_RESUME}"
            ) from error
        except Exception as error:
            if self._client.status != "running" or isinstance(error, CancelledError | CommClosedError):
                raise PoliteError(f"The scheduler at {self._address} is gone. {_RESUME}") from error
            raise PoliteError(
                f"A task failed at {self._address} ({type(error).__name__}: {error}). The scheduler and "
                f"every worker need the same versions of polite-tui and Dask as this machine. {_RESUME}"
            ) from error


@contextmanager
def _without_dasks_log() -> Iterator[None]:
    """Dask would print tracebacks about the faults that are explained here."""
    level_of = {log: log.level for log in map(logging.getLogger, ["distributed", "distributed.client"])}
    for log in level_of:
        log.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for log, level in level_of.items():
            log.setLevel(level)
