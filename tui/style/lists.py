"""These panes list words, each with how the open corpus uses it."""

import numpy as np
from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult

from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.style.vectors import Listed
from polite_tui.present import wording
from polite_tui.present.style import place_on_scale
from polite_tui.study.style import uses_of_rung
from polite_tui.tui.draw.style import scale
from polite_tui.tui.draw.text import fitted, plain, right
from polite_tui.tui.state import ExplorerState
from polite_tui.tui.widgets.pane import Pane
from polite_tui.tui.widgets.rows import Rows

# These are widths in cells. A list narrower than _USES_FROM drops its column of uses.
_USES_FROM, _USES, _FIGURE, _WORD = 32, 6, 5, 14


class NeighboursPane(Pane):
    def __init__(self, state: ExplorerState, title: str, figure: str) -> None:
        super().__init__(state)
        self.figure, self.rows = figure, Rows(self._draw, self._heading)
        self.neighbours: Listed = []
        self._lean_width = state.palette.mark_width + 6 if state.corpus.labels.names else 0
        self.label(title)

    def compose(self) -> ComposeResult:
        yield self.rows

    @property
    def word(self) -> str | None:
        return self.neighbours[self.rows.cursor][0] if self.neighbours else None

    def show(self, neighbours: Listed, empty: str = "", cursor: int = 0) -> None:
        self.neighbours = neighbours
        self.rows.show(len(neighbours), cursor, empty)

    def _heading(self, width: int) -> Text:
        columns = self._columns(width, Text("word"), self.figure, "uses", Text("lean"))
        return Text.assemble(columns, style="dim")

    def _draw(self, row: int, width: int) -> list[Text]:
        word, figure = self.neighbours[row]
        written = f"{figure:.2f}" if self.figure else place_on_scale(figure)
        return [self._columns(width, plain(word), written, *self._in_corpus(word))]

    def _in_corpus(self, word: str) -> tuple[str, Text]:
        """Return how often the corpus uses the word, and which label its labelled uses lean to."""
        uses, palette = uses_of_rung(self.state.opened, word), self.state.palette
        labels = uses.label_of[uses.label_of != NO_LABEL]
        if not len(labels):
            return f"{len(uses):,}" if uses else "", Text()
        names = palette.labels.names
        counts = dict(zip(names, np.bincount(labels, minlength=len(names)).tolist(), strict=True))
        label, share = wording.quoted_share(counts)
        lean = f"{share:.0%} {palette.labels.marks[label]}"
        return f"{len(uses):,}", palette.tint(lean, max(counts, key=counts.__getitem__))

    def _columns(self, width: int, word: Text, figure: str, uses: str, lean: Text) -> Text:
        figures = [right(figure, _FIGURE), right(lean, self._lean_width)]
        if width >= _USES_FROM or not self._lean_width:
            figures.insert(1, right(Text(uses, "dim"), _USES))
        return Text.assemble(fitted(word, width - sum(each.cell_len for each in figures)), *figures)


class LadderPane(NeighboursPane):
    """The ladder shows a word's near-synonyms down a scale, the word itself among them."""

    def __init__(self, state: ExplorerState) -> None:
        super().__init__(state, "Ladder", "")
        self._own, self._ends, self._word_width = "", ("", ""), _WORD

    def show_ladder(self, own: str, ladder: Listed, ends: tuple[str, str], empty: str, hint: str) -> None:
        self._own, self._ends = own, ends
        self._word_width = max([_WORD, *(cell_len(rung) + 1 for rung, _ in ladder)])
        self.show(ladder, empty, next((row for row, (word, _) in enumerate(ladder) if word == own), 0))
        self.label(f"Ladder · {ends[1]} to {ends[0]}", hint if ladder else "")

    def _heading(self, width: int) -> Text:
        low, high = self._ends
        size = self._scale_width(width)
        ends = (
            fitted(low, size // 2) + right(high, size - size // 2) if size > cell_len(low + high) else Text()
        )
        return Text.assemble(
            self._columns(width, fitted("word", self._word_width) + ends, "", "uses", Text("lean")),
            style="dim",
        )

    def _draw(self, row: int, width: int) -> list[Text]:
        word, place = self.neighbours[row]
        is_own, size = word == self._own, self._scale_width(width)
        lead = fitted(plain(word, "bold" if is_own else ""), self._word_width)
        if size >= 5:
            lead += scale(place, size, is_own)
        return [self._columns(width, lead, place_on_scale(place), *self._in_corpus(word))]

    def _scale_width(self, width: int) -> int:
        return min(width - self._word_width - _FIGURE - _USES - self._lean_width, 31)
