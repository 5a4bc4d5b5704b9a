"""The corpus's words: find as you type, and sort."""

from typing import get_args

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.events import Click
from textual.message import Message
from textual.widget import Widget

from polite_tui.present import wording
from polite_tui.study import WordOrder
from polite_tui.tui.draw.text import fitted, plain, right
from polite_tui.tui.state import ExplorerState
from polite_tui.tui.widgets.base import Field
from polite_tui.tui.widgets.pane import Pane, following, move_focus
from polite_tui.tui.widgets.rows import Moved, Rows


class VocabularyPane(Pane):
    HEADING = "Vocabulary"
    BINDINGS = [
        Binding(
            "r", "sort", "sort", tooltip="Sort words by frequency, label share, gain, evidence or alphabet"
        ),
        Binding("right,l", "choose", "Go to the word's tree", show=False),
        Binding("down", "step(1)", show=False),
        Binding("up", "step(-1)", show=False),
        Binding("escape", "clear", "Clear the search", show=False),
    ]

    class Chosen(Message):
        """The user wants this word's tree."""

    def __init__(self, state: ExplorerState, moved: Moved) -> None:
        super().__init__(state)
        self._moved = moved
        self.order: WordOrder = "frequency"
        self.finder = Field(placeholder="/ to find a word")
        self.finder.can_focus = False  # Tab goes from pane to pane; `/` and a click come here.
        self.rows = Rows(self._draw, self._heading, moved)
        self._numbers: list[int] = []
        self._query = ""

    def compose(self) -> ComposeResult:
        yield self.finder
        yield self.rows

    @property
    def entrance(self) -> Widget:
        return self.rows

    @property
    def word(self) -> str | None:
        return self.state.study.lexicon.words[self._numbers[self.rows.cursor]] if self._numbers else None

    def find(self) -> None:
        self.finder.can_focus = True
        self.finder.select_all()
        move_focus(self.finder)

    def point_at(self, word: str) -> None:
        """List the word, even if the search or its rarity hides it, and put the cursor on it."""
        number = self.state.study.lexicon.numbers.get(word)
        for query in (self._query, "", word):
            if number in self.state.vocabulary.find(query, self.order):
                break
        self._query = "" if number is None else query
        with self.prevent(Field.Changed):
            self.finder.set(self._query)
        self._list(number)

    def on_input_changed(self) -> None:
        if self.finder.value != self._query:
            self._query = self.finder.value
            self._list(None if self._query.strip() else self.state.study.lexicon.numbers.get(self.word or ""))
            self._moved()

    def on_input_submitted(self) -> None:
        self.action_choose()

    def on_input_blurred(self) -> None:
        self.finder.can_focus = self.screen.focused is self.finder

    def on_click(self, event: Click) -> None:
        if event.widget is self.finder:
            self.find()

    def on_rows_chosen(self) -> None:
        self.action_choose()

    def action_choose(self) -> None:
        if self._numbers:
            self.post_message(self.Chosen())

    def action_step(self, step: int) -> None:
        self.enter()
        self.rows.action_move(step)

    def action_clear(self) -> None:
        self.finder.value = ""
        self.enter()

    def action_sort(self) -> None:
        self.order = following(get_args(WordOrder), self.order)
        self._list(None)
        self._moved()

    def _list(self, number: int | None) -> None:
        self._numbers = self.state.vocabulary.find(self._query, self.order)
        cursor = self._numbers.index(number) if number in self._numbers else 0
        self.rows.show(len(self._numbers), cursor, "No word has these letters. Escape clears the search.")
        names = self.state.corpus.labels.names
        title = f"{self.HEADING} · % {names[1]}" if len(names) == 2 else self.HEADING
        self.label(title, f"{len(self._numbers):,} by {self.order}")

    def _heading(self, width: int) -> Text:
        names, marks = self.state.corpus.labels.names, self.state.corpus.labels.marks
        share = f"%{marks[names[1]]}" if len(names) == 2 else "most"
        return Text.assemble(self._columns(width, Text("word"), "n", plain(share), "IG", "✓"), style="dim")

    def _draw(self, row: int, width: int) -> list[Text]:
        entry, palette = self.state.vocabulary[self._numbers[row]], self.state.palette
        uses, share = entry.uses, Text()
        if any(entry.counts.values()):
            label, fraction = wording.quoted_share(entry.counts)
            share = palette.tint(f"{fraction:.0%}", max(entry.counts, key=entry.counts.__getitem__))
            if len(entry.counts) > 2:
                share = Text.assemble(share, " ", palette.mark(label))
        word = plain(entry.word, "" if entry.has_tree else "dim")
        count = str(uses) if uses < 10_000 else f"{uses // 1000}k"
        gain = "" if entry.gain is None else f"{entry.gain:.2f}".removeprefix("0")
        return [self._columns(width, word, count, share, gain, str(entry.confirmed or ""))]

    def _columns(self, width: int, word: Text, count: str, share: Text, gain: str, confirmed: str) -> Text:
        palette = self.state.palette
        share_width = 5 if len(palette.labels) == 2 else 6 + min(palette.mark_width, 6)
        figures = [right(count, 5), right(share, share_width), right(gain, 5)]
        if width >= 28 or self.order == "evidence":
            figures.append(right(confirmed, 3))
        if self.state.corpus.untrainable:
            del figures[2 if palette.labels.names else 1 :]
        return Text.assemble(fitted(word, width - sum(figure.cell_len for figure in figures)), *figures)
