"""CSV and TSV rows that a spreadsheet opens without running anything."""

import csv
import io
from collections.abc import Iterable

from polite_tui.export.tables import harmless


def spreadsheet_row(cells: Iterable[object], separator: str) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=separator, lineterminator="\n").writerow(map(_cell, cells))
    return line.getvalue()


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = harmless(value)
    # An apostrophe makes a spreadsheet read what would be a formula as text.
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not text.removeprefix("-").isdigit()
    return f"'{text}" if is_formula else text
