"""The Groups tab: the groups that one or two columns make, their rates, and the contrasts between them."""

from dataclasses import dataclass, replace
from functools import partial

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Static

from polite_tui.analysis.cues.strategies import query_for
from polite_tui.analysis.errors import PoliteError
from polite_tui.export.findings import CoordinationReport, OneContrast
from polite_tui.export.groups import GroupsReport
from polite_tui.present.columns import CONTRAST, GROUP
from polite_tui.present.contrast_wording import differing
from polite_tui.present.wording import percent
from polite_tui.study import Contrast, Coordination, Group, InGroup, Selection, Subject, Summary
from polite_tui.tui.dialogs.base import AskDialog, FinderDialog
from polite_tui.tui.draw.contrasts import effect_slot, plot_slot, q_slot, reach_of
from polite_tui.tui.draw.nodes import note_signs
from polite_tui.tui.draw.text import Grid, Slot, declared, fitted, plain, right
from polite_tui.tui.estimates import EstimatesPane
from polite_tui.tui.state import ExplorerState, message_of
from polite_tui.tui.widgets.pane import ListPane, Scope, Tab, following
from polite_tui.tui.widgets.rows import Moved, Rows
from polite_tui.tui.widgets.texts import SideBySide

_NAME, _RATE, _FIGURES = 21, 7, 39
_LONGEST_HEADING = 12


class GroupsPane(ListPane):
    """A table of the groups. Its columns stand in order of importance, and those that fit are drawn."""

    def __init__(self, state: ExplorerState, moved: Moved) -> None:
        super().__init__(state)
        self.rows = Rows(lambda row, width: [self._line(row + 1, width)], self._heading, moved)
        self._columns: list[list[str]] = []
        """Each column has its heading, and then a cell for each group."""
        self._widths: list[int] = []

    def show(self, report: GroupsReport, rate: tuple[str, list[float]], cursor: int) -> None:
        """`rate` names a query or a strategy, and gives its rate in each group."""
        groups, (counted, rates) = report.found.groups, rate

        def cells(key: str) -> list[str]:
            return [GROUP[key].cell(group, self.state.units) for group in groups]

        is_query = counted in groups[0].per_thousand
        outcome = "mean" if self.state.corpus.scores is not None else "label"
        columns = [
            ["", *(group.name for group in groups)],
            [report.steps.unit_noun, *cells("n")],
            [outcome, *map(self._outcome, groups)],
            [fitted(counted, _LONGEST_HEADING).plain.rstrip(), *(percent(each, 1) for each in rates)],
            ["in 1,000", *(f"{group.per_thousand[counted]:.1f}" if is_query else "" for group in groups)],
            ["words", *cells("length")],
        ]
        if report.shows_rows:
            of_rows = [
                ["rows", *cells("rows")],
                ["by row", *(self._outcome(group.of_rows) for group in groups)],
            ]
            place = 3 if report.found.rows_disagree else len(columns)
            columns[place:place] = of_rows
        self._columns = [column for column in columns if any(column[1:])]
        self._widths = [max(map(cell_len, column)) + 1 for column in self._columns]
        self.rows.show(len(groups), cursor)

    def _outcome(self, summary: Summary) -> str:
        if self.state.corpus.scores is not None:
            return "" if summary.mean is None else self.state.units.score(summary.mean)
        shares = summary.shares
        if not shares:
            return ""
        label = list(shares)[1] if len(shares) == 2 else max(shares, key=shares.__getitem__)
        return f"{shares[label]:.0%} {label}"

    def _heading(self, width: int) -> Text:
        return Text(self._line(0, width).plain, "dim")

    def _line(self, place: int, width: int) -> Text:
        (names, *columns), (longest_name, *widths) = self._columns, self._widths
        room = width - min(longest_name - 1, width * 2 // 5)
        gap = 1 if sum(widths) + len(widths) <= room else 0
        figures = Text()
        for column, its_width in zip(columns, widths, strict=True):
            if figures.cell_len + its_width + gap <= room:
                figures += right(column[place], its_width + gap)
        name = fitted(plain(names[place], "bold"), min(longest_name, width - figures.cell_len))
        return Text.assemble(name, figures)


class RatesPane(ListPane):
    def __init__(self, state: ExplorerState, moved: Moved) -> None:
        super().__init__(state)
        self._rates: list[tuple[str, float]] = []
        self._queries = 0
        self.rows = Rows(self._draw, None, moved)

    def show(self, group: Group, cursor: int) -> None:
        self._rates, self._queries = rates_of(group), len(group.queries)
        self.rows.show(len(self._rates), cursor)
        self.label(f"Rates in {group.name}", "/ adds a query")

    def _draw(self, row: int, width: int) -> list[Text]:
        name, rate = self._rates[row]
        named = fitted(plain(name, "bold" if row < self._queries else ""), min(_NAME, width - _RATE))
        bar = "█" * round(rate * max(width - _NAME - _RATE - 1, 0))
        return [Text.assemble(named, right(percent(rate, 1), _RATE), " ", (bar, "dim"))]


def rates_of(group: Group) -> list[tuple[str, float]]:
    return [*group.queries.items(), *group.strategies.items()]


class BetweenPane(ListPane):
    def __init__(self, state: ExplorerState, moved: Moved) -> None:
        super().__init__(state)
        self.contrasts: list[Contrast] = []
        self.rows = Rows(self._draw, lambda width: self._grid(width).heading(), moved)
        self._reach: dict[bool, float] = {}
        self._group: Selection | None = None

    def show(self, group: Selection, contrasts: list[Contrast], empty: str = "") -> None:
        self._group, self.contrasts = group, contrasts
        for of_strategies in (False, True):  # Scores and rates have scales of their own.
            self._reach[of_strategies] = reach_of(
                [each for each in contrasts if bool(each.strategy) == of_strategies]
            )
        self.rows.show(len(contrasts), empty=empty)

    def _draw(self, row: int, width: int) -> list[Text]:
        return [self._grid(width).row(self.contrasts[row])]

    def _grid(self, width: int) -> Grid[Contrast]:
        palette, units = self.state.palette, self.state.units
        measure = max(min(_NAME, (width - _FIGURES) // 2), 1)
        return Grid(
            width,
            Slot("groups", partial(self._names, width - _FIGURES - measure - 1)),
            Slot(
                "in", lambda row: plain(row.share_of or "mean score", "" if row.strategy else "bold"), measure
            ),
            declared(CONTRAST["means"], units, 15, "dim", "center"),
            plot_slot(palette, 11, self._reach_for)._replace(heading=""),
            effect_slot(CONTRAST["effect"], palette, units),
            q_slot(units),
        )

    def _reach_for(self, contrast: Contrast) -> float:
        return self._reach[bool(contrast.strategy)]

    def _names(self, room: int, contrast: Contrast) -> str:
        signs, sides = note_signs(self.state.notes_on(Subject.of(contrast))), (contrast.a, contrast.b)
        names = " ".join([*signs, " : ".join(side.name for side in sides)])
        if cell_len(names) <= room:
            return names
        # The pane's title names this group, so the other needs the room.
        return " ".join(
            [*signs, " : ".join("this" if side.selection == self._group else side.name for side in sides)]
        )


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
        Binding(
            "v", "view", "view", tooltip="Contrasts; the chosen rate's effect in each group; coordination"
        ),
        Binding("b", "column(1)", "Group by the next column", show=False),
        Binding("B", "column(-1)", "Group by the column before", show=False),
        Binding("d,delete", "drop_query", "Drop the query that is chosen among the rates", show=False),
    ]

    def __init__(self, state: ExplorerState) -> None:
        super().__init__(state)
        self.groups, self.rates = GroupsPane(state, self._follow_group), RatesPane(state, self._follow_rate)
        self.between, self.sides = BetweenPane(state, self._follow_contrast), SideBySide(state)
        self.estimates, self._view = EstimatesPane(state), "contrasts"
        self.estimates.display = False
        self._estimated: dict[str, Scope] = {}
        self.report: GroupsReport | None = None
        self._remark = Static(id="about-groups")
        self._sizes: dict[str, int] = {}
        self._asked = self._answered = _Question()
        self._refused_query = ""
        self._codes = state.codes

    def compose(self) -> ComposeResult:
        yield Horizontal(self.groups, self.rates, id="groups")
        yield from (self._remark, self.between, self.sides, self.estimates)

    def on_mount(self) -> None:
        self._say([])
        self._ask(self._asked)

    @property
    def subject(self) -> Subject | None:
        contrasts = self.between.contrasts if self.between.display else []
        return Subject.of(contrasts[self.between.rows.cursor]) if contrasts else None

    @property
    def exports(self) -> dict[str, Scope]:
        report = self.report
        return self._estimated | {f"Groups by {report.found.title}": lambda _: report} if report else {}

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

    def action_view(self) -> None:
        views = ["contrasts", "effects", "coordination"][: 3 if self.state.study.as_read.conversations else 2]
        self._view = following(views, self._view)
        if not self.rates.has_focus_within:
            self.groups.enter()
        self.between.display = self.sides.display = self._view == "contrasts"
        self.estimates.display = not self.between.display
        self._estimate()

    def _estimate(self) -> None:
        """Fill the view that stands in place of the contrasts."""
        self.state.jobs.cancel("estimates")
        self._estimated = {}
        if self.report is None or self._view == "contrasts":
            return
        study, column, queries = self.state.study, self._answered.column, self._answered.queries
        name, _ = rates_of(self.report.found.groups[0])[self.rates.rows.cursor]
        query = name if self.rates.rows.cursor < len(queries) else query_for(name)
        title = f"{name if self._view == 'effects' else 'Coordination'} by {column}"

        def show_effects(groups: list[InGroup]) -> None:
            self.estimates.show_effects(title, differing(study.p_differs(groups)), groups)
            self._estimated = {title: lambda _: OneContrast.of(study, [study.compare(query, by=column)], 0)}

        def show_coordination(found: list[Coordination]) -> None:
            self.estimates.show_coordination(title, found)
            self._estimated = {title: lambda _: CoordinationReport(study, found)}

        def refuse(error: Exception) -> None:
            self.estimates.say(title, message_of(error))

        self.estimates.say(title, "Testing…")
        if self._view == "effects":
            self.state.jobs.run(
                "estimates", lambda: study.by_group(study.search(query), column), show_effects, refuse
            )
        else:
            work = partial(study.coordination, column, queries=queries)
            self.state.jobs.run("estimates", work, show_coordination, refuse)

    def action_drop_query(self) -> None:
        shown, cursor = self._answered.queries, self.rates.rows.cursor
        if cursor < len(shown):
            kept = tuple(query for query in self._asked.queries if query != shown[cursor])
            self._ask(replace(self._asked, queries=kept))

    def on_rows_chosen(self) -> None:
        if self.groups.has_focus_within or self.rates.has_focus_within:
            (self.between if self.between.display else self.estimates).enter()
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

        def work() -> tuple[dict[str, int], GroupsReport]:
            sizes = known or state.study.groupable_columns(with_codes=bool(state.codes))
            if not sizes:
                raise PoliteError(
                    "Groups come from a column whose values recur, such as a team or a year, and this corpus "
                    "has none. Joined files are grouped by file: O joins them."
                )
            by = [question.column or next(iter(sizes)), *filter(None, [question.crossed_with])]
            return sizes, GroupsReport(state.study, state.study.groups(by, queries=question.queries))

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
        self.groups.label(f"By {found.title} · {len(found.groups):,} groups")

    def _say(self, remarks: list[str]) -> None:
        self._remark.update(plain(" ".join(remarks)))
        self._remark.display = bool(remarks)

    def _follow_rate(self, cursor: int | None = None) -> None:
        """The rate that is chosen for one group is shown for all of them."""
        assert self.report is not None
        chosen = [rates_of(group)[self.rates.rows.cursor] for group in self.report.found.groups]
        rate = chosen[0][0], [rate for _, rate in chosen]
        self.groups.show(self.report, rate, self.groups.rows.cursor if cursor is None else cursor)
        if cursor is not None or self._view == "effects":
            self._estimate()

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
        names = self.state.names_on(Subject.of(contrast))
        self.between.label_foot(" · ".join([*names, self.state.units.summary(contrast)]))
        self.sides.show(contrast, self.state.study.uses_on_sides(contrast))
