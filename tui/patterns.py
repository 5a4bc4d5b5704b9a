"""The Patterns tab: the clusters that held-out texts confirm, and the user's own."""

from typing import Literal, get_args

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from polite_tui.tui.desk import Desk, PlaceChosen
from polite_tui.tui.draw.nodes import NodeColumns, node_name
from polite_tui.tui.explore.examples import ExamplesPane
from polite_tui.tui.widgets.pane import Pane, Tab, following
from polite_tui.tui.widgets.rows import Moved, Rows
from polite_tui.workspace.history import Place
from polite_tui.workspace.patterns import filter_patterns, find_patterns
from polite_tui.workspace.trees import Cluster

Scope = Literal["confirmed", "tested", "marked or noted"]
_NAME_WIDTH = 19


class PatternsPane(Pane):
    HEADING = "Patterns"
    BINDINGS = [
        Binding("a", "label", "label", tooltip="Filter patterns by label"),
        Binding("r", "reversals", "reversals", tooltip="Show only clusters that lean against their word"),
        Binding("v", "scope", "view", tooltip="List confirmed clusters, all tested ones, or your own"),
    ]

    def __init__(self, desk: Desk, moved: Moved) -> None:
        super().__init__(desk)
        self._moved = moved
        self.scope: Scope = "confirmed"
        self.only_label: str | None = None
        self.only_reversals = False
        self.rows = Rows(self._draw, lambda width: self._columns(width).heading(), moved)
        self.patterns: list[Cluster] = []
        self._found: dict[Scope, list[Cluster]] = {}

    def compose(self) -> ComposeResult:
        yield self.rows

    @property
    def cluster(self) -> Cluster | None:
        return self.patterns[self.rows.cursor] if self.patterns else None

    def reload(self) -> None:
        workspace, scope, cursor = self.desk.workspace, self.scope, self.rows.cursor

        def keep(found: list[Cluster]) -> None:
            self._found[scope] = found
            self.reload()

        self.desk.jobs.cancel("patterns")
        if not workspace.is_built:
            self._list([], 0, self.desk.unbuilt)
        elif scope == "marked or noted":
            self._list(self.desk.notebook.attached(workspace), cursor, "Space marks a cluster; n names it.")
        elif scope in self._found:
            self._list(
                self._found[scope], cursor, "No cluster is confirmed: more texts would help. v lists others."
            )
        else:
            self._list([], 0, "Gathering the patterns…")
            self.desk.jobs.run(
                "patterns", lambda _: find_patterns(workspace, unconfirmed=scope == "tested"), keep
            )

    def action_label(self) -> None:
        self.only_label = following([None, *self.desk.corpus.labels.names], self.only_label)
        self._start_again()

    def action_reversals(self) -> None:
        self.only_reversals = not self.only_reversals
        self._start_again()

    def action_scope(self) -> None:
        self.scope = following(get_args(Scope), self.scope)
        self._start_again()

    def on_rows_chosen(self) -> None:
        if cluster := self.cluster:
            self.post_message(PlaceChosen(Place(cluster.node.word, cluster.node.index)))

    def _start_again(self) -> None:
        self.rows.cursor = 0
        self.reload()

    def _list(self, found: list[Cluster], cursor: int, empty: str) -> None:
        self.patterns = filter_patterns(found, self.only_label, self.only_reversals)
        self.rows.show(
            len(self.patterns), cursor, "None passes the filters; a and r change them." if found else empty
        )
        kinds = [self.scope, self.only_label, "reversals" if self.only_reversals else "clusters"]
        self.label(
            f"{len(self.patterns):,} {' '.join(filter(None, kinds))}",
            "↺ leans against its word · Enter: tree",
        )
        self._moved()

    def _columns(self, width: int) -> NodeColumns:
        return NodeColumns(self.desk.palette, width, _NAME_WIDTH, len(self.desk.corpus.texts))

    def _draw(self, row: int, width: int) -> list[Text]:
        cluster = self.patterns[row]
        note = self.desk.notebook[cluster]
        lead = node_name(cluster, note, self.desk.palette) + " ↺" * cluster.tree.is_reversal(cluster.node)
        return [self._columns(width).row(lead, cluster, note)]


class PatternsTab(Tab):
    HEADING = "Patterns"
    PANES = (PatternsPane,)
    HAS_CLUSTERS = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.list, self.examples = (
            PatternsPane(desk, lambda: self.examples.show(self.cluster)),
            ExamplesPane(desk),
        )

    def compose(self) -> ComposeResult:
        yield self.list
        yield self.examples

    @property
    def cluster(self) -> Cluster | None:
        return self.list.cluster

    def reload(self) -> None:
        self.list.reload()
