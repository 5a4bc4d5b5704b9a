"""Work can be sent to other machines. This is all that the engine knows about them."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


class Workers(Protocol):
    def threads(self) -> int:
        """Say how many tasks can run at once."""

    def run(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Yield the results as they come. `tasks` is read only a little ahead of the work."""
