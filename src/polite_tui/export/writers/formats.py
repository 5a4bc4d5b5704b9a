"""The one table of formats that results are written in."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar, Literal

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import writing
from polite_tui.analysis.settings import require_choice
from polite_tui.export.writers.latex import to_latex
from polite_tui.export.writers.markdown import to_markdown
from polite_tui.export.writers.spreadsheet import spreadsheet
from polite_tui.present.tables import Table

Format = Literal["md", "latex", "tsv", "json", "csv"]
Sheet = Iterable[Iterable[object]]
"""A sheet is a row of headings, and then the rows under them."""
_OTHER_FORMATS = (
    ".html .htm .svg .png .jpg .pdf .doc .docx .odt .rtf .xls .xlsx .ods .xml .parquet .jsonl .gz .zip"
)


class Exportable(ABC):
    """A result that can give its tables can be written in every format."""

    JSON_INDENT: ClassVar[int | None] = 2

    @abstractmethod
    def tables(self) -> Sequence[Table]:
        """People read these, in the terminal, in Markdown and in LaTeX."""

    def sheets(self) -> list[Sheet]:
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
    listed: Sequence[Table]

    def tables(self) -> Sequence[Table]:
        return self.listed


@dataclass(frozen=True)
class Writer:
    name: str
    suffix: str
    write: Callable[[Exportable], str]


def _json(result: Exportable) -> str:
    from polite_tui.present.records import to_json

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
            "`report` writes HTML, and `figure` SVG."
        )
    return next((format for format in SUFFIXES if SUFFIXES[format] == suffix), "md")


def require_suffix(path: Path, wanted: Literal[".html", ".svg"]) -> None:
    """Refuse a name that promises another format."""
    suffix = ".html" if path.suffix.lower() == ".htm" else path.suffix.lower()
    if suffix != wanted and suffix in (*_OTHER_FORMATS.split(), *SUFFIXES.values()):
        raise PoliteError(f"This is written as {wanted[1:].upper()}. Give a name that ends in {wanted}.")


def save_text(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text.encode())
