"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the amount done and the total (0 if unknown). It may raise to cancel."""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""


_LISTENER = ContextVar[Progress]("listener", default=silent)
_CHECK = ContextVar[Callable[[], None]]("check", default=lambda: None)


def report_progress(stage: str, done: int, total: int) -> None:
    """Report to whoever is waiting in this thread. A step cannot be told, since any question may start it."""
    _LISTENER.get()(stage, done, total)


def stop_if_unwanted() -> None:
    """Work that is too short to report on may still be overtaken, as a query is by the next keystroke."""
    _CHECK.get()()


@contextmanager
def reporting_to(listener: Progress, check: Callable[[], None] = lambda: None) -> Iterator[None]:
    """`check` raises once nobody waits for the result."""
    listening, checking = _LISTENER.set(listener), _CHECK.set(check)
    try:
        yield
    finally:
        _LISTENER.reset(listening)
        _CHECK.reset(checking)
