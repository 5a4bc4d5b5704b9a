"""Reading a table of codes, from a spreadsheet or from a second coder."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from polite_tui.analysis.corpus.cells import column_key
from polite_tui.analysis.corpus.corpus import Corpus, Skipped
from polite_tui.analysis.corpus.values import parse_number
from polite_tui.analysis.corpus.words import split_words, word_spans
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.formats.choosing import read_sheet
from polite_tui.analysis.reading.own_tables import remove_guards
from polite_tui.codes.book import Agreement, Codebook, Given, Item, agreement_with
from polite_tui.codes.rows import is_distinctive


class _BadRowError(Exception):
    """Its message goes on from "Line 7"."""


@dataclass(frozen=True)
class Added:
    added: int
    """This many items got a code, or another one than they had."""
    replaced: int
    unchanged: int


@dataclass
class CodeTable:
    codes: dict[Item, Given] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    """These lines are those of the table, not of the corpus."""

    def add_to(self, book: Codebook) -> Added:
        had = book.given()
        new = {
            item: each for item, each in self.codes.items() if item not in had or had[item].code != each.code
        }
        if new:
            book.change(new)
        for name, description in self.descriptions.items():
            if description:
                book.describe(name, description)
        return Added(len(new), len(new.keys() & had.keys()), len(self.codes) - len(new))

    def agreement_with(self, book: Codebook) -> Agreement:
        return agreement_with(book, self.codes)


def read_codes(path: Path, as_read: Corpus, book: Codebook) -> CodeTable:
    sheet = read_sheet(path, Reading(text_column="code", id_column="line"))
    remove_guards(sheet)
    columns = list(map(column_key, sheet.columns))
    if missing := [name for name in ("line", "code") if name not in columns]:
        raise sheet.asking(
            f"{path.name} has no column called {' or '.join(missing)}. A table of codes needs line and code, "
            "and for a use also start and end."
        )
    locator, table, line_of = _Locator(as_read), CodeTable(), dict[Item, int]()
    spellings = {name.casefold(): name for name in book.descriptions()}
    for row in sheet.rows:
        cells = dict(zip(columns, row.cells, strict=True))
        name = " ".join(cells["code"].split())
        try:
            if row.fault or not name:
                raise _BadRowError(row.fault or "has no code")
            item, code = locator.item(cells), spellings.setdefault(name.casefold(), name)
            if table.codes.setdefault(item, Given(code, "file")).code != code:
                raise _BadRowError(f"gives a second code to what line {line_of[item]} has coded")
        except _BadRowError as error:
            table.skipped.append(Skipped(row.line, str(error)))
            continue
        line_of.setdefault(item, row.line)
        if description := cells.get("description", "").strip():
            table.descriptions[code] = description
    return table


class _Locator:
    def __init__(self, as_read: Corpus) -> None:
        self._corpus = as_read
        self._rows_on: dict[int, list[int]] = defaultdict(list)
        for row, line in enumerate(as_read.lines.tolist()):
            self._rows_on[line].append(row)

    @cached_property
    def _rows_with(self) -> dict[tuple[str, ...], list[int]]:
        rows = defaultdict(list)
        for row, text in enumerate(self._corpus.texts):
            rows[tuple(split_words(text))].append(row)
        return rows

    def item(self, cells: dict[str, str]) -> Item:
        row = self._row(cells)
        if not (cells.get("start", "").strip() or cells.get("end", "").strip()):
            return Item(row)
        start, end = _whole_number(cells, "start"), _whole_number(cells, "end")
        if start == end == 0:
            return Item(row)
        text = self._corpus.texts[row]
        starts, ends = zip(*word_spans(text), strict=True)
        if not 0 <= start < end <= len(text):
            raise _BadRowError(f"has the span {start}–{end}, but its text has {len(text)} characters")
        if start not in starts or end not in ends:
            raise _BadRowError(f"has the span {start}–{end}, which is {text[start:end]!r} and no whole words")
        return Item(row, start, end)

    def _row(self, cells: dict[str, str]) -> int:
        line, corpus = _whole_number(cells, "line"), self._corpus
        rows = on_line = self._rows_on.get(line, [])
        # A spreadsheet may change a text's spacing, so only its words are compared.
        if words := split_words(cells.get("text", "")):
            rows = [row for row in rows if split_words(corpus.texts[row]) == words]
        if cells.get("file") and "file" in corpus.columns:
            rows = [row for row in rows if corpus.columns["file"][row] == cells["file"]]
        # The table may be of the rows in another order, or of a whole of which this corpus is a part.
        if not rows and is_distinctive(cells.get("text", "")) and len(self._rows_with[tuple(words)]) == 1:
            rows = self._rows_with[tuple(words)]
        if not (rows or on_line):
            raise _BadRowError(f"names line {line}, on which {corpus.title} has no text")
        if not rows:
            raise _BadRowError(f"has another text than line {line} of {corpus.name}, which may have changed")
        if len(rows) > 1:
            raise _BadRowError(
                f"names line {line}, which {len(rows)} texts share. Add a text or a file column"
            )
        return rows[0]


def _whole_number(cells: dict[str, str], column: str) -> int:
    cell = cells.get(column, "").strip()
    number = parse_number(cell)
    if number is None or not number.is_integer():
        raise _BadRowError(
            f"has {cell!r} for its {column}, which is no whole number" if cell else f"has no {column}"
        )
    return int(number)
