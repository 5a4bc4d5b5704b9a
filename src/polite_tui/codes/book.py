"""The codes of the corpus that is open. Every change is saved before it shows."""

import difflib
import threading
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.rewording import moved
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.errors import PoliteError
from polite_tui.codes.rows import Identity, RowFinder
from polite_tui.codes.sketch import are_one_corpus, sketch_of
from polite_tui.codes.store import CodeStore, Coding, How
from polite_tui.folders import data_folder


class Item(NamedTuple):
    """An item is one use in one row of the file, or with an empty span the row's whole text."""

    row: int
    start: int = 0
    end: int = 0


class Given(NamedTuple):
    code: str
    how: How
    guess: str | None = None


Changes = Mapping[Item, Given | None]
"""None takes an item's code away."""


@dataclass
class _Contents:
    corpora: list[int] = field(default_factory=list)
    """The store knows this corpus, and its earlier versions, by these numbers."""
    given: dict[Item, Given] = field(default_factory=dict)
    number_of: dict[Item, int] = field(default_factory=dict)
    gone: list[Coding] = field(default_factory=list)
    descriptions: dict[str, str] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)


class Codebook:
    """An item has at most one code. Nothing is read until a code is asked for."""

    def __init__(self, as_read: Corpus, location: str) -> None:
        """`location` is the corpus's path or name, and is empty for one that is only in memory."""
        self._corpus, self._location = as_read, location
        self._store = CodeStore(data_folder() / "codes.sqlite")
        self._finder, self._lock = RowFinder(as_read), threading.RLock()
        self._contents = _Contents()
        self._read_at: int | None = None
        self._changes = 0

    @property
    def version(self) -> int:
        """This number grows with every change to the codes."""
        self._current()
        return self._changes

    def given(self) -> dict[Item, Given]:
        """The item that was coded last comes last."""
        with self._lock:
            return dict(self._current().given)

    def code_of(self, item: Item) -> str | None:
        given = self._current().given.get(item)
        return given and given.code

    def gone(self) -> list[Coding]:
        """List the codes whose rows the corpus no longer has, or that --where leaves out."""
        return list(self._current().gone)

    def descriptions(self) -> dict[str, str]:
        """Give each code's description, in the order in which the codes were made."""
        with self._lock:
            return dict(self._current().descriptions)

    def counts(self) -> Counter[str]:
        return Counter(each.code for each in self.given().values())

    def spelt(self, name: str) -> str:
        """A name that differs from a code's only in case or spacing means that code."""
        name = " ".join(name.split())
        return next((known for known in self.descriptions() if known.casefold() == name.casefold()), name)

    def require(self, name: str) -> str:
        """Give the code that has this name, or had it before it was renamed."""
        known, name = self.descriptions(), self.spelt(name)
        name = name if name in known else self._current().renamed.get(name.casefold(), name)
        if name in known:
            return name
        if not known:
            raise PoliteError(
                f"{self._corpus.name} has no codes yet. Press C in a list of uses, or run `codes add`."
            )
        near = difflib.get_close_matches(name, known) or list(known)
        raise PoliteError(f"There is no code {name!r}. Try {', '.join(near)}.")

    def change(self, changes: Changes) -> Changes:
        """Save these changes together, and return those that would undo them."""
        with self._saving() as contents:
            before = {item: contents.given.get(item) for item in changes}
            for name in dict.fromkeys(each.code for each in changes.values() if each):
                if name not in contents.descriptions:
                    self._store.describe(contents.corpora, name, "")
                    contents.descriptions[name] = ""
            for item, given in changes.items():
                if contents.given.pop(item, None):
                    self._store.remove(contents.number_of.pop(item))
                if given:
                    text, identity = self._corpus.texts[item.row], self._finder.identity_of(item.row)
                    coding = Coding(text, item.start, item.end, *identity, *given)
                    contents.number_of[item] = self._store.add(contents.corpora[-1], coding)
                    contents.given[item] = given
            return before

    def describe(self, name: str, description: str) -> None:
        """This makes the code if it is new."""
        with self._saving() as contents:
            self._store.describe(contents.corpora, name, description)
            contents.descriptions[name] = description

    def rename(self, old: str, new: str) -> None:
        """If a code already has the new name, the two are merged, and so are their descriptions."""
        with self._saving() as contents:
            both = dict.fromkeys(contents.descriptions.get(name, "") for name in (new, old))
            self._store.rename(contents.corpora, old, new)
            self._store.describe(contents.corpora, new, " / ".join(filter(None, both)))
            self._read_at = None

    @cached_property
    def _sketch(self) -> bytes:
        return sketch_of(self._corpus.texts)

    @contextmanager
    def _saving(self) -> Iterator[_Contents]:
        """Give the contents as they are now, while no other explorer can change them."""
        with self._lock:
            try:
                with self._store.transaction(saving=True):
                    if (revision := self._store.revision()) != self._read_at:
                        self._read(revision)
                    contents, own = self._contents, self._store.number_of(self._location, self._sketch)
                    contents.corpora = [*(each for each in contents.corpora if each != own), own]
                    yield contents
            except BaseException:
                self._contents, self._read_at = _Contents(), None  # What was not saved must not show.
                raise
            finally:
                self._changes += 1

    def _current(self) -> _Contents:
        with self._lock:
            if (revision := self._store.revision()) != self._read_at:
                with self._store.transaction(saving=False):
                    self._read(revision)
            return self._contents

    def _read(self, revision: int | None) -> None:
        contents = _Contents()
        for number, location, sketch in self._store.corpora():
            if (location and location == self._location) or are_one_corpus(sketch, self._sketch):
                contents.corpora.append(number)
        for name, description, renamed_to in self._store.names(contents.corpora):
            if renamed_to:
                contents.renamed[name.casefold()] = renamed_to
            else:
                contents.descriptions[name] = description
        codings = self._store.codings(contents.corpora)
        rows = self._finder.rows_of(codings.values())
        for number, coding in codings.items():
            row = rows.get((coding.text, Identity.of(coding)))
            span = row is not None and moved((coding.start, coding.end), coding.text, self._corpus.texts[row])
            if row is None or not span:
                contents.gone.append(coding)
                continue
            item = Item(row, *span)
            if item in contents.given:  # Two coded rows have become one. The later code takes it.
                contents.gone.append(codings[contents.number_of[item]])
            contents.given[item] = Given(coding.code, coding.how, coding.guess)
            contents.number_of[item] = number
        self._contents, self._read_at = contents, revision
        self._changes += 1


def items_of(uses: Uses) -> list[Item]:
    """The uses must be in the rows of the file."""
    return [Item(row, *span) for row, span in zip(uses.rows.tolist(), uses.spans.tolist(), strict=True)]


def uses_of(as_read: Corpus, items: list[Item]) -> Uses:
    table = np.array(items, int).reshape(-1, 3)
    return Uses(as_read, table[:, 0], table[:, 1:])
