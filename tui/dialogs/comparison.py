"""Choosing the unit and the controls of every contrast."""

from dataclasses import replace
from typing import get_args

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Label, Select, SelectionList, Static

from polite_tui.analysis.progress import Progress
from polite_tui.analysis.settings import Settings, Unit
from polite_tui.analysis.statistics.controls import LENGTH
from polite_tui.build.builder import Builder
from polite_tui.present import comparison_wording
from polite_tui.tui.dialogs.base import Dialog
from polite_tui.tui.draw.text import plain
from polite_tui.tui.state import ExplorerState, message_of
from polite_tui.tui.widgets.field import content
from polite_tui.tui.widgets.pane import following

_UNITS: tuple[Unit | None, ...] = (None, *get_args(Unit))


class ComparisonDialog(Dialog[Settings]):
    AUTO_FOCUS = "SelectionList"
    BINDINGS = [
        Binding("ctrl+s", "apply", "apply"),
        Binding("u,U", "next_unit", "next unit"),
    ]

    def __init__(self, state: ExplorerState) -> None:
        super().__init__("The unit and the controls")
        self._state, settings = state, state.recipe.settings
        units = [(unit or "the usual one for this corpus", unit) for unit in _UNITS]
        self.unit = Select(units, value=settings.unit, allow_blank=False, compact=True)
        names = dict.fromkeys([LENGTH, *settings.control, *state.opened.as_read.columns])
        self.controls = SelectionList(
            *((content(name), name, name in settings.control) for name in names), compact=True
        )
        self._about = Static()

    def body(self) -> ComposeResult:
        with Horizontal(classes="line"):
            yield Label("Unit")
            yield self.unit
        yield Label("Space chooses what to control for.", classes="hint")
        yield self.controls
        with VerticalScroll(classes="about"):
            yield self._about

    def on_mount(self) -> None:
        self.controls.highlighted = 0
        self._try(then_apply=False)

    def on_select_changed(self) -> None:
        self._try(then_apply=False)

    def on_selection_list_selected_changed(self) -> None:
        self._try(then_apply=False)

    def action_next_unit(self) -> None:
        self.unit.value = following(_UNITS, self.unit.selection)

    def action_apply(self) -> None:
        self._try(then_apply=True)

    def _try(self, then_apply: bool) -> None:
        """A choice that cannot be used is refused here, so that the corpus stays open as it is."""
        state = self._state
        settings = replace(state.recipe.settings, unit=self.unit.selection, control=self.controls.selected)

        def describe(_: Progress) -> str:
            scanned = Builder(state.opened.as_read, settings, state.builder.store, lambda _: None).scan()
            size = f"There are {scanned.comparison.units:,} {scanned.unit_noun}."
            return " ".join(
                [comparison_wording.about_unit(scanned), size, *comparison_wording.confounds(scanned)]
            )

        def show(text: str) -> None:
            self._about.update(plain(text))
            if then_apply:
                self.answer(settings)

        state.jobs.run(
            "comparison", describe, show, lambda error: self._about.update(plain(message_of(error), "bold"))
        )
