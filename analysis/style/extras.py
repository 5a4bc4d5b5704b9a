"""What a word2vec file has no room for: an encoder's meaning, a scale such as formality, and synonyms."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import reading

FORMALITY = ("casual", "formal")
NO_WORD = -1
_VERSION = 2
"""Version 1 had no phrases."""
_ARRAYS = {"meaning": ("i", 2), "scale": ("f", 1), "register": ("f", 2), "synonyms": ("i", 2)}
"""The kind of number in each array, as NumPy names it, and the array's number of dimensions."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Extras:
    """Each array has a row for each word of the vectors."""

    of_vectors: str = ""
    """The digest of their file."""
    encoders: tuple[str, ...] = ()
    meaning: Array | None = None
    ends: tuple[str, str] = FORMALITY
    """Of the scale, the low one first."""
    scale: Array | None = None
    """From the mean of ordinary text, in standard deviations of the vocabulary."""
    register: Array | None = None
    """A few dimensions in which near words share a register."""
    synonyms: Array | None = None
    """(words, rungs) the closest first, padded with NO_WORD. The phrases are numbered after the words."""
    phrases: dict[str, float] = field(default_factory=dict)
    """The rungs of several words, such as `have to`, each with its place on the scale."""


class _ExtrasHeader(msgspec.Struct):
    version: int
    of_vectors: str = ""
    encoders: tuple[str, ...] = ()
    ends: tuple[str, str] = FORMALITY
    phrases: dict[str, float] = {}


def extras_path(vectors: Path) -> Path:
    return vectors.with_name(f"{vectors.name}.extras")


def pack_extras(extras: Extras) -> bytes:
    about = msgspec.json.encode(
        _ExtrasHeader(_VERSION, extras.of_vectors, extras.encoders, extras.ends, extras.phrases)
    )
    arrays = {
        name: np.ascontiguousarray(each) for name in _ARRAYS if (each := getattr(extras, name)) is not None
    }
    return save(arrays | {"about": np.frombuffer(about, np.uint8)})


def read_extras(path: Path) -> Extras:
    with reading(path) as file:
        data = file.read()
    try:
        arrays = load(data)
        about = msgspec.json.decode(arrays["about"].tobytes(), type=_ExtrasHeader)
        if about.version > _VERSION:
            raise PoliteError(
                f"{path} was written by a newer polite-tui (version {about.version}). Upgrade it."
            )
        found = {name: arrays[name] for name in _ARRAYS if name in arrays}
        _check_arrays(found, len(about.phrases))
    except (SafetensorError, msgspec.DecodeError, KeyError, ValueError) as error:
        raise PoliteError(
            f"{path} is damaged. Train again, or move it away to open the vectors alone."
        ) from error
    return Extras(
        of_vectors=about.of_vectors, encoders=about.encoders, ends=about.ends, phrases=about.phrases, **found
    )


def _check_arrays(arrays: dict[str, Array], phrases: int) -> None:
    """A damaged header can give an array another type or shape, under which its bytes still load."""
    for name, array in arrays.items():
        if (array.dtype.kind, array.ndim) != _ARRAYS[name]:
            raise ValueError(f"{name} has the wrong type or shape")
    if len({len(array) for array in arrays.values()}) > 1:
        raise ValueError("its arrays differ in their number of words")
    synonyms = arrays.get("synonyms", np.zeros(0))
    if ((synonyms < NO_WORD) | (synonyms >= len(synonyms) + phrases)).any():
        raise ValueError("a synonym is neither a word nor a phrase")
