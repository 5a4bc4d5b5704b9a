"""A large value has a file of its own. It is mapped into memory, so its arrays are never copied."""

import mmap
import os
import sys
from contextlib import suppress
from pathlib import Path

SMALLEST_LARGE = 1 << 23
"""A value of fewer bytes goes into the database."""


class LargeValues:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __contains__(self, key_name: str) -> bool:
        return os.path.isfile(self._path(key_name))

    def get(self, key_name: str) -> memoryview | None:
        """What is written to the mapped bytes stays in memory, and never reaches the file."""
        try:
            with open(self._path(key_name), "rb") as file:
                return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
        except (OSError, ValueError):  # An empty file raises the second.
            return None

    def put(self, key_name: str, *parts: bytes) -> None:
        """A file is replaced and never rewritten, since another program may have mapped it."""
        self._folder.mkdir(exist_ok=True)
        unfinished = Path(f"{self._path(key_name)}.{os.urandom(4).hex()}")
        try:
            with unfinished.open("xb") as file:
                file.writelines(parts)
            unfinished.replace(self._path(key_name))
        finally:
            unfinished.unlink(missing_ok=True)

    def remove(self, key_names: set[str]) -> None:
        for file in self._files():
            if _key_name_of(file) in key_names:
                with suppress(OSError):  # Windows removes no file that is mapped.
                    file.unlink()

    def key_names(self) -> set[str]:
        """A file that a killed program left unfinished is listed too, so that it is evicted in time."""
        return set(map(_key_name_of, self._files()))

    def size(self) -> int:
        size = 0
        for file in self._files():
            with suppress(OSError):  # Another program may have removed it meanwhile.
                size += file.stat().st_size
        return size

    def _files(self) -> list[Path]:
        return list(self._folder.glob("*@*"))

    def _path(self, key_name: str) -> str:
        """Windows allows no colon in a file's name."""
        return os.path.join(self._folder, key_name.replace(":", "@"))


def release_pages(mapped: memoryview) -> None:
    """A checksum reads every page. Those that are needed again come back from the file."""
    if isinstance(mapped.obj, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        mapped.obj.madvise(mmap.MADV_DONTNEED)


def release_freed_memory() -> None:
    """Working out a large value frees hundreds of megabytes, which Linux's C library keeps unless asked."""
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # Only the GNU library has this function.
            ctypes.CDLL(None).malloc_trim(0)


def _key_name_of(file: Path) -> str:
    return file.stem.replace("@", ":")
