"""The user's own files: versioned JSON that several explorers may change at once, and the log of errors."""

import hashlib
import json
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import changing_alone, writing
from polite_tui.folders import data_folder

Content = dict[str, Any]


class UserFile:
    """`upgrade` turns the content of any earlier version into this one's."""

    def __init__(self, path: Path, version: int, upgrade: Callable[[Content], Content] = dict) -> None:
        self.path, self._version, self._upgrade = path, version, upgrade

    def read(self) -> Content:
        return self._read()[0]

    @contextmanager
    def changing(self) -> Iterator[Content]:
        """Give the file's content as it is now, under a lock. What the block leaves is written back whole."""
        try:
            with changing_alone(self.path):
                content, stored_version = self._read()
                yield content
                if stored_version < self._version:
                    self._keep_copy(stored_version)
                with writing(self.path) as file:
                    written = json.dumps(content, ensure_ascii=False, indent=2) + "\n"
                    file.write(written.encode(errors="backslashreplace"))
        except OSError as error:
            raise PoliteError(f"Cannot save {self.path} ({error}). Check POLITE_TUI_DATA.") from error

    def unreadable(self, error: Exception) -> PoliteError:
        return PoliteError(
            f"Cannot read {self.path} ({error}). It is left as it is: mend it, or move it away."
        )

    def _read(self) -> tuple[Content, int]:
        """Give the content, and the version that it is stored in.

        A file that cannot be understood is an error, so that it is never written over.
        """
        try:
            content: Content = json.loads(self.path.read_bytes())
            stored_version = content["version"]
            if stored_version < self._version:
                content = self._upgrade(content) | {"version": self._version}
        except FileNotFoundError:
            return {"version": self._version}, self._version
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise self.unreadable(error) from error
        if stored_version > self._version:
            raise PoliteError(f"{self.path} was written by a newer polite-tui. Upgrade to use it.")
        return content, stored_version

    def _keep_copy(self, version: int) -> None:
        stored = self.path.read_bytes()
        copy = self.path.with_suffix(f".v{version}.json")
        if copy.exists() and copy.read_bytes() != stored:
            copy = copy.with_suffix(f".{hashlib.sha256(stored).hexdigest()[:8]}.json")
        with writing(copy) as file:
            file.write(stored)


def explained(error: BaseException) -> PoliteError:
    if isinstance(error, PoliteError):
        return error
    if isinstance(error, OSError) and error.filename:
        return PoliteError(f"Cannot use {error.filename}: {error.strerror}.")
    from importlib.metadata import version

    message, log = f"Unexpected {type(error).__name__}: {error}.", data_folder() / "errors.log"
    heading = f"{datetime.now():%Y-%m-%d %H:%M:%S}, polite-tui {version('polite-tui')}\n"
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
            file.writelines([heading, *traceback.format_exception(error), "\n"])
    except OSError as refusal:
        return PoliteError(f"{message} The details could not be written to {log} ({refusal.strerror}).")
    return PoliteError(f"{message} The details are in {log}")
