"""Naming a cluster and writing a note on it."""

from textual.app import ComposeResult
from textual.widgets import Label

from polite_tui.analysis.errors import PoliteError
from polite_tui.tui.desk import Desk, message_of
from polite_tui.tui.dialogs.base import Dialog
from polite_tui.tui.widgets.field import Field
from polite_tui.workspace.trees import Cluster


class NoteDialog(Dialog[bool]):
    def __init__(self, desk: Desk, cluster: Cluster) -> None:
        super().__init__(f"Note on {cluster.node.name}")
        self._desk, self._cluster, note = desk, cluster, desk.notebook[cluster]
        self._fields = {
            "name": Field(note.name, "A few words, for tables"),
            "note": Field(note.note, "What you make of it"),
        }
        self._shown = {key: field.value for key, field in self._fields.items()}

    def body(self) -> ComposeResult:
        for key, field in self._fields.items():
            yield Label(key.capitalize())
            yield field
        yield Label("Tab goes to the next field; Enter saves.", classes="hint")

    def on_input_submitted(self) -> None:
        """Only what was edited is saved. If saving fails, the dialog stays, and the text with it."""
        edited = {
            key: field.value.strip() for key, field in self._fields.items() if field.value != self._shown[key]
        }
        try:
            self._desk.notebook.change(self._cluster, **edited)
        except PoliteError as error:
            self.notify(message_of(error), severity="error", markup=False)
        else:
            self.answer(True)
