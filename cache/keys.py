"""A key covers everything that changes its value, and its codec turns that value into bytes."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np
from safetensors.numpy import load, save

from polite_tui.analysis.arrays import Array

T = TypeVar("T")
_LENGTH_BYTES = 8


@dataclass(frozen=True)
class Codec(Generic[T]):
    encode: Callable[[T], bytes]
    decode: Callable[[bytes | memoryview], T]
    """Given a view of a mapped file, it leaves the arrays where they are."""


def codec_of(kind: type[T]) -> Codec[T]:
    """Return a codec for a dataclass that holds arrays, plain values and more such dataclasses."""

    def encode(value: T) -> bytes:
        arrays: dict[str, Array] = {}

        def set_aside(array: Array) -> str:
            name = str(len(arrays))
            arrays[name] = np.ascontiguousarray(array)
            return name

        outline = json.dumps(msgspec.to_builtins(value, enc_hook=set_aside))
        return save(arrays | {"outline": np.frombuffer(outline.encode(), np.uint8)})

    def decode(data: bytes | memoryview) -> T:
        arrays = _arrays_in(data)
        outline = json.loads(str(arrays["outline"].data, "ascii"))
        return msgspec.convert(outline, kind, str_keys=True, dec_hook=lambda _, name: arrays[name])

    return Codec(encode, decode)


def _arrays_in(data: bytes | memoryview) -> dict[str, Array]:
    """safetensors copies whatever it loads, so the header of a mapped file is read here."""
    if isinstance(data, bytes):
        return load(data)
    header_end = _LENGTH_BYTES + int.from_bytes(data[:_LENGTH_BYTES], "little")
    arrays = {}
    for name, entry in json.loads(bytes(data[_LENGTH_BYTES:header_end])).items():
        named, (start, stop) = entry["dtype"], entry["data_offsets"]
        dtype = "?" if named == "BOOL" else f"<{named[0].lower()}{int(named[1:]) // 8}"
        arrays[name] = np.frombuffer(data[header_end:][start:stop], dtype).reshape(entry["shape"])
    return arrays


ARRAY: Codec[Array] = Codec(
    lambda array: save({"": np.ascontiguousarray(array)}), lambda data: _arrays_in(data)[""]
)
JSON: Codec[Any] = Codec(lambda value: json.dumps(value).encode(), lambda data: json.loads(bytes(data)))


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


@dataclass(frozen=True)
class Key(Generic[T]):
    name: str
    codec: Codec[T]


@dataclass(frozen=True)
class Kind(Generic[T]):
    name: str
    version: int
    """Raise the version with any change to how this kind is computed or stored. Other kinds are kept."""
    codec: Codec[T]

    def key(self, *inputs: object) -> Key[T]:
        """Make a key from plain JSON values. Another key's name among them chains one result to another."""
        return Key(f"{self.name}:{digest_of_values(self.version, *inputs)}", self.codec)


def digest_of_values(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]
