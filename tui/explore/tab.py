"""The Explore tab wires its panes together: word, then node, then uses."""

import time
from collections.abc import Callable
from typing import get_args

from textual.app import ComposeResult
from textual.binding import Binding
from textual.events import DescendantBlur
from textual.widget import Widget

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.progress import report_progress
from polite_tui.analysis.settings import TreeKind
from polite_tui.study import Branch, NodeAddress, Subject, WordTree
from polite_tui.tui.explore.classifier import ClassifierPane
from polite_tui.tui.explore.examples import ExamplesPane
from polite_tui.tui.explore.tree import TreePane
from polite_tui.tui.explore.views import MapPane, SplitPane
from polite_tui.tui.explore.vocabulary import VocabularyPane
from polite_tui.tui.jobs import Failed
from polite_tui.tui.state import ExplorerState, Trail, message_of
from polite_tui.tui.widgets.base import Steady
from polite_tui.tui.widgets.pane import Pane, Tab, following

_PASSING_BY = 0.12
"""Seconds. A word that the cursor leaves sooner is not worth interrupting the build for."""
Detail = ExamplesPane | SplitPane | MapPane
_VIEWS = "w concordance  x mistakes  y why  m map"
_GROWING = "Its texts are being embedded first. The tree appears here as soon as they are."


class EarlyTrees:
    """The user asks for these while the corpus is still being built."""

    def __init__(self, state: ExplorerState) -> None:
        self._state = state
        self._grown: dict[tuple[str, TreeKind], WordTree] = {}

    def branch_at(self, place: NodeAddress, grown: Callable[[], None], failed: Failed) -> Branch | None:
        """None if the tree has yet to be grown. It then goes first, and `grown` hears of it."""
        key = place.word, place.kind
        if key in self._grown:
            self._state.jobs.cancel("early")
            return self._grown[key].branch(place.node)

        def work() -> WordTree:
            time.sleep(_PASSING_BY)
            self._state.wait_for_turn()
            report_progress("Growing the word's tree", 0, 0)
            return self._state.study.early_tree(*key)

        def keep(tree: WordTree) -> None:
            self._grown[key] = tree
            grown()

        self._state.jobs.run("early", work, keep, failed)
        return None


class ExploreTab(Tab):
    HEADING = "Explore"
    PANES = (VocabularyPane, TreePane, ExamplesPane, MapPane, ClassifierPane)
    HAS_SUBJECT = True
    BINDINGS = [
        Binding("t", "kind", "gain/senses", tooltip="Switch between the gain tree and the sense tree"),
        Binding("w", "concordance", "Switch between examples and a concordance", show=False),
        Binding("x", "mistakes", "Show the held-out texts that the cluster gets wrong", show=False),
        Binding("y", "split", "Show why the node splits: its centres and signatures", show=False),
        Binding("m", "map", "Show a map of the word's uses", show=False),
        Binding("left_square_bracket,alt+left", "travel(False)", "Back to the word before", show=False),
        Binding("right_square_bracket,alt+right", "travel(True)", "Forward again", show=False),
        Binding("escape", "back", "Go back a pane", show=False),
    ]

    def __init__(self, state: ExplorerState) -> None:
        super().__init__(state)
        self.vocabulary = VocabularyPane(state, self._follow_word)
        self.nodes = TreePane(state, self._follow_node)
        self.examples, self.classifier = ExamplesPane(state, _VIEWS), ClassifierPane(state)
        self.detail: Detail = self.examples
        self._trail, self._early = Trail[NodeAddress](), EarlyTrees(state)

    def compose(self) -> ComposeResult:
        with Steady(id="browser"):
            yield self.vocabulary
            with Steady(id="word"):
                yield self.nodes
                yield self.examples
        yield self.classifier

    @property
    def entrance(self) -> Widget:
        return self.vocabulary.entrance

    @property
    def subject(self) -> Subject | None:
        branch = self.nodes.branch
        return branch.subject if branch else None

    @property
    def word(self) -> str | None:
        typed = self.classifier.words.word if self.screen.focused is self.classifier.words else None
        return typed.text if typed else self.state.place.word

    def reload(self) -> None:
        row = self.examples.rows.cursor
        self.vocabulary.point_at(self.state.place.word)
        self._show(self.state.place)
        self.examples.rows.move_to(row)
        if self.classifier.result is None:
            self.classifier.reload()

    def find(self) -> bool:
        self._trail.note(self.state.place)
        self.vocabulary.find()
        return True

    def go_to(self, place: NodeAddress) -> None:
        self._trail.note(self.state.place)
        self.vocabulary.point_at(place.word)
        self._show(place)
        self.nodes.enter()

    def _follow_word(self) -> None:
        if (word := self.vocabulary.word) and word != self.state.place.word:
            self._show(self.state.root_of(word))

    def on_vocabulary_pane_chosen(self) -> None:
        self.nodes.enter()

    def on_descendant_blur(self, event: DescendantBlur) -> None:
        """Leaving a word's tree makes that word a stop on the trail."""
        if event.widget is self.nodes.rows and self.screen.focused is self.vocabulary.rows:
            self._trail.note(self.state.place)

    def _follow_node(self) -> None:
        if branch := self.nodes.branch:
            self.state.place = branch.address
            self._fill_detail()

    def on_tree_pane_chosen(self) -> None:
        self.detail.enter()

    def action_back(self) -> None:
        (self.vocabulary if self.screen.focused is self.nodes.rows else self.nodes).enter()

    def action_kind(self) -> None:
        place = self.state.place
        self._show(NodeAddress(place.word, kind=following(get_args(TreeKind), place.kind)))

    def action_travel(self, forward: bool) -> None:
        if place := self._trail.step(self.state.place, forward):
            self.vocabulary.point_at(place.word)
            self._show(place)

    async def action_concordance(self) -> None:
        self.examples.as_concordance = not (self.examples.as_concordance and self.detail is self.examples)
        await self.show_detail(ExamplesPane)

    async def action_mistakes(self) -> None:
        self.examples.only_mistakes = not (self.examples.only_mistakes and self.detail is self.examples)
        await self.show_detail(ExamplesPane)

    async def action_split(self) -> None:
        await self.show_detail(ExamplesPane if isinstance(self.detail, SplitPane) else SplitPane)

    async def action_map(self) -> None:
        await self.show_detail(ExamplesPane if isinstance(self.detail, MapPane) else MapPane)

    async def reveal(self, kind: type[Pane]) -> Pane:
        if issubclass(kind, ExamplesPane | MapPane):
            await self.show_detail(kind)
        return await super().reveal(kind)

    async def show_detail(self, kind: type[Detail]) -> None:
        if not self.query(kind):
            await self.query_one("#word").mount(kind(self.state))
        old, self.detail = self.detail, self.query_one(kind)
        if self.detail is not old:
            self.detail.display = True
            if old.has_focus_within:
                was_zoomed = self.screen.maximized is old
                self.detail.enter()
                self.screen.maximized = self.detail if was_zoomed else None
            old.display = False
        self._fill_detail()

    def _show(self, place: NodeAddress) -> None:
        self.state.place = place
        if self.classifier.kind != place.kind:
            self.classifier.reload()
        try:
            branch = self._early_branch(place) if self.state.is_building else self.state.branch_at(place)
        except PoliteError as error:
            self._refuse(error)
            return
        if branch:
            self.nodes.show(branch)
        else:
            self.nodes.say(place.word, _GROWING)
        self._fill_detail()

    def _early_branch(self, place: NodeAddress) -> Branch | None:
        return self._early.branch_at(place, lambda: self._show(self.state.place), self._refuse)

    def _refuse(self, error: Exception) -> None:
        self.nodes.say(self.state.place.word, message_of(error))
        self._fill_detail()

    def _fill_detail(self) -> None:
        if isinstance(self.detail, ExamplesPane):
            word = self.state.place.word
            self.detail.show(self.subject or Subject((), word, word))
        else:
            self.detail.show(self.nodes.branch)
