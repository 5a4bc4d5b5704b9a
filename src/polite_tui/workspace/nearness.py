"""The two views that need a word's vectors: its map, and the real uses most like a typed one."""

from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.geometry import cosines, principal_plane
from polite_tui.analysis.corpus.words import split_words, word_key
from polite_tui.analysis.errors import UnknownWordError
from polite_tui.workspace.build import use_vectors
from polite_tui.workspace.trees import Example, WordTree, example_of
from polite_tui.workspace.workspace import Workspace

_MOST_POINTS = 1500
_USES_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class WordMap:
    tree: WordTree
    places: Array
    """The uses drawn: all, or an even sample of a very frequent word's."""
    points: Array
    variance: float


def map_word(tree: WordTree) -> WordMap:
    workspace = tree.workspace
    places = np.unique(
        np.linspace(0, len(tree.uses) - 1, min(len(tree.uses), _MOST_POINTS)).round().astype(int)
    )
    vectors = use_vectors(workspace.embedder, workspace.corpus, workspace.lexicon, tree.uses[places])
    return WordMap(tree, places, *principal_plane(vectors))


def similar_uses(workspace: Workspace, text: str, place: int, most: int = 50) -> list[tuple[Example, float]]:
    """The corpus's uses of the text's word at `place`, by cosine, the most similar first."""
    word, embedder, lexicon = word_key(split_words(text)[place]), workspace.embedder, workspace.lexicon
    if word not in lexicon.numbers:
        raise UnknownWordError(f"{word!r} does not occur in {workspace.corpus.name}. Try another word.")
    typed, uses = embedder.encoder.encode([text])[0][place], lexicon.uses_of(lexicon.numbers[word])
    parts = np.split(uses, range(_USES_AT_ONCE, len(uses), _USES_AT_ONCE))
    scores = np.concatenate(
        [cosines(use_vectors(embedder, workspace.corpus, lexicon, p), typed) for p in parts]
    )
    return [
        (example_of(workspace, uses[i]), float(scores[i])) for i in np.argsort(-scores, kind="stable")[:most]
    ]
