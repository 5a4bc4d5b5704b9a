"""The codes of the open corpus, and their agreement with others. Every change is saved before it shows."""

import difflib
import os
import shlex
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.uses import Uses, moved
from polite_tui.analysis.errors import PoliteError
from polite_tui.codes.rows import RowFinder, is_distinctive
from polite_tui.codes.store import (
    IN_MEMORY,
    CodeStore,
    Coding,
    How,
    Owner,
    checksums_of,
    is_gone,
    overlap,
    packed,
    predecessors,
    sketch_of,
    unpacked,
)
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
    given: dict[Item, Given] = field(default_factory=dict)
    number_of: dict[Item, int] = field(default_factory=dict)
    gone: dict[int, Coding] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)


class Codebook:
    """An item has at most one code. Nothing is read until a code is asked for."""

    def __init__(self, as_read: Corpus, location: str, warn: Callable[[str], None]) -> None:
        """`location` is the corpus's path or name, and is empty for one that is only in memory."""
        self._corpus, self._given_location, self._warn = as_read, location, warn
        self._store = CodeStore(data_folder() / "codes.sqlite")
        self._finder, self._lock = RowFinder(as_read), threading.RLock()
        self._contents = _Contents()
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
        return list(self._current().gone.values())

    def descriptions(self) -> dict[str, str]:
        """Give each code's description, in the order in which the codes were made."""
        with self._lock:
            return dict(self._current().descriptions)

    def renamed(self) -> dict[str, str]:
        """Give the new name for each old one, which a note's query may still have."""
        return dict(self._current().renamed)

    def counts(self) -> Counter[str]:
        return Counter(each.code for each in self.given().values())

    def spelt(self, name: str) -> str:
        """A name that differs from a code's only in case or spacing means that code."""
        name = " ".join(name.split())
        return next((known for known in self.descriptions() if known.casefold() == name.casefold()), name)

    def current_name(self, name: str) -> str:
        """Give the code that has this name, or had it before it was renamed."""
        name = self.spelt(name)
        return name if name in self.descriptions() else self.renamed().get(name.casefold(), name)

    def require(self, name: str) -> str:
        known, name = self.descriptions(), self.current_name(name)
        if name in known:
            return name
        if not known:
            advice = self.offer() or "Press C in a list of uses, or run `codes add`."
            raise PoliteError(f"{self._corpus.name} has no codes yet. {advice}")
        near = difflib.get_close_matches(name, known) or list(known)
        raise PoliteError(f"There is no code {name!r}. Try {', '.join(near)}.")

    def offer(self) -> str:
        """Say which other corpus has codes that this one may want.

        That is any with its texts if it has no codes, or else a later version that has taken its place.
        """
        with self._lock, self._store.failing("read"):
            own, counts = self._current(), Counter[str]()
            for location in {each.location for each in self._store.owners()} - {self._location}:
                if own.descriptions and not is_gone(location):
                    continue
                owners = self._owners_at(location)
                theirs, latest = self._read(owners), max(own.number_of.values(), default=0)
                found = [
                    item
                    for item, number in theirs.number_of.items()
                    if number > latest and theirs.given[item] != own.given.get(item)
                ]
                is_related = overlap(owners[-1].sketch, self._sketch)[0] >= 0.5
                if is_related or any(is_distinctive(self._corpus.texts[item.row]) for item in found):
                    counts[location] = len(found)
        for location, count in (+counts).most_common():
            if location and "\n" not in location and not location.startswith(IN_MEMORY):
                command = f"codes add {shlex.quote(location)}"
                return f"{count:,} codes of another corpus are on texts of this one. `{command}` copies them."
        return ""

    def codes_at(self, location: str) -> tuple[dict[Item, Given], dict[str, str]] | None:
        """Give another corpus's codes on this one's texts, and their descriptions, if it is coded."""
        with self._lock, self._store.failing("read"):
            self._current()
            if location == self._given_location or not (owners := self._owners_at(_storable(location))):
                return None
            theirs = self._read(owners)
            return theirs.given, theirs.descriptions

    def change(self, changes: Changes) -> Changes:
        """Save these changes together, and return those that would undo them."""
        with self._saving() as owner:
            before = {item: self._contents.given.get(item) for item in changes}
            self._change(owner, changes)
            return before

    def describe(self, name: str, description: str) -> None:
        """This makes the code if it is new."""
        with self._saving() as owner:
            self._store.describe(owner, name, description)
            self._contents.descriptions[name] = description

    def rename(self, old: str, new: str) -> None:
        """If a code already has the new name, the two are merged, and so are their descriptions."""
        with self._saving() as owner:
            both = dict.fromkeys(self._contents.descriptions.get(name, "") for name in (new, old))
            self._store.rename(owner, old, new)
            self._store.describe(owner, new, " / ".join(filter(None, both)))
            self._contents = self._read(self._own())

    @cached_property
    def _sketch(self) -> bytes:
        """It is of the texts as written, so that a better reader does not make another corpus of them."""
        written = self._corpus.as_written
        return sketch_of(checksums_of(written.get(row, text) for row, text in enumerate(self._corpus.texts)))

    @cached_property
    def _location(self) -> str:
        return _storable(self._given_location) or IN_MEMORY + self._corpus.texts_digest

    def _own(self) -> list[Owner]:
        return [each for each in self._owners_at(self._location) if not each.is_shared]

    def _owners_at(self, location: str) -> list[Owner]:
        there = [each for each in self._store.owners() if each.location == location]
        return [each for each in there if not each.is_shared] or there

    def _current(self) -> _Contents:
        with self._lock, self._store.failing("read"):
            if self._load() and not self._own() and self._predecessors():
                with self._saving():
                    pass
            return self._contents

    def _load(self) -> bool:
        if has_changed := self._store.load():
            self._contents = self._read(self._own())
            self._changes += 1
        return has_changed

    def _predecessors(self) -> list[Owner]:
        owners = self._store.owners()
        return predecessors(owners, self._location, self._sketch) if owners else []

    @contextmanager
    def _saving(self) -> Iterator[int]:
        """Give the corpus's number in the store. No other explorer can change the codes meanwhile."""
        with self._lock, self._store.saving():
            self._load()
            self._changes += 1
            inherited = [] if self._own() else self._predecessors()
            owner = self._store.own(self._location, self._sketch)
            if inherited:
                self._inherit(owner, inherited)
            yield owner

    def _inherit(self, owner: int, predecessors: list[Owner]) -> None:
        """A code without a row comes along only if it could have no other home."""
        theirs = self._read(predecessors)
        for each in predecessors:
            for name in self._store.names(each.number):
                self._store.describe(owner, *name)
            if each.location == self._location or is_gone(each.location):
                for number in sorted(self._store.codings(each.number).keys() & theirs.gone.keys()):
                    self._store.add(owner, theirs.gone[number])
        self._contents = self._read(self._own())
        self._change(owner, theirs.given)
        if theirs.given and all(each.location != self._location for each in predecessors):
            source = predecessors[-1].location
            self._warn(
                f"{self._corpus.name} has taken a copy of {len(theirs.given):,} codes from "
                f"{'a table in memory' if source.startswith(IN_MEMORY) or not source else source}, which has "
                "the same texts. From now on each has its own."
            )

    def _change(self, owner: int, changes: Changes) -> None:
        contents = self._contents
        version = None if self._corpus.where else self._store.version_of(self._all_checksums)
        for name in dict.fromkeys(each.code for each in changes.values() if each):
            if name not in contents.descriptions:
                self._store.describe(owner, name, "")
                contents.descriptions[name] = ""
        for item, given in changes.items():
            if contents.given.pop(item, None):
                self._store.remove(contents.number_of.pop(item))
            if given:
                text, row = self._corpus.texts[item.row], self._finder.identity_of(item.row, version)
                contents.number_of[item] = self._store.add(
                    owner, Coding(text, item.start, item.end, *given, row)
                )
                contents.given[item] = given

    @cached_property
    def _all_checksums(self) -> bytes:
        return packed(np.append(self._finder.checksums, checksums_of(self._corpus.as_written.values())))

    def _read(self, owners: Sequence[Owner]) -> _Contents:
        contents, codings = _Contents(), dict[int, Coding]()
        for owner in owners:
            codings |= self._store.codings(owner.number)
            for name, description, renamed_to in self._store.names(owner.number):
                if renamed_to:
                    contents.renamed[name.casefold()] = renamed_to
                else:
                    contents.descriptions[name] = description
        rows = self._finder.rows_of(codings.values(), lambda at: unpacked(self._store.checksums_of(at)))
        for number, coding in sorted(codings.items()):
            row = rows.get((coding.text, coding.row))
            span = row is not None and moved((coding.start, coding.end), coding.text, self._corpus.texts[row])
            if row is None or not span:
                contents.gone[number] = coding
                continue
            item = Item(row, *span)
            if earlier := contents.number_of.get(item):  # Two coded rows have become one.
                contents.gone[earlier] = codings[earlier]
            contents.given[item] = Given(coding.code, coding.how, coding.guess)
            contents.number_of[item] = number
        return contents


def _storable(location: str) -> str:
    return os.fsencode(location).decode(errors="backslashreplace")


def items_of(uses: Uses) -> list[Item]:
    """The uses must be in the rows of the file."""
    return [Item(row, *span) for row, span in zip(uses.rows.tolist(), uses.spans.tolist(), strict=True)]


def uses_of(as_read: Corpus, items: list[Item]) -> Uses:
    table = np.array(items, int).reshape(-1, 3)
    return Uses(as_read, table[:, 0], table[:, 1:])


@dataclass(frozen=True)
class Agreement:
    n: int
    """Both coders have coded this many items."""
    agreement: float
    kappa: float | None
    """Cohen's κ is undefined when both have used one code alone."""
    disagreements: list[tuple[Item, str, str]]
    """Each has the user's code, and then the other coder's."""


def agreement_with(book: Codebook, theirs: Mapping[Item, Given]) -> Agreement:
    from sklearn.metrics import cohen_kappa_score

    ours = book.given()
    both = [(item, ours[item].code, theirs[item].code) for item in sorted(ours.keys() & theirs.keys())]
    if not both:
        raise PoliteError(
            f"None of the file's {len(theirs):,} codes is on an item that you have coded, "
            "so there is no agreement to measure. Both of you must code the same lines and spans."
        )
    _, first, second = zip(*both, strict=True)
    kappa = float(cohen_kappa_score(first, second)) if len({*first, *second}) > 1 else None
    disagreements = [each for each in both if each[1] != each[2]]
    return Agreement(len(both), 1 - len(disagreements) / len(both), kappa, disagreements)


@dataclass(frozen=True)
class Checks:
    """The user has coded some items that were drawn at random, without seeing what was suggested."""

    code: str
    checked: int
    coded: int
    """The user gave the code to this many of them."""
    suggested: int
    both: int

    @classmethod
    def of(cls, code: str, given: Iterable[Given]) -> "Checks":
        checks = [(each.code == code, each.guess == code) for each in given if is_check(each)]
        coded, suggested = sum(mine for mine, _ in checks), sum(guessed for _, guessed in checks)
        return cls(code, len(checks), coded, suggested, checks.count((True, True)))

    @property
    def agreed(self) -> int:
        """In this many, the user and the product agree on whether the code applies."""
        return self.checked - self.coded - self.suggested + 2 * self.both


def is_check(given: Given) -> bool:
    return given.how == "random" and given.guess is not None
