"""Reading the whole conversation that a text belongs to."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from polite_tui.analysis.corpus.turns import Turn, thread_of
from polite_tui.analysis.corpus.uses import Example
from polite_tui.present.tables import around
from polite_tui.tui.dialogs.base import Dialog, ReadDialog
from polite_tui.tui.draw.palette import Palette
from polite_tui.tui.draw.text import plain
from polite_tui.tui.draw.turns import threaded_lines
from polite_tui.tui.draw.uses import standing_out
from polite_tui.tui.widgets.rows import Rows


class ConversationDialog(Dialog[None]):
    BINDINGS = [Binding("T,q", "cancel", show=False)]

    def __init__(self, turn: Turn, example: Example, palette: Palette) -> None:
        self._thread = thread_of(turn)
        self._place = [each.turn for each in self._thread].index(turn)
        super().__init__(
            f"The conversation of line {example.line} · turn {self._place + 1} of {len(self._thread):,}"
        )
        before, word, after = around(example)
        self._chosen = Text.assemble(before, standing_out(word, example, palette), after, style="bold")
        self.rows = Rows(self._draw)

    def body(self) -> ComposeResult:
        yield self.rows

    def on_mount(self) -> None:
        self.rows.show(len(self._thread), self._place)

    def on_rows_chosen(self) -> None:
        row = self.rows.cursor
        ReadDialog(self._thread[row].turn.speaker, self._text(row)).open_over(self)

    def _text(self, row: int) -> Text:
        return self._chosen if row == self._place else plain(self._thread[row].turn.text)

    def _draw(self, row: int, width: int) -> list[Text]:
        return threaded_lines(self._thread[row], self._text(row), width, max(self.rows.size.height, 3))
