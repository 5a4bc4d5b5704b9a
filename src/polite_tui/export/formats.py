"""The formats that results are written in. In each, users' text stays text, and nothing runs."""

import csv
import io
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import ClassVar, Literal

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import writing
from polite_tui.analysis.reading.own_tables import guarded
from polite_tui.analysis.settings import require_choice
from polite_tui.export.latex import REPLACED, escape, to_latex
from polite_tui.present.records import to_json
from polite_tui.present.tables import Cell, Table, around, harmless

Format = Literal["md", "latex", "tsv", "json", "csv"]
Worksheet = Iterable[Iterable[object]]
"""A sheet is a row of headings, and then the rows under them."""
_NAMES = {".html": "HTML", ".svg": "SVG", ".study": "a study"}
_OTHER_FORMATS = (
    ".html .htm .svg .png .jpg .pdf .doc .docx .odt .rtf .xls .xlsx .ods .xml .parquet .jsonl .gz .zip .study"
)
_SPECIAL = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
SEPARATORS = {"csv": ",", "tsv": "\t"}
_NO_BREAK = re.compile(r"[^\n\t]+")


class Exportable(ABC):
    """A result that can give its tables can be written in every format."""

    JSON_INDENT: ClassVar[int | None] = 2

    @abstractmethod
    def tables(self) -> Sequence[Table]:
        """People read these, in the terminal, in Markdown and in LaTeX."""

    def sheets(self) -> list[Worksheet]:
        """A statistics package reads these, as CSV or TSV."""
        return [table.plain_rows for table in self.tables()]

    def record(self) -> object:
        """A program reads this, as JSON."""
        return [{"title": each.title, "rows": each.plain_rows, "notes": each.notes} for each in self.tables()]

    def render(self, format: Format) -> str:
        require_choice("format", format, tuple(WRITERS))
        return WRITERS[format].write(self)


@dataclass(frozen=True)
class Tables(Exportable):
    JSON_INDENT = None

    listed: Sequence[Table]
    for_json: object = None

    def tables(self) -> Sequence[Table]:
        return self.listed

    def record(self) -> object:
        return super().record() if self.for_json is None else self.for_json


@dataclass(frozen=True)
class Writer:
    name: str
    suffix: str
    write: Callable[[Exportable], str]


def _json(result: Exportable) -> str:
    return to_json(result.record(), result.JSON_INDENT) + "\n"


def _sheets(format: str, result: Exportable) -> str:
    return "\n".join(spreadsheet(sheet, format) for sheet in result.sheets())


WRITERS: dict[Format, Writer] = {
    "md": Writer("Markdown", ".md", lambda result: to_markdown(result.tables())),
    "latex": Writer("LaTeX", ".tex", lambda result: to_latex(result.tables())),
    "tsv": Writer("TSV", ".tsv", partial(_sheets, "tsv")),
    "json": Writer("JSON", ".json", _json),
    "csv": Writer("CSV", ".csv", partial(_sheets, "csv")),
}
SUFFIXES = {format: writer.suffix for format, writer in WRITERS.items()}


def format_of(path: Path | None) -> Format:
    """The format is Markdown, unless the suffix promises something else."""
    suffix = path.suffix.lower() if path else ""
    if suffix in _OTHER_FORMATS.split():
        raise PoliteError(
            f"A {suffix} file cannot be written. Choose one of: {', '.join(SUFFIXES.values())}. "
            "`report` writes HTML, `figure` SVG, and `save` a study."
        )
    return next((format for format in SUFFIXES if SUFFIXES[format] == suffix), "md")


def require_suffix(path: Path, wanted: str) -> None:
    """Refuse a name that promises another format."""
    suffix = ".html" if path.suffix.lower() == ".htm" else path.suffix.lower()
    is_taken = suffix in (*_OTHER_FORMATS.split(), *SUFFIXES.values())
    if suffix != wanted and (is_taken or wanted == ".study"):  # A study is known by its suffix alone.
        raise PoliteError(f"This is written as {_NAMES[wanted]}. Give a name that ends in {wanted}.")


def lacks_characters(text: str) -> bool:
    """Say whether this is LaTeX in which some characters are shown by their code."""
    return escape(REPLACED) in text


def save_text(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text.encode())


def to_markdown(tables: Iterable[Table]) -> str:
    blocks = []
    for table in tables:
        rule = ["---:" if numeric else "---" for numeric in table.is_numeric]
        lines = [
            list(map(_markdown_cell, table.headings)),
            rule,
            *(list(map(_markdown_cell, row)) for row in table.rows),
        ]
        blocks.append(f"## {_markdown_cell(table.title).replace('#', '&#35;')}")
        blocks.append("\n".join(f"| {' | '.join(cells)} |" for cells in lines))
        blocks += map(_markdown_cell, table.notes)
    return "\n\n".join(blocks) + "\n"


def _markdown_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return _escape_markdown(harmless(cell))
    before, word, after = around(cell)
    if not word.strip():
        return _escape_markdown(before + word + after)
    # Asterisks around punctuation are not emphasis when a letter touches them: `stop**?**`.
    is_plain = (
        word == word.strip()
        and (word[0].isalnum() or not before[-1:].strip())
        and (word[-1].isalnum() or not after[:1].strip())
    )
    opening, closing = ("**", "**") if is_plain else ("<b>", "</b>")
    return f"{_escape_markdown(before)}{opening}{_escape_markdown(word)}{closing}{_escape_markdown(after)}"


def _escape_markdown(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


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
        spreadsheet_cell(cell, keep_lines) for cell in cells
    )
    return line.getvalue()


def spreadsheet_cell(value: object, keep_lines: bool) -> object:
    if not isinstance(value, str):
        return value
    text = _NO_BREAK.sub(lambda run: harmless(run[0]), value) if keep_lines else harmless(value)
    return guarded(text)
