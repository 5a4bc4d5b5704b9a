"""Two more views of the Groups tab: a query's rate and effect in each group, and coordination."""

from collections.abc import Callable, Sequence
from typing import Any

from rich.text import Text

from polite_tui.present.columns import COORDINATION, IN_GROUP
from polite_tui.study import Coordination, InGroup
from polite_tui.tui.draw.contrasts import interval_plot, plot_heading, reach_of
from polite_tui.tui.draw.text import Grid, Slot, declared
from polite_tui.tui.state import ExplorerState
from polite_tui.tui.widgets.pane import ListPane
from polite_tui.tui.widgets.rows import Rows


class EstimatesPane(ListPane):
    def __init__(self, state: ExplorerState) -> None:
        super().__init__(state)
        self.listed: Sequence[Any] = []
        self._grid: Callable[[int], Grid[Any]] = Grid
        self.rows = Rows(
            lambda row, width: [self._grid(width).row(self.listed[row])],
            lambda width: self._grid(width).heading(),
        )

    def say(self, title: str, message: str) -> None:
        self.listed = []
        self.rows.show(0, empty=message)
        self.label(title, "v: the next view")

    def show_effects(self, title: str, foot: str, groups: list[InGroup]) -> None:
        palette, units = self.state.palette, self.state.units
        reach = reach_of([each.contrast for each in groups if each.contrast])
        highest = max((each.rate for each in groups), default=0) or 1

        def grid(width: int) -> Grid[InGroup]:
            size = (width - 40) // 4 * 2 - 1

            def plot(row: InGroup) -> Text:
                contrast = row.contrast
                return interval_plot(contrast, contrast.is_sure, palette, size, reach) if contrast else Text()

            return Grid(
                width,
                declared(IN_GROUP["value"], units, 0, "bold", "left"),
                declared(IN_GROUP["n"], units, 8, "dim"),
                declared(IN_GROUP["rate"], units, 7),
                Slot("", lambda row: Text(" " + "█" * round(row.rate / highest * (size - 3)), "dim"), size),
                Slot(plot_heading(palette, size), plot, size, "right"),
                declared(IN_GROUP["effect"], units, 7, "bold"),
                declared(IN_GROUP["p"], units, 8, "dim"),
            )

        self._show(title, foot, groups, grid)

    def show_coordination(self, title: str, found: list[Coordination]) -> None:
        palette, units, reach = self.state.palette, self.state.units, 1.5 * reach_of(found)

        def grid(width: int) -> Grid[Coordination]:
            size = width // 10 * 2 + 1
            return Grid(
                width,
                *(declared(COORDINATION[key], units, 0, "", "left") for key in ("replier", "addressee")),
                declared(COORDINATION["marker"], units, 20, "bold", "left"),
                declared(COORDINATION["n"], units, 7, "dim"),
                Slot(
                    "", lambda row: interval_plot(row, row.confirmed, palette, size, reach), size + 1, "right"
                ),
                declared(COORDINATION["effect"], units, 7, "bold"),
                declared(COORDINATION["q"], units, 8, "dim"),
            )

        self._show(title, "points likelier in a reply to a turn that had it", found, grid)

    def _show(self, title: str, foot: str, listed: Sequence[Any], grid: Callable[[int], Grid[Any]]) -> None:
        self.listed, self._grid = listed, grid
        self.rows.show(len(listed))
        self.label(title, foot)
