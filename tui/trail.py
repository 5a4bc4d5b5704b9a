"""Back and forward, as in a browser."""

from typing import Generic, TypeVar

T = TypeVar("T")


class Trail(Generic[T]):
    def __init__(self) -> None:
        self._behind: list[T] = []
        self._ahead: list[T] = []

    def note(self, here: T) -> None:
        """Remember a stop worth coming back to."""
        if self._behind[-1:] != [here]:
            self._behind.append(here)
        self._ahead.clear()

    def step(self, here: T, forward: bool) -> T | None:
        source, other = (self._ahead, self._behind) if forward else (self._behind, self._ahead)
        while source:
            if (there := source.pop()) != here:
                other.append(here)
                return there
        return None
