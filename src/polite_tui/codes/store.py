"""Codes are kept in one SQLite file, where each is saved whole, at once, and safe from other explorers."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Literal

from polite_tui.analysis.errors import PoliteError

FORMAT_VERSION = 1
_TABLES = (
    "corpora (id INTEGER PRIMARY KEY, location TEXT, sketch BLOB, UNIQUE (location, sketch))",
    "names (corpus INTEGER, name TEXT, description TEXT, renamed_to TEXT, UNIQUE (corpus, name))",
    "codings (id INTEGER PRIMARY KEY AUTOINCREMENT, corpus INTEGER, text BLOB, start INTEGER, end INTEGER, "
    "facts TEXT, copy INTEGER, copies INTEGER, line INTEGER, code TEXT, how TEXT, guess TEXT)",
)
_LOCK_SECONDS = 10

How = Literal["read", "random", "leaf", "file"]
"""A code was given on reading the item, in a random check, to a whole leaf at once, or in a table."""


@dataclass(frozen=True)
class Coding:
    """A coding is one code on one use. It keeps the whole text, so that it outlives any file."""

    text: str
    start: int
    end: int
    """This is 0 for a whole text."""
    facts: str
    """These digests of the row's other cells tell it from other rows that have the same text."""
    copy: int
    """This many earlier rows had the same text and the same facts."""
    copies: int
    """This many rows had the same text."""
    line: int
    code: str
    how: How
    guess: str | None
    """The product had suggested this code. It is empty for no suggestion, and None if it could not guess."""


class CodeStore:
    """One thread may use it at a time. Reading creates no file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None

    def revision(self) -> int | None:
        """This number changes when another program saves a code. It is None while there is no file."""
        if not (self._connection or self.path.exists()):
            return None
        with self._failing("read"):
            return int(self._database.execute("PRAGMA data_version").fetchone()[0])

    @contextmanager
    def transaction(self, *, saving: bool) -> Iterator[None]:
        """All that the block changes is saved, or none of it."""
        with self._failing("save" if saving else "read"), self._database:
            self._database.execute("BEGIN IMMEDIATE" if saving else "BEGIN")
            yield

    def corpora(self) -> list[tuple[int, str, bytes]]:
        return self._database.execute("SELECT id, location, sketch FROM corpora").fetchall()

    def number_of(self, location: str, sketch: bytes) -> int:
        self._database.execute("INSERT OR IGNORE INTO corpora VALUES (NULL, ?, ?)", (location, sketch))
        found = self._database.execute(
            "SELECT id FROM corpora WHERE location = ? AND sketch = ?", (location, sketch)
        )
        return int(found.fetchone()[0])

    def codings(self, corpora: Sequence[int]) -> dict[int, Coding]:
        """They come by their numbers, the oldest first."""
        rows = self._database.execute(f"SELECT * FROM codings WHERE {_among(corpora)} ORDER BY id")
        return {number: Coding(text.decode(errors="surrogatepass"), *rest) for number, _, text, *rest in rows}

    def names(self, corpora: Sequence[int]) -> list[tuple[str, str, str | None]]:
        """Give each code's name, its description, and its new name if it has one. The oldest comes first."""
        query = f"SELECT name, description, renamed_to FROM names WHERE {_among(corpora)} ORDER BY rowid"
        return self._database.execute(query).fetchall()

    def add(self, corpus: int, coding: Coding) -> int:
        values = (corpus, coding.text.encode(errors="surrogatepass"), *astuple(coding)[1:])
        added = self._database.execute(f"INSERT INTO codings VALUES (NULL{', ?' * len(values)})", values)
        assert added.lastrowid
        return added.lastrowid

    def remove(self, number: int) -> None:
        self._database.execute("DELETE FROM codings WHERE id = ?", (number,))

    def describe(self, corpora: Sequence[int], name: str, description: str) -> None:
        """Add a code to the last of the corpora, or change its description in all of them."""
        self._database.execute("INSERT OR IGNORE INTO names VALUES (?, ?, '', NULL)", (corpora[-1], name))
        self._database.execute(
            f"UPDATE names SET description = ?, renamed_to = NULL WHERE name = ? AND {_among(corpora)}",
            (description, name),
        )

    def rename(self, corpora: Sequence[int], old: str, new: str) -> None:
        """The old name is remembered, since a note may be on a query that has it."""
        for table, column, condition in (
            ("codings", "code", "code = :old"),
            ("codings", "guess", "guess = :old"),
            ("names", "renamed_to", ":old IN (name, renamed_to)"),
        ):
            self._database.execute(
                f"UPDATE {table} SET {column} = :new WHERE {condition} AND {_among(corpora)}",
                {"old": old, "new": new},
            )

    @property
    def _database(self) -> sqlite3.Connection:
        if self._connection is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            database = sqlite3.connect(
                self.path, _LOCK_SECONDS, isolation_level=None, check_same_thread=False
            )
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise PoliteError(f"{self.path} was written by a newer polite-tui. Upgrade to use it.")
            if not version:
                tables = "".join(f"CREATE TABLE IF NOT EXISTS {table};" for table in _TABLES)
                database.executescript(
                    f"BEGIN IMMEDIATE; {tables} PRAGMA user_version = {FORMAT_VERSION}; COMMIT"
                )
            self._connection = database
        return self._connection

    @contextmanager
    def _failing(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise PoliteError(
                f"Cannot {verb} the codes in {self.path} ({error}). The file is left as it was. "
                "Check the disk's free space and POLITE_TUI_DATA."
            ) from error


def _among(corpora: Sequence[int]) -> str:
    return f"corpus IN ({', '.join(map(str, corpora))})"
