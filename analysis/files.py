"""Opening files that may be compressed, and writing files that are never half there."""

import bz2
import gzip
import hashlib
import lzma
import os
import secrets
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from polite_tui.analysis.errors import PoliteError

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}


def plain_suffix(path: Path) -> str:
    """`.csv` for `data.CSV.gz`."""
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix.lower()


@contextmanager
def reading(path: Path, mode: str = "rb", **options: Any) -> Iterator[Any]:
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, mode, **options) as file:
            yield file
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise PoliteError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def digest_of(path: Path) -> str:
    """SHA-256 of the bytes as they are stored."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise PoliteError(f"Cannot read {path}: {error.strerror}.") from error


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """The file appears, or replaces the old one, only once it is whole."""
    target = path.resolve()
    draft = target.parent / f".polite-tui-{secrets.token_hex(6)}.part"
    try:
        if target.exists() and not target.is_file():
            raise PoliteError(f"Cannot write {path}: it is not an ordinary file. Give a file name.")
        with draft.open("xb") as file:
            try:
                yield file
                file.flush()
                os.fsync(file.fileno())
                file.close()
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise PoliteError(f"Cannot write {path}: {error.strerror or error}.") from error


def refuse_to_overwrite(path: Path, cure: str) -> None:
    if path.exists():
        raise PoliteError(f"{path} already exists. Choose another name, or {cure}.")
