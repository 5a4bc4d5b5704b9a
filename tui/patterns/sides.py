"""Two sets of sentences side by side."""

from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from polite_tui.analysis.corpus.turns import Turn
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.present.contrast_wording import how_true
from polite_tui.study.contrasts import Contrast, Side
from polite_tui.tui.draw.text import plain
from polite_tui.tui.draw.turns import between_turns
from polite_tui.tui.draw.uses import concordance_line, paragraph, tagged
from polite_tui.tui.state import ExplorerState, SimilarWanted
from polite_tui.tui.text_keys import CODING_KEY, CONVERSATION_KEY, SIMILAR_KEY
from polite_tui.tui.widgets.pane import Pane
from polite_tui.tui.widgets.rows import Rows

Mark = Callable[[int, Example], Text]
"""Such a function gives what stands before a row's text."""


class SidePane(Pane):
    HEADING = "Sides"
    BINDINGS = [CODING_KEY, SIMILAR_KEY, CONVERSATION_KEY]

    def __init__(self, state: ExplorerState) -> None:
        super().__init__(state)
        self.rows, self.as_concordance = Rows(self._draw), False
        self.uses: Uses | None = None
        self._mark: Mark = self._usual_mark
        self._has_codes = False

    def compose(self) -> ComposeResult:
        yield self.rows

    def show(self, uses: Uses, title: str, foot: str, empty: str = "", mark: Mark | None = None) -> None:
        self.uses, self._mark, self._has_codes = uses, mark or self._usual_mark, self.state.has_codes(uses)
        self.rows.show(len(uses), empty=empty)
        self.label(plain(title, "bold"), foot)

    def show_side(self, contrast: Contrast, side: Side, uses: Uses) -> None:
        mean = self.state.units.mean(contrast, side.mean)
        mean = f"mean {mean}" if contrast.share_of is None else f"{mean} {contrast.share_of}"
        noun = self.state.corpus.noun if contrast.unit == "text" else f"{contrast.unit}s"
        title = f"{side.wording} ({truth})" if (truth := how_true(side)) else side.wording
        self.show(uses, title, f"{side.n:,} {noun} · {mean}")

    def clear(self) -> None:
        self.uses = None
        self.rows.show(0)
        self.label("")

    def on_rows_chosen(self) -> None:
        from polite_tui.tui.dialogs.text import read_whole

        if self.uses:
            read_whole(self, self.state, self.uses.example(self.rows.cursor), self._turn(self.rows.cursor))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "conversation" or self.state.opened.as_read.conversations is not None

    def action_conversation(self) -> None:
        from polite_tui.tui.dialogs.conversation import ConversationDialog

        if self.uses and (turn := self._turn(self.rows.cursor)):
            ConversationDialog(turn, self.uses.example(self.rows.cursor), self.state.palette).open_over(self)

    def action_code(self) -> None:
        from polite_tui.tui.coding.dialog import start_coding

        if self.uses:
            start_coding(self, self.state, self.uses, self.uses[self.rows.cursor : self.rows.cursor + 1])

    def action_similar(self) -> None:
        if self.uses:
            self.post_message(SimilarWanted(self.uses.example(self.rows.cursor).text))

    def code_tag(self, row: int) -> str:
        assert self.uses is not None
        return self.state.code_tag(self.uses, row) if self._has_codes else ""

    def _usual_mark(self, row: int, example: Example) -> Text:
        return tagged(example, self.state.palette, self.state.units, self.code_tag(row))

    def _turn(self, row: int) -> Turn | None:
        return self.uses.turn(row, self.state.opened.as_read) if self.uses else None

    def _draw(self, row: int, width: int) -> list[Text]:
        assert self.uses is not None
        example, palette = self.uses.example(row), self.state.palette
        mark = self._mark(row, example)
        if self.as_concordance and example.end:
            return [concordance_line(example, palette, width, mark)]
        lines = paragraph(example, palette, width, 2, mark)
        return between_turns(lines, self._turn(row), width, self.size.height)


class Sides(Horizontal):
    BINDINGS = [Binding("left,h", "side(0)", show=False), Binding("right,l", "side(1)", show=False)]

    def __init__(self, state: ExplorerState) -> None:
        self.panes = (SidePane(state), SidePane(state))
        super().__init__(*self.panes)

    def show(self, contrast: Contrast, uses: tuple[Uses, Uses]) -> None:
        for pane, side, its_uses in zip(self.panes, (contrast.a, contrast.b), uses, strict=True):
            pane.show_side(contrast, side, its_uses)

    def clear(self) -> None:
        for pane in self.panes:
            pane.clear()

    def switch_layout(self) -> None:
        for pane in self.panes:
            pane.as_concordance = not pane.as_concordance
            pane.rows.redraw()

    def action_side(self, side: int) -> None:
        self.panes[side].enter()
