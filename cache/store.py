"""The store is a diskcache that survives damage, a full disk and other processes, and never unpickles."""

import gc
import sqlite3
import threading
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import diskcache
from diskcache.core import MODE_RAW

from polite_tui.cache.keys import Key
from polite_tui.cache.large import SMALLEST_LARGE, LargeValues, release_freed_memory, release_pages

T = TypeVar("T")
_FAULTS = (sqlite3.Error, OSError, diskcache.Timeout)
_CHECKSUM_BYTES = 4
_DAMAGE = ("malformed", "not a database", "no such", "unsupported file format")
# Each thread has its own connection, and vectors are read once: large buffers would only cost memory.
_SQLITE = {"sqlite_mmap_size": 0, "sqlite_cache_size": 512}


class _BytesDisk(diskcache.Disk):  # type: ignore[misc]
    """Only bytes are stored, under string keys and inside the database. Anything else reads as empty."""

    def get(self, key: Any, raw: bool) -> str:
        return key if raw and isinstance(key, str) else ""

    def store(self, value: bytes, read: bool, key: Any = None) -> tuple[int, int, None, bytes]:
        return 0, MODE_RAW, None, value

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> bytes:
        return value if mode == MODE_RAW and isinstance(value, bytes) else b""

    def remove(self, file_path: str) -> None:
        """No row of ours has a file, so a path in a row is not ours to delete."""


class _Database(diskcache.Cache):  # type: ignore[misc]
    """This database can close its files in all threads, since Windows removes no file that is open."""

    def __init__(self, folder: Path) -> None:
        try:
            super().__init__(folder, disk=_BytesDisk, eviction_policy="none", **_SQLITE)
        except Exception:
            self.close()
            raise

    def close_in_all_threads(self) -> None:
        self.close()
        # Only its own thread may close a connection, but one that nothing refers to closes itself.
        self._local = threading.local()
        gc.collect()


class Store:
    """A fault of the cache never stops the work: `warn` is called once, and values stay in memory."""

    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self.folder = folder
        self._warn, self._warned = warn, set[str]()
        self._memory: dict[str, bytes] = {}
        self._lock = threading.RLock()
        self._cache: _Database | None = None
        self._large = LargeValues(folder / "large")
        self.used: set[str] = set()
        """The names of the keys that were read or written."""
        self.has_written = False
        self._open(may_reset=True)

    def __contains__(self, key: Key[Any]) -> bool:
        return self.has(key.name)

    def has(self, key_name: str) -> bool:
        return (
            key_name in self._memory
            or bool(self._guarded(lambda cache: key_name in cache))
            or key_name in self._large
        )

    def get(self, key: Key[T]) -> T | None:
        sealed = self._memory.get(key.name) or self._guarded(lambda cache: cache.get(key.name))
        data: bytes | memoryview
        if sealed is not None:
            checksum, data = sealed[:_CHECKSUM_BYTES], sealed[_CHECKSUM_BYTES:]
        elif mapped := self._large.get(key.name):
            # In a file the checksum comes last, so that the arrays stay aligned.
            checksum, data = bytes(mapped[-_CHECKSUM_BYTES:]), mapped[:-_CHECKSUM_BYTES]
        else:
            return None
        if checksum != _checksum(key.name, data):
            self.warn_once("A damaged cache entry was found; it is being rebuilt.")
            self.remove([key.name])
            return None
        self.used.add(key.name)
        value = key.codec.decode(data)
        if isinstance(data, memoryview):
            release_pages(data)
        return value

    def put(self, key: Key[T], value: T) -> None:
        self.put_all({key: value})

    def put_all(self, values: Mapping[Key[T], T]) -> None:
        """Store all the small values or none, so that an interrupted build leaves whole batches."""
        sealed = {}
        for key, value in values.items():
            data = key.codec.encode(value)
            checksum = _checksum(key.name, data)
            if len(data) < SMALLEST_LARGE or not self._put_large(key.name, data, checksum):
                sealed[key.name] = checksum + data

        def write(cache: diskcache.Cache) -> bool:
            with cache.transact():
                return all(cache.set(name, data) for name, data in sealed.items())

        if not self._guarded(write):
            self._memory.update(sealed)
        self.used.update(key.name for key in values)
        self.has_written = True

    def memoise(self, key: Key[T], compute: Callable[[], T]) -> T:
        value = self.get(key)
        if value is None:
            value = compute()
            self.put(key, value)
            if key.name in self._large:
                release_freed_memory()
        return value

    def mapped(self, key: Key[T], compute: Callable[[], T]) -> T:
        """Memoise arrays. Large new ones are read back, and so take memory only where they are used."""
        is_new = key not in self
        value = self.memoise(key, compute)
        read_back = self.get(key) if is_new and key.name in self._large else None
        return value if read_back is None else read_back

    def remove(self, key_names: Iterable[str]) -> None:
        names = set(key_names)

        def delete(cache: diskcache.Cache) -> None:
            with cache.transact():
                for name in names:
                    cache.delete(name)

        self._guarded(delete)
        self._large.remove(names)
        self.used -= names
        for name in names:
            self._memory.pop(name, None)

    def key_names(self) -> set[str]:
        return (self._guarded(set) or set()) | self._large.key_names()

    def entries(self) -> dict[str, int]:
        """Count the entries of each kind."""
        return dict(Counter(name.partition(":")[0] for name in self.key_names()))

    def size(self) -> int:
        return int(self._guarded(lambda cache: cache.volume()) or 0) + self._large.size()

    def clear(self) -> int:
        self._memory.clear()
        in_files = self._large.key_names()
        self._large.remove(in_files)
        return int(self._guarded(lambda cache: cache.clear()) or 0) + len(in_files)

    def _put_large(self, key_name: str, data: bytes, checksum: bytes) -> bool:
        """After a fault the value goes the way of the small ones, which warns if that fails too."""
        try:
            self._large.put(key_name, data, checksum)
        except OSError:
            return False
        return True

    def _open(self, may_reset: bool) -> None:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._cache = _Database(self.folder)
        except (*_FAULTS, TypeError, ValueError) as error:  # Mangled settings raise the last two.
            self._cache = None
            self._recover(error, may_reset)

    def _guarded(self, action: Callable[[diskcache.Cache], T]) -> T | None:
        """Run an action on the database, and return None after a fault.

        No action may ask diskcache to retry, since it would wait on a read-only database for ever.
        """
        cache = self._cache
        if cache is None:
            return None
        try:
            return action(cache)
        except _FAULTS as error:
            with self._lock:
                if cache is self._cache:
                    self._recover(error, may_reset=True)
            return None

    def _recover(self, error: Exception, may_reset: bool) -> None:
        damaged = not isinstance(error, _FAULTS) or any(sign in str(error) for sign in _DAMAGE)
        if damaged and may_reset:
            self.warn_once(f"The cache in {self.folder} was damaged; it is being rebuilt.")
            if self._cache is not None:
                self._cache.close_in_all_threads()
            try:
                for file in self.folder.glob(f"{diskcache.core.DBNAME}*"):
                    file.unlink(missing_ok=True)
            except OSError as refusal:
                self._cache, error = None, refusal
            else:
                self._open(may_reset=False)
                return
        self.warn_once(
            f"Cannot write the cache in {self.folder} ({str(error) or 'it is locked'}). "
            "The work goes on, but is not kept. Free some space, or set POLITE_TUI_CACHE to another folder.",
            topic="unwritable",
        )

    def warn_once(self, message: str, topic: str | None = None) -> None:
        if (topic or message) not in self._warned:
            self._warned.add(topic or message)
            self._warn(message)


def _checksum(key: str, data: bytes | memoryview) -> bytes:
    return zlib.crc32(data, zlib.crc32(key.encode())).to_bytes(_CHECKSUM_BYTES)
