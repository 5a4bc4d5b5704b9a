"""The clusters that held-out texts confirm, and the user's own notes."""

from collections.abc import Sequence
from typing import Literal

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from polite_tui.study.patterns import find_patterns, passes
from polite_tui.study.subject import Subject
from polite_tui.study.trees import Branch
from polite_tui.tui.draw.nodes import NodeColumns, node_name, note_heading, note_row
from polite_tui.tui.state import ExplorerState, NodeChosen
from polite_tui.tui.widgets.pane import Pane, following
from polite_tui.tui.widgets.rows import Moved, Rows

Scope = Literal["confirmed", "tested", "marked or noted", "noted in other corpora"]
_OF_NOTES = ("marked or noted", "noted in other corpora")
_NAME_WIDTH = 19


class ClustersPane(Pane):
    HEADING = "Clusters"
    BINDINGS = [
        Binding("a", "label", "label", tooltip="Filter clusters by the label that they lean to"),
        Binding("r", "reversals", "reversals", tooltip="Show only clusters that lean against their word"),
    ]

    def __init__(self, state: ExplorerState, moved: Moved) -> None:
        super().__init__(state)
        self._moved = moved
        self.scope: Scope = "confirmed"
        self.only_label: str | None = None
        self.only_reversals = False
        self.rows = Rows(self._draw, self._heading, moved)
        self.patterns: list[Subject] = []
        self._found: dict[Scope, list[Subject]] = {}

    def compose(self) -> ComposeResult:
        yield self.rows

    @property
    def subject(self) -> Subject | None:
        return self.patterns[self.rows.cursor] if self.patterns else None

    def reload(self) -> None:
        results, scope, cursor = self.state.results, self.scope, self.rows.cursor

        def keep(found: list[Branch]) -> None:
            self._found[scope] = [branch.subject for branch in found]
            self.reload()

        self.state.jobs.cancel("patterns")
        if results is None:
            self._list([], 0, self.state.unbuilt)
        elif scope in _OF_NOTES:
            notes = results.notes.all() if scope == "marked or noted" else results.notes.elsewhere()
            empty = "Space marks a cluster or a contrast; n names it."
            self._list([placed.subject for placed in notes], cursor, empty)
        elif untrainable := self.state.corpus.untrainable:
            self._list([], 0, f"Clusters need labels to learn from, but {untrainable}")
        elif scope in self._found:
            empty = "No cluster is confirmed: more texts would help. v lists others."
            self._list(self._found[scope], cursor, empty)
        else:
            self._list([], 0, "Gathering the patterns…")
            unconfirmed = scope == "tested"
            self.state.jobs.run(
                "patterns", lambda _: find_patterns(results.built, unconfirmed=unconfirmed), keep
            )

    def action_label(self) -> None:
        self.only_label = following([None, *self.state.corpus.labels.names], self.only_label)
        self._start_again()

    def action_reversals(self) -> None:
        self.only_reversals = not self.only_reversals
        self._start_again()

    def on_rows_chosen(self) -> None:
        if self.subject and (branch := self.subject.branch):
            self.post_message(NodeChosen(branch.address))

    def _start_again(self) -> None:
        self.rows.cursor = 0
        self.reload()

    def _list(self, found: Sequence[Subject], cursor: int, empty: str) -> None:
        self.patterns = list(filter(self._passes, found))
        if found:
            empty = "None passes the filters; a and r change them."
        self.rows.show(len(self.patterns), cursor, empty)
        kinds = [self.scope, self.only_label]
        if self.only_reversals:
            kinds.append("reversals")
        elif self.scope not in _OF_NOTES:
            kinds.append("clusters")
        title = f"{len(self.patterns):,} {' '.join(filter(None, kinds))}"
        foot = "↺ leans against its word · Enter: tree"
        if self.scope == "marked or noted" and self.state.results:
            elsewhere = len(self.state.notes.elsewhere())
            foot = f"v lists {elsewhere:,} more, in other corpora" if elsewhere else "Enter: tree"
        self.label(self.state.opened.sample.named_in(title), foot)
        self._moved()

    def _passes(self, subject: Subject) -> bool:
        if branch := subject.branch:
            return passes(branch, self.only_label, self.only_reversals)
        return not (self.only_label or self.only_reversals)

    def _columns(self, width: int) -> NodeColumns:
        return NodeColumns(self.state.palette, width, _NAME_WIDTH, len(self.state.corpus.texts))

    def _heading(self, width: int) -> Text:
        return note_heading(width) if self.scope in _OF_NOTES else self._columns(width).heading()

    def _draw(self, row: int, width: int) -> list[Text]:
        subject, palette = self.patterns[row], self.state.palette
        notes, branch = self.state.notes_on(subject), subject.branch
        if subject.note_id or branch is None:
            return [note_row(placed, palette, width) for placed in notes] or [Text()]
        lead = node_name(branch.node, notes, palette)
        if branch.is_reversal:
            lead.append(" ↺")
        return [self._columns(width).row(lead, branch, notes)]
