"""The panes of the Groups tab: the groups, the rates of one group, and its contrasts with the others."""

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult

from polite_tui.export.groups import GroupsReport
from polite_tui.present.wording import percent
from polite_tui.study.contrasts import Contrast
from polite_tui.study.groups import Group
from polite_tui.study.selection import Selection
from polite_tui.study.subject import Subject
from polite_tui.study.summary import Summary
from polite_tui.tui.draw.contrasts import interval_plot, reach_of, short_q
from polite_tui.tui.draw.nodes import note_signs
from polite_tui.tui.draw.text import fitted, plain, right
from polite_tui.tui.state import ExplorerState
from polite_tui.tui.widgets.pane import Pane
from polite_tui.tui.widgets.rows import Moved, Rows

_NAME, _RATE, _MEANS, _PLOT, _EFFECT, _Q = 21, 7, 15, 11, 7, 6
_LONGEST_HEADING = 12


class GroupsPane(Pane):
    """A table of the groups. Its columns stand in order of importance, and those that fit are drawn."""

    def __init__(self, state: ExplorerState, moved: Moved) -> None:
        super().__init__(state)
        self.rows = Rows(lambda row, width: [self._line(row + 1, width)], self._heading, moved)
        self._columns: list[list[str]] = []
        """Each column has its heading, and then a cell for each group."""
        self._widths: list[int] = []

    def compose(self) -> ComposeResult:
        yield self.rows

    def show(self, report: GroupsReport, rate: tuple[str, list[float]], cursor: int) -> None:
        """`rate` names a query or a strategy, and gives its rate in each group."""
        groups, (counted, rates) = report.found.groups, rate
        outcome = "mean" if self.state.corpus.scores is not None else "label"
        columns = [
            ["", *(group.name for group in groups)],
            [report.scanned.unit_noun, *(f"{group.n:,}" for group in groups)],
            [outcome, *map(self._outcome, groups)],
            [fitted(counted, _LONGEST_HEADING).plain.rstrip(), *(percent(each, 1) for each in rates)],
            ["words", *(f"{group.length:.1f}" for group in groups)],
        ]
        if report.shows_rows:
            of_rows = [
                ["rows", *(f"{group.rows:,}" for group in groups)],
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


class RatesPane(Pane):
    def __init__(self, state: ExplorerState, moved: Moved) -> None:
        super().__init__(state)
        self._rates: list[tuple[str, float]] = []
        self._queries = 0
        self.rows = Rows(self._draw, None, moved)

    def compose(self) -> ComposeResult:
        yield self.rows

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


class BetweenPane(Pane):
    def __init__(self, state: ExplorerState, moved: Moved) -> None:
        super().__init__(state)
        self.contrasts: list[Contrast] = []
        self.rows = Rows(self._draw, self._heading, moved)
        self._reach: dict[bool, float] = {}
        self._group: Selection | None = None

    def compose(self) -> ComposeResult:
        yield self.rows

    def show(self, group: Selection, contrasts: list[Contrast], empty: str = "") -> None:
        self._group, self.contrasts = group, contrasts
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
        sides = (contrast.a, contrast.b)
        names = plain(" ".join([*signs, " : ".join(side.name for side in sides)]))
        if (
            names.cell_len > _room(width)[0]
        ):  # The pane's title names this group, so the other needs the room.
            short = ("this" if side.selection == self._group else side.name for side in sides)
            names = plain(" ".join([*signs, " : ".join(short)]))
        cells = [
            names,
            plain(contrast.share_of or "mean score", "" if contrast.strategy else "bold"),
            Text(" : ".join(units.mean(contrast, side.mean) for side in sides), "dim"),
            interval_plot(contrast, contrast.confirmed, palette, _PLOT, self._reach[bool(contrast.strategy)]),
            palette.tint(units.difference(contrast, contrast.effect), contrast.lean, "bold"),
            Text(short_q(contrast), "" if contrast.confirmed else "dim"),
        ]
        return [_columns(width, *cells)]


def _room(width: int) -> tuple[int, int]:
    """Share what the figures leave between the names of the groups and the name of the measure."""
    room = width - _MEANS - _PLOT - _EFFECT - _Q
    measure = min(_NAME, room // 2 - 1)
    return room - measure - 1, measure


def _columns(width: int, *cells: Text) -> Text:
    groups, measure, means, plot, effect, q = cells
    for_groups, for_measure = _room(width)
    figures = (fitted(means, _MEANS, "center"), fitted(plot, _PLOT), right(effect, _EFFECT), right(q, _Q))
    return Text.assemble(fitted(groups, for_groups), " ", fitted(measure, for_measure), *figures)
