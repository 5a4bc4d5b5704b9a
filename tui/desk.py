"""What all panes of one open corpus share, and the messages that pass between them."""

from dataclasses import dataclass
from functools import lru_cache, partial

from textual.message import Message

from polite_tui.analysis.errors import PoliteError
from polite_tui.export.tables import harmless
from polite_tui.tui.draw.palette import Palette
from polite_tui.tui.jobs import Jobs
from polite_tui.workspace.history import History, Place
from polite_tui.workspace.notebook import Notebook
from polite_tui.workspace.recipe import Recipe
from polite_tui.workspace.style import VectorsFile
from polite_tui.workspace.trees import Cluster, WordTree
from polite_tui.workspace.vocabulary import Vocabulary
from polite_tui.workspace.workspace import Workspace

_TREES_KEPT = 64


class Desk:
    def __init__(
        self, recipe: Recipe, workspace: Workspace, history: History, jobs: Jobs, vectors: VectorsFile
    ) -> None:
        self.vectors = vectors
        self.recipe, self.workspace, self.history, self.jobs = recipe, workspace, history, jobs
        self.corpus, self.palette = workspace.corpus, Palette(workspace.corpus.labels)
        self.vocabulary = Vocabulary(workspace)
        self.place = history.place_in(recipe) or Place(self.vocabulary.opening_word)
        self.tree_of = lru_cache(_TREES_KEPT)(partial(WordTree, workspace))
        self.unbuilt = "The trees are being built; the vocabulary works meanwhile. This happens only once."
        """What a pane that needs the trees says until they are there."""
        self.notebook = Notebook()
        try:
            self.notebook.load()
        except PoliteError as error:
            workspace.warn(str(error))

    def cluster_at(self, place: Place) -> Cluster:
        if not self.workspace.is_built:
            raise PoliteError(self.unbuilt)
        tree = self.tree_of(place.word)
        return Cluster(tree, tree.nodes[place.node] if place.node in range(len(tree.nodes)) else tree.root)


@dataclass
class PlaceChosen(Message):
    """Somebody wants to see this word, or this node of it, in the tree."""

    place: Place


def message_of(error: Exception) -> str:
    return harmless(str(error) if isinstance(error, PoliteError) else f"{type(error).__name__}: {error}")
