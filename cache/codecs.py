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


@dataclass(frozen=True)
class Codec(Generic[T]):
    encode: Callable[[T], bytes]
    decode: Callable[[bytes], T]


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

    def decode(data: bytes) -> T:
        arrays = load(data)
        outline = json.loads(arrays["outline"].tobytes())
        return msgspec.convert(outline, kind, dec_hook=lambda _, name: arrays[name])

    return Codec(encode, decode)


ARRAY: Codec[Array] = Codec(
    lambda array: save({"": np.ascontiguousarray(array)}), lambda data: load(data)[""]
)
JSON: Codec[Any] = Codec(lambda value: json.dumps(value).encode(), json.loads)
