"""The array type, the offsets that cut a flat array into groups, and quick ways to sort and group."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_BATCH = 1 << 17
"""Work on this many entries stays in the processor's cache."""


def offsets_of(sizes: Iterable[int]) -> Array:
    """Group `i` of a flat array is `flat[offsets[i]:offsets[i + 1]]`."""
    listed = sizes if isinstance(sizes, np.ndarray) else np.fromiter(sizes, np.int64)
    offsets = np.zeros(len(listed) + 1, np.int64)
    np.cumsum(listed, out=offsets[1:])
    return offsets


def batches(offsets: Array, size: int = _BATCH) -> Iterator[tuple[slice, slice]]:
    """Go through a flat array in batches of whole groups. Yield each batch's groups, and its entries."""
    cuts = np.searchsorted(offsets, np.arange(size, offsets[-1], size)).tolist()
    for start, stop in pairwise(sorted({0, *cuts, len(offsets) - 1})):
        yield slice(start, stop), slice(int(offsets[start]), int(offsets[stop]))


def in_batches(flat: Array, offsets: Array) -> Iterator[tuple[Array, Array]]:
    """Yield the entries of each batch, and the offsets of its groups among them."""
    for groups, entries in batches(offsets):
        yield flat[entries], offsets[groups.start : groups.stop + 1] - entries.start


def groups_of(offsets: Array, groups: slice = slice(None)) -> Array:
    """Give the group of each entry of some groups, counting from the first of them."""
    sizes = offsets[1:][groups] - offsets[:-1][groups]
    return np.repeat(np.arange(len(sizes)), sizes)


def stable_order(numbers: Array) -> Array:
    """Give the order that sorts numbers from 0 up. This is several times faster than a stable `argsort`."""
    bits = len(numbers).bit_length()
    if int(numbers.max(initial=0)).bit_length() + bits > 63:
        return np.argsort(numbers, kind="stable")
    with_places = numbers.astype(np.int64)
    with_places <<= bits
    with_places |= np.arange(len(numbers), dtype=np.uint32)
    with_places.sort()
    with_places &= (1 << bits) - 1
    return with_places


def is_new(values: Array) -> Array:
    """Say of each value whether it differs from the one before it."""
    differs = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs


def distinct(numbers: Array) -> Array:
    """Sort whole numbers and drop those that repeat. `np.unique` hashes them, which is far slower."""
    ascending = numbers if (numbers[1:] >= numbers[:-1]).all() else np.sort(numbers)
    return np.asarray(ascending[is_new(ascending)])


def first_places(numbers: Array, count: int) -> Array:
    """Say where each number below `count` first stands. One that is missing gets the place after the last."""
    first = np.full(count, len(numbers))
    np.minimum.at(first, numbers, np.arange(len(numbers)))
    return first


def marked(places: Array, count: int) -> Array:
    """Say of each of `count` places whether it is among these. A place of -1 marks none."""
    is_among = np.zeros(count + 1, bool)
    is_among[places] = True
    return is_among[:-1]


def matching_places(wanted: Array, ascending: Array) -> tuple[Array, Array]:
    """Every pair of a place in `wanted` and a place in `ascending` that hold the same value."""
    starts = np.searchsorted(ascending, wanted)
    sizes = np.searchsorted(ascending, wanted, side="right") - starts
    return np.repeat(np.arange(len(wanted)), sizes), joined_ranges(starts, sizes)


def joined_ranges(starts: Array, sizes: Array) -> Array:
    """`[3, 4, 9]` for the starts `[3, 9]` and the sizes `[2, 1]`."""
    if (sizes == 1).all():
        return starts
    return np.asarray(np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum()))


def pack_strings(strings: Iterable[str]) -> Array:
    """Strings without line breaks as one byte array, so that they are stored like any other array."""
    return np.frombuffer("\n".join(strings).encode(), np.uint8)


def unpack_strings(packed: Array) -> list[str]:
    return packed.tobytes().decode().split("\n") if len(packed) else []
