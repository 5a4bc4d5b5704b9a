"""The selected node's texts, as paragraphs or as a concordance."""

from dataclasses import replace
from typing import Any, get_args

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget

from polite_tui.analysis.corpus.splits import SPLIT_NAMES
from polite_tui.tui.desk import Desk
from polite_tui.tui.dialogs.text import read_whole
from polite_tui.tui.draw.nodes import gist
from polite_tui.tui.draw.text import plain
from polite_tui.tui.draw.uses import concordance_line, paragraph
from polite_tui.tui.widgets.field import Field
from polite_tui.tui.widgets.pane import Pane, following, move_focus
from polite_tui.tui.widgets.rows import Rows
from polite_tui.workspace.concordance import Order, Selection, select_places
from polite_tui.workspace.trees import Cluster, Example


class ExamplesPane(Pane):
    HEADING = "Examples"
    BINDINGS = [
        Binding("r", "sort", "sort", tooltip="Sort examples by typicality, left or right context, or label"),
        Binding("f", "filter", "filter", tooltip="Filter examples by text", priority=True),
        Binding("a", "label", "label", tooltip="Filter examples by label"),
        Binding("d", "split", "split", tooltip="Show the train, dev or test texts, or all"),
        Binding("escape", "clear", "Clear the filters", show=False),
    ]

    def __init__(self, desk: Desk, hint: str = "") -> None:
        super().__init__(desk)
        self._hint = hint
        self.selection, self.as_concordance = Selection(), False
        self.filter = Field(placeholder="Only texts that contain…")
        self.filter.display = False
        self.rows = Rows(self._draw, self._heading)
        self._cluster: Cluster | None = None
        self._places: list[int] = []

    def compose(self) -> ComposeResult:
        yield self.filter
        yield self.rows

    @property
    def entrance(self) -> Widget:
        return self.rows

    def example(self, row: int) -> Example:
        assert self._cluster
        return self._cluster.tree.example(self._places[row])

    def show(self, cluster: Cluster | None) -> None:
        self._cluster, selection = cluster, self.selection
        if cluster is None:
            self.rows.show(0, empty="Pick a word that has a tree, and its texts appear here.")
            self.label(self.HEADING)
            return
        self._places = select_places(cluster, selection).tolist()
        hint = (
            "x shows the examples again."
            if selection.mistakes
            else "Escape, in this pane, clears the filters."
        )
        self.rows.show(len(self._places), empty=f"No text is left. {hint}")
        kind = "Mistakes" if selection.mistakes else "Concordance" if self.as_concordance else self.HEADING
        shown = ["held-out" if selection.mistakes else selection.split or "all", selection.label]
        listed = f"{len(self._places):,} {' '.join(filter(None, shown))}"
        listed += "" if selection.order == Selection.order else f" by {selection.order}"
        self.label(f"{kind} · {cluster.node.name} · {listed}", self._hint)

    def select(self, **changes: Any) -> None:
        self.selection = replace(self.selection, **changes)
        self.show(self._cluster)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """With nothing to clear, Escape goes on to the tab."""
        is_plain = self.selection == Selection(order=self.selection.order) and not self.filter.display
        return not (action == "clear" and is_plain)

    def action_sort(self) -> None:
        self.select(order=following(get_args(Order), self.selection.order))

    def action_label(self) -> None:
        self.select(label=following([None, *self.desk.corpus.labels.names], self.selection.label))

    def action_split(self) -> None:
        self.select(split=following([*SPLIT_NAMES, None], self.selection.split), mistakes=False)

    def action_filter(self) -> None:
        self.filter.display = True
        move_focus(self.filter)

    def action_clear(self) -> None:
        self.enter()
        self.filter.value, self.filter.display = "", False
        self.selection = Selection(order=self.selection.order)
        self.show(self._cluster)

    def on_input_changed(self) -> None:
        if self.filter.value != self.selection.containing:
            self.select(containing=self.filter.value)

    def on_input_submitted(self) -> None:
        self.enter()
        self.filter.display = bool(self.filter.value)

    def on_rows_chosen(self) -> None:
        if self.rows.count:
            read_whole(self, self.desk, self.example(self.rows.cursor))

    def _heading(self, width: int) -> Text:
        assert self._cluster
        note = self.desk.notebook[self._cluster]
        line = Text.assemble(gist(self._cluster, note), plain(f"  ✎ {note.note}" * bool(note.note), "italic"))
        return line or self.desk.palette.legend()

    def _draw(self, row: int, width: int) -> list[Text]:
        if self.as_concordance:
            return [concordance_line(self.example(row), self.desk.palette, width)]
        return paragraph(self.example(row), self.desk.palette, width, 2 if self.size.height < 10 else 3)
