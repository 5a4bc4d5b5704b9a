"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the amount done and the total (0 if unknown). It may raise to cancel."""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""


_LISTENER = ContextVar[Progress]("listener", default=silent)


def report_progress(stage: str, done: int, total: int) -> None:
    """Report to whoever is waiting in this thread. A step cannot be told, since any question may start it."""
    _LISTENER.get()(stage, done, total)


@contextmanager
def reporting_to(listener: Progress) -> Iterator[None]:
    before = _LISTENER.set(listener)
    try:
        yield
    finally:
        _LISTENER.reset(before)
