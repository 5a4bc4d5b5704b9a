"""The Patterns tab shows one list at a time, with the selected row's sentences below it."""

from typing import Literal, get_args

from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget

from polite_tui.export.contrasts import ContrastReport
from polite_tui.study.sides import sides_of
from polite_tui.study.subject import Subject
from polite_tui.tui.explore.examples import ExamplesPane
from polite_tui.tui.patterns.clusters import ClustersPane, Scope
from polite_tui.tui.patterns.contrasts import ContrastsPane
from polite_tui.tui.patterns.sides import Sides
from polite_tui.tui.state import ExplorerState, NodeChosen
from polite_tui.tui.widgets.pane import Pane, Tab, following

View = Literal["contrasts"] | Scope
_VIEWS: tuple[View, ...] = ("contrasts", *get_args(Scope))


class PatternsTab(Tab):
    HEADING = "Patterns"
    PANES = (ContrastsPane, ClustersPane)
    HAS_SUBJECT = True
    BINDINGS = [
        Binding(
            "v", "view", "view", tooltip="List contrasts, confirmed clusters, all tested ones, or your notes"
        ),
        Binding("w", "concordance", "Switch between sentences and a concordance", show=False),
        Binding("escape", "back", "Back to the list", show=False),
    ]

    def __init__(self, state: ExplorerState) -> None:
        super().__init__(state)
        self.view: View = "contrasts"
        self.contrasts, self.sides = ContrastsPane(state, self._show_sides), Sides(state)
        self.examples = ExamplesPane(state)
        self.clusters = ClustersPane(state, lambda: self.examples.show(self.clusters.subject))
        self.clusters.display = self.examples.display = False

    def compose(self) -> ComposeResult:
        yield from (self.contrasts, self.sides, self.clusters, self.examples)

    @property
    def list(self) -> ContrastsPane | ClustersPane:
        return self.contrasts if self.view == "contrasts" else self.clusters

    @property
    def entrance(self) -> Widget:
        return self.list.rows

    @property
    def subject(self) -> Subject | None:
        if self.view != "contrasts":
            return self.clusters.subject
        return Subject.of(self.contrasts.contrast) if self.contrasts.contrast else None

    @property
    def listed(self) -> ContrastReport | None:
        findings, lines = self.contrasts.findings, self.contrasts.lines
        if self.view != "contrasts" or findings is None:
            return None
        return ContrastReport.of_findings(findings, [contrast for _, contrast in lines])

    def reload(self) -> None:
        self.list.reload()

    async def reveal(self, kind: type[Pane]) -> Pane:
        if not isinstance(self.list, kind):
            self._switch("contrasts" if kind is ContrastsPane else "confirmed")
        return await super().reveal(kind)

    def action_view(self) -> None:
        view = following(_VIEWS, self.view)
        has_other_notes = self.state.results and self.state.notes.elsewhere()
        self._switch("contrasts" if view == "noted in other corpora" and not has_other_notes else view)

    def action_concordance(self) -> None:
        self.sides.switch_layout()
        self.examples.as_concordance = not self.examples.as_concordance
        self.examples.show(self.clusters.subject)

    def action_back(self) -> None:
        if self.screen.focused is self.entrance:
            raise SkipAction
        self.enter()

    def on_rows_chosen(self) -> None:
        """A sense opens in its tree. A phrase has none, so Enter goes to its sentences."""
        contrast = self.contrasts.contrast
        if contrast is None or self.screen.focused is not self.contrasts.rows:
            return
        if address := contrast.a.selection.address:
            self.post_message(NodeChosen(address))
        else:
            self.sides.panes[0].enter()

    def _switch(self, view: View) -> None:
        self.view = view
        shown = (self.contrasts, self.sides) if view == "contrasts" else (self.clusters, self.examples)
        if view != "contrasts":
            self.clusters.scope, self.clusters.rows.cursor = view, 0
        for widget in shown:
            widget.display = True
        self.enter()
        for child in self.children:
            child.display = child in shown
        self.reload()

    def _show_sides(self) -> None:
        contrast, findings = self.contrasts.contrast, self.contrasts.findings
        if contrast and findings:
            self.sides.show(contrast, sides_of(findings.scanned, contrast))
        else:
            self.sides.clear()
