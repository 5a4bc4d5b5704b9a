"""The Style tab shows a word's ladder of synonyms, and its neighbours in register, style and meaning."""

from collections.abc import Callable
from pathlib import Path

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.suggester import Suggester
from textual.widgets import Static

from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.cues.phrases import query_of
from polite_tui.analysis.progress import Progress
from polite_tui.analysis.style.vectors import Neighbors, StyleVectors
from polite_tui.build.style import train_on_corpus
from polite_tui.present.style import ONLY_A_LADDER, neighbors_tables, no_ladder, place_on_scale
from polite_tui.present.tables import Table
from polite_tui.study.style import VectorsFile
from polite_tui.tui.dialogs.base import AskDialog
from polite_tui.tui.draw.text import plain
from polite_tui.tui.state import ExplorerState, NodeChosen, QueryWanted, message_of
from polite_tui.tui.style.lists import LadderPane, NeighboursPane
from polite_tui.tui.trail import Trail
from polite_tui.tui.widgets.field import Field
from polite_tui.tui.widgets.pane import Pane, Tab, following, move_focus

_NEIGHBOURS = 30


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
            self.state.jobs.run(
                "style", lambda _: vectors.neighbors(word, _NEIGHBOURS), self._show, self._say
            )
        elif vectors:
            self.state.jobs.cancel("style")
            self._say("Type a word above, or press s on a word in another tab.")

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
        question = "A word2vec file, its style half first. Leave it empty for the built-in English vectors."
        AskDialog("Load style vectors", question).open_over(
            self, lambda path: self._open(VectorsFile(Path(path) if path else None))
        )

    def action_train(self) -> None:
        self.state.jobs.run(
            "vectors",
            lambda progress: train_on_corpus(self.state.opened, self.state.builder.warn, progress),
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

        def work(progress: Progress) -> StyleVectors:
            progress("Loading the vectors", 0, 0)
            return file.open() if file else self.state.style_vectors()

        self.state.jobs.run("vectors", work, self._adopt, None if self.vectors else self._say)

    def _adopt(self, vectors: StyleVectors) -> None:
        self.vectors = vectors
        self.state.adopt_style(vectors)
        self._name_word("Word")
        self._lay_out()
        self.on_input_changed()

    def _show(self, found: Neighbors) -> None:
        self.found = found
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
