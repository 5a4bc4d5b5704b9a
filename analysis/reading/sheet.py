"""What every format is read into: named columns of strings, each row with its line number."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from polite_tui.analysis.corpus import limits
from polite_tui.analysis.corpus.cells import column_key
from polite_tui.analysis.corpus.column import Column, Holds, Notation
from polite_tui.analysis.reading.columns import Reading, ReadingError

_RATERS_IDS = re.compile(r"turk ?id ?\d*|meta\.annotations(\..*)?")
"""The Stanford corpus's columns that identify the people who rated it."""
_MOST_LISTED, _LONGEST_LISTED = 40, 200
_MOST_LINES = 20
_NULL_OBJECTS = ("nan", "NaT", "<NA>")
"""NumPy and pandas print their missing values so."""


@dataclass(slots=True)
class SheetRow:
    line: int
    cells: list[str]
    fault: str | None = None
    """The reason why the row's cells cannot be trusted, if there is one."""
    file: str = ""
    """The name of the row's file. It is empty unless several files are joined."""
    extra_cells: Sequence[str] = ()
    """The cells that stand beyond the header's last column."""
    written: str = ""
    """A turn starts with this line of its transcript, which a stored note or code may be on."""


@dataclass
class Sheet:
    columns: list[str]
    rows: list[SheetRow]
    notes: list[str]
    """Sentences that say how the sheet was read."""
    notices: list[str] = field(default_factory=list)
    """Warnings for the user, about a guess or an option that has no effect."""
    class_names: dict[str, list[str]] = field(default_factory=dict)
    """For each column, the classes that the file's metadata lists, in the file's order."""
    has_header_row: bool = False
    defaults: dict[str, str] = field(default_factory=dict)
    """The format itself sets these fields of a `Reading`, unless the user does."""
    meanings: dict[str, str] = field(default_factory=dict)
    """For some columns, a sentence that says what their scores or labels mean."""
    decimal_mark: str | None = "."
    """The format or the numbers of all columns show this one. It settles a cell such as `1.500`."""
    set_aside: dict[str, str] = field(default_factory=dict)
    """These columns are no part of the design, each for the reason given."""

    def with_defaults(self, how: Reading) -> Reading:
        unset: dict[str, Any] = {name: each for name, each in self.defaults.items() if not getattr(how, name)}
        if how.label_column or how.score_column not in (None, self.defaults.get("score_column")):
            for name in ("score_column", "cut", "label_names"):
                unset.pop(name, None)
        return replace(how, **unset)

    def cells_of(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    def notation(self, how: Reading) -> Notation:
        return Notation(tuple(how.missing), tuple(how.levels), self.decimal_mark)

    def column(self, column: int, how: Reading, holds: Holds | None = None) -> Column:
        return Column.of(self.columns[column], self.cells_of(column), self.notation(how), holds)

    def ids_in(self, column: int, how: Reading) -> Column:
        ids = self.column(column, how, "names")
        ids.require_trust()
        return ids

    def report(self, what: str, rows: Sequence[int], consequence: str) -> None:
        """Warn of the rows at these positions, if there are any, and name their lines."""
        if not rows:
            return
        listed = (self.rows[row] for row in rows[:_MOST_LINES])
        lines = ", ".join(f"{row.line} of {row.file}" if row.file else str(row.line) for row in listed)
        more = f" and {len(rows) - _MOST_LINES:,} more" if len(rows) > _MOST_LINES else ""
        noun = "line" if len(rows) == 1 else "lines"
        self.notices.append(f"{what}: {len(rows):,}, on {noun} {lines}{more}. {consequence}")

    def add_column(self, title: str, cells: list[str]) -> None:
        self.columns.append(title)
        for row, cell in zip(self.rows, cells, strict=True):
            row.cells.append(cell)

    def asking(self, message: str) -> ReadingError:
        """Make an error that lists the columns, so that the user can choose one."""
        listed = ", ".join(repr(name[:_LONGEST_LISTED]) for name in self.columns[:_MOST_LISTED] if name)
        return ReadingError(f"{message} The columns are: {listed}.")

    def drop_raters_ids(self) -> None:
        for column, name in enumerate(self.columns):
            if _RATERS_IDS.fullmatch(column_key(name)):
                self.blank(column)

    def blank(self, column: int) -> None:
        """Empty a column and its name instead of removing it, so that the others keep their numbers."""
        self.columns[column] = ""
        for row in self.rows:
            row.cells[column] = ""


def limited(rows: Iterable[SheetRow], name: str) -> list[SheetRow]:
    """List the rows, and refuse them as soon as they pass a limit."""
    kept: list[SheetRow] = []
    size = cells = 0
    for count, row in enumerate(rows):
        size += len("".join(row.cells)) + len(row.cells)
        cells += len(row.cells)
        if size > limits.MAX_BYTES or count > limits.MAX_ROWS or cells > limits.MAX_CELLS:
            limits.check_size(name, size=size, rows=count, cells=cells)
        kept.append(row)
    return kept


def cell_of(value: object) -> str:
    if isinstance(value, str):
        return value
    if getattr(value, "ndim", 0):
        value = value.tolist()  # type: ignore[attr-defined]
    if isinstance(value, list) and len(value) <= 1:
        return cell_of(value[0]) if value else ""
    return "" if value is None or str(value) in _NULL_OBJECTS else str(value)
