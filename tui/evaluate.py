"""The Evaluate tab: the paper's four tables, for the open corpus."""

from dataclasses import astuple, dataclass, replace
from functools import partial

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widgets import Static

from polite_tui.analysis.classify.accuracy import Evaluation, StrategyShare
from polite_tui.analysis.errors import PoliteError
from polite_tui.export.subjects import SubjectsReport
from polite_tui.present.summaries import evaluation_tables, strategies_table
from polite_tui.present.tables import Table
from polite_tui.tui.dialogs.base import ConfirmDialog, ask_for_cross
from polite_tui.tui.draw.text import plain, rich_table
from polite_tui.tui.state import ExplorerState, message_of
from polite_tui.tui.widgets.pane import Pane, Tab, following

_VIEWS = ("Accuracy", "Strategies", "Clusters", "Mistakes")
_FOLDS = 5


@dataclass(frozen=True)
class _Wanted:
    cross: str | None = None
    folds: int = 0
    fine_tune: bool = False


class EvaluateTab(Tab):
    HEADING = "Evaluate"
    BINDINGS = [
        Binding("right,l", "view(1)", "next table", tooltip="Show the next table", priority=True),
        Binding("left,h", "view(-1)", "Show the table before", show=False, priority=True),
        Binding("x", "cross", "cross", tooltip="Also test on another corpus"),
        Binding("f", "folds", "folds", tooltip="Cross-validate in five folds, or stop"),
        Binding("F", "fine_tune", "fine-tune", tooltip="Fine-tune the encoder"),
        Binding("j", "lines(1)", show=False),
        Binding("k", "lines(-1)", show=False),
    ]

    def __init__(self, state: ExplorerState) -> None:
        super().__init__(state)
        self.view, self.plan = _VIEWS[0], _Wanted()
        self._measured = self.plan
        self.evaluation: Evaluation | None = None
        self._pane, self._sheet = Pane(state), Static()
        self._waiting = ""
        self._shares: list[StrategyShare] | None = None

    def compose(self) -> ComposeResult:
        with self._pane, VerticalScroll():
            yield self._sheet

    def on_mount(self) -> None:
        def done(shares: list[StrategyShare]) -> None:
            self._shares = shares
            self.reload()

        if not self.state.corpus.untrainable:
            self.state.jobs.run("strategies", self.state.study.strategy_shares, done)

    @property
    def tables(self) -> list[Table]:
        try:
            return self._tables()
        except PoliteError:
            return []

    def reload(self) -> None:
        if self.state.is_built and not (self.state.corpus.untrainable or self.evaluation or self._waiting):
            self._run(self.plan)
        names = (Text(name, "reverse" if name == self.view else "") for name in _VIEWS)
        self._pane.label(Text("  ").join(names), "← → tables")
        try:
            self._sheet.update(Group(*(part for table in self._tables() for part in (rich_table(table), ""))))
        except PoliteError as error:
            self._sheet.update(plain(str(error), "dim"))

    def action_view(self, step: int) -> None:
        self.view = following(_VIEWS, self.view, step)
        self.query_one(VerticalScroll).scroll_home(animate=False)
        self.reload()

    def action_lines(self, step: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=step, animate=False)

    def action_folds(self) -> None:
        self._run(replace(self.plan, folds=0 if self.plan.folds else _FOLDS))

    def action_cross(self) -> None:
        def test_on(source: str) -> None:
            self._run(replace(self.plan, cross=source or None))

        ask_for_cross(self, self.state.recipe, "Test on another corpus", self.plan.cross, test_on)

    def action_fine_tune(self) -> None:
        ConfirmDialog(
            "Fine-tune", "This takes minutes on a CPU, and runs in the background. Start?"
        ).open_over(self, lambda _: self._run(replace(self.plan, fine_tune=True)))

    def _run(self, plan: _Wanted) -> None:
        def done(evaluation: Evaluation) -> None:
            self.evaluation, self._measured = evaluation, plan
            self.reload()

        def failed(error: Exception) -> None:
            self.plan, self._waiting = self._measured, message_of(error)
            self.notify(self._waiting, severity="error", markup=False)
            self.reload()

        self.plan, self._waiting = plan, "Training every classifier. The other tables are ready: press →."
        self.state.jobs.run("evaluate", partial(self.state.study.evaluate, *astuple(plan)), done, failed)

    def _tables(self) -> list[Table]:
        state = self.state
        state.corpus.require_training("An evaluation needs")
        if self.view == "Strategies":
            if self._shares is None:
                raise PoliteError("Finding the strategies…")
            return [strategies_table(state.corpus, self._shares)]
        if self.view == "Accuracy":
            if not self.evaluation:
                raise PoliteError(self._waiting or state.unbuilt)
            return evaluation_tables(state.study.sample.corpus, self.evaluation)
        tree = state.branch_at(state.place).tree
        leaves = [leaf.subject for leaf in tree.branch(0).clusters()]
        report = SubjectsReport(leaves, state.notes, examples=2)
        return [report.mistakes_table() if self.view == "Mistakes" else report.examples_table(tree.kind)]
