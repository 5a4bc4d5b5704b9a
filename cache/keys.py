"""A key covers everything that changes its value, and knows how that value is stored."""

import hashlib
import json
from dataclasses import dataclass
from typing import Generic, TypeVar

from polite_tui.cache.codecs import Codec

T = TypeVar("T")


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
