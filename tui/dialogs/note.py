"""Naming a cluster or a contrast, and writing a note on it."""

from textual.app import ComposeResult
from textual.widgets import Label

from polite_tui.analysis.errors import PoliteError
from polite_tui.study import Subject
from polite_tui.tui.dialogs.base import Dialog
from polite_tui.tui.draw.text import plain
from polite_tui.tui.state import ExplorerState, message_of
from polite_tui.tui.widgets.base import Field


class NoteDialog(Dialog[bool]):
    def __init__(self, state: ExplorerState, subject: Subject) -> None:
        super().__init__(f"Note on {subject.title}")
        note = state.notes.note_on(subject)
        self._state, self._subject = state, subject
        self._fields = {
            "name": Field(note.name, "A few words, for tables"),
            "note": Field(note.note, "What you make of it"),
        }
        self._shown = self._typed

    def body(self) -> ComposeResult:
        for key, field in self._fields.items():
            yield Label(key.capitalize())
            yield field
        yield Label("Tab goes to the next field; Enter saves.", classes="hint")

    def on_input_submitted(self) -> None:
        """If saving fails, the dialog stays, and the text with it."""
        try:
            self._save()
        except PoliteError as error:
            self.notify(message_of(error), severity="error", markup=False)
        else:
            self.answer(True)

    def action_cancel(self) -> None:
        self._shown = self._typed
        super().action_cancel()

    def on_unmount(self) -> None:
        self.keep_draft()

    def keep_draft(self) -> None:
        """Only Escape discards what was typed: quitting, another corpus and a crash do not."""
        try:
            self._save()
        except PoliteError as error:
            self.app.panic(plain(f"{error} Your note read: {' / '.join(self._typed.values())}"))

    @property
    def _typed(self) -> dict[str, str]:
        return {key: field.value for key, field in self._fields.items()}

    def _save(self) -> None:
        """Only what was edited is saved, so that another explorer's change to the rest stands."""
        edited = {key: value.strip() for key, value in self._typed.items() if value != self._shown[key]}
        if edited and self._state.notes.change(self._subject, **edited):
            self.app.notify(
                "Another explorer wrote on this meanwhile. Both texts are kept, with / between them."
            )
        self._shown = self._typed
