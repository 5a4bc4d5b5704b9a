"""Opening files that may be compressed, and writing files that are never half there."""

import bz2
import errno
import gzip
import hashlib
import lzma
import os
import secrets
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from polite_tui.analysis.errors import PoliteError

_LOCK_SECONDS = 10
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in _OPENERS


def plain_suffix(path: Path) -> str:
    """Give the suffix that names the format, such as `.csv` for `data.CSV.gz`."""
    return (path.with_suffix("") if is_compressed(path) else path).suffix.lower()


@contextmanager
def reading(path: Path, mode: str = "rb", **options: Any) -> Iterator[Any]:
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, mode, **options) as file:
            yield file
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise PoliteError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def digest_of(path: Path) -> str:
    """Compute the SHA-256 of the file's bytes as they are stored, without unpacking them."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise PoliteError(f"Cannot read {path}: {error.strerror}.") from error


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """The file appears, or replaces the old one, only once it is whole."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".polite-tui-{secrets.token_hex(6)}.part"
    try:
        if target.exists() and not target.is_file():
            raise PoliteError(f"Cannot write {path}: it is not an ordinary file. Give a file name.")
        if not target.parent.is_dir():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
        _sweep_drafts(target.parent)
        with holding(draft.with_suffix(".lock")), draft.open("xb") as file:
            try:
                yield file
                file.flush()
                os.fsync(file.fileno())
                file.close()
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
            finally:
                # Windows removes no open file. Neither step may hide the error that led here.
                with suppress(OSError):
                    file.close()
                with suppress(OSError):
                    draft.unlink()
    except OSError as error:
        raise PoliteError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def holding(lock: Path) -> Iterator[None]:
    """Hold a lock that tells other programs that this one is at work. A killed program loses it."""
    from filelock import FileLock

    try:
        with FileLock(lock, timeout=_LOCK_SECONDS, thread_local=False):
            yield
    finally:
        with suppress(OSError):
            lock.unlink()


@contextmanager
def changing_alone(path: Path) -> Iterator[None]:
    """No other explorer changes the user's file meanwhile."""
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock"), timeout=_LOCK_SECONDS):
        yield


def is_held(lock: Path) -> bool:
    """Say whether a program holds the lock. A lock file that nobody holds any more is removed."""
    from filelock import FileLock

    try:
        with FileLock(lock, timeout=0):
            pass
        lock.unlink(missing_ok=True)
    except OSError:  # The lock is held, or it belongs to another user.
        return True
    return False


def _sweep_drafts(folder: Path) -> None:
    """Remove the drafts left behind by programs that were killed while writing."""
    for path in folder.glob(".polite-tui-*"):
        if path.suffix in (".part", ".lock") and not is_held(path.with_suffix(".lock")):
            with suppress(OSError):
                path.with_suffix(".part").unlink()


def refuse_to_overwrite(path: Path, cure: str) -> None:
    if os.path.exists(path):
        raise PoliteError(f"{path} already exists. Choose another name, or {cure}.")


def refuse_to_replace_input(output: Path, inputs: Iterable[Path]) -> None:
    """An input is never an output, under whatever name or link, and no option allows it."""
    if not os.path.exists(output):
        return
    for source in filter(os.path.exists, inputs):
        if output.samefile(source) or source.resolve() in output.resolve().parents:
            raise PoliteError(f"{output} is read as an input, so it is never replaced. Choose another name.")
