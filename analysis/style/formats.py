"""word2vec files, binary and text, and the compact form of the vectors that ship with the package."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import IO

import numpy as np
from safetensors.numpy import load

from polite_tui.analysis.arrays import Array, unpack_strings
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import reading

BUILT_IN = Path(__file__).with_name("english.safetensors")
TEXT_SUFFIXES = (".txt", ".vec")
_MAX_BYTES, _LONGEST_LINE = 1 << 32, 1 << 20
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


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


def read_built_in() -> tuple[list[str], Array, Array]:
    """Words, vectors, and whether each word tells more about a topic than about a style.

    scripts/english_vectors.py writes them.
    """
    arrays = load(BUILT_IN.read_bytes())
    return unpack_strings(arrays["words"]), arrays["matrix"], arrays["topical"]
