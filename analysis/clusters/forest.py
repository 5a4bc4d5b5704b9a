"""A forest holds all words' trees on one corpus, in the routers' numbering of nodes."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array, offsets_of
from polite_tui.analysis.clusters.routers import Routers
from polite_tui.analysis.clusters.tree import NONE, WAYS, Tree
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.settings import Assign

_OF_NODES = ("counts", "centres", "gain", "chance_gain", "p_value")
_OF_USES = ("uses", "placements", "distance")


@dataclass(frozen=True, eq=False)
class Forest:
    """The arrays of each word's `Tree` lie here one after another."""

    routers: Routers
    counts: Array
    centres: Array
    gain: Array
    chance_gain: Array
    p_value: Array
    use_offsets: Array
    uses: Array
    placements: Array
    distance: Array
    digest: str
    """Forests share a digest only if they place every use alike. It keys what is derived from a forest."""

    @classmethod
    def of(cls, trees: Mapping[str, Tree]) -> "Forest":
        routers = Routers.of({word: tree.router for word, tree in trees.items()})
        ordered = [trees[word] for word in routers.words]
        joined = {
            name: np.concatenate([getattr(tree, name) for tree in ordered]) for name in _OF_NODES + _OF_USES
        }
        digest = hashlib.sha256()
        for array in (routers.children, joined["uses"], joined["placements"]):
            digest.update(array.tobytes())
        use_offsets = offsets_of(len(tree.uses) for tree in ordered)
        return cls(routers=routers, use_offsets=use_offsets, digest=digest.hexdigest(), **joined)

    def tree(self, word: str) -> Tree:
        number, nodes = self.routers.numbers[word], self.routers.nodes_of(word)
        uses = slice(self.use_offsets[number], self.use_offsets[number + 1])
        of_nodes = {name: getattr(self, name)[nodes] for name in _OF_NODES}
        of_uses = {name: getattr(self, name)[uses] for name in _OF_USES}
        return Tree(router=self.routers[word], **of_nodes, **of_uses)

    def only(self, words: Collection[str]) -> "Forest":
        """Return a forest with the trees of these words alone."""
        if len(words) == len(self.routers.words):
            return self
        return Forest.of({word: self.tree(word) for word in words})

    def leaf_of(self, lexicon: Lexicon, assign: Assign) -> Array:
        """Return the leaf, or NONE, of each use in the lexicon that the forest grew on."""
        root_of = np.repeat(self.routers.node_offsets[:-1], np.diff(self.use_offsets))
        leaf_of = np.full(len(lexicon.word_of), NONE, np.int32)
        leaf_of[self.uses] = root_of + self.placements[:, WAYS.index(assign)]
        return leaf_of


def frequent_words(lexicon: Lexicon, in_training: Array, min_count: int) -> list[str]:
    """Return the words that get a tree, the most used first, so that the longest jobs start first."""
    counts = np.bincount(lexicon.word_of[in_training[lexicon.text_of]], minlength=len(lexicon.words))
    if counts.max(initial=0) < min_count:
        raise CorpusError(
            f"No word has {min_count} training uses. Add texts, raise --budget or lower --min-count."
        )
    ranked = np.argsort(-counts, kind="stable")
    return [lexicon.words[word] for word in ranked[counts[ranked] >= min_count].tolist()]
