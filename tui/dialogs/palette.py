"""Finding a command, a word or a theme by typing."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.text import Text

from polite_tui.tui.dialogs.finder import FinderDialog
from polite_tui.tui.draw.text import fitted, plain


@dataclass(frozen=True)
class PaletteEntry:
    title: str
    run: Callable[[], object]
    keys: str = ""


class PaletteDialog(FinderDialog[PaletteEntry, PaletteEntry]):
    def __init__(self, find: Callable[[str], list[PaletteEntry]]) -> None:
        super().__init__("Commands, words and themes", "Type a part of its name", "Nothing is called that.")
        self._find = find

    def find(self, typed: str) -> list[PaletteEntry]:
        return self._find(typed)

    def line_of(self, choice: PaletteEntry, width: int) -> Text:
        keys = plain(f" {choice.keys}", "bold")
        return Text.assemble(fitted(plain(choice.title), width - keys.cell_len), keys)

    def take(self, choice: PaletteEntry) -> None:
        self.answer(choice)
