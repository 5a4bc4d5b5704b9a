"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the amount done and the total (0 if unknown). It may raise to cancel."""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""
