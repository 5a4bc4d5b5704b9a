"""A codec turns values into bytes: arrays as safetensors, and the rest as JSON."""

import json
from collections.abc import Callable
from dataclasses import dataclass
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
