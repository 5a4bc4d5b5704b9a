"""What all panes of one open corpus share, and the messages that pass between them."""

import threading
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from textual.message import Message

from polite_tui.analysis.errors import ModelError, PoliteError
from polite_tui.analysis.settings import Settings
from polite_tui.present.contrast_wording import Units
from polite_tui.present.tables import harmless
from polite_tui.study import (
    Branch,
    CodesInView,
    CorpusNotes,
    NodeAddress,
    PlacedNote,
    Study,
    Subject,
    Vocabulary,
)
from polite_tui.style import VectorsFile
from polite_tui.tui.draw.text import Palette
from polite_tui.tui.jobs import Jobs
from polite_tui.userdata.history import History

if TYPE_CHECKING:
    from polite_tui.analysis.style.vectors import StyleVectors

_TREES_KEPT = 64
_LONGEST_WAIT = 3
T = TypeVar("T")


class Loaded(NamedTuple):
    """The panes gain these once the corpus is built."""

    notes: CorpusNotes
    vocabulary: Vocabulary


class ExplorerState:
    """The study answers every question. This holds only where the user stands, and what is drawn."""

    def __init__(self, study: Study, history: History, jobs: Jobs, vectors: VectorsFile) -> None:
        assert study.recipe
        self.study, self.recipe, self.corpus = study, study.recipe, study.corpus
        self.history, self.jobs, self.vectors = history, jobs, vectors
        self.palette, self.units = Palette(self.corpus.labels), Units.of(self.corpus)
        self._style: StyleVectors | None = None
        self._tree_of = lru_cache(_TREES_KEPT)(study.word_tree)
        study.warns_of_results = False
        study.why_unbuilt = "This is waiting for the whole corpus to be built, which happens only once."
        self._loaded = self.build() if _is_cached(study) else None
        self.is_building = self._loaded is None
        self.vocabulary = self._loaded.vocabulary if self._loaded else Vocabulary(study)
        self.place = history.place_in(self.recipe) or NodeAddress(self.vocabulary.opening_word)
        if self.corpus.untrainable:
            self.place = replace(self.place, kind="senses")
        self.may_load_model = threading.Event()
        """Importing torch holds the interpreter for seconds, so the first screen and query go ahead of it."""
        self.codes = CodesInView(study, {})
        """They are read again after each spell of coding."""

    def build(self) -> Loaded:
        """Call this from a job, and then `adopt` its result."""
        study = self.study.build()
        try:
            notes = study.open_notes()
        except PoliteError as error:
            study.warn(str(error))
            notes = CorpusNotes(study)
        notes.all()  # Placing them is slow, so the screen's thread must not do it.
        return Loaded(notes, Vocabulary(study))

    def adopt(self, loaded: Loaded) -> None:
        self._loaded, self.vocabulary, self.is_building = loaded, loaded.vocabulary, False

    def wait_for_turn(self) -> None:
        """A job calls this before it loads the model. A long scan or query does not hold it up for good."""
        self.may_load_model.wait(timeout=_LONGEST_WAIT)

    @property
    def is_built(self) -> bool:
        return self._loaded is not None

    @property
    def unbuilt(self) -> str:
        """A pane that needs the build says this until the build is there."""
        return self.study.why_unbuilt or ""

    @property
    def can_be_quicker(self) -> bool:
        """The small encoder is English, so it stands in only for the default one."""
        return self.is_building and self.recipe.settings.model == Settings.model

    @property
    def notes(self) -> CorpusNotes:
        if self._loaded is None:
            raise PoliteError(self.unbuilt)
        return self._loaded.notes

    def notes_on(self, subject: Subject) -> list[PlacedNote]:
        """Notes are placed once the corpus is built."""
        return self.notes.on(subject) if self.is_built else []

    def names_on(self, subject: Subject) -> list[str]:
        return [f"“{placed.note.name}”" for placed in self.notes_on(subject) if placed.note.name]

    def style_vectors(self, word: str = "") -> "StyleVectors":
        """The first call reads their file, so make it from a job."""
        if self._style is None and self.vectors.path:
            self._style = self.vectors.open()
        return self._style or self.vectors.open(word)

    def adopt_style(self, vectors: "StyleVectors", file: VectorsFile | None) -> None:
        """Unless some vectors were named, each word chooses among the built-in ones."""
        self.vectors = file or self.vectors
        self._style = vectors if self.vectors.path or not vectors.is_built_in else None

    def root_of(self, word: str) -> NodeAddress:
        """Give the root of the word's tree, of the kind that is in view."""
        return NodeAddress(word, kind=self.place.kind)

    def branch_at(self, place: NodeAddress) -> Branch:
        return self._tree_of(place.word, place.kind).branch(place.node)


def _is_cached(study: Study) -> bool:
    try:
        return study.is_cached()
    except ModelError:
        return False  # The build says what is wrong, and all that needs no model works meanwhile.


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


class Trail(Generic[T]):
    """It goes back and forward, as a browser does."""

    def __init__(self) -> None:
        self._behind: list[T] = []
        self._ahead: list[T] = []

    def note(self, here: T) -> None:
        """Remember a stop worth coming back to."""
        if self._behind[-1:] != [here]:
            self._behind.append(here)
        self._ahead.clear()

    def step(self, here: T, forward: bool) -> T | None:
        source, other = (self._ahead, self._behind) if forward else (self._behind, self._ahead)
        while source:
            if (there := source.pop()) != here:
                other.append(here)
                return there
        return None
