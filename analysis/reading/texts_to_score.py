"""A file whose texts are to be scored: every row and column of it, in order."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from polite_tui.analysis.corpus.limits import MAX_CHARACTERS
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import plain_suffix
from polite_tui.analysis.reading.batches import Batch, batches_of_lines, sheet_with_texts
from polite_tui.analysis.reading.columns import Reading, count_names
from polite_tui.analysis.reading.formats.choosing import SHEET_SUFFIXES, refuse_other_formats
from polite_tui.analysis.reading.reader import other_columns
from polite_tui.analysis.reading.sheet import Sheet

_ROWS = 128
"""Few enough that the progress bar moves."""


@dataclass(frozen=True)
class ToScore:
    batches: Iterator[Batch]
    """Their columns include the one that holds the texts."""
    columns: tuple[str, ...] = ("text",)
    text_column: str = "text"
    rows: int = 0
    """0 if it cannot be known."""

    @classmethod
    def of_lines(cls, batches: Iterator[list[str]]) -> "ToScore":
        parts = (lines[start : start + _ROWS] for lines in batches for start in range(0, len(lines), _ROWS))
        return cls(Batch(part, {"text": part}) for part in parts)

    @classmethod
    def of_file(cls, path: Path, how: Reading, warn: Callable[[str], None]) -> "ToScore":
        if not path.exists():
            raise PoliteError(f"There is no file {path}.")
        if _is_table(path, how):
            return _of_sheet(*sheet_with_texts(path, how, warn), warn)
        # Counting the lines also finds a fault in the last of them before any work is done.
        rows = sum(map(len, batches_of_lines(path, how))) if path.is_file() else 0
        return replace(cls.of_lines(batches_of_lines(path, how)), rows=rows)


def _is_table(path: Path, how: Reading) -> bool:
    refuse_other_formats(path.name, plain_suffix(path))
    if how.text_column or path.is_dir() or plain_suffix(path) in SHEET_SUFFIXES:
        return True
    first = next(batches_of_lines(path, how), [""])[0] if path.is_file() else ""
    has_header = "\t" in first and (how.no_header or count_names(first.split("\t"), how.known_names) > 0)
    return has_header or "__label__" in first


def _of_sheet(sheet: Sheet, column: int, warn: Callable[[str], None]) -> ToScore:
    texts = ["" if row.fault else row.cells[column] for row in sheet.rows]
    for number, row in enumerate(sheet.rows):
        if len(texts[number]) > MAX_CHARACTERS:
            warn(
                f"Line {row.line} has more than {MAX_CHARACTERS:,} characters; it is left without a verdict."
            )
            texts[number] = ""
    columns = other_columns(sheet, sheet.rows, [])
    parts = (slice(start, start + _ROWS) for start in range(0, len(texts), _ROWS))
    batches = (Batch(texts[part], {name: cells[part] for name, cells in columns.items()}) for part in parts)
    return ToScore(batches, tuple(columns), sheet.columns[column], len(texts))
