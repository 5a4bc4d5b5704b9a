"""What all panes of one open corpus share, and the messages that pass between them."""

import threading
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from textual.message import Message

from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.progress import Progress
from polite_tui.analysis.settings import Settings
from polite_tui.build.builder import Builder
from polite_tui.build.recipe import Recipe
from polite_tui.codes.book import Given, Item, items_of, uses_of
from polite_tui.present.contrast_wording import Units
from polite_tui.present.tables import harmless
from polite_tui.study.coding.coded import codes_by_use, touches
from polite_tui.study.corpora import ScannedCorpus
from polite_tui.study.lookup import find_tree
from polite_tui.study.selection import NodeAddress
from polite_tui.study.style import VectorsFile
from polite_tui.study.subject import Subject
from polite_tui.study.trees import Branch
from polite_tui.study.vocabulary import Vocabulary
from polite_tui.tui.draw.palette import Palette
from polite_tui.tui.jobs import Jobs
from polite_tui.userdata.corpus_notes import CorpusNotes
from polite_tui.userdata.history import History
from polite_tui.userdata.notebook import Notebook
from polite_tui.userdata.opening import open_notes
from polite_tui.userdata.placing import PlacedNote

if TYPE_CHECKING:
    from polite_tui.analysis.style.vectors import StyleVectors
    from polite_tui.study.advice import Adviser

_TREES_KEPT = 64
_LONGEST_WAIT = 3


class Results:
    """The panes gain these once the corpus is built. Making them builds it, so they are made in a job."""

    def __init__(self, builder: Builder, progress: Progress) -> None:
        self._builder, self.built = builder, builder.build(progress)
        try:
            self.notes = open_notes(builder, self.built, progress)
        except PoliteError as error:
            builder.warn(str(error))
            self.notes = CorpusNotes(Notebook(), self.built)
        self.weak_notes = [placed for placed in self.notes.all() if placed.is_weak]
        self.vocabulary = Vocabulary(self.built)
        self.tree_of = lru_cache(_TREES_KEPT)(partial(find_tree, self.built))

    @cached_property
    def adviser(self) -> "Adviser":
        from polite_tui.build.questions import find_adviser

        return find_adviser(self._builder)


class ExplorerState:
    def __init__(
        self,
        recipe: Recipe,
        builder: Builder,
        results: Results | None,
        history: History,
        jobs: Jobs,
        vectors: VectorsFile,
    ) -> None:
        self.recipe, self.builder, self.results = recipe, builder, results
        self.history, self.jobs, self.vectors = history, jobs, vectors
        self._style: StyleVectors | None = None
        self.opened = builder.opened
        self.corpus = self.opened.corpus
        self.palette = Palette(self.corpus.labels)
        self.units = Units.of(self.corpus)
        self.vocabulary = results.vocabulary if results else Vocabulary(self.opened)
        self.place = history.place_in(recipe) or NodeAddress(self.vocabulary.opening_word)
        if self.corpus.untrainable:
            self.place = replace(self.place, kind="senses")
        self.is_building = results is None
        self.unbuilt = "This is waiting for the whole corpus to be built, which happens only once."
        """A pane that needs the build says this until the build is there."""
        self.may_load_model = threading.Event()
        """Importing torch holds the interpreter for seconds, so the first screen and query go ahead of it."""
        self.codes: dict[Item, Given] = {}
        """The lists draw these. They are read again after each spell of coding."""
        self.codes_by_use: dict[int, Counter[str]] = {}

    def read_codes(self) -> None:
        self.codes = self.opened.codes.given()
        self.codes_by_use = codes_by_use(self.opened, self.codes)

    def has_codes(self, uses: Uses) -> bool:
        """A list makes room for codes only if one of its uses has a code."""
        if not self.codes:
            return False
        as_read = self.opened.as_read
        return bool(touches(uses.in_each_copy(as_read), uses_of(as_read, sorted(self.codes))).any())

    def code_tag(self, uses: Uses, index: int) -> str:
        """Give the code of a listed use, or else that of its text, or else a blank."""
        item = items_of(uses[index : index + 1].in_each_copy(self.opened.as_read))[0]
        given = self.codes.get(item) or self.codes.get(Item(item.row))
        return given.code if given else " "

    def wait_for_turn(self) -> None:
        """A job calls this before it loads the model. A long scan or query does not hold it up for good."""
        self.may_load_model.wait(timeout=_LONGEST_WAIT)

    def adopt(self, results: Results) -> None:
        self.results, self.vocabulary = results, results.vocabulary
        self.is_building = False

    def require_results(self) -> Results:
        if self.results is None:
            raise PoliteError(self.unbuilt)
        return self.results

    @property
    def can_be_quicker(self) -> bool:
        """The small encoder is English, so it stands in only for the default one."""
        return self.is_building and self.recipe.settings.model == Settings.model

    @property
    def notes(self) -> CorpusNotes:
        return self.require_results().notes

    def notes_on(self, subject: Subject) -> list[PlacedNote]:
        """Notes are placed once the corpus is built."""
        return self.results.notes.on(subject) if self.results else []

    def scan(self) -> ScannedCorpus:
        """The result has the trees once they are built. This does not wait for them. Call it from a job."""
        return self.results.built if self.results else self.builder.scan()

    def style_vectors(self) -> "StyleVectors":
        """The first call reads their file, so make it from a job."""
        if self._style is None:
            self._style = self.vectors.open()
        return self._style

    def adopt_style(self, vectors: "StyleVectors") -> None:
        self._style = vectors

    def root_of(self, word: str) -> NodeAddress:
        """Give the root of the word's tree, of the kind that is in view."""
        return NodeAddress(word, kind=self.place.kind)

    def branch_at(self, place: NodeAddress) -> Branch:
        return self.require_results().tree_of(place.word, place.kind).branch(place.node)


@dataclass
class NodeChosen(Message):
    """Somebody wants to see this word, or this node of it, in the tree."""

    place: NodeAddress


@dataclass
class QueryWanted(Message):
    """Somebody wants to see a query's hits in the Search tab."""

    query: str
    against: str = ""


@dataclass
class SimilarWanted(Message):
    """Somebody wants the corpus ranked by its likeness to this text."""

    text: str


class CodesChanged(Message):
    """The user has been coding, so whatever shows or selects codes must be drawn again."""


def message_of(error: Exception) -> str:
    return harmless(str(error))
