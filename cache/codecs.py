"""Values as bytes: arrays in safetensors, the rest in JSON."""

import dataclasses
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from safetensors.numpy import load, save

from polite_tui.analysis.arrays import Array

T = TypeVar("T")


@dataclass(frozen=True)
class Codec(Generic[T]):
    encode: Callable[[T], bytes]
    decode: Callable[[bytes], T]


def arrays_of(kind: type[T]) -> Codec[T]:
    """For a dataclass whose fields are all arrays."""

    def encode(value: Any) -> bytes:
        return save({f.name: np.ascontiguousarray(getattr(value, f.name)) for f in dataclasses.fields(value)})

    return Codec(encode, lambda data: kind(**load(data)))


ARRAY: Codec[Array] = Codec(
    lambda array: save({"": np.ascontiguousarray(array)}), lambda data: load(data)[""]
)
JSON: Codec[Any] = Codec(lambda value: json.dumps(value).encode(), json.loads)
