"""Claims record which entries make up each build, when it was last used, and whether it is in use now."""

import secrets
import weakref
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from polite_tui.analysis.files import holding, is_held, writing


class Claims:
    """Each build has a file of key names, dated by its last use. A program that uses it holds a lock."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._own_lock: Path | None = None
        self._holding = ExitStack()
        weakref.finalize(self, self._holding.close)

    def hold(self, build: str) -> None:
        """Mark a build as in use, until another is held or this object is gone."""
        self._holding.close()
        self._folder.mkdir(exist_ok=True)
        self._own_lock = self._folder / f"{build}.{secrets.token_hex(6)}.lock"
        self._holding.enter_context(holding(self._own_lock))

    def is_listed(self, build: str) -> bool:
        return self._list(build).exists()

    def touch(self, build: str) -> None:
        self._list(build).touch()

    def add(self, build: str, keys: Iterable[str]) -> None:
        listed = self.keys(build).union(keys)
        with writing(self._list(build)) as file:
            file.write("\n".join(listed).encode())

    def keys(self, build: str) -> set[str]:
        try:
            return set(self._list(build).read_text(errors="replace").split())
        except FileNotFoundError:
            return set()

    def oldest_first(self) -> list[str]:
        lists = sorted(self._folder.glob("*.keys"), key=lambda path: path.stat().st_mtime_ns)
        return [path.stem for path in lists]

    def held_by_others(self) -> set[str]:
        locks = (lock for lock in self._folder.glob("*.lock") if lock != self._own_lock)
        return {lock.name.partition(".")[0] for lock in locks if is_held(lock)}

    def forget(self, build: str) -> None:
        self._list(build).unlink(missing_ok=True)

    def _list(self, build: str) -> Path:
        return self._folder / f"{build}.keys"
