"""Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import compress
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from polite_tui.analysis.corpus.cells import column_key
from polite_tui.analysis.corpus.limits import check_size
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import Reading, count_names
from polite_tui.analysis.reading.formats.delimited import HEADER_WITHIN, name_columns
from polite_tui.analysis.reading.formats.source import Source
from polite_tui.analysis.reading.sheet import Sheet, SheetRow, cell_of, limited

_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell [^>]*?ref="([A-Z]+\d+:[A-Z]+\d+)"')
_HIDDEN = re.compile(rb'<(?:\w+:)?row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d+)"')


def read_workbook(source: Source, how: Reading) -> Sheet:
    """Read the visible worksheet whose header has the most usual names."""
    if source.data.startswith(_ENCRYPTED):
        has_password = "EncryptedPackage".encode("utf-16-le") in source.data
        cause = "has a password" if has_password else "is an old .xls file"
        raise CorpusError(f"{source.name} {cause}. Open it, and save a copy as .xlsx with no password.")
    parts = zipfile.ZipFile(io.BytesIO(source.data)).infolist()
    check_size(source.name, size=sum(part.file_size for part in parts))

    def names_in(page: Any) -> int:
        counts = (count_names(row.cells, how.known_names) for row in _rows(page, HEADER_WITHIN))
        return max(counts, default=-1)

    # openpyxl warns about styles and extensions, which do not matter here.
    with warnings.catch_warnings(action="ignore"):
        reader = ExcelReader(io.BytesIO(source.data), read_only=True, data_only=True)
        reader.read()
        pages = reader.wb.worksheets
        page = max(pages, key=lambda page: (page.sheet_state == "visible", names_in(page)))
        rows = limited(_rows(page), source.name)
        # Only its other mode tells of merged cells and hidden rows, and that takes far more memory.
        part = next(link.target for each, link in reader.parser.find_sheets() if each.name == page.title)
    layout = reader.archive.read(part)
    _fill_merged_cells(rows, layout)
    sheet = name_columns(rows, source.name, how, f"Excel workbook, sheet {page.title!r} (of {len(pages)}).")
    _mark_hidden_rows(sheet, layout, how)
    return sheet


def _rows(page: Any, last: int | None = None) -> Iterator[SheetRow]:
    page.reset_dimensions()  # Some programs store a wrong size, which would hide rows.
    for line, values in enumerate(page.iter_rows(max_row=last, values_only=True), start=1):
        yield SheetRow(line, [_unescaped(cell_of(value)) for value in values])


def _fill_merged_cells(rows: list[SheetRow], layout: bytes) -> None:
    """A cell that spans several rows belongs to each of them, unless the row holds nothing else."""
    is_filled = [any(row.cells) for row in rows]
    for span in _MERGED.findall(layout):
        column, top, _, bottom = range_boundaries(span.decode())
        if top <= len(rows) and column <= len(rows[top - 1].cells):
            for row in compress(rows[top:bottom], is_filled[top:bottom]):
                row.cells += [""] * (column - len(row.cells))
                row.cells[column - 1] = rows[top - 1].cells[column - 1]


def _mark_hidden_rows(sheet: Sheet, layout: bytes, how: Reading) -> None:
    lines = set(map(int, _HIDDEN.findall(layout)))
    cells = ["" if not any(row.cells) else "yes" if row.line in lines else "no" for row in sheet.rows]
    if "yes" not in cells:
        return
    title = "hidden_row" if "hidden" in map(column_key, sheet.columns) else "hidden"
    sheet.add_column(title, cells)
    sheet.set_aside[title] = "it marks the rows that the workbook hides"
    if not any(condition.startswith(title) for condition in how.where):
        sheet.notices.append(
            f"{cells.count('yes'):,} rows are hidden in the workbook, as by a filter, "
            f"and are read all the same. --where {title}=no leaves them out."
        )


def _unescaped(cell: str) -> str:
    """Excel writes a return as _x000D_, and an emoji as two such halves, which UTF-16 joins."""
    text: str = unescape(cell).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
