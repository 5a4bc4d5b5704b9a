"""A versioned JSON file of the user's own, which several explorers may change at once."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import writing

_LOCK_SECONDS = 10


class UserFile:
    def __init__(self, path: Path, version: int) -> None:
        self.path, self._version = path, version

    def read(self) -> dict[str, Any]:
        """A file that cannot be understood is an error, so that it is never written over."""
        try:
            content: dict[str, Any] = json.loads(self.path.read_bytes())
            is_newer = content["version"] > self._version
        except FileNotFoundError:
            return {"version": self._version}
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise self.unreadable(error) from error
        if is_newer:
            raise PoliteError(f"{self.path} was written by a newer polite-tui. Upgrade to use it.")
        return content

    @contextmanager
    def changing(self) -> Iterator[dict[str, Any]]:
        """The file as it is now, locked; what the block leaves is written back whole."""
        from filelock import FileLock

        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock"), timeout=_LOCK_SECONDS):
                content = self.read()
                yield content
                with writing(self.path) as file:
                    written = json.dumps(content, ensure_ascii=False, indent=2) + "\n"
                    file.write(written.encode(errors="backslashreplace"))
        except OSError as error:
            raise PoliteError(f"Cannot save {self.path} ({error}). Check POLITE_TUI_DATA.") from error

    def unreadable(self, error: Exception) -> PoliteError:
        return PoliteError(
            f"Cannot read {self.path} ({error}). It is left as it is: mend it, or move it away."
        )
