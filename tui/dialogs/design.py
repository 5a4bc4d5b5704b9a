"""Every column with its part in the design and the reason, which the user can overrule."""

from dataclasses import replace
from functools import partial
from typing import get_args

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Label, Select, Static

from polite_tui.analysis.corpus.corpus import LENGTH, ColumnPart, Corpus
from polite_tui.analysis.reading.planning import title_in_plan
from polite_tui.analysis.settings import Settings, Unit
from polite_tui.present.wording import in_one_line
from polite_tui.tui.dialogs.base import Dialog
from polite_tui.tui.draw.text import Grid, Slot, plain
from polite_tui.tui.state import ExplorerState, message_of
from polite_tui.tui.widgets.pane import following
from polite_tui.tui.widgets.rows import Rows

_UNITS: tuple[Unit | None, ...] = (None, *get_args(Unit))
_OPTIONS = ("control", "grouping", "ignore")


class DesignDialog(Dialog[Settings]):
    AUTO_FOCUS = "Rows"
    BINDINGS = [
        Binding("space", "next_part", "change its part"),
        Binding("u,U", "next_unit", "next unit"),
        Binding("ctrl+s", "apply", "apply"),
    ]

    def __init__(self, state: ExplorerState) -> None:
        super().__init__("The design")
        self._state, self._shown, settings = state, state.study.as_read, state.recipe.settings
        units = [(unit or "the largest with one outcome", unit) for unit in _UNITS]
        self.unit = Select(units, value=settings.unit, allow_blank=False, compact=True)
        self._option_of: dict[str, str | None] = {
            title_in_plan(self._shown, name): option
            for option in _OPTIONS
            for name in getattr(settings, option)
        }
        self.rows = Rows(self._draw, lambda width: _grid(width).heading(), self._explain)
        self._about = Static()

    def body(self) -> ComposeResult:
        with Horizontal(classes="line"):
            yield Label("Unit")
            yield self.unit
        yield self.rows
        with VerticalScroll(classes="about"):
            yield self._about

    def on_mount(self) -> None:
        self.rows.show(len(self._shown.plan.parts), len(self._shown.origin.read_columns))
        self._explain()

    def on_select_changed(self) -> None:
        self._try(then_apply=False)

    def action_next_part(self) -> None:
        if self.rows.cursor < len(self._shown.origin.read_columns):
            self._about.update(plain("O chooses the columns of the text, the outcome and the split.", "bold"))
            return
        name = self._shown.plan.parts[self.rows.cursor].column
        chosen = self._option_of.get(name)
        self._option_of[name] = (
            (None if chosen == "ignore" else "ignore")
            if name == LENGTH
            else following((None, *_OPTIONS), chosen)
        )
        self._try(then_apply=False)

    def action_next_unit(self) -> None:
        self.unit.value = following(_UNITS, self.unit.selection)

    def action_apply(self) -> None:
        self._try(then_apply=True)

    def _try(self, then_apply: bool) -> None:
        """A choice that cannot be used is refused here, so that the corpus stays open as it is."""
        given = self._state.recipe.settings
        control, grouping, ignore = (
            [name for name, chosen in self._option_of.items() if chosen == option] for option in _OPTIONS
        )
        settings = replace(given, unit=self.unit.selection, control=control, grouping=grouping, ignore=ignore)

        def show(planned: Corpus) -> None:
            self._shown = planned
            self.rows.show(len(planned.plan.parts), self.rows.cursor)
            self._explain()
            if then_apply:
                self.answer(settings)

        self._state.jobs.run(
            "design",
            partial(self._state.study.replanned, settings),
            show,
            lambda error: self._about.update(plain(message_of(error), "bold")),
        )

    def _explain(self) -> None:
        part = self._shown.plan.parts[self.rows.cursor]
        missing = f" Missing: {part.missing:,}." if part.missing else ""
        lines = plain(f"{part.column}: {part.reason}.{missing}"), plain(in_one_line(self._shown), "dim")
        self._about.update(Text("\n").join(lines))

    def _draw(self, row: int, width: int) -> list[Text]:
        return [_grid(width).row(self._shown.plan.parts[row])]


def _grid(width: int) -> Grid[ColumnPart]:
    return Grid(
        width,
        Slot("column", lambda each: each.column, 17),
        Slot("holds", lambda each: plain(each.kind, "dim"), 8),
        Slot("part", lambda each: plain(each.part, "dim" if each.part == "not used" else "bold"), 14),
        Slot("why", lambda each: each.reason),
    )
