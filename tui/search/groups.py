"""The Groups tab: the groups that one or two columns make, their rates, and the contrasts between them."""

from dataclasses import dataclass, replace

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Static

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.progress import Progress
from polite_tui.export.groups import GroupsReport
from polite_tui.study.coding.coded import with_code_column
from polite_tui.study.groups import find_groups
from polite_tui.study.partition import groupable_columns
from polite_tui.study.sides import sides_of
from polite_tui.study.subject import Subject
from polite_tui.tui.dialogs.base import AskDialog
from polite_tui.tui.dialogs.finder import FinderDialog
from polite_tui.tui.draw.text import fitted, plain
from polite_tui.tui.patterns.sides import Sides
from polite_tui.tui.search.group_panes import BetweenPane, GroupsPane, RatesPane, rates_of
from polite_tui.tui.state import ExplorerState, message_of
from polite_tui.tui.widgets.pane import Scope, Tab, following


@dataclass(frozen=True)
class _Question:
    column: str = ""
    crossed_with: str = ""
    queries: tuple[str, ...] = ()


class GroupColumnDialog(FinderDialog[str, str]):
    """It lists columns with the number of their groups. The column "" stands for none."""

    def __init__(self, title: str, sizes: dict[str, int]) -> None:
        super().__init__(title, "A column", "No column that makes groups is called that.")
        self._sizes = sizes

    def find(self, typed: str) -> list[str]:
        found = [column for column in self._sizes if typed.casefold() in column.casefold()]
        return sorted(found, key=lambda column: not column.casefold().startswith(typed.casefold()))

    def line_of(self, choice: str, width: int) -> Text:
        name = fitted(plain(choice or "no second column", "bold"), width * 2 // 3)
        return Text.assemble(name, (f" {self._sizes[choice]:,} groups" if choice else "", "dim"))

    def take(self, choice: str) -> None:
        self.answer(choice)


class GroupsTab(Tab):
    HEADING = "Groups"
    HAS_SUBJECT = True
    BINDINGS = [
        Binding("p", "pick", "column", tooltip="Pick the column to group by"),
        Binding("x", "cross", "cross", tooltip="Cross the column with a second one"),
        Binding("b", "column(1)", "Group by the next column", show=False),
        Binding("B", "column(-1)", "Group by the column before", show=False),
        Binding("d,delete", "drop_query", "Drop the query that is chosen among the rates", show=False),
    ]

    def __init__(self, state: ExplorerState) -> None:
        super().__init__(state)
        self.groups, self.rates = GroupsPane(state, self._follow_group), RatesPane(state, self._follow_rate)
        self.between, self.sides = BetweenPane(state, self._follow_contrast), Sides(state)
        self.report: GroupsReport | None = None
        self._remark = Static(id="about-groups")
        self._sizes: dict[str, int] = {}
        self._asked = self._answered = _Question()
        self._refused_query = ""
        self._codes = state.codes

    def compose(self) -> ComposeResult:
        yield Horizontal(self.groups, self.rates, id="groups")
        yield from (self._remark, self.between, self.sides)

    def on_mount(self) -> None:
        self._say([])
        self._ask(self._asked)

    @property
    def subject(self) -> Subject | None:
        contrasts = self.between.contrasts
        return Subject.of(contrasts[self.between.rows.cursor]) if contrasts else None

    @property
    def exports(self) -> dict[str, Scope]:
        report = self.report
        return {f"Groups by {report.found.column}": lambda _: report} if report else {}

    def reload(self) -> None:
        if self._codes is not self.state.codes:
            self._ask(self._asked)
        elif self.report:
            self.between.rows.redraw()
            self._follow_contrast()

    @property
    def grouped_by(self) -> str | None:
        return self._answered.column or None

    def find(self) -> bool:
        if self.report:
            question = (
                "A query as in Search, such as sorry|apolog*. Its rate joins the strategies; d drops it."
            )
            AskDialog("Add a query", question, self._refused_query).open_over(self, self._add_query)
        return self.report is not None

    def action_pick(self) -> None:
        if self.report:
            GroupColumnDialog("Group by", self._sizes).open_over(self, self._group_by)

    def action_cross(self) -> None:
        if self.report:
            asked = self._asked
            others = {column: size for column, size in self._sizes.items() if column != asked.column}
            dialog = GroupColumnDialog(f"Cross {asked.column} with", {"": 1} | others)
            dialog.open_over(self, lambda column: self._ask(replace(self._asked, crossed_with=column)))

    def action_column(self, step: int) -> None:
        if self.report:
            self._group_by(following(list(self._sizes), self._asked.column, step))

    def action_drop_query(self) -> None:
        shown, cursor = self._answered.queries, self.rates.rows.cursor
        if cursor < len(shown):
            kept = tuple(query for query in self._asked.queries if query != shown[cursor])
            self._ask(replace(self._asked, queries=kept))

    def on_rows_chosen(self) -> None:
        if self.groups.has_focus_within or self.rates.has_focus_within:
            self.between.enter()
        elif self.between.has_focus_within:
            self.sides.panes[0].enter()

    def _group_by(self, column: str) -> None:
        self._ask(replace(self._asked, column=column))

    def _add_query(self, query: str) -> None:
        self._refused_query = ""
        if query:
            others = (each for each in self._asked.queries if each != query)
            self._ask(replace(self._asked, queries=(query, *others)))

    def _ask(self, question: _Question) -> None:
        state, known = self.state, self._sizes if self._codes is self.state.codes else {}
        self._asked, self._codes = question, state.codes

        def work(progress: Progress) -> tuple[dict[str, int], GroupsReport]:
            rows = with_code_column(state.opened) if state.codes else state.opened.as_read
            sizes, scanned = known or groupable_columns(rows), state.scan()
            if not sizes:
                raise PoliteError(
                    "Groups come from a column whose values recur, such as a team or a year, and this corpus "
                    "has none. Joined files are grouped by file: O joins them."
                )
            by = [question.column or next(iter(sizes)), *filter(None, [question.crossed_with])]
            return sizes, GroupsReport(scanned, find_groups(scanned, by, question.queries))

        self.groups.label(f"By {question.column}…" if question.column else self.HEADING)
        self.groups.rows.empty = "Gathering the groups…"
        state.jobs.run("groups", work, self._show, self._refuse)

    def _show(self, result: tuple[dict[str, int], GroupsReport]) -> None:
        before = self.report
        self._sizes, self.report = result
        found = self.report.found
        has_new_queries = self._asked.queries != self._answered.queries
        self._asked = self._answered = replace(self._asked, column=found.columns[0])
        cursor = self.groups.rows.cursor if before and before.found.columns == found.columns else 0
        self.rates.show(found.groups[cursor], 0 if has_new_queries else self.rates.rows.cursor)
        self._follow_rate(cursor)
        self._label()
        self._say(found.warnings)
        self._follow_group()

    def _refuse(self, error: Exception) -> None:
        """The groups in view stay, and a refused query is kept so that it can be mended."""
        if self.report is None:
            self.groups.rows.show(0, empty=message_of(error))
            return
        new = [query for query in self._asked.queries if query not in self._answered.queries]
        self._asked, self._refused_query = self._answered, new[0] if new else ""
        self._label()
        self._say([f"“{new[0]}” was not added. {message_of(error)}" if new else message_of(error)])

    def _label(self) -> None:
        assert self.report is not None
        found = self.report.found
        self.groups.label(f"By {found.column} · {len(found.groups):,} groups")

    def _say(self, remarks: list[str]) -> None:
        self._remark.update(plain(" ".join(remarks)))
        self._remark.display = bool(remarks)

    def _follow_rate(self, cursor: int | None = None) -> None:
        """The rate that is chosen for one group is shown for all of them."""
        assert self.report is not None
        chosen = [rates_of(group)[self.rates.rows.cursor] for group in self.report.found.groups]
        rate = chosen[0][0], [rate for _, rate in chosen]
        self.groups.show(self.report, rate, self.groups.rows.cursor if cursor is None else cursor)

    def _follow_group(self) -> None:
        assert self.report is not None
        found, cursor = self.report.found, self.groups.rows.cursor
        group, chosen = found.groups[cursor], found.selections[cursor]
        ours = [each for each in found.all_contrasts if chosen in each.selections]
        self.rates.show(group, self.rates.rows.cursor)
        self.between.show(chosen, ours, "It has too few texts of its own to be compared.")
        self.between.label(
            f"{group.name} against the others · {sum(each.confirmed for each in ours)} confirmed"
        )
        self._follow_contrast()

    def _follow_contrast(self) -> None:
        assert self.report is not None
        if not self.between.contrasts:
            self.sides.clear()
            self.between.label_foot("")
            return
        contrast = self.between.contrasts[self.between.rows.cursor]
        notes = self.state.notes_on(Subject.of(contrast))
        names = "".join(f"“{placed.note.name}” · " for placed in notes if placed.note.name)
        self.between.label_foot(names + self.state.units.summary(contrast))
        self.sides.show(contrast, sides_of(self.report.scanned, contrast))
