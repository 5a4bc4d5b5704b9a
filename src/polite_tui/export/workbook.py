"""Excel workbooks in which text stays text: `007` keeps its zeros, and `=1+1` is no formula."""

import io
import re
from collections.abc import Iterable
from contextlib import closing
from tempfile import gettempdir
from typing import IO, Any

import openpyxl
from lxml.etree import SerialisationError
from openpyxl.cell import WriteOnlyCell

from polite_tui.analysis.errors import PoliteError

_MOST_ROWS, _LONGEST_CELL = 1_048_576, 32_767
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
"""Excel writes a character that XML cannot hold as `_x001B_`, and so escapes text of that form too."""


def write_workbook(file: IO[bytes], rows: Iterable[Iterable[object]]) -> None:
    try:
        file.write(_packed(rows))
    except SerialisationError as error:
        raise PoliteError(
            f"Cannot write the workbook's temporary file in {gettempdir()} ({error}). Free some space there."
        ) from error


def _packed(rows: Iterable[Iterable[object]]) -> bytes:
    """It is packed in memory, since an archive that meets a full disk complains again when collected."""
    book = openpyxl.Workbook(write_only=True)
    with closing(book.create_sheet()) as page:
        for number, row in enumerate(rows, start=1):
            if number > _MOST_ROWS:
                raise PoliteError(f"Excel holds no more than {_MOST_ROWS:,} rows. Name a .csv file instead.")
            page.append([_text_cell(page, cell, number) if isinstance(cell, str) else cell for cell in row])
    packed = io.BytesIO()
    book.save(packed)
    return packed.getvalue()


def _text_cell(page: Any, text: str, row: int) -> Any:
    escaped = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(escaped) > _LONGEST_CELL:
        raise PoliteError(
            f"Row {row} has a cell of more than the {_LONGEST_CELL:,} characters that Excel holds. "
            "Name a .csv file instead."
        )
    cell = WriteOnlyCell(page, escaped)
    cell.data_type, cell.number_format = "s", "@"
    return cell
