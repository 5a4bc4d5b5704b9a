"""Excel workbooks."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from polite_tui.analysis.corpus.limits import check_size
from polite_tui.analysis.reading.columns import Reading, count_names
from polite_tui.analysis.reading.formats.header import HEADER_WITHIN, name_columns
from polite_tui.analysis.reading.formats.source import Source
from polite_tui.analysis.reading.sheet import Row, Sheet, cell_of, limited


def read_workbook(source: Source, how: Reading) -> Sheet:
    """Read the visible worksheet whose header has the most usual names."""
    parts = zipfile.ZipFile(io.BytesIO(source.data)).infolist()
    check_size(source.name, size=sum(part.file_size for part in parts))

    def names_in(page: Any) -> int:
        return max(
            (count_names(row.cells, how.known_names) for row in _rows(page, HEADER_WITHIN)), default=-1
        )

    # openpyxl warns about styles and extensions, which do not matter here.
    with warnings.catch_warnings(action="ignore"):
        pages = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True).worksheets
        page = max(pages, key=lambda page: (page.sheet_state == "visible", names_in(page)))
        note = f"Excel workbook, sheet {page.title!r} (of {len(pages)})."
        return name_columns(limited(_rows(page), source.name), source.name, how, note)


def _rows(page: Any, last: int | None = None) -> Iterator[Row]:
    page.reset_dimensions()  # Some programs store a wrong size, which would hide rows.
    for line, values in enumerate(page.iter_rows(max_row=last, values_only=True), start=1):
        yield Row(line, [_unescaped(cell_of(value)) for value in values])


def _unescaped(cell: str) -> str:
    """Excel writes a return as _x000D_, and an emoji as two such halves, which UTF-16 joins."""
    text: str = unescape(cell).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
