"""Unlabelled texts in batches: one text for each line or row, empty ones included."""

import codecs
import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from polite_tui.analysis.corpus.limits import check_length
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import plain_suffix, reading
from polite_tui.analysis.reading.columns import Reading, ReadingError
from polite_tui.analysis.reading.formats.choosing import SHEET_SUFFIXES, read_sheet
from polite_tui.analysis.reading.reader import other_columns
from polite_tui.analysis.reading.roles import text_column
from polite_tui.analysis.reading.sheet import Sheet

_BATCH_ROWS = 512
_BATCH_BYTES = 1 << 16


@dataclass(frozen=True)
class Batch:
    texts: list[str]
    columns: dict[str, list[str]] = field(default_factory=dict)
    """The table's other columns, if the texts come from one."""

    def columns_of(self, row: int) -> dict[str, str]:
        return {name: cells[row] for name, cells in self.columns.items()}


def batches_of_file(
    path: Path, how: Reading, warn: Callable[[str], None]
) -> tuple[list[str], Iterator[Batch]]:
    """With the names of the other columns. A wrong path or column is reported at once."""
    if not path.exists():
        raise PoliteError(f"There is no file {path}.")
    if not (how.text_column or path.is_dir() or plain_suffix(path) in SHEET_SUFFIXES):
        return [], map(Batch, batches_of_lines(path, how))
    sheet, column = sheet_with_texts(path, how, warn)
    texts = ["" if row.fault else row.cells[column] for row in sheet.rows]
    others = other_columns(sheet, sheet.rows, [column])
    parts = (slice(start, start + _BATCH_ROWS) for start in range(0, len(texts), _BATCH_ROWS))
    return list(others), (
        Batch(texts[part], {name: cells[part] for name, cells in others.items()}) for part in parts
    )


def sheet_with_texts(path: Path, how: Reading, warn: Callable[[str], None]) -> tuple[Sheet, int]:
    """With the column that holds them."""
    sheet = read_sheet(path, how)
    try:
        column = text_column(sheet, how)
    except ReadingError:
        raise sheet.asking(
            f"Which column of {path.name} holds the texts? Choose one with --column."
        ) from None
    for notice in sheet.notices:
        warn(notice)
    for row in sheet.rows:
        if row.fault:
            warn(f"{row.file or path.name}, line {row.line} {row.fault}; its row is left without a verdict.")
    return sheet, column


def in_batches(texts: list[str]) -> Iterator[list[str]]:
    return (texts[start : start + _BATCH_ROWS] for start in range(0, len(texts), _BATCH_ROWS))


def texts_of(given: Iterable[str]) -> list[str]:
    """A caller's texts, checked."""
    if isinstance(given, str):
        raise PoliteError("Give a list of texts, not one string.")
    texts = list(given)
    for number, text in enumerate(texts, start=1):
        if not isinstance(text, str):
            raise PoliteError(f"Text {number} is {text!r:.40}, not a string.")
        check_length(text, f"Text {number}")
    return texts


def batches_of_stream(stream: io.BufferedIOBase, how: Reading) -> Iterator[list[str]]:
    """Whatever has arrived is a batch, so a slow pipe gets each answer at once."""
    encoding, rest, lines_read = how.encoding or "utf-8-sig", "", 0
    try:
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
        while True:
            data = stream.read1(_BATCH_BYTES)
            *lines, rest = (rest + decoder.decode(data, final=not data)).split("\n")
            if rest and not data:
                lines.append(rest)  # The last line has no line break.
            for number, line in enumerate([*lines, rest], start=lines_read + 1):
                check_length(line, f"Line {number}")
            lines_read += len(lines)
            if lines:
                yield lines
            if not data:
                return
    except (UnicodeError, LookupError) as error:
        raise PoliteError(
            f"The texts cannot be read as {how.encoding or 'UTF-8'}. Give --file-encoding."
        ) from error


def batches_of_lines(path: Path, how: Reading) -> Iterator[list[str]]:
    with reading(path) as file:
        yield from batches_of_stream(file, how)
