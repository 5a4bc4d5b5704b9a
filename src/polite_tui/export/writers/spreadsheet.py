"""CSV and TSV rows that a spreadsheet opens without running anything."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain, count

from polite_tui.analysis.reading.formula_guard import guarded
from polite_tui.present.tables import harmless

SEPARATORS = {"csv": ",", "tsv": "\t"}
_NO_BREAK = re.compile(r"[^\n\t]+")


def spreadsheet(rows: Iterable[Iterable[object]], format: str, *, keep_lines: bool = False) -> str:
    """A cell is one line, unless `keep_lines` says that the rows are the user's own."""
    return "".join(spreadsheet_row(row, SEPARATORS[format], keep_lines) for row in rows)


def beside(ours: Sequence[str], theirs: Iterable[str]) -> list[str]:
    """Our headings, then the user's. One of theirs that is taken gets a number."""
    headings = list(ours)
    for name in theirs:
        numbered = chain([name], (f"{name}_{number}" for number in count(2)))
        headings.append(next(each for each in numbered if each not in headings))
    return headings


def spreadsheet_row(cells: Iterable[object], separator: str, keep_lines: bool = False) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=separator, lineterminator="\n").writerow(
        _cell(cell, keep_lines) for cell in cells
    )
    return line.getvalue()


def _cell(value: object, keep_lines: bool) -> object:
    if not isinstance(value, str):
        return value
    text = _NO_BREAK.sub(lambda run: harmless(run[0]), value) if keep_lines else harmless(value)
    return guarded(text)
