"""Reading one text whole, its conversation, and the texts most like a typed one."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from polite_tui.analysis.classify.explain import Classification
from polite_tui.analysis.corpus.conversations import Turn, thread_of
from polite_tui.analysis.corpus.uses import Example
from polite_tui.present.tables import around
from polite_tui.study import NodeAddress
from polite_tui.tui.dialogs.base import Dialog, ReadDialog
from polite_tui.tui.draw.text import Palette, plain
from polite_tui.tui.draw.uses import neighbours, paragraph, standing_out, threaded_lines, who_speaks
from polite_tui.tui.draw.verdict import strategies_in, verdict
from polite_tui.tui.state import ExplorerState, NodeChosen
from polite_tui.tui.widgets.rows import Rows
from polite_tui.tui.widgets.words import WordGrid

_LONGEST_CELL, _LONGEST_NAME = 200, 30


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


def read_whole(origin: Widget, state: ExplorerState, example: Example, turn: Turn | None = None) -> None:
    """With each word's cluster, where there is a model to tell."""

    def show(result: Classification | None) -> None:
        if origin.screen.is_active:
            TextDialog(state, example, result, turn).open_over(
                origin, lambda to: origin.post_message(NodeChosen(to))
            )

    def work() -> Classification:
        return state.study.classify_known(example.text, "combined", state.place.kind)

    if state.is_built and not state.corpus.untrainable:
        state.jobs.run("text", work, show)
    else:
        show(None)


class TextDialog(Dialog[NodeAddress]):
    AUTO_FOCUS = "WordGrid"
    BINDINGS = [Binding("T", "conversation", "conversation"), Binding("o", "original", "original")]

    def __init__(
        self, state: ExplorerState, example: Example, result: Classification | None, turn: Turn | None
    ) -> None:
        facts = [f"Labelled {example.label}", example.split] if example.label else ["Without a label"]
        if example.score is not None:
            facts.append(f"score {state.units.score(example.score)}")
        if example.line is not None:
            facts.append(f"line {example.line}")
        super().__init__(" · ".join(filter(None, facts)))
        self._state, self._example, self._result, self._turn = state, example, result, turn
        self.words, self._cells = WordGrid(state.palette), dict(example.columns)
        corpus = state.study.as_read
        self._original = self._cells.pop(corpus.origin.originals_column or "", "")
        if corpus.as_published:
            self._original = next(
                (was for row, was in corpus.as_written.items() if corpus.texts[row] == example.text), ""
            )

    def body(self) -> ComposeResult:
        (before, word, after), palette = around(self._example), self._state.palette
        with VerticalScroll(classes="among-turns" if self._turn else ""):
            yield Static(
                self._among_turns(Text.assemble(before, standing_out(word, self._example, palette), after))
            )
            if cells := [_cell(name, cell) for name, cell in self._cells.items() if cell]:
                yield Static(Text("  ").join(cells))
        if self._result:
            yield self.words
            strategies = plain(strategies_in(self._result), "dim")
            yield Static(Text.assemble(verdict(self._result, palette), "  ", strategies))

    def on_mount(self) -> None:
        if self._result:
            self.words.show(self._result, self._example.start)

    def _among_turns(self, text: Text) -> Text:
        if self._turn is None:
            return text
        earlier, later = neighbours(self._turn, _LONGEST_NAME)
        return Text("\n").join(
            [*earlier, Text.assemble(who_speaks(self._turn, _LONGEST_NAME, "bold"), text), *later]
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        lacking = {"conversation": self._turn is None, "original": self._original in ("", self._example.text)}
        return not lacking.get(action)

    def action_original(self) -> None:
        ReadDialog("As it was written", Text("\n").join(map(plain, self._original.splitlines()))).open_over(
            self
        )

    def action_conversation(self) -> None:
        if self._turn:
            ConversationDialog(self._turn, self._example, self._state.palette).open_over(self)

    def on_word_grid_chosen(self, event: WordGrid.Chosen) -> None:
        self.answer(self._state.study.address_of(event.word, self._state.place.kind))


def _cell(name: str, cell: str) -> Text:
    shown = cell if len(cell) <= _LONGEST_CELL else cell[:_LONGEST_CELL] + "…"
    return Text.assemble(plain(f"{name}: ", "dim"), plain(shown))


class SimilarDialog(Dialog[Example]):
    def __init__(self, state: ExplorerState, word: str, found: list[tuple[Example, float]]) -> None:
        super().__init__(f"Real uses most like this {word}, by cosine")
        self._state, self.found = state, found
        self._rows = Rows(self._draw)

    def body(self) -> ComposeResult:
        yield self._rows

    def on_mount(self) -> None:
        self._rows.show(len(self.found))

    def on_rows_chosen(self) -> None:
        self.answer(self.found[self._rows.cursor][0])

    def _draw(self, row: int, width: int) -> list[Text]:
        example, cosine = self.found[row]
        lines = paragraph(example, self._state.palette, width - 6)
        return [
            Text.assemble((" " * 6 if n else f"{cosine:5.2f} ", "dim"), line) for n, line in enumerate(lines)
        ]
