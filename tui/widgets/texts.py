"""In any list of texts, each can be read whole, coded, or taken as an example."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual.binding import Binding
from textual.containers import Horizontal

from polite_tui.analysis.corpus.conversations import Turn
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.present.contrast_wording import how_true
from polite_tui.study import Contrast, Side
from polite_tui.tui.draw.text import plain
from polite_tui.tui.draw.uses import between_turns, concordance_line, paragraph, tagged
from polite_tui.tui.state import ExplorerState, SimilarWanted
from polite_tui.tui.widgets.pane import ListPane
from polite_tui.tui.widgets.rows import Rows

TEXT_KEYS = [
    Binding("C", "code", "code", tooltip="Give these uses or texts your own codes"),
    Binding("M", "similar", "Find more texts like this one, by meaning", show=False),
    Binding(
        "T",
        "conversation",
        "conversation",
        tooltip="Read the text's whole conversation, from any list of texts",
    ),
]
Mark = Callable[[int, Example], Text]
"""Such a function gives what stands before a row's text."""


class TextsPane(ListPane):
    HEADING = "Sides"
    BINDINGS = [*TEXT_KEYS]

    def __init__(self, state: ExplorerState, filter_hint: str = "") -> None:
        super().__init__(state, filter_hint)
        self.rows, self.as_concordance = Rows(self._draw), False
        self.uses: Uses | None = None
        self._gone: Sequence[Example] = ()
        self._mark: Mark = self._usual_mark
        self._has_codes = False

    def show_uses(
        self, uses: Uses, empty: str = "", mark: Mark | None = None, gone: Sequence[Example] = ()
    ) -> None:
        """The sentences that are `gone` follow the uses. A note kept them, and the corpus has lost them."""
        self.uses, self._gone = uses, gone
        self._mark, self._has_codes = mark or self._usual_mark, self.state.codes.touch(uses)
        self.rows.show(len(uses) + len(gone), empty=empty)

    def show_side(self, contrast: Contrast, side: Side, uses: Uses) -> None:
        mean = self.state.units.mean(contrast, side.mean)
        mean = f"mean {mean}" if contrast.share_of is None else f"{mean} {contrast.share_of}"
        title = f"{side.wording} ({truth})" if (truth := how_true(side)) else side.wording
        self.show_uses(uses)
        self.label(plain(title, "bold"), f"{side.n:,} {self.state.study.unit_noun} · {mean}")

    def clear(self, title: str = "", empty: str = "") -> None:
        self.uses, self._gone = None, ()
        self.rows.show(0, empty=empty)
        self.label(title)

    def switch_layout(self) -> None:
        self.as_concordance = not self.as_concordance
        self.rows.redraw()

    def example(self, row: int) -> Example:
        assert self.uses is not None
        return self.uses.example(row) if row < len(self.uses) else self._gone[row - len(self.uses)]

    def code_tag(self, row: int) -> str:
        return (
            self.state.codes.tag(self.uses, row)
            if self._has_codes and self.uses and row < len(self.uses)
            else ""
        )

    def on_rows_chosen(self) -> None:
        from polite_tui.tui.dialogs.text import read_whole

        if self.rows.count:
            read_whole(self, self.state, self.example(self.rows.cursor), self._turn(self.rows.cursor))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "conversation" or self.state.study.as_read.conversations is not None

    def action_conversation(self) -> None:
        from polite_tui.tui.dialogs.text import ConversationDialog

        if turn := self._turn(self.rows.cursor):
            ConversationDialog(turn, self.example(self.rows.cursor), self.state.palette).open_over(self)

    def action_code(self) -> None:
        from polite_tui.tui.dialogs.coding import start_coding

        if self.uses and (row := self.rows.cursor) < len(self.uses):
            start_coding(self, self.state, self._to_code(self.uses), self.uses[row : row + 1])

    def action_similar(self) -> None:
        if self.rows.count:
            self.post_message(SimilarWanted(self.example(self.rows.cursor).text))

    def _to_code(self, listed: Uses) -> Uses:
        return listed

    def _most_lines(self) -> int:
        return 2

    def _usual_mark(self, row: int, example: Example) -> Text:
        return tagged(example, self.state.palette, self.state.units, self.code_tag(row))

    def _turn(self, row: int) -> Turn | None:
        return self.uses.turn(row, self.state.study.as_read) if self.uses and row < len(self.uses) else None

    def _draw(self, row: int, width: int) -> list[Text]:
        example, palette = self.example(row), self.state.palette
        mark = self._mark(row, example)
        if self.as_concordance and example.end:
            return [concordance_line(example, palette, width, mark)]
        lines = paragraph(example, palette, width, self._most_lines(), mark)
        return between_turns(lines, self._turn(row), width, self.size.height)


class SideBySide(Horizontal):
    BINDINGS = [Binding("left,h", "side(0)", show=False), Binding("right,l", "side(1)", show=False)]

    def __init__(self, state: ExplorerState) -> None:
        self.panes = (TextsPane(state), TextsPane(state))
        super().__init__(*self.panes)

    def show(self, contrast: Contrast, uses: tuple[Uses, Uses]) -> None:
        for pane, side, its_uses in zip(self.panes, (contrast.a, contrast.b), uses, strict=True):
            pane.show_side(contrast, side, its_uses)

    def clear(self) -> None:
        for pane in self.panes:
            pane.clear()

    def switch_layout(self) -> None:
        for pane in self.panes:
            pane.switch_layout()

    def action_side(self, side: int) -> None:
        self.panes[side].enter()
