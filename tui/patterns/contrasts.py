"""The list of contrasts: filtered, and folded where rows tell one story."""

from dataclasses import dataclass, replace
from typing import Any, get_args

from rich.text import Text
from textual.binding import Binding

from polite_tui.present import contrast_wording
from polite_tui.study import (
    CandidateKind,
    Contrast,
    ContrastFilter,
    ContrastOrder,
    Findings,
    FoldedRow,
    Folding,
    OverviewRow,
    Subject,
)
from polite_tui.tui.dialogs.base import ask_for_cross
from polite_tui.tui.draw.contrasts import contrast_grid, reach_of
from polite_tui.tui.draw.nodes import note_signs
from polite_tui.tui.draw.text import Grid
from polite_tui.tui.state import ExplorerState, message_of
from polite_tui.tui.widgets.pane import ListPane, following
from polite_tui.tui.widgets.rows import Moved, Rows


@dataclass(frozen=True)
class _Request:
    kind: CandidateKind | None
    """Only phrases are listed until the corpus is built."""
    unconfirmed: bool
    cross: str | None
    within: OverviewRow | None


class ContrastsPane(ListPane):
    HEADING = "Contrasts"
    BINDINGS = [
        Binding("f", "filter", "word", tooltip="Filter contrasts by word", priority=True),
        Binding("r", "sort", "sort", tooltip="Sort by evidence, size of effect, texts covered or word"),
        Binding("t", "kind", "kind", tooltip="Show phrases, senses or both"),
        Binding("a", "lean", "lean", tooltip="Filter contrasts by the label that they lean to"),
        Binding("p", "punctuation", "punctuation", tooltip="Show or hide contrasts with punctuation"),
        Binding("u", "unconfirmed", "all", tooltip="Also list the candidates that are not confirmed"),
        Binding("x", "cross", "cross", tooltip="Measure each contrast in a second corpus"),
        Binding("right,l", "unfold", "Unfold the rows that tell the same story", show=False),
        Binding("left,h", "fold", "Fold them again", show=False),
        Binding("down", "step(1)", show=False),
        Binding("up", "step(-1)", show=False),
        Binding("escape", "clear", "Clear the filters", show=False),
    ]

    def __init__(self, state: ExplorerState, moved: Moved) -> None:
        super().__init__(state, "Only words that start with…")
        self._moved = moved
        self.wanted = ContrastFilter(by_prefix=True)
        self.unconfirmed, self.cross = False, ""
        self.order: ContrastOrder = "evidence"
        self.within: OverviewRow | None = None
        """Only the contrasts within this row of the overview are listed."""
        self.rows = Rows(self._draw, lambda width: self._grid(width).heading(), self._cursor_moved)
        self.findings: Findings | None = None
        self.lines: list[tuple[FoldedRow, Contrast]] = []
        self._folding: Folding | None = None
        self._requested: _Request | None = None
        self._unfolded: set[Contrast] = set()
        self._reach = 1.0

    @property
    def contrast(self) -> Contrast | None:
        return self.lines[self.rows.cursor][1] if self.lines else None

    def reload(self) -> None:
        state = self.state
        request = _Request(
            None if state.is_built else "phrase", self.unconfirmed, self.cross or None, self.within
        )
        if request == self._requested:
            self.rows.redraw()
            self._cursor_moved()
            return

        def work() -> tuple[Findings, Folding]:
            findings = state.study.findings(request.kind, state.study.second(request.cross))
            listed = findings.listed(unconfirmed=request.unconfirmed)
            if request.within:
                listed = state.study.contrasts_within(request.within, listed)
            return findings, Folding(findings.steps, listed)

        def done(found: tuple[Findings, Folding]) -> None:
            self.findings, self._folding = found
            self._list(self.contrast)

        def failed(error: Exception) -> None:
            if request.cross:
                self.notify(message_of(error), severity="error", markup=False)
                self.cross = ""
                self.reload()
            else:
                self.rows.show(len(self.lines), empty=message_of(error))

        self._requested = request
        if not self.lines:
            self.rows.show(0, empty="Gathering the contrasts…")
            self.label(self.HEADING)
        state.jobs.run("contrasts", work, done, failed)

    def look_within(self, row: OverviewRow | None) -> None:
        if row != self.within:
            self.within, self.lines, self._folding = row, [], None
            self._requested = None
            self._moved()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """With nothing to clear, Escape goes on to the tab."""
        return action != "clear" or self.wanted != ContrastFilter(by_prefix=True) or self.filter.display

    def action_sort(self) -> None:
        self.order = following(get_args(ContrastOrder), self.order)
        self._list(None)

    def action_kind(self) -> None:
        self._filter(kind=following([None, *get_args(CandidateKind)], self.wanted.kind))

    def action_lean(self) -> None:
        self._filter(lean=following([None, *self.state.corpus.labels.names], self.wanted.lean))

    def action_punctuation(self) -> None:
        self._filter(punctuation=not self.wanted.punctuation)

    def action_unconfirmed(self) -> None:
        self.unconfirmed = not self.unconfirmed
        self.reload()

    def action_cross(self) -> None:
        def measure(source: str) -> None:
            self.cross = source
            self.reload()

        ask_for_cross(self, self.state.recipe, "Replicate in another corpus", self.cross, measure)

    def action_unfold(self) -> None:
        if self.contrast:
            self._unfolded.add(self.lines[self.rows.cursor][0].contrast)
            self._list(self.contrast)

    def action_fold(self) -> None:
        if self.contrast:
            head = self.lines[self.rows.cursor][0].contrast
            self._unfolded.discard(head)
            self._list(head)

    def action_step(self, step: int) -> None:
        self.leave_filter()
        self.rows.action_move(step)

    def action_clear(self) -> None:
        self.filter.value = ""
        self.leave_filter()
        self._filter(kind=None, word="", lean=None, punctuation=False)

    def on_input_changed(self) -> None:
        if self.filter.value != self.wanted.word:
            self._filter(word=self.filter.value)

    def on_input_submitted(self) -> None:
        self.leave_filter()

    def _filter(self, **changes: Any) -> None:
        self.wanted = replace(self.wanted, **changes)
        self._list(None)

    def _list(self, selected: Contrast | None) -> None:
        if not (self.findings and self._folding):
            return
        folded_rows = self._folding.folded(self.wanted, self.order)
        self.lines = []
        for folded in folded_rows:
            echoes = folded.echoes if folded.contrast in self._unfolded else []
            self.lines += [(folded, contrast) for contrast in (folded.contrast, *echoes)]
        self._reach = reach_of(self._folding.contrasts)
        places = (row for row, (_, each) in enumerate(self.lines) if selected and each.same_sides(selected))
        self.rows.show(len(self.lines), next(places, 0), self._why_empty(self.findings))
        self.label(self._headline(folded_rows))
        self._cursor_moved()

    def _why_empty(self, findings: Findings) -> str:
        if (message := contrast_wording.why_nothing(findings)) and not (
            self.unconfirmed and findings.candidates
        ):
            return f"{message} u lists the candidates." if findings.candidates else message
        if not (self._folding and self._folding.contrasts):
            return "No contrast is listed here. Escape goes back."
        if self.wanted == ContrastFilter(by_prefix=True):
            return "Every contrast here has punctuation, which p shows."
        return "None passes the filters. Escape clears them, and p shows punctuation."

    def _headline(self, folded_rows: list[FoldedRow]) -> str:
        wanted, count = self.wanted, sum(1 + len(folded.echoes) for folded in folded_rows)
        kinds = f"{wanted.kind}s" if wanted.kind else "contrasts"
        parts = [f"{count:,} {'tested' if self.unconfirmed else 'confirmed'} {kinds}"]
        if wanted.kind != "phrase" and not (sample := self.state.study.sample).is_whole:
            parts.append(f"senses from a sample of {sample.size:,}")
        if self.within:
            parts = [f"Within {self.within.wording}", "Escape goes back"]
        elif count > len(folded_rows):
            parts[0] += f" in {len(folded_rows):,} rows"
        if self.order != "evidence":
            parts.append(f"by {self.order}")
        if wanted.lean:
            parts.append(wanted.lean)
        if self.findings and "sense" not in self.findings.tested:
            parts.append("senses await the build")
        if self.findings and self.findings.cross:
            parts.append(f"there: {self.findings.cross.corpus.name}")
        if self._folding and not wanted.punctuation:
            passing = sum(map(replace(wanted, punctuation=True).passes, self._folding.contrasts))
            if hidden := passing - count:
                parts.append(f"{hidden:,} with punctuation hidden")
        return " · ".join(parts)

    def _cursor_moved(self) -> None:
        contrast, units = self.contrast, self.state.units
        foot = ""
        if contrast and contrast.cross:
            there = contrast.cross
            foot = f"{units.effect(contrast)} · there {units.effect(there)}, {there.a.n} : {there.b.n}"
        elif contrast:
            foot = f"{contrast.kind} · {units.summary(contrast)}"
        self.label_foot(" · ".join([*self.state.names_on(Subject.of(contrast)), foot]) if contrast else "")
        self._moved()

    def _grid(self, width: int, lead: str = "") -> Grid[Contrast]:
        state, has_cross = self.state, bool(self.findings and self.findings.cross)
        return contrast_grid(state.palette, state.units, width, self._reach, has_cross, lead, self._signs)

    def _signs(self, contrast: Contrast) -> str:
        return "".join(f"{sign} " for sign in note_signs(self.state.notes_on(Subject.of(contrast))))

    def _draw(self, row: int, width: int) -> list[Text]:
        folded, contrast = self.lines[row]
        if contrast is not folded.contrast:
            lead = "└ " if contrast is folded.echoes[-1] else "├ "
        elif folded.echoes:
            lead = "▾ " if contrast in self._unfolded else "▸ "
        else:
            lead = "  "
        return [self._grid(width, lead).row(contrast)]
