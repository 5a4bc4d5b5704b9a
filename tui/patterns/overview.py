"""The overview: the few ways of wording that together account for most of the label."""

from rich.text import Text
from textual.app import ComposeResult

from polite_tui.analysis.progress import Progress
from polite_tui.build.questions import find_overview
from polite_tui.present import overview_wording
from polite_tui.study.hits import selections_of
from polite_tui.study.overview import Overview, OverviewRow
from polite_tui.study.subject import Subject
from polite_tui.tui.draw.contrasts import interval_plot, plot_heading, reach_of
from polite_tui.tui.draw.nodes import note_signs
from polite_tui.tui.draw.text import fitted, plain, right
from polite_tui.tui.state import ExplorerState, message_of
from polite_tui.tui.widgets.pane import Pane
from polite_tui.tui.widgets.rows import Moved, Rows

_WIDE_FROM = 104
_EFFECT, _INTERVAL, _STABILITY, _LABEL = 7, 16, 11, 12


class OverviewPane(Pane):
    HEADING = "Overview"

    def __init__(self, state: ExplorerState, moved: Moved) -> None:
        super().__init__(state)
        self._moved = moved
        self.rows = Rows(self._draw, self._heading, self._cursor_moved)
        self.overview: Overview | None = None
        self._is_for_build: bool | None = None

    def compose(self) -> ComposeResult:
        yield self.rows

    @property
    def row(self) -> OverviewRow | None:
        return self.overview.rows[self.rows.cursor] if self.overview and self.overview.rows else None

    def reload(self) -> None:
        is_built = self.state.results is not None
        if is_built == self._is_for_build:
            self.rows.redraw()
            self._cursor_moved()
            return

        def work(progress: Progress) -> tuple[Overview, str | None]:
            overview = find_overview(self.state.builder, progress=progress, with_alternatives=is_built)
            return overview, overview_wording.why_no_rows(overview)

        def done(found: tuple[Overview, str | None]) -> None:
            self.overview, reason = found
            self.rows.show(len(self.overview.rows), self.rows.cursor, f"{reason} v lists the contrasts.")
            self._cursor_moved()

        self._is_for_build = is_built
        if self.overview is None:
            self.rows.show(0, empty="Choosing the overview…")
            self.label(self.HEADING)
        self.state.jobs.run("overview", work, done, lambda error: self.rows.show(0, empty=message_of(error)))

    def _cursor_moved(self) -> None:
        if (overview := self.overview) is None:
            return
        row, foot = self.row, []
        if row:
            foot.append(f"{self.state.units.effect(row)} beside the other rows")
            if not overview.has_alternatives:
                foot.append("alternatives await the build")
        self.label(overview_wording.headline(overview.of_label(row.label if row else None)), " · ".join(foot))
        self._moved()

    def _heading(self, width: int) -> Text:
        assert self.overview
        counted, plot = Text(f"{self.overview.scanned.design.unit}s"), _plot_width(width)
        cells = [Text("wording"), Text("label"), counted, plot_heading(self.state.palette, plot)]
        return Text.assemble(
            self._line(width, *cells, Text("effect"), Text("95%"), Text("stability")), style="dim"
        )

    def _draw(self, number: int, width: int) -> list[Text]:
        assert self.overview
        row, palette, units = self.overview.rows[number], self.state.palette, self.state.units
        notes = self.state.notes_on(Subject(selections_of(row.query), row.query))
        return [
            self._line(
                width,
                Text.assemble(*(f"{sign} " for sign in note_signs(notes)), plain(row.wording, "bold")),
                palette.tint(row.label or "", row.label),
                Text(f"{row.n:,}", "dim"),
                interval_plot(row, True, palette, _plot_width(width), reach_of(self.overview.rows)),
                palette.tint(units.difference(row, row.effect), row.lean, "bold"),
                Text(units.interval(row)),
                Text(f"{row.stability:.0%}", "dim"),
            )
        ]

    def _line(self, width: int, wording: Text, *figures: Text) -> Text:
        assert self.overview
        label, count, plot, effect, interval, stability = figures
        count_width = len(self.overview.scanned.design.unit) + 3
        cells = [fitted(label, _LABEL)] if self.overview.by_label else []
        cells += [right(count, count_width), Text("  "), plot, right(effect, _EFFECT)]
        if width >= _WIDE_FROM:
            cells += [right(interval, _INTERVAL), right(stability, _STABILITY)]
        rest = Text.assemble(*cells)
        return Text.assemble(fitted(wording, max(width - rest.cell_len, 1)), rest)


def _plot_width(width: int) -> int:
    return 31 if width >= _WIDE_FROM else 19
