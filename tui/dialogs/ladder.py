"""Choosing a word's replacement from its ladder."""

import re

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
        self._pane.show_ladder(found.word, found.ladder, found.scale, empty, "Enter takes the rung")

    def body(self) -> ComposeResult:
        yield self._pane

    def on_rows_chosen(self) -> None:
        self.answer(self._pane.word)


def in_place_of(written: str, rung: str) -> str:
    """Write a rung so that it can replace a word in a sentence."""
    rung = re.sub(r"\bi\b", "I", rung)
    if len(written) > 1 and written.isupper():
        rung = rung.upper()
    elif written[0].isupper():
        rung = rung[0].upper() + rung[1:]
    # An ending such as 'll is joined to the word before it, and "will" is not.
    return f" {rung}" if written[0] in "'’" and rung[0] != "'" else rung
