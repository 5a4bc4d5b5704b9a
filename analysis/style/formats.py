"""The files of style vectors: word2vec, the built-in compact form, and the extras beside them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import IO

import msgspec
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from polite_tui.analysis.arrays import Array, unpack_strings
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import reading
from polite_tui.analysis.style.senses import Senses

BUILT_IN = Path(__file__).with_name("english.safetensors")
SENSES = Path(__file__).with_name("english.senses.safetensors")
JAPANESE = Path(__file__).with_name("japanese.safetensors")
TEXT_SUFFIXES = (".txt", ".vec")
_MAX_BYTES, _LONGEST_LINE = 1 << 32, 1 << 20
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
FORMALITY = ("casual", "formal")
NO_WORD = -1
_VERSION = 2
"""Version 1 had no phrases."""
_ARRAYS = {"meaning": ("i", 2), "scale": ("f", 1), "register": ("f", 2), "synonyms": ("i", 2)}
"""The kind of number in each array, as NumPy names it, and the array's number of dimensions."""


def write_word2vec(file: IO[bytes], words: Sequence[str], matrix: Array, *, as_text: bool) -> None:
    file.write(f"{len(words)} {matrix.shape[1]}\n".encode())
    for word, vector in zip(words, matrix.astype("<f4", copy=False), strict=True):
        numbers = " ".join(map(str, vector)).encode() if as_text else vector.tobytes()
        file.write(word.replace(" ", "_").encode() + b" " + numbers + b"\n")


def read_word2vec(path: Path) -> tuple[list[str], Array]:
    """Binary or text, whatever the file is called; also GloVe's text, which lacks the first line.

    Other tools cut words mid-character: those get a �.
    """
    with reading(path) as file:
        if file.read(len(_FASTTEXT_MAGIC)) == _FASTTEXT_MAGIC:
            raise PoliteError(f"{path} is a fastText model, which is not read. Give its .vec file instead.")
        file.seek(0)
        try:
            count, size = _shape(file)
            if not (count > 0 and size > 1 and 4 * count * size <= _MAX_BYTES):
                raise ValueError(f"{count:,} words of {size:,} dimensions; the limit is 4 GiB")
            start = file.tell()
            as_text = _is_text(file.readline(64 * size + 1000), size)
            file.seek(start)
            words, matrix = [], np.empty((count, size), np.float32)
            for row in range(count):
                if as_text:
                    word, *numbers = file.readline().rsplit(maxsplit=size) or [b""]  # A word may have spaces.
                    if len(numbers) < size:
                        raise ValueError(f"word {row + 1:,} of {count:,} lacks its {size} numbers")
                    matrix[row] = np.array(numbers, np.float32)
                else:
                    word = _read_word(file)
                    matrix[row] = np.frombuffer(file.read(4 * size), "<f4", size)
                words.append(word.decode(errors="replace"))
        except ValueError as error:
            raise PoliteError(
                f"{path} is not a whole word2vec file ({error}). "
                "Its first line gives the number of words and their size."
            ) from error
    return words, matrix


def _shape(file: IO[bytes]) -> tuple[int, int]:
    """It leaves the file at the first word."""
    first = file.readline(_LONGEST_LINE).split()
    if len(first) == 2 and all(map(bytes.isdigit, first)):
        return int(first[0]), int(first[1])
    size = len(list(takewhile(_is_number, reversed(first[1:]))))
    if size < 2:
        raise ValueError("it starts with neither two counts nor a word and its vector")
    count = 1 + sum(bool(line.strip()) for line in file)
    file.seek(0)
    return count, size


def _is_text(line: bytes, size: int) -> bool:
    numbers = line.rsplit(maxsplit=size)[1:]
    return len(numbers) == size and all(map(_is_number, numbers))


def _is_number(field: bytes) -> bool:
    return not field.translate(None, b"0123456789+-.eE")


def _read_word(file: IO[bytes]) -> bytes:
    word = bytearray()
    while (byte := file.read(1)) != b" ":
        if not byte or len(word) > 10_000:
            raise ValueError("it ends early")
        word += byte
    return bytes(word.lstrip(b"\n"))


def read_built_in(path: Path = BUILT_IN) -> tuple[list[str], Array, int, Array]:
    """Give the words, their vectors, the style half's size, and which words tell of a topic and no style."""
    arrays = load(path.read_bytes())
    matrix = np.hstack([arrays["style"], arrays["meaning"]])
    return unpack_strings(arrays["words"]), matrix, arrays["style"].shape[1], arrays["topical"]


def read_senses() -> Senses:
    arrays = load(SENSES.read_bytes())
    return Senses(unpack_strings(arrays.pop("beside")), **arrays)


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
