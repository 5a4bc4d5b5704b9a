"""Finding a coded row again. Rows that have the same text are told apart by their other cells."""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.turns import Turn
from polite_tui.codes.store import Coding

Facts = dict[str, int]


class Identity(NamedTuple):
    """A coding's fields of the same names hold these."""

    facts: str
    copy: int
    copies: int
    line: int

    @classmethod
    def of(cls, coding: Coding) -> "Identity":
        return cls(coding.facts, coding.copy, coding.copies, coding.line)


class RowFinder:
    def __init__(self, as_read: Corpus) -> None:
        self._corpus = as_read
        self._identities: dict[int, Identity] = {}

    def identity_of(self, row: int) -> Identity:
        if row not in self._identities:
            text_of = self._corpus.distinct.of_row
            copies, seen = np.flatnonzero(text_of == text_of[row]).tolist(), Counter[str]()
            for copy in copies:
                facts = json.dumps(self._facts(copy), sort_keys=True)
                self._identities[copy] = Identity(
                    facts, seen[facts], len(copies), int(self._corpus.lines[copy])
                )
                seen[facts] += 1
        return self._identities[row]

    def rows_of(self, codings: Iterable[Coding]) -> dict[tuple[str, Identity], int]:
        """Give the row of each text and identity that the corpus still has."""
        wanted: dict[str, list[Identity]] = defaultdict(list)
        for text, identity in dict.fromkeys((each.text, Identity.of(each)) for each in codings):
            wanted[text].append(identity)
        rows_with: dict[str, list[int]] = defaultdict(list)
        for row, text in (
            chain(enumerate(self._corpus.texts), self._corpus.as_written.items()) if wanted else ()
        ):
            if text in wanted:
                rows_with[text].append(row)
        return {
            (text, identity): row
            for text, rows in rows_with.items()
            for identity, row in self._among_copies(wanted[text], rows).items()
        }

    def _among_copies(self, identities: list[Identity], rows: list[int]) -> dict[Identity, int]:
        facts_of = {row: self._facts(row) for row in rows}
        found: dict[Identity, int] = {}
        for identity in identities:
            saved = json.loads(identity.facts)
            alike = [row for row in rows if not _differences(saved, facts_of[row])]
            if identity.copy < len(alike):
                found[identity] = alike[identity.copy]
        if self._corpus.where:  # A row that matches nothing may only have been left out.
            return found
        for identity in identities:
            if identity not in found and len(rows) >= identity.copies:
                found[identity] = self._edited_row(identity, facts_of, set(found.values()))
        return found

    def _edited_row(self, identity: Identity, facts_of: dict[int, Facts], taken: set[int]) -> int:
        saved, lines = json.loads(identity.facts), self._corpus.lines
        return min(
            facts_of,
            key=lambda row: (
                _differences(saved, facts_of[row]),
                row in taken,
                abs(lines[row] - identity.line),
            ),
        )

    def _facts(self, row: int) -> Facts:
        corpus = self._corpus
        cells = {f"column {name}": column[row] for name, column in corpus.columns.items()}
        if corpus.scores is not None:
            cells["score"] = f"{corpus.scores[row]:.6g}"
        else:
            cells["label"] = corpus.labels.name_of(corpus.label_of[row]) or ""
        if corpus.speakers:
            cells["speaker"] = corpus.speakers[row]
        if conversations := corpus.conversations:
            previous = Turn(conversations, int(conversations.turn_of_row[row])).previous
            cells["answers"] = previous.text if previous else ""
        return {name: zlib.crc32(cell.encode(errors="surrogatepass")) for name, cell in cells.items()}


def _differences(saved: Facts, now: Facts) -> int:
    """A column that was added or removed since is no difference."""
    return sum(saved[name] != now[name] for name in saved.keys() & now.keys())
