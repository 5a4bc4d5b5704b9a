"""Asking how to read a file, with its first rows in view."""

from dataclasses import replace

from rich.table import Column, Table
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Button, Label, Select, Static

from polite_tui.analysis.corpus.columns import Reading, ReadingError, guess_columns
from polite_tui.tui.dialogs.base import Dialog
from polite_tui.tui.draw.text import plain
from polite_tui.tui.widgets.field import Field, content

_KINDS = {
    "classes": "",
    "scores, cut at the quartiles": "quartiles",
    "scores, cut at the median": "median",
    "scores, cut by their sign": "sign",
}
_COLUMNS_SHOWN = 8


class ColumnsDialog(Dialog[Reading]):
    BINDINGS = [Binding("ctrl+s", "read", "read the file")]

    def __init__(self, reading: Reading, error: ReadingError) -> None:
        super().__init__("How should this file be read?")
        self._reading, self._error = reading, error
        self.encoding = Field(reading.encoding or "", "utf-8, cp1252, mac-roman, utf-16-le…")
        self.selects: dict[str, Select[str]] = {}
        if names := [name for name in dict.fromkeys(error.columns) if name]:
            options = [(content(name), name) for name in names]
            text, value = guess_columns(error.columns, error.preview)
            self.selects = {
                "Text": Select(options, value=text, allow_blank=False, compact=True),
                "Label": Select(options, value=value, allow_blank=False, compact=True),
                "It holds": Select(_KINDS.items(), allow_blank=False, compact=True),
            }

    def body(self) -> ComposeResult:
        yield Static(plain(str(self._error).partition(" The columns are:")[0]), classes="problem")
        if columns := self._error.columns[:_COLUMNS_SHOWN]:
            headings = (Column(plain(name), no_wrap=True, ratio=1) for name in columns)
            preview = Table(*headings, box=None, expand=True, padding=(0, 1, 0, 0))
            for cells in self._error.preview:
                preview.add_row(*(plain(cell[:200], "dim") for cell in cells[: len(columns)]))
            yield Static(preview, classes="rows")
        for name, widget in [*self.selects.items(), ("Encoding", self.encoding)]:
            with Horizontal(classes="line"):
                yield Label(name)
                yield widget
        yield Button("Read the file", compact=True)

    def on_input_submitted(self) -> None:
        self.action_read()

    def on_button_pressed(self) -> None:
        self.action_read()

    def action_read(self) -> None:
        reading = replace(self._reading, encoding=self.encoding.value.strip() or None)
        if self.selects:
            text, value, cut = (select.selection for select in self.selects.values())
            label, score = (None, value) if cut else (value, None)
            reading = replace(
                reading, text_column=text, label_column=label, score_column=score, cut=cut or None
            )
        self.answer(reading)
