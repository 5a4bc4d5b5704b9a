"""The Patterns tab shows one list at a time, with the selected row's sentences below it."""

from collections.abc import Sequence
from functools import partial
from typing import Literal, get_args

from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget

from polite_tui.analysis.corpus.uses import Uses
from polite_tui.export.findings import ContrastReport, OverviewReport
from polite_tui.study import Contrast, Everything, Overview, OverviewRow, Subject
from polite_tui.tui.explore.examples import ExamplesPane
from polite_tui.tui.patterns.contrasts import ContrastsPane
from polite_tui.tui.patterns.lists import ClustersPane, ClusterView, OverviewPane
from polite_tui.tui.state import ExplorerState, NodeChosen, QueryWanted
from polite_tui.tui.widgets.pane import Pane, Scope, Tab, following
from polite_tui.tui.widgets.texts import SideBySide, TextsPane

_View = Literal["overview", "contrasts"] | ClusterView
_VIEWS: tuple[_View, ...] = ("overview", "contrasts", *get_args(ClusterView))
_FIRST_VIEW_OF: dict[type[Pane], _View] = {
    OverviewPane: "overview",
    ContrastsPane: "contrasts",
    ClustersPane: "confirmed",
}


class PatternsTab(Tab):
    HEADING = "Patterns"
    PANES = tuple(_FIRST_VIEW_OF)
    HAS_SUBJECT = True
    BINDINGS = [
        Binding("v", "view", "view", tooltip="List the overview, contrasts, clusters or your notes"),
        Binding("S", "search", "search", tooltip="Search for the row's names, to test what they say"),
        Binding("w", "concordance", "Switch between sentences and a concordance", show=False),
        Binding("escape", "back", "Back to the list, or to the overview", show=False),
    ]

    def __init__(self, state: ExplorerState) -> None:
        super().__init__(state)
        self.view: _View = "overview"
        self.overview_pane, self.hits = OverviewPane(state, self._show_hits), TextsPane(state)
        self.contrasts, self.sides = ContrastsPane(state, self._show_sides), SideBySide(state)
        self.examples = ExamplesPane(state)
        self.clusters = ClustersPane(state, lambda: self.examples.show(self.clusters.subject))
        self._row_subject: Subject | None = None
        self._searched: Overview | None = None
        self._hits_of: dict[tuple[str, str | None], tuple[Contrast, Uses]] = {}
        """The rows of the overview that was searched go by their queries and labels."""
        for widget in (self.contrasts, self.sides, self.clusters, self.examples):
            widget.display = False

    def compose(self) -> ComposeResult:
        yield from (self.overview_pane, self.hits, self.contrasts, self.sides, self.clusters, self.examples)

    @property
    def list(self) -> OverviewPane | ContrastsPane | ClustersPane:
        if self.view == "overview":
            return self.overview_pane
        return self.contrasts if self.view == "contrasts" else self.clusters

    @property
    def entrance(self) -> Widget:
        return self.list.rows

    @property
    def subject(self) -> Subject | None:
        if self.view == "overview":
            return self._row_subject
        if self.view == "contrasts":
            return Subject.of(self.contrasts.contrast) if self.contrasts.contrast else None
        return self.clusters.subject

    @property
    def listed(self) -> ContrastReport | None:
        findings, lines = self.contrasts.findings, self.contrasts.lines
        if self.view != "contrasts" or findings is None:
            return None
        return ContrastReport.of_findings(findings, [each for _, each in lines if each.q is not None])

    @property
    def overview(self) -> Overview | None:
        return self.overview_pane.overview if self.view == "overview" else None

    @property
    def exports(self) -> dict[str, Scope]:
        overview = self.overview
        return {"Overview": lambda _: OverviewReport(overview)} if overview else {}

    def reload(self) -> None:
        self.list.reload()

    async def reveal(self, kind: type[Pane]) -> Pane:
        if not isinstance(self.list, kind):
            self._switch(_FIRST_VIEW_OF[kind])
        return await super().reveal(kind)

    def action_view(self) -> None:
        view = "contrasts" if self.contrasts.within else following(_VIEWS, self.view)
        has_other_notes = self.state.is_built and self.state.notes.elsewhere()
        self._switch("overview" if view == "noted in other corpora" and not has_other_notes else view)

    def action_search(self) -> None:
        contrast = self.subject.contrast if self.subject else None
        sides = [side for side in (contrast.a, contrast.b) if side.query] if contrast else []
        queries = [side.query or "" for side in sides if side.selection != Everything()]
        if queries:
            self.post_message(QueryWanted(*queries))
        else:
            self.notify("No phrases describe this row, so there is no name to search for.")

    def action_concordance(self) -> None:
        self.sides.switch_layout()
        self.hits.switch_layout()
        self.examples.switch_layout()
        self.examples.show(self.clusters.subject)

    def action_back(self) -> None:
        if self.screen.focused is not self.entrance:
            self.enter()
        elif self.contrasts.within:
            self._switch("overview")
        else:
            raise SkipAction

    def on_rows_chosen(self) -> None:
        """A row of the overview opens its contrasts, a sense its tree, and a phrase its sentences."""
        if self.screen.focused is self.overview_pane.rows:
            self._switch("contrasts", is_within_row=True)
        elif self.screen.focused is self.contrasts.rows and (contrast := self.contrasts.contrast):
            if address := contrast.a.selection.address:
                self.post_message(NodeChosen(address))
            else:
                self.sides.panes[0].enter()

    def _switch(self, view: _View, is_within_row: bool = False) -> None:
        self.view = view
        self.contrasts.look_within(self.overview_pane.row if is_within_row else None)
        shown: tuple[Widget, ...] = (self.overview_pane, self.hits)
        if view == "contrasts":
            shown = (self.contrasts, self.sides)
        elif view != "overview":
            shown = (self.clusters, self.examples)
            self.clusters.scope, self.clusters.rows.cursor = view, 0
        for widget in shown:
            widget.display = True
        self.enter()
        for child in self.children:
            child.display = child in shown
        self.reload()

    def _show_hits(self) -> None:
        """The row's own hits come first. Those of the other rows follow, so that a move waits for nothing."""
        overview, row = self.overview_pane.overview, self.overview_pane.row
        self._row_subject = None
        if not (overview and row):
            self.hits.clear()
            return
        if overview is not self._searched:
            self._searched, self._hits_of = overview, {}
        hits_of, study = self._hits_of, self.state.study

        def find(rows: Sequence[OverviewRow]) -> None:
            for each in rows:
                if (each.query, each.label) not in hits_of:
                    contrast = study.compare(each.query, label=each.label)
                    hits_of[each.query, each.label] = contrast, study.uses_on_sides(contrast)[0]

        def show() -> None:
            contrast, uses = hits_of[row.query, row.label]
            self._row_subject = Subject.of(contrast)
            self.hits.show_side(contrast, contrast.a, uses)

        def found(_: None) -> None:
            if row is self.overview_pane.row:
                show()
            # A row that fails says so when the cursor gets there.
            self.state.jobs.run("ahead", partial(find, overview.rows), lambda _: None, lambda _: None)

        if (row.query, row.label) in hits_of:
            show()
        else:
            self.state.jobs.run("search", partial(find, [row]), found)

    def _show_sides(self) -> None:
        if contrast := self.contrasts.contrast:
            self.sides.show(contrast, self.state.study.uses_on_sides(contrast))
        else:
            self.sides.clear()
