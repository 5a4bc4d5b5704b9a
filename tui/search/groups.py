"""The Groups tab: the groups that a column makes, their strategies, and the contrasts between them."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.progress import Progress
from polite_tui.export.groups import GroupsReport
from polite_tui.present.wording import percent
from polite_tui.study.contrasts import Contrast
from polite_tui.study.groups import Group, GroupSelection, find_groups, groupable_columns
from polite_tui.study.sides import sides_of
from polite_tui.study.subject import Subject
from polite_tui.tui.draw.contrasts import interval_plot, reach_of, short_q
from polite_tui.tui.draw.nodes import note_signs
from polite_tui.tui.draw.text import fitted, plain, right
from polite_tui.tui.patterns.sides import Sides
from polite_tui.tui.state import ExplorerState, message_of
from polite_tui.tui.widgets.pane import Pane, Scope, Tab, following
from polite_tui.tui.widgets.rows import Moved, Rows

_PLOT, _NOUN_FROM = 11, 56


class GroupsPane(Pane):
    def __init__(self, state: ExplorerState, moved: Moved) -> None:
        super().__init__(state)
        self.groups: list[Group] = []
        self.rows = Rows(self._draw, None, moved)

    def compose(self) -> ComposeResult:
        yield self.rows

    def _draw(self, row: int, width: int) -> list[Text]:
        group, name_width = self.groups[row], min(max(len(each.name) for each in self.groups), width // 3)
        outcomes = plain(self.state.units.outcomes(group, self.state.corpus))
        count = right(f"{group.n:,}", len(f"{self.groups[0].n:,}") + 1)
        noun = f" {self.state.corpus.noun}  " if width >= _NOUN_FROM else "  "
        return [Text.assemble(fitted(plain(group.name, "bold"), name_width), count, (noun, "dim"), outcomes)]


class RatesPane(Pane):
    def __init__(self, state: ExplorerState) -> None:
        super().__init__(state)
        self._rates: list[tuple[str, float]] = []
        self.rows = Rows(self._draw)

    def compose(self) -> ComposeResult:
        yield self.rows

    def show(self, group: Group | None) -> None:
        self._rates = list(group.strategies.items()) if group else []
        self.rows.show(len(self._rates), self.rows.cursor)
        self.label(f"Strategies of {group.name}" if group else "Strategies")

    def _draw(self, row: int, width: int) -> list[Text]:
        name, rate = self._rates[row]
        bar = "█" * round(rate * max(width - 29, 0))
        return [Text.assemble(fitted(name, 21), right(percent(rate, 1), 7), " ", (bar, "dim"))]


class BetweenPane(Pane):
    def __init__(self, state: ExplorerState, moved: Moved) -> None:
        super().__init__(state)
        self.contrasts: list[Contrast] = []
        self.rows = Rows(self._draw, self._heading, moved)
        self._reach: dict[bool, float] = {}

    def compose(self) -> ComposeResult:
        yield self.rows

    def show(self, contrasts: list[Contrast], empty: str = "") -> None:
        self.contrasts = contrasts
        for of_strategies in (False, True):  # Scores and rates have scales of their own.
            self._reach[of_strategies] = reach_of(
                [each for each in contrasts if bool(each.strategy) == of_strategies]
            )
        self.rows.show(len(contrasts), empty=empty)

    def _heading(self, width: int) -> Text:
        names = [Text(name) for name in ("groups", "in", "means", "", "diff.", "q")]
        return Text.assemble(_columns(width, *names), style="dim")

    def _draw(self, row: int, width: int) -> list[Text]:
        contrast, units, palette = self.contrasts[row], self.state.units, self.state.palette
        signs = note_signs(self.state.notes_on(Subject.of(contrast)))
        cells = [
            plain(" ".join([*signs, f"{contrast.a.name} : {contrast.b.name}"])),
            plain(contrast.share_of or "mean score", "" if contrast.strategy else "bold"),
            Text(" : ".join(units.mean(contrast, side.mean) for side in (contrast.a, contrast.b)), "dim"),
            interval_plot(contrast, palette, _PLOT, self._reach[bool(contrast.strategy)]),
            palette.tint(units.difference(contrast, contrast.effect), contrast.lean, "bold"),
            Text(short_q(contrast), "" if contrast.confirmed else "dim"),
        ]
        return [_columns(width, *cells)]


def _columns(width: int, *cells: Text) -> Text:
    groups, measure, means, plot, effect, q = cells
    figures = Text.assemble(fitted(means, 15, "center"), fitted(plot, _PLOT), right(effect, 7), right(q, 6))
    room = width - figures.cell_len
    measure_width = min(21, room // 2)
    return Text.assemble(
        fitted(groups, room - measure_width - 1), " ", fitted(measure, measure_width), figures
    )


class GroupsTab(Tab):
    HEADING = "Groups"
    HAS_SUBJECT = True
    BINDINGS = [
        Binding("b", "column(1)", "next column", tooltip="Group by the next column"),
        Binding("B", "column(-1)", "Group by the column before", show=False),
    ]

    def __init__(self, state: ExplorerState) -> None:
        super().__init__(state)
        self.groups, self.rates = GroupsPane(state, self._follow_group), RatesPane(state)
        self.between, self.sides = BetweenPane(state, self._follow_contrast), Sides(state)
        self.report: GroupsReport | None = None
        self._columns: list[str] = []
        self._column = ""

    def compose(self) -> ComposeResult:
        yield Horizontal(self.groups, self.rates, id="groups")
        yield from (self.between, self.sides)

    def on_mount(self) -> None:
        self._ask()

    @property
    def subject(self) -> Subject | None:
        contrasts = self.between.contrasts
        return Subject.of(contrasts[self.between.rows.cursor]) if contrasts else None

    @property
    def exports(self) -> dict[str, Scope]:
        report = self.report
        return {f"Groups by {report.found.column}": lambda _: report} if report else {}

    def reload(self) -> None:
        if self.report:
            self.between.rows.redraw()
            self._follow_contrast()

    @property
    def grouped_by(self) -> str | None:
        return self.report.found.column if self.report else None

    def action_column(self, step: int) -> None:
        if self._column:
            self._column = following(self._columns, self._column, step)
            self._ask()

    def on_rows_chosen(self) -> None:
        if self.groups.has_focus_within or self.rates.has_focus_within:
            self.between.enter()
        elif self.between.has_focus_within:
            self.sides.panes[0].enter()

    def _ask(self) -> None:
        state, known, column = self.state, self._columns, self._column

        def work(progress: Progress) -> tuple[list[str], GroupsReport]:
            columns, scanned = known or groupable_columns(state.opened.as_read), state.scan()
            if not columns:
                raise PoliteError(
                    "Groups come from a column whose values recur, such as a team or a year, and this corpus "
                    "has none. Joined files are grouped by file: O joins them."
                )
            return columns, GroupsReport(scanned, find_groups(scanned, column or columns[0]))

        self.groups.label(f"By {column}…" if column else self.HEADING)
        self.groups.rows.empty = "Gathering the groups…"
        state.jobs.run(
            "groups", work, self._show, lambda error: self.groups.rows.show(0, empty=message_of(error))
        )

    def _show(self, result: tuple[list[str], GroupsReport]) -> None:
        self._columns, self.report = result
        found = self.report.found
        self._column, self.groups.groups = found.column, found.groups
        self.groups.rows.show(len(found.groups))
        others = f"b: {following(self._columns, found.column)}" if len(self._columns) > 1 else ""
        self.groups.label(f"By {found.column} · {len(found.groups):,} groups", others)
        self._follow_group()

    def _follow_group(self) -> None:
        assert self.report is not None
        found = self.report.found
        group = found.groups[self.groups.rows.cursor]
        chosen = GroupSelection(found.column, group.name)
        ours = [each for each in (*found.contrasts, *found.strategy_contrasts) if chosen in each.selections]
        self.rates.show(group)
        self.between.show(ours, "It has too few texts of its own to be compared.")
        self.between.label(
            f"{group.name} against the others · {sum(each.confirmed for each in ours)} confirmed"
        )
        self._follow_contrast()

    def _follow_contrast(self) -> None:
        assert self.report is not None
        if not self.between.contrasts:
            self.sides.clear()
            self.between.border_subtitle = None
            return
        contrast = self.between.contrasts[self.between.rows.cursor]
        notes = self.state.notes_on(Subject.of(contrast))
        names = "".join(f"“{placed.note.name}” · " for placed in notes if placed.note.name)
        self.between.border_subtitle = plain(names + self.state.units.summary(contrast))
        self.sides.show(contrast, sides_of(self.report.scanned, contrast))
