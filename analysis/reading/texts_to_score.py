"""Reading texts to score or classify: one for each line or row, in order, empty ones included."""

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from polite_tui.analysis.corpus.limits import MAX_CHARACTERS, check_length, check_size, in_portions
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import is_compressed, plain_suffix, reading
from polite_tui.analysis.reading.columns import Reading, ReadingError, count_names
from polite_tui.analysis.reading.formats.choosing import SHEET_SUFFIXES, read_sheet, refuse_other_formats
from polite_tui.analysis.reading.formats.source import text_codec
from polite_tui.analysis.reading.formats.transcripts import TRANSCRIPT_SUFFIXES
from polite_tui.analysis.reading.reader import other_columns
from polite_tui.analysis.reading.usable_rows import text_column

_BATCH_ROWS = 512
_BATCH_BYTES = 1 << 16


@dataclass(frozen=True)
class TextRow:
    text: str
    """The text to score. It is empty if the row is faulty."""
    cells: dict[str, str]
    """The whole row as it was written, by column. The text's own column is among them."""


@dataclass(frozen=True)
class TextsToScore:
    arrivals: Iterable[list[TextRow]]
    """The rows, in the portions in which they arrive. They can be read only once."""
    columns: tuple[str, ...] = ("text",)
    text_column: str = "text"
    count: int = 0
    """The number of rows, or 0 if it cannot be known in advance."""

    @classmethod
    def of_lines(cls, arrivals: Iterable[list[str]], count: int = 0) -> "TextsToScore":
        return cls(([TextRow(line, {"text": line}) for line in lines] for lines in arrivals), count=count)

    @classmethod
    def of_stream(cls, stream: io.BufferedIOBase, how: Reading) -> "TextsToScore":
        return cls.of_lines(_lines_of_stream(stream, how))

    @classmethod
    def of_file(cls, path: Path, how: Reading, warn: Callable[[str], None]) -> "TextsToScore":
        """A wrong path, column or encoding is reported here, before any text is scored."""
        if not path.exists():
            raise PoliteError(f"There is no file {path}.")
        if _is_table(path, how):
            return _of_table(path, how, warn)
        return cls.of_lines(_lines_of_file(path, how), _count_lines(path, how) if path.is_file() else 0)

    def batches(self, size: int = _BATCH_ROWS) -> Iterator[list[TextRow]]:
        """A batch never waits for more rows to arrive, so a slow pipe gets each answer at once."""
        for rows in self.arrivals:
            yield from in_portions(rows, size)

    def other_cells(self, row: TextRow) -> dict[str, str]:
        return {name: cell for name, cell in row.cells.items() if name != self.text_column}


def _is_table(path: Path, how: Reading) -> bool:
    refuse_other_formats(path.name, plain_suffix(path))
    if how.text_column or path.is_dir() or plain_suffix(path) in (*SHEET_SUFFIXES, *TRANSCRIPT_SUFFIXES):
        return True
    first = next(_lines_of_file(path, how), [""])[0] if path.is_file() else ""
    has_columns = "\t" in first and (how.no_header or count_names(first.split("\t"), how.known_names) > 0)
    return has_columns or "__label__" in first


def _of_table(path: Path, how: Reading, warn: Callable[[str], None]) -> TextsToScore:
    sheet = read_sheet(path, how)
    try:
        column = text_column(sheet, how)
    except ReadingError:
        raise sheet.asking(
            f"Which column of {path.name} holds the texts? Choose one with --column."
        ) from None
    for notice in sheet.notices:
        warn(notice)
    if any(row.extra_cells for row in sheet.rows):
        sheet.add_column("extra_cells", [" | ".join(row.extra_cells) for row in sheet.rows])
        warn("Cells that have no heading are kept in the column extra_cells.")
    texts = []
    for row in sheet.rows:
        fault = row.fault
        if not fault and len(row.cells[column]) > MAX_CHARACTERS:
            fault = f"has more than {MAX_CHARACTERS:,} characters"
        if fault:
            warn(f"{row.file or path.name}, line {row.line} {fault}; its row is left without a verdict.")
        texts.append("" if fault else row.cells[column])
    columns = other_columns(sheet, sheet.rows, [])

    def row_at(number: int) -> TextRow:
        return TextRow(texts[number], {name: cells[number] for name, cells in columns.items()})

    # The rows are made a batch at a time, since a dictionary for each would fill the memory.
    arrivals = (list(map(row_at, numbers)) for numbers in in_portions(list(range(len(texts)))))
    return TextsToScore(arrivals, tuple(columns), sheet.columns[column], len(texts))


def _count_lines(path: Path, how: Reading) -> int:
    """A compressed file may unpack to any size, so it is held to the limits of a corpus."""
    count = size = 0
    for lines in _lines_of_file(path, how):
        count += len(lines)
        size += sum(map(len, lines))
        if is_compressed(path):
            check_size(path.name, size=size, rows=count)
    return count


def _lines_of_file(path: Path, how: Reading) -> Iterator[list[str]]:
    with reading(path) as file:
        yield from _lines_of_stream(file, how)


def _lines_of_stream(stream: io.BufferedIOBase, how: Reading) -> Iterator[list[str]]:
    """Yield whatever whole lines have arrived, without waiting for more."""
    encoding, rest, lines_read = how.encoding or "utf-8-sig", "", 0
    try:
        decoder = io.IncrementalNewlineDecoder(text_codec(encoding).incrementaldecoder(), translate=True)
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
    except UnicodeError as error:
        raise PoliteError(
            f"The texts cannot be read as {how.encoding or 'UTF-8'}. Give --file-encoding."
        ) from error
