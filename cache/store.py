"""The store survives damage, a full disk and other processes, maps large values, and evicts builds."""

import gc
import mmap
import os
import secrets
import sqlite3
import sys
import threading
import weakref
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar

import diskcache
from diskcache.core import MODE_RAW

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import holding, is_held, writing
from polite_tui.cache.keys import Key

SMALLEST_LARGE = 1 << 23
"""A value of fewer bytes goes into the database."""
T = TypeVar("T")
_FAULTS = (sqlite3.Error, OSError, diskcache.Timeout)
_CHECKSUM_BYTES = 4
_DAMAGE = ("malformed", "not a database", "no such", "unsupported file format")
# Each thread has its own connection, and vectors are read once: large buffers would only cost memory.
_SQLITE = {"sqlite_mmap_size": 0, "sqlite_cache_size": 512}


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


class LimitedStore(Store):
    """Call `claim` before working on a build, and `settle` after each piece of work.

    Each build has a file of key names, dated by its last use. A program that uses the build holds a lock.
    """

    def __init__(self, folder: Path, warn: Callable[[str], None], limit: int) -> None:
        super().__init__(folder, warn)
        self.limit = limit
        self._builds = folder / "builds"
        self._build: str | None = None
        self._own_lock: Path | None = None
        self._holding = ExitStack()
        weakref.finalize(self, self._holding.close)

    def claim(self, build: str) -> None:
        """Mark a build as in use, until another is claimed or this store is gone.

        The entries that this store has used, and will use, belong to it.
        """
        if build == self._build:
            return
        self._build = build
        with suppress(OSError):  # The store itself says when its folder cannot be written.
            self._holding.close()
            self._builds.mkdir(exist_ok=True)
            self._own_lock = self._builds / f"{build}.{secrets.token_hex(6)}.lock"
            self._holding.enter_context(holding(self._own_lock))

    def settle(self) -> None:
        """Record the build's entries, then make room."""
        assert self._build, "Nothing was claimed."
        listing = self._builds / f"{self._build}.keys"
        with suppress(OSError, PoliteError):
            if self.has_written or not listing.exists():
                keys = _keys_in(listing) | self.used
                with writing(listing) as file:
                    file.write("\n".join(keys).encode())
            else:
                listing.touch()
            if self.size() > self.limit:
                self._evict()

    def clear(self) -> int:
        with suppress(OSError):
            for listing in self._builds.glob("*.keys"):
                listing.unlink(missing_ok=True)
        return super().clear()

    def _evict(self) -> None:
        oldest_first = sorted(self._builds.glob("*.keys"), key=lambda path: path.stat().st_mtime_ns)
        keys_of = {listing: _keys_in(listing) for listing in oldest_first}
        claimants = Counter(key for keys in keys_of.values() for key in keys)
        locks = (lock for lock in self._builds.glob("*.lock") if lock != self._own_lock)
        elsewhere = {lock.name.partition(".")[0] for lock in locks if is_held(lock)}
        # An interrupted build leaves unlisted entries. So does a running one, in another program.
        if not elsewhere:
            self.remove(self.key_names() - claimants.keys() - self.used)
        for listing, keys in keys_of.items():
            if self.size() <= self.limit:
                return
            if listing.stem != self._build and listing.stem not in elsewhere:
                claimants.subtract(keys)
                self.remove(key for key in keys - self.used if not claimants[key])
                listing.unlink(missing_ok=True)
        if self.size() > self.limit and self.has_written:
            self.warn_once(
                f"What is in use takes more than the cache's limit of {self.limit / 1e6:,.0f} MB, and is "
                "kept all the same. Raise POLITE_TUI_CACHE_LIMIT to keep other builds beside it."
            )


def _keys_in(listing: Path) -> set[str]:
    try:
        return set(listing.read_text(errors="replace").split())
    except FileNotFoundError:
        return set()
