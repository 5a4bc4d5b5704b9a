"""Choosing a word's replacement from its ladder."""

from textual.app import ComposeResult

from polite_tui.analysis.style.vectors import Neighbors
from polite_tui.present.style import no_ladder
from polite_tui.tui.dialogs.base import Dialog
from polite_tui.tui.state import ExplorerState
from polite_tui.tui.style.lists import LadderPane


class LadderDialog(Dialog[str]):
    def __init__(self, state: ExplorerState, found: Neighbors, lacks: str | None) -> None:
        super().__init__(f"In place of {found.word}")
        self._pane = LadderPane(state)
        empty = lacks or no_ladder(found.word)
        self._pane.show_ladder(found.word, found.ladder, found.scale, empty, "Enter takes the word")

    def body(self) -> ComposeResult:
        yield self._pane

    def on_rows_chosen(self) -> None:
        self.answer(self._pane.word)
