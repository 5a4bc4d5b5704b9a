"""The frame of every dialog, and the three small ones: read, confirm and ask."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Static

from polite_tui.tui.draw.text import plain
from polite_tui.tui.widgets.bars import KeyBar
from polite_tui.tui.widgets.field import Field
from polite_tui.tui.widgets.titled import Titled

T = TypeVar("T")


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
