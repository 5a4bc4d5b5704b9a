"""The formats that tables are written in."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import writing
from polite_tui.export.writers.latex import to_latex
from polite_tui.export.writers.markdown import to_markdown
from polite_tui.export.writers.spreadsheet import SEPARATORS, spreadsheet
from polite_tui.present.records import to_json
from polite_tui.present.tables import Table

Format = Literal["md", "latex", "tsv", "json", "csv"]
SUFFIXES: dict[Format, str] = {"md": ".md", "latex": ".tex", "tsv": ".tsv", "json": ".json", "csv": ".csv"}
_OTHER_FORMATS = (
    ".html .htm .svg .png .jpg .pdf .doc .docx .odt .rtf .xls .xlsx .ods .xml .parquet .jsonl .gz .zip"
)


def format_of(path: Path | None) -> Format:
    """Markdown, unless the suffix promises something else."""
    suffix = path.suffix.lower() if path else ""
    if suffix in _OTHER_FORMATS.split():
        raise PoliteError(
            f"A {suffix} file cannot be written. Choose one of: {', '.join(SUFFIXES.values())}. "
            "`report` writes HTML, and `figure` SVG."
        )
    return next((format for format in SUFFIXES if SUFFIXES[format] == suffix), "md")


def require_suffix(path: Path, wanted: Literal[".html", ".svg"]) -> None:
    """Refuses a name that promises another format."""
    suffix = ".html" if path.suffix.lower() == ".htm" else path.suffix.lower()
    if suffix != wanted and suffix in (*_OTHER_FORMATS.split(), *SUFFIXES.values()):
        raise PoliteError(f"This is written as {wanted[1:].upper()}. Give a name that ends in {wanted}.")


def save_text(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text.encode())


def render_tables(tables: Sequence[Table], format: Format) -> str:
    if format in SEPARATORS:
        return "\n".join(spreadsheet(table.plain_rows, format) for table in tables)
    if format == "json":
        records = [{"title": table.title, "rows": table.plain_rows, "notes": table.notes} for table in tables]
        return to_json(records, indent=2) + "\n"
    return to_markdown(tables) if format == "md" else to_latex(tables)
