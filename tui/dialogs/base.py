"""The frame of every dialog, and the small ones: read, confirm, ask, find, and write a note."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Label, Static

from polite_tui.analysis.errors import PoliteError
from polite_tui.study import Recipe, Subject
from polite_tui.tui.draw.text import plain
from polite_tui.tui.state import ExplorerState, message_of
from polite_tui.tui.widgets.bars import KeyBar
from polite_tui.tui.widgets.base import Field, Titled
from polite_tui.tui.widgets.rows import Rows

T = TypeVar("T")
Found = TypeVar("Found")
Answer = TypeVar("Answer")


class Frame(Vertical, Titled):
    """A dialog's widgets stand in this box."""


class Dialog(ModalScreen[T | None]):
    BINDINGS = [Binding("escape", "cancel", "close")]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.frame = Frame(classes="frame")
        self.frame.label(title)

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from self.body()
        yield KeyBar()

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def open_over(self, widget: Widget, then: Callable[[T], object] | None = None) -> None:
        """`then` hears the answer, unless the dialog is cancelled."""

        def answered(answer: T | None) -> None:
            if then and answer is not None:
                then(answer)

        widget.app.push_screen(self, answered)

    def answer(self, value: T | None) -> None:
        if self.is_active:  # A key pressed twice must not close the screen below as well.
            self.dismiss(value)

    def action_cancel(self) -> None:
        self.answer(None)


class ReadDialog(Dialog[None]):
    BINDINGS = [
        Binding("j", "lines(1)", show=False),
        Binding("k", "lines(-1)", show=False),
        Binding("q", "cancel", show=False),
    ]

    def __init__(self, title: str, text: RenderableType) -> None:
        super().__init__(title)
        self.text = text

    def body(self) -> ComposeResult:
        with VerticalScroll():
            yield Static(self.text)

    def action_lines(self, step: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=step, animate=False)


class ConfirmDialog(Dialog[bool]):
    """Enter does not confirm, so that pressing it twice can do no harm."""

    BINDINGS = [Binding("y", "confirm", "yes"), Binding("n", "cancel", "no")]

    def __init__(self, title: str, question: str, below: Sequence[Text] = ()) -> None:
        super().__init__(title)
        self._question, self._below = question, below

    def body(self) -> ComposeResult:
        yield Static(plain(f"{self._question} (y/n)"))
        if self._below:
            yield Static(Text("\n").join([Text(), *self._below]))

    def action_confirm(self) -> None:
        self.answer(True)


class AskDialog(Dialog[str]):
    def __init__(self, title: str, question: str, value: str = "") -> None:
        super().__init__(title)
        self._question, self._field = question, Field(value)

    def body(self) -> ComposeResult:
        yield Static(plain(self._question))
        yield self._field

    def on_input_submitted(self) -> None:
        self.answer(self._field.value.strip())


class FinderDialog(Dialog[Answer], Generic[Found, Answer]):
    BINDINGS = [Binding("down", "step(1)", show=False), Binding("up", "step(-1)", show=False)]

    def __init__(self, title: str, placeholder: str, empty: str) -> None:
        super().__init__(title)
        self._empty = empty
        self.field, self._rows = Field(placeholder=placeholder), Rows(self._draw)
        self._rows.can_focus = False
        self.choices: list[Found] = []

    def find(self, typed: str) -> list[Found]:
        raise NotImplementedError

    def line_of(self, choice: Found, width: int) -> Text:
        raise NotImplementedError

    def take(self, choice: Found) -> None:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield self.field
        yield self._rows

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self.choices = self.find(self.field.value.strip())
        self._rows.show(len(self.choices), empty=self._empty)

    def on_input_submitted(self) -> None:
        self._rows.action_choose()

    def on_rows_chosen(self) -> None:
        if self.choices:
            self.take(self.choices[self._rows.cursor])

    def action_step(self, step: int) -> None:
        self._rows.action_move(step)

    def _draw(self, row: int, width: int) -> list[Text]:
        return [self.line_of(self.choices[row], width)]


def ask_for_cross(
    origin: Widget, recipe: Recipe, title: str, current: str | None, then: Callable[[str], object]
) -> None:
    usual = "stack-overflow" if recipe.source == "wikipedia" else ""
    question = "A corpus with the same labels, by name or path. Leave it empty for none."
    AskDialog(title, question, current or usual).open_over(origin, then)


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
