"""The Style tab shows a word's ladder of synonyms, and its neighbours in register, style and meaning."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.suggester import Suggester
from textual.widgets import Static

from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.cues.phrases import query_of
from polite_tui.analysis.progress import report_progress
from polite_tui.analysis.style.vectors import Listed, Neighbors, StyleVectors
from polite_tui.present import wording
from polite_tui.present.summaries import ONLY_A_LADDER, neighbors_tables, no_ladder, place_on_scale
from polite_tui.present.tables import Table
from polite_tui.style import VectorsFile
from polite_tui.style_training import train_on_corpus
from polite_tui.tui.dialogs.base import AskDialog, Dialog
from polite_tui.tui.draw.text import fitted, plain, right
from polite_tui.tui.draw.verdict import scale
from polite_tui.tui.state import ExplorerState, NodeChosen, QueryWanted, Trail, message_of
from polite_tui.tui.widgets.base import Field
from polite_tui.tui.widgets.pane import ListPane, Pane, Tab, following, move_focus
from polite_tui.tui.widgets.rows import Rows

# These are widths in cells. A list narrower than _USES_FROM drops its column of uses.
_USES_FROM, _USES, _FIGURE, _WORD = 32, 6, 5, 14
_NEIGHBOURS = 30


class NeighboursPane(ListPane):
    def __init__(self, state: ExplorerState, title: str, figure: str) -> None:
        super().__init__(state)
        self.figure, self.rows = figure, Rows(self._draw, self._heading)
        self.neighbours: Listed = []
        self._lean_width = state.palette.mark_width + 6 if state.corpus.labels.names else 0
        self.label(title)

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
        uses, palette = self.state.study.uses_of_rung(word), self.state.palette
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


class _Completion(Suggester):
    def __init__(self, vectors: Callable[[], StyleVectors | None]) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._vectors = vectors

    async def get_suggestion(self, value: str) -> str | None:
        vectors = self._vectors()
        word = vectors.complete(value) if vectors else None
        return word if word and word.isprintable() else None


class StyleTab(Tab):
    HEADING = "Style"
    BINDINGS = [
        Binding(
            "p", "paper", "paper's lists", tooltip="Switch to the paper's neighbours in each half, and back"
        ),
        Binding("t", "tree", "tree", tooltip="Open the neighbour's tree"),
        Binding(
            "left_square_bracket,backspace",
            "travel(False)",
            "back",
            tooltip="Back to the word looked up before",
        ),
        Binding("right_square_bracket", "travel(True)", "Forward to the next word looked up", show=False),
        Binding("L", "load", "load", tooltip="Load other style vectors"),
        Binding("T", "train", "train", tooltip="Train style vectors on the open corpus"),
        Binding("left,h", "side(-1)", "The list to the left", show=False),
        Binding("right,l", "side(1)", "The list to the right", show=False),
        Binding("down", "side(0)", show=False),
        Binding("escape", "back", "Back to the word before, then to Explore", show=False),
    ]

    def __init__(self, state: ExplorerState) -> None:
        super().__init__(state)
        self._trail = Trail[str]()
        self.vectors: StyleVectors | None = None
        self.found: Neighbors | None = None
        self._settled = ""
        self.field = Field(
            placeholder="Type a word; → completes it", suggester=_Completion(lambda: self.vectors)
        )
        self._box = Pane(state)
        self.ladder, self.register = LadderPane(state), NeighboursPane(state, "Same register", "")
        titles = {"Same style": "cos", "Same meaning": "cos", "Same meaning, other style": "gap"}
        self._papers = [NeighboursPane(state, title, figure) for title, figure in titles.items()]
        self._wants_papers = False
        self._lacks = Static(id="lacks")

    @property
    def lists(self) -> list[NeighboursPane]:
        """The lists that are in view."""
        has_scale = self.vectors is None or self.vectors.extras.scale is not None
        return [self.ladder, self.register] if has_scale and not self._wants_papers else self._papers

    def compose(self) -> ComposeResult:
        with self._box:
            yield self.field
        yield Horizontal(self.ladder, self.register, *self._papers)
        yield self._lacks

    def on_mount(self) -> None:
        self._box.label("Word")
        self._lay_out()
        self._open(None)

    @property
    def word(self) -> str | None:
        pane = self._focused_list
        return (pane.word if pane else None) or self.field.value.strip()

    @property
    def tables(self) -> list[Table]:
        return neighbors_tables(self.found, self.vectors) if self.found and self.vectors else []

    def find(self) -> bool:
        self.field.select_all()
        move_focus(self.field)
        return True

    def look_up(self, word: str) -> None:
        if self._settled:
            self._trail.note(self._settled)
        self._go(word)

    def on_input_changed(self) -> None:
        word, vectors = self.field.value.strip(), self.vectors
        self.found = None
        if vectors and word:
            self.state.jobs.run("style", partial(self._looked_up, word), self._show, self._say)
        elif vectors:
            self.state.jobs.cancel("style")
            self._say("Type a word above, or press s on a word in another tab.")

    def _looked_up(self, word: str) -> tuple[StyleVectors, Neighbors]:
        vectors = self.state.style_vectors(word)
        return vectors, vectors.neighbors(word, _NEIGHBOURS, self.state.study.words_beside(word_key(word)))

    def on_input_submitted(self) -> None:
        self.look_up(self.field.value.strip())

    def on_rows_chosen(self) -> None:
        if self._focused_list is self.ladder:
            self.post_message(QueryWanted(query_of(tuple(self.word.split(" "))) if self.word else ""))
        else:
            self.look_up(self.word or "")

    def action_paper(self) -> None:
        self._wants_papers = not self._wants_papers
        self._lay_out()

    def _lay_out(self) -> None:
        panes = (self.ladder, self.register, *self._papers)
        had_focus = any(self.screen.focused is pane.rows for pane in panes)
        for pane in self.lists:
            pane.display = True
        if had_focus and not self._focused_list:
            self.lists[0].enter()
        for pane in panes:
            pane.display = pane in self.lists
        lacks = self.vectors.lacks if self.vectors else None
        self._lacks.display = bool(lacks)
        self._lacks.update(plain(lacks or "", "dim"))

    def action_tree(self) -> None:
        if self.word and " " in self.word:
            self.notify("Only a word has a tree. Enter on the ladder shows the uses of a phrase.")
        elif self.word:
            self.post_message(NodeChosen(self.state.root_of(word_key(self.word))))

    def action_travel(self, forward: bool) -> bool:
        if word := self._trail.step(self._settled, forward):
            self._go(word)
        return bool(word)

    async def action_back(self) -> None:
        if not (self._focused_list and self.action_travel(False)):
            await self.screen.run_action("tab('Explore')")

    def action_side(self, step: int) -> None:
        pane = self._focused_list
        target = following(self.lists, pane, step) if pane else self.lists[0]
        target.enter()

    def action_load(self) -> None:
        question = "A word2vec file, its style half first. Leave it empty for the built-in vectors."
        AskDialog("Load style vectors", question).open_over(
            self, lambda path: self._open(VectorsFile(Path(path) if path else None))
        )

    def action_train(self) -> None:
        self.state.jobs.run(
            "vectors",
            partial(train_on_corpus, self.state.study),
            self._adopt,
        )

    @property
    def _focused_list(self) -> NeighboursPane | None:
        return next((pane for pane in self.lists if self.screen.focused is pane.rows), None)

    def _go(self, word: str) -> None:
        self._settled = word
        self.field.set(word)
        self.action_side(0)

    def _open(self, file: VectorsFile | None) -> None:
        """Load the vectors in a file or, given None, those that the explorer was started with."""

        def work() -> StyleVectors:
            report_progress("Loading the vectors", 0, 0)
            return file.open() if file else self.state.style_vectors()

        self.state.jobs.run(
            "vectors", work, partial(self._adopt, file=file), None if self.vectors else self._say
        )

    def _adopt(self, vectors: StyleVectors, file: VectorsFile | None = None) -> None:
        self.vectors = vectors
        self.state.adopt_style(vectors, file)
        self._name_word("Word")
        self._lay_out()
        self.on_input_changed()

    def _show(self, looked_up: tuple[StyleVectors, Neighbors]) -> None:
        self.vectors, found = looked_up
        self.found = found
        self._lay_out()
        no_neighbours = ONLY_A_LADDER if " " in found.word else ""
        for pane, neighbours in zip(
            self._papers, (found.style, found.meaning, found.other_style), strict=True
        ):
            pane.show(neighbours, no_neighbours)
        self.register.show(found.register, no_neighbours)
        empty = (self.vectors and self.vectors.lacks) or no_ladder(found.word)
        self.ladder.show_ladder(
            found.word, found.ladder, found.scale, empty, "Enter: its uses  s: its ladder"
        )
        low, high = found.scale
        place = (
            "" if found.formality is None else f" · {place_on_scale(found.formality)} from {low} to {high}"
        )
        self._name_word(found.word + place)

    def _name_word(self, title: str) -> None:
        self._box.label(
            title, f"{self.vectors.name} · {len(self.vectors.words):,} words" if self.vectors else ""
        )

    def _say(self, problem: str | Exception) -> None:
        self._name_word("Word")
        for pane in (self.register, *self._papers[1:]):
            pane.show([], "They appear once a word is found.")
        for pane in (self.ladder, self._papers[0]):
            pane.show([], problem if isinstance(problem, str) else message_of(problem))


class LadderDialog(Dialog[str]):
    def __init__(self, state: ExplorerState, found: Neighbors, lacks: str | None) -> None:
        super().__init__(f"In place of {found.word}")
        self._pane = LadderPane(state)
        empty = lacks or no_ladder(found.word)
        self._pane.show_ladder(found.word, found.ladder, found.scale, empty, "Enter takes the rung")

    def body(self) -> ComposeResult:
        yield self._pane

    def on_rows_chosen(self) -> None:
        self.answer(self._pane.word)


def in_place_of(written: str, rung: str) -> str:
    """Write a rung so that it can replace a word in a sentence."""
    rung = re.sub(r"\bi\b", "I", rung)
    if len(written) > 1 and written.isupper():
        rung = rung.upper()
    elif written[0].isupper():
        rung = rung[0].upper() + rung[1:]
    # An ending such as 'll is joined to the word before it, and "will" is not.
    return f" {rung}" if written[0] in "'’" and rung[0] != "'" else rung
