"""Opening another corpus."""

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from polite_tui.analysis.settings import Settings
from polite_tui.build.recipe import Recipe
from polite_tui.tui.choices import Choice, choices
from polite_tui.tui.dialogs.finder import FinderDialog
from polite_tui.tui.draw.text import plain
from polite_tui.userdata.history import History


class PickerDialog(FinderDialog[Choice, Recipe]):
    def __init__(self, history: History, settings: Settings, problem: str = "") -> None:
        empty = "Nothing is called that. Type a name, or a path to a table."
        super().__init__("Open a corpus", "A name or a path", empty)
        self._history, self._settings, self._problem = history, settings, problem

    def body(self) -> ComposeResult:
        if self._problem:
            yield Static(plain(self._problem), classes="problem")
        yield from super().body()

    def find(self, typed: str) -> list[Choice]:
        return choices(typed, self._history, self._settings)

    def line_of(self, choice: Choice, width: int) -> Text:
        name = plain(f"{choice.name} ", "bold" if choice.recipe else "")
        name.pad_right(max(16 - name.cell_len, 0))
        return Text.assemble(name, (choice.about, "dim"))

    def take(self, choice: Choice) -> None:
        if choice.recipe:
            self.answer(choice.recipe)
        else:
            self.field.set(choice.name)
