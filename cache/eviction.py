"""The cache stays under its size limit. Half a build is of no use, so builds are evicted whole."""

import secrets
import weakref
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import holding, is_held, writing
from polite_tui.cache.store import Store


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
