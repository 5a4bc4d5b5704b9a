"""The grid shows a classified text, with a cursor that moves from word to word."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget

from polite_tui.tui.draw.text import Palette, plain

if TYPE_CHECKING:
    from polite_tui.analysis.classify.explain import Classification, ClassifiedWord
    from polite_tui.tui.draw.verdict import ChangedWords, WordCells

_ARROW = 1
"""One column is kept for the arrows that show whether there are more words above or below."""


class WordGrid(Widget, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("left,h", "move(-1)", "The word before", show=False),
        Binding("right,l", "move(1)", "The next word", show=False),
        Binding("up,k", "line(-1)", "A line up", show=False),
        Binding("down,j", "line(1)", "A line down", show=False),
        Binding("enter", "choose", "tree", tooltip="Go to this word's cluster in its tree"),
    ]

    @dataclass
    class Chosen(Message):
        word: "ClassifiedWord"

    def __init__(self, palette: Palette) -> None:
        super().__init__()
        self._palette, self._message = palette, ""
        self.result: Classification | None = None
        self._cells: WordCells | None = None
        self.cursor = 0

    @property
    def word(self) -> "ClassifiedWord | None":
        return self.result.words[self.cursor] if self.result and self.result.words else None

    def show(self, result: "Classification", at: int, changes: "ChangedWords | None" = None) -> None:
        """Show a result, with the cursor on the word at the character `at`."""
        from polite_tui.tui.draw.verdict import WordCells

        before = self._height(self.size.width)
        self.result, self._cells = result, WordCells(result, self._palette, changes) if result.words else None
        self._message = ""
        self.point_at(at)
        self.refresh(layout=self._height(self.size.width) != before)

    def say(self, message: str) -> None:
        self.result, self._cells, self._message = None, None, message
        self.refresh(layout=True)

    def point_at(self, at: int) -> None:
        words_begun = sum(word.start <= at for word in self.result.words) if self.result else 0
        self.cursor = max(words_begun - 1, 0)
        self.refresh()

    def action_move(self, step: int) -> None:
        if self._cells:
            self.cursor = max(0, min(self.cursor + step, len(self._cells.cells) - 1))
            self.refresh()

    def action_line(self, step: int) -> None:
        if self._cells:
            rows = self._rows(self.size.width)
            here = next(number for number, row in enumerate(rows) if self.cursor in row)
            x = sum(self._cells.widths[rows[here].start : self.cursor])
            there = max(0, min(here + step, len(rows) - 1))
            self.action_move(self._cells.place_at(rows[there], x) - self.cursor)

    def action_choose(self) -> None:
        if self.word:
            self.post_message(self.Chosen(self.word))

    def on_click(self, event: events.Click) -> None:
        if not self._cells:
            return
        rows, clicked = self._rows_in_view(self._cells), event.y // self._cells.height
        if 0 <= clicked < len(rows):
            self.action_move(self._cells.place_at(rows[clicked], event.x) - self.cursor)
            if event.chain == 2:
                self.action_choose()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """Apply max-height here, since Textual ignores a relative one when it sizes the parent."""
        height, highest = self._height(width), self.styles.max_height
        return min(height, int(highest.resolve(container, self.app.size))) if highest else height

    def render(self) -> Text:
        if not self._cells:
            return plain(self._message, "dim")
        cursor = self.cursor if self.has_focus else None
        rows = self._rows_in_view(self._cells)
        lines = [line for row in rows for line in self._cells.lines(row, cursor)]
        for line in lines:
            line.truncate(max(self.size.width - _ARROW, 0), pad=True)
        if rows[0].start:
            lines[0].append("↑", "bold")
        if rows[-1].stop < len(self._cells.cells):
            lines[-1].append("↓", "bold")
        return Text("\n").join(lines)

    def _height(self, width: int) -> int:
        return len(self._rows(width)) * self._cells.height if self._cells else 2

    def _rows(self, width: int) -> list[range]:
        return self._cells.rows(width - _ARROW) if self._cells else []

    def _rows_in_view(self, cells: "WordCells") -> list[range]:
        rows, fitting = self._rows(self.size.width), max(self.size.height // cells.height, 1)
        here = next(number for number, row in enumerate(rows) if self.cursor in row)
        top = max(here + 1 - fitting, 0)
        return rows[top : top + fitting]
