"""The lists beside that of the contrasts: the overview, the tested clusters, and the user's notes."""

from collections.abc import Sequence
from typing import Literal

from rich.text import Text
from textual.binding import Binding

from polite_tui.present import contrast_wording
from polite_tui.present.columns import OVERVIEW_ROW
from polite_tui.study import Branch, Overview, OverviewRow, Subject
from polite_tui.tui.draw.contrasts import (
    WIDE_FROM,
    effect_slot,
    plot_slot,
    reach_of,
)
from polite_tui.tui.draw.nodes import NodeColumns, node_name, note_grid, note_signs
from polite_tui.tui.draw.text import Grid, Slot, declared, plain
from polite_tui.tui.state import ExplorerState, NodeChosen, message_of
from polite_tui.tui.widgets.pane import ListPane, following
from polite_tui.tui.widgets.rows import Moved, Rows

ClusterView = Literal["confirmed", "tested", "marked or noted", "noted in other corpora"]
_OF_NOTES = ("marked or noted", "noted in other corpora")
_NAME_WIDTH = 19


class OverviewPane(ListPane):
    HEADING = "Overview"

    def __init__(self, state: ExplorerState, moved: Moved) -> None:
        super().__init__(state)
        self._moved = moved
        self.rows = Rows(self._draw, lambda width: self._grid(width).heading(), self._cursor_moved)
        self.overview: Overview | None = None
        self._is_for_build: bool | None = None

    @property
    def row(self) -> OverviewRow | None:
        return self.overview.rows[self.rows.cursor] if self.overview and self.overview.rows else None

    def reload(self) -> None:
        is_built = self.state.is_built
        if is_built == self._is_for_build:
            self.rows.redraw()
            self._cursor_moved()
            return

        def work() -> tuple[Overview, str | None]:
            overview = self.state.study.overview()
            return overview, contrast_wording.why_no_rows(overview)

        def done(found: tuple[Overview, str | None]) -> None:
            self.overview, reason = found
            self.rows.show(len(self.overview.rows), self.rows.cursor, f"{reason} v lists the contrasts.")
            self._cursor_moved()

        self._is_for_build = is_built
        if self.overview is None:
            self.rows.show(0, empty="Choosing the overview…")
            self.label(self.HEADING)
        self.state.jobs.run("overview", work, done, lambda error: self.rows.show(0, empty=message_of(error)))

    def _cursor_moved(self) -> None:
        if (overview := self.overview) is None:
            return
        row, foot = self.row, []
        if row:
            foot.append(f"{self.state.units.effect(row)} beside the other rows")
            if not overview.has_alternatives:
                foot.append("alternatives await the build")
        self.label(
            contrast_wording.overview_headline(overview.of_label(row.label if row else None)),
            " · ".join(foot),
        )
        self._moved()

    def _draw(self, number: int, width: int) -> list[Text]:
        assert self.overview
        return [self._grid(width).row(self.overview.rows[number])]

    def _grid(self, width: int) -> Grid[OverviewRow]:
        assert self.overview
        palette, units, is_wide = self.state.palette, self.state.units, width >= WIDE_FROM
        counted, reach = f"{self.state.study.design.unit}s", reach_of(self.overview.rows)
        return Grid(
            width,
            Slot("wording", self._wording),
            Slot("label", lambda row: palette.tint(row.label or "", row.label), 12)
            if self.overview.by_label
            else None,
            declared(OVERVIEW_ROW["n"], units, len(counted) + 1, "dim")._replace(heading=counted),
            Slot("", lambda _: "", 2),
            plot_slot(palette, 31 if is_wide else 19, lambda _: reach),
            effect_slot(OVERVIEW_ROW["effect"], palette, units),
            declared(OVERVIEW_ROW["interval"], units, 16) if is_wide else None,
            declared(OVERVIEW_ROW["stability"], units, 11, "dim") if is_wide else None,
        )

    def _wording(self, row: OverviewRow) -> Text:
        signs = note_signs(self.state.notes_on(row.subject))
        return Text.assemble(*(f"{sign} " for sign in signs), plain(row.wording, "bold"))


class ClustersPane(ListPane):
    HEADING = "Clusters"
    BINDINGS = [
        Binding("a", "label", "label", tooltip="Filter clusters by the label that they lean to"),
        Binding("r", "reversals", "reversals", tooltip="Show only clusters that lean against their word"),
    ]

    def __init__(self, state: ExplorerState, moved: Moved) -> None:
        super().__init__(state)
        self._moved = moved
        self.scope: ClusterView = "confirmed"
        self.only_label: str | None = None
        self.only_reversals = False
        self.rows = Rows(self._draw, self._heading, moved)
        self.patterns: list[Subject] = []
        self._found: dict[ClusterView, list[Subject]] = {}

    @property
    def subject(self) -> Subject | None:
        return self.patterns[self.rows.cursor] if self.patterns else None

    def reload(self) -> None:
        state, scope, cursor = self.state, self.scope, self.rows.cursor

        def keep(found: list[Branch]) -> None:
            self._found[scope] = [branch.subject for branch in found]
            self.reload()

        self.state.jobs.cancel("patterns")
        if not state.is_built:
            self._list([], 0, self.state.unbuilt)
        elif scope in _OF_NOTES:
            notes = state.notes.all() if scope == "marked or noted" else state.notes.elsewhere()
            empty = "Space marks a cluster or a contrast; n names it."
            self._list([placed.subject for placed in notes], cursor, empty)
        elif untrainable := self.state.corpus.untrainable:
            self._list([], 0, f"Clusters need labels to learn from, but {untrainable}")
        elif scope in self._found:
            empty = "No cluster is confirmed: more texts would help. v lists others."
            self._list(self._found[scope], cursor, empty)
        else:
            self._list([], 0, "Gathering the patterns…")
            self.state.jobs.run(
                "patterns", lambda: state.study.tested_clusters(unconfirmed=scope == "tested"), keep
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
        if self.scope == "marked or noted" and self.state.is_built:
            elsewhere = len(self.state.notes.elsewhere())
            foot = f"v lists {elsewhere:,} more, in other corpora" if elsewhere else "Enter: tree"
        self.label(self.state.study.sample.named_in(title), foot)
        self._moved()

    def _passes(self, subject: Subject) -> bool:
        if branch := subject.branch:
            return branch.passes(self.only_label, self.only_reversals)
        return not (self.only_label or self.only_reversals)

    def _columns(self, width: int) -> NodeColumns:
        return NodeColumns(self.state.palette, width, _NAME_WIDTH, len(self.state.corpus.texts))

    def _heading(self, width: int) -> Text:
        return (
            note_grid(self.state.palette, width) if self.scope in _OF_NOTES else self._columns(width)
        ).heading()

    def _draw(self, row: int, width: int) -> list[Text]:
        subject, palette = self.patterns[row], self.state.palette
        notes, branch = self.state.notes_on(subject), subject.branch
        if subject.note_id or branch is None:
            return list(map(note_grid(palette, width).row, notes)) or [Text()]
        lead = node_name(branch.node, notes, palette)
        if branch.is_reversal:
            lead.append(" ↺")
        return [self._columns(width).row(lead, branch, notes)]
