"""A table that is not yet in any format, and the labels' colours."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import regex

from polite_tui.analysis.corpus.uses import Example

# After Okabe and Ito's hues for colour-blind readers, at a lightness that reads on black and on white.
COLOURS = ("#d0700a", "#2f8adb", "#159a72", "#c2569b", "#97890b", "#8a72e0", "#dc4f3a", "#1a97a8")
Cell = str | Example
"""An example is drawn with its word standing out."""

_CONTROLS = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    """A name that starts with `>` is a column of numbers, aligned right."""
    rows: list[list[Cell]]
    notes: list[str] = field(default_factory=list)

    @property
    def headings(self) -> list[str]:
        return [column.removeprefix(">") for column in self.columns]

    @property
    def plain_rows(self) -> list[list[str]]:
        """The headings, then the rows, with nothing standing out."""
        return [self.headings, *([c if isinstance(c, str) else c.text for c in row] for row in self.rows)]

    @property
    def is_numeric(self) -> list[bool]:
        return [column.startswith(">") for column in self.columns]

    def filled(self) -> "Table":
        """Drop the columns that are empty in every row."""
        kept = [at for at in range(len(self.columns)) if not self.rows or any(row[at] for row in self.rows)]
        rows = [[row[at] for at in kept] for row in self.rows]
        return Table(self.title, [self.columns[at] for at in kept], rows, self.notes)


def beside_first(cells: Sequence[Cell], examples: Sequence[Cell]) -> list[list[Cell]]:
    """Each example gets a row, and only the first has the cells before it."""
    first, *others = examples or [""]
    return [[*cells, first], *([*[""] * len(cells), other] for other in others)]


def harmless(text: str) -> str:
    """One line, of the same length, with nothing that a terminal would obey: ESC becomes ␛."""

    def picture(match: regex.Match[str]) -> str:
        control = match[0]
        if control.isspace():
            return " "
        return chr(ord("␀") + ord(control)) if control < " " else "�"

    return text if text.isprintable() else _CONTROLS.sub(picture, text)


def around(example: Example) -> tuple[str, str, str]:
    """What comes before the word, the word, and what follows."""
    text = harmless(example.text)
    return text[: example.start], text[example.start : example.end], text[example.end :]
