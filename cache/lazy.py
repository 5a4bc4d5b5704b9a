"""A long list that few visits read is kept as bytes, and decoded when an item is first asked for."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

from polite_tui.cache.codecs import Codec

T = TypeVar("T")


def lazily(codec: Codec[list[T]]) -> Codec[Sequence[T]]:
    return Codec(lambda items: codec.encode(list(items)), lambda data: _LazyList(partial(codec.decode, data)))


class _LazyList(Sequence[T]):
    def __init__(self, decode: Callable[[], list[T]]) -> None:
        self._decode = decode

    @cached_property
    def _items(self) -> list[T]:
        return self._decode()

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __len__(self) -> int:
        return len(self._items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._items == list(other)
