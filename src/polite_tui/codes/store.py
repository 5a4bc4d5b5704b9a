"""Codes are kept in one SQLite file, under corpora that are known by their place and their texts.

The file is read into memory, and each save replaces it whole. So no other program that has it open can
block a save, and one that replaces it does no harm.
"""

import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import changing_alone, writing

_SIZE = 256
_TYPE = "<u4"
_STEPS = (
    """
    CREATE TABLE corpora (id INTEGER PRIMARY KEY, location TEXT, sketch BLOB, UNIQUE (location, sketch));
    CREATE TABLE names (corpus INTEGER, name TEXT, description TEXT, renamed_to TEXT, UNIQUE (corpus, name));
    CREATE TABLE codings (id INTEGER PRIMARY KEY AUTOINCREMENT, corpus INTEGER, text BLOB, start INTEGER,
        end INTEGER, facts TEXT, copy INTEGER, copies INTEGER, line INTEGER, code TEXT, how TEXT, guess TEXT);
    """,
    """
    ALTER TABLE corpora RENAME TO shared;
    UPDATE shared SET id = -id;
    UPDATE names SET corpus = -corpus;
    UPDATE codings SET corpus = -corpus;
    CREATE TABLE corpora (id INTEGER PRIMARY KEY, location TEXT UNIQUE, sketch BLOB);
    CREATE VIEW owners AS SELECT * FROM shared UNION ALL SELECT * FROM corpora;
    CREATE TABLE versions (id INTEGER PRIMARY KEY, checksums BLOB);
    ALTER TABLE codings ADD version INTEGER;
    ALTER TABLE codings ADD alike INTEGER;
    ALTER TABLE codings ADD text_before INTEGER;
    ALTER TABLE codings ADD text_after INTEGER;
    """,
)
"""Each makes the next version of the format."""
FORMAT_VERSION = len(_STEPS)
_BUSY_SECONDS = 1

How = Literal["read", "random", "leaf", "file"]
"""A code was given on reading the item, in a random check, to a whole leaf at once, or in a table."""
IN_MEMORY = "memory:"
"""A corpus that has no file is known by this and a digest of its texts."""


def checksum(text: str) -> int:
    """Saved codes hold these, so this must never change."""
    return zlib.crc32(text.encode(errors="surrogatepass"))


def checksums_of(texts: Iterable[str]) -> Array:
    return np.fromiter(map(checksum, texts), _TYPE)


def packed(checksums: Array) -> bytes:
    return np.unique(checksums).tobytes()


def unpacked(checksums: bytes) -> Array:
    return np.frombuffer(checksums, _TYPE)


def sketch_of(checksums: Array) -> bytes:
    """The lowest checksums are a random sample of the texts, and the same one in every copy."""
    return np.unique(checksums)[:_SIZE].tobytes()


def overlap(first: bytes, second: bytes) -> tuple[float, float]:
    """Estimate which share of the smaller corpus's texts the other has too, and which of the larger's."""
    sketches = [unpacked(first), unpacked(second)]
    # A full sketch says nothing of the checksums above its last.
    highest = min((each[-1] for each in sketches if len(each) == _SIZE), default=np.inf)
    smaller, larger = sorted((each[each <= highest] for each in sketches), key=len)
    shared = len(np.intersect1d(smaller, larger))
    return shared / max(len(smaller), 1), shared / max(len(larger), 1)


class Identity(NamedTuple):
    """This tells a row from the others that have its text."""

    facts: str
    """These are the checksums of its other cells, as JSON."""
    copy: int
    """This many earlier rows had the same text and the same facts."""
    copies: int
    """This many rows had the same text."""
    line: int
    version: int | None = None
    """The corpus then had this version's texts. It and the rest are None if rows were left out."""
    alike: int | None = None
    """This many rows had the same text and the same facts."""
    text_before: int | None = None
    text_after: int | None = None
    """These are the checksums of the neighbouring rows' texts."""


@dataclass(frozen=True)
class Coding:
    """A coding is one code on one use. It keeps the whole text, so that it outlives any file."""

    text: str
    start: int
    end: int
    """This is 0 for a whole text."""
    code: str
    how: How
    guess: str | None
    """The product had suggested this code. It is empty for no suggestion, and None if it could not guess."""
    row: Identity


class Owner(NamedTuple):
    number: int
    location: str
    sketch: bytes

    @property
    def is_shared(self) -> bool:
        """Format 1 showed its codes to all corpora like it. They stay as they are, for each to copy."""
        return self.number < 0


_CODING_COLUMNS = ("text", "start", "end", "code", "how", "guess", *Identity._fields)
_TYPES = {
    "owners": {"location": "text", "sketch": "blob"},
    "names": {"name": "text", "description": "text"},
    "versions": {"checksums": "blob"},
    "codings": {"text": "blob"}
    | dict.fromkeys(("facts", "code", "how"), "text")
    | dict.fromkeys(("start", "end", "copy", "copies", "line"), "integer"),
}


class CodeStore:
    """One thread may use it at a time. Reading creates no file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._database = _in_memory()
        self._loaded: tuple[int, ...] | None = None

    def load(self) -> bool:
        """Read the file if it has changed, and say whether it had."""
        with self.failing("read"):
            if (stamp := self._stamp()) == self._loaded:
                return False
            self._database = _in_memory()
            if stamp and self.path.stat().st_size:
                with closing(sqlite3.connect(self.path, _BUSY_SECONDS)) as file:
                    file.execute("BEGIN").execute("PRAGMA schema_version")
                    file.backup(self._database)
            self._upgrade()
            self._refuse_damage()
            self._loaded = stamp
            return True

    @contextmanager
    def saving(self) -> Iterator[None]:
        """All that the block changes is saved, or none of it. The block must begin with `load`."""
        try:
            with self.failing("save"), changing_alone(self.path):
                yield
                with writing(self.path) as file:
                    file.write(self._database.serialize())
                self._loaded = self._stamp()
        except BaseException:
            self._loaded = None  # What was not saved must not show.
            raise

    def owners(self) -> list[Owner]:
        return [Owner(*each) for each in self._database.execute("SELECT * FROM owners ORDER BY abs(id)")]

    def own(self, location: str, sketch: bytes) -> int:
        """Give the number under which this corpus's codes are kept, and remember its sketch."""
        statement = (
            "INSERT OR REPLACE INTO corpora VALUES ((SELECT id FROM corpora WHERE location = ?), ?, ?)"
        )
        return self._insert(statement, (location, location, sketch))

    def version_of(self, checksums: bytes) -> int:
        known = self._database.execute("SELECT id FROM versions WHERE checksums = ?", (checksums,)).fetchone()
        return int(known[0]) if known else self._insert("INSERT INTO versions VALUES (NULL, ?)", (checksums,))

    def checksums_of(self, version: int) -> bytes:
        ((_, checksums),) = self._database.execute("SELECT * FROM versions WHERE id = ?", (version,))
        return bytes(checksums)

    def codings(self, owner: int) -> dict[int, Coding]:
        """They come by their numbers, the oldest first."""
        query = f"SELECT id, {', '.join(_CODING_COLUMNS)} FROM codings WHERE corpus = ? ORDER BY id"
        return {
            number: Coding(text.decode(errors="surrogatepass"), start, end, code, how, guess, Identity(*row))
            for number, text, start, end, code, how, guess, *row in self._database.execute(query, (owner,))
        }

    def names(self, owner: int) -> list[tuple[str, str, str | None]]:
        """Give each code's name, its description, and its new name if it has one. The oldest comes first."""
        query = "SELECT name, description, renamed_to FROM names WHERE corpus = ? ORDER BY rowid"
        return self._database.execute(query, (owner,)).fetchall()

    def add(self, owner: int, coding: Coding) -> int:
        values = (owner, coding.text.encode(errors="surrogatepass"), *astuple(coding)[1:-1], *coding.row)
        columns, places = ", ".join(_CODING_COLUMNS), ", ?" * len(_CODING_COLUMNS)
        return self._insert(f"INSERT INTO codings (corpus, {columns}) VALUES (?{places})", values)

    def remove(self, number: int) -> None:
        self._database.execute("DELETE FROM codings WHERE id = ?", (number,))

    def describe(self, owner: int, name: str, description: str, renamed_to: str | None = None) -> None:
        self._database.execute(
            "INSERT INTO names VALUES (?, ?, ?, ?) ON CONFLICT (corpus, name) "
            "DO UPDATE SET description = excluded.description, renamed_to = excluded.renamed_to",
            (owner, name, description, renamed_to),
        )

    def rename(self, owner: int, old: str, new: str) -> None:
        """The old name is remembered, since a note may be on a query that has it."""
        for table, column, condition in (
            ("codings", "code", "code = :old"),
            ("codings", "guess", "guess = :old"),
            ("names", "renamed_to", ":old IN (name, renamed_to)"),
        ):
            self._database.execute(
                f"UPDATE {table} SET {column} = :new WHERE {condition} AND corpus = :owner",
                {"old": old, "new": new, "owner": owner},
            )

    @contextmanager
    def failing(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise PoliteError(
                f"Cannot {verb} the codes in {self.path} ({error}). Check POLITE_TUI_DATA."
            ) from error
        except (sqlite3.Error, ValueError) as error:
            self._loaded = None
            raise PoliteError(
                f"Cannot {verb} the codes in {self.path} ({error}). The file is left as it is."
            ) from error

    def _insert(self, statement: str, values: tuple[object, ...]) -> int:
        return self._database.execute(statement, values).lastrowid or 0

    def _stamp(self) -> tuple[int, ...]:
        if not self.path.exists():
            return ()
        found = self.path.stat()
        return found.st_ino, found.st_mtime_ns, found.st_size

    def _upgrade(self) -> None:
        version = self._database.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise PoliteError(f"{self.path} was written by a newer polite-tui. Upgrade to use it.")
        self._database.executescript(f"{''.join(_STEPS[version:])} PRAGMA user_version = {FORMAT_VERSION}")

    def _refuse_damage(self) -> None:
        faults = [
            f"SELECT 1 FROM {table} WHERE typeof({column}) != '{kind}'"
            for table, columns in _TYPES.items()
            for column, kind in columns.items()
        ]
        faults += [
            "SELECT 1 FROM pragma_integrity_check WHERE integrity_check != 'ok'",
            "SELECT 1 FROM codings WHERE corpus NOT IN (SELECT id FROM owners)",
            "SELECT 1 FROM codings WHERE version NOTNULL AND version NOT IN (SELECT id FROM versions)",
        ]
        if any(self._database.execute(fault).fetchone() for fault in faults):
            raise ValueError("it is damaged")


def _in_memory() -> sqlite3.Connection:
    return sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)


def predecessors(owners: list[Owner], location: str, sketch: bytes) -> list[Owner]:
    """List those whose codes a corpus starts with, as a copy.

    That is the same corpus under another name, or else what format 1 would have shown it. A part of a
    corpus starts without codes, unless the whole is gone.
    """
    shared = [
        each
        for each in owners
        if each.is_shared and (each.location == location or overlap(each.sketch, sketch)[0] >= 0.5)
    ]
    if any(each.location == location for each in shared):
        return shared
    same = [
        each
        for each in owners
        if not each.is_shared and overlap(each.sketch, sketch)[not is_gone(each.location)] >= 0.5
    ]
    same.sort(key=lambda each: (is_gone(each.location), overlap(each.sketch, sketch)[1]))
    return same[-1:] or shared


def is_gone(location: str) -> bool:
    """A named corpus is always there."""
    return any(os.path.isabs(path) and not os.path.exists(path) for path in location.split("\n"))
