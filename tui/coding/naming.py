"""Naming a code, and saying what it means."""

from textual.app import ComposeResult
from textual.widgets import Label

from polite_tui.tui.dialogs.base import Dialog
from polite_tui.tui.widgets.field import Field


class CodeDialog(Dialog[tuple[str, str]]):
    def __init__(self, title: str, hint: str, name: str = "", description: str = "") -> None:
        super().__init__(title)
        self._hint = hint
        self._name_field = Field(name, "A word or two, such as hedge")
        self._description = Field(description, "When it applies, for you and for a second coder")

    def body(self) -> ComposeResult:
        yield from (Label("Name"), self._name_field, Label("Description"), self._description)
        yield Label(self._hint, classes="hint")

    def on_input_submitted(self) -> None:
        if name := " ".join(self._name_field.value.split()):
            self.answer((name, self._description.value.strip()))
