"""What every format is read into: named columns of strings, each row with its line number."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from polite_tui.analysis.corpus.cells import column_key
from polite_tui.analysis.corpus.limits import check_size
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import ReadingError

MAX_CELLS = 50_000_000
_RATERS_IDS = re.compile(r"turk ?id ?\d*|meta\.annotations(\..*)?")
"""The Stanford corpus's columns that identify the people who rated it."""
_MOST_LISTED, _LONGEST_LISTED = 40, 200
_MISSING = ("nan", "NaT", "<NA>")


@dataclass(slots=True)
class Row:
    line: int
    cells: list[str]
    fault: str | None = None
    """The reason why the row's cells cannot be trusted, if there is one."""
    file: str = ""
    """The name of the row's file. It is empty unless several files are joined."""
    extra_cells: Sequence[str] = ()
    """The cells that stand beyond the header's last column."""


@dataclass
class Sheet:
    columns: list[str]
    rows: list[Row]
    notes: list[str]
    """Sentences that say how the sheet was read."""
    notices: list[str] = field(default_factory=list)
    """Warnings for the user, about a guess or an option that has no effect."""
    class_names: dict[str, list[str]] = field(default_factory=dict)
    """For each column, the classes that the file's metadata lists, in the file's order."""
    has_header_row: bool = False

    def cells_of(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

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


def limited(rows: Iterable[Row], name: str) -> list[Row]:
    """List the rows, and refuse them as soon as they pass a limit."""
    kept: list[Row] = []
    size = cells = 0
    for count, row in enumerate(rows):
        size += sum(map(len, row.cells)) + len(row.cells)
        cells += len(row.cells)
        check_size(name, size=size, rows=count)
        check_cells(name, cells)
        kept.append(row)
    return kept


def check_cells(name: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise CorpusError(f"{name} has more than the limit of {MAX_CELLS:,} cells. Use a part of it.")


def cell_of(value: object) -> str:
    if isinstance(value, str):
        return value
    if getattr(value, "ndim", 0):
        value = value.tolist()  # type: ignore[attr-defined]
    if isinstance(value, list) and len(value) <= 1:
        return cell_of(value[0]) if value else ""
    return "" if value is None or str(value) in _MISSING else str(value)
