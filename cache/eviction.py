"""The cache stays under its size limit. Half a build is of no use, so builds are evicted whole."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from polite_tui.analysis.errors import PoliteError
from polite_tui.cache.claims import Claims
from polite_tui.cache.store import Store


class LimitedStore(Store):
    """Call `claim` before working on a build, and `settle` after each piece of work."""

    def __init__(self, folder: Path, warn: Callable[[str], None], limit: int) -> None:
        super().__init__(folder, warn)
        self.limit = limit
        self._claims = Claims(folder / "builds")
        self._build: str | None = None

    def claim(self, build: str) -> None:
        """Mark a build as in use. The entries that this store has used, and will use, belong to it."""
        if build != self._build:
            self._build = build
            with suppress(OSError):  # The store itself says when its folder cannot be written.
                self._claims.hold(build)

    def settle(self) -> None:
        """Record the build's entries, then make room."""
        assert self._build, "Nothing was claimed."
        with suppress(OSError, PoliteError):
            if self.has_written or not self._claims.is_listed(self._build):
                self._claims.add(self._build, self.used.copy())
            else:
                self._claims.touch(self._build)
            if self.size() > self.limit:
                self._evict(self._build)

    def clear(self) -> int:
        with suppress(OSError):
            for build in self._claims.oldest_first():
                self._claims.forget(build)
        return super().clear()

    def _evict(self, own: str) -> None:
        keys_of = {build: self._claims.keys(build) for build in self._claims.oldest_first()}
        claimants = Counter(key for keys in keys_of.values() for key in keys)
        elsewhere = self._claims.held_by_others()
        # An interrupted build leaves unlisted entries. So does a running one, in another program.
        if not elsewhere:
            self.remove(self.key_names() - claimants.keys() - self.used)
        for build, keys in keys_of.items():
            if self.size() <= self.limit:
                return
            if build != own and build not in elsewhere:
                claimants.subtract(keys)
                self.remove(key for key in keys - self.used if not claimants[key])
                self._claims.forget(build)
        if self.size() > self.limit and self.has_written:
            self.warn_once(
                f"What is in use takes more than the cache's limit of {self.limit / 1e6:,.0f} MB, and is "
                "kept all the same. Raise POLITE_TUI_CACHE_LIMIT to keep other builds beside it."
            )
