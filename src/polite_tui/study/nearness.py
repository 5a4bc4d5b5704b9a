"""The two views that need a word's vectors: its map, and the real uses most like a typed one."""

from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.geometry import cosines, principal_plane
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.corpus.words import split_words, word_key
from polite_tui.analysis.errors import UnknownWordError
from polite_tui.study.corpora import BuiltCorpus, Vectors
from polite_tui.study.node_selections import all_uses_of
from polite_tui.study.trees import WordTree

_MOST_POINTS = 1500
_USES_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class WordMap:
    tree: WordTree
    places: Array
    """Which of the tree's uses are drawn: all, or an even sample of a very frequent word's."""
    points: Array
    variance: float


def map_word(tree: WordTree, source: Vectors) -> WordMap:
    count = min(len(tree.uses), _MOST_POINTS)
    places = np.linspace(0, len(tree.uses) - 1, count).round().astype(int)
    vectors = vectors_of_uses(source, tree.uses[places], tree.opened.lexicon)
    return WordMap(tree, places, *principal_plane(vectors))


def similar_uses(built: BuiltCorpus, text: str, place: int, most: int = 50) -> list[tuple[Example, float]]:
    """The labelled uses of the text's word at `place`, by cosine, the most similar first."""
    word = word_key(split_words(text)[place])
    uses = built.sample.keep(all_uses_of(built, word))
    uses = uses[built.corpus.is_labelled[uses.rows]]
    if not len(uses):
        raise UnknownWordError(
            f"{word!r} does not occur in the labelled texts of {built.sample.corpus.name}."
        )
    typed = built.vectors.of_typed([text])[0][place]
    scores: list[float] = []
    for start in range(0, len(uses), _USES_AT_ONCE):
        vectors = vectors_of_uses(built.vectors, uses[start : start + _USES_AT_ONCE], built.lexicon)
        scores += cosines(vectors, typed).tolist()
    nearest = np.argsort(np.negative(scores), kind="stable")[:most]
    return [(uses.example(index), scores[index]) for index in nearest]


def vectors_of_uses(vectors: Vectors, uses: Uses, lexicon: Lexicon) -> Array:
    """(uses, size). Each row is copied, so that its text's other vectors can be freed."""
    places = lexicon.uses_starting(uses.rows, uses.spans[:, 0]) - lexicon.text_offsets[uses.rows]
    of_texts = vectors.of_corpus(uses.texts)
    return np.array([of_text[place].copy() for of_text, place in zip(of_texts, places, strict=True)])
