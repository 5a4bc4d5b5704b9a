"""Checksums of the texts recognise a corpus after it has been renamed, sorted, cut down or edited."""

import zlib
from collections.abc import Iterable

import numpy as np

from polite_tui.analysis.arrays import Array

_SIZE = 256
_TYPE = "<u4"


def checksum(text: str) -> int:
    """Saved codes hold these, so this must never change."""
    return zlib.crc32(text.encode(errors="surrogatepass"))


def checksums_of(texts: Iterable[str]) -> Array:
    return np.fromiter(map(checksum, texts), _TYPE)


def packed(checksums: Array) -> bytes:
    return np.unique(checksums).tobytes()


def unpacked(checksums: bytes) -> Array:
    return np.frombuffer(checksums, _TYPE)


def sketch_of(checksums: Array) -> bytes:
    """The lowest checksums are a random sample of the texts, and the same one in every copy."""
    return np.unique(checksums)[:_SIZE].tobytes()


def overlap(first: bytes, second: bytes) -> tuple[float, float]:
    """Estimate which share of the smaller corpus's texts the other has too, and which of the larger's."""
    sketches = [unpacked(first), unpacked(second)]
    # A full sketch says nothing of the checksums above its last.
    highest = min((each[-1] for each in sketches if len(each) == _SIZE), default=np.inf)
    smaller, larger = sorted((each[each <= highest] for each in sketches), key=len)
    shared = len(np.intersect1d(smaller, larger))
    return shared / max(len(smaller), 1), shared / max(len(larger), 1)
