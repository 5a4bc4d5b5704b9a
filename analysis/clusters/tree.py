"""A word's tree and the router that leads a use through it, and all words' together, in flat arrays."""

import hashlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

import numpy as np

from polite_tui.analysis.arrays import Array, offsets_of
from polite_tui.analysis.clusters.split import goes_first, squared_distances
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.settings import Assign

NONE = -1
WAYS: tuple[Assign, ...] = get_args(Assign)
LEVELS = 5
"""A tree has its root, and at most four levels below it."""
VectorsOfWord = Callable[[int], tuple[Array, Array]]
"""Such a function takes a word's number in a lexicon, and gives uses of it and their (uses, size) vectors."""
_OF_NODES = ("counts", "centres", "gain", "chance_gain", "p_value")
_OF_USES = ("uses", "placements", "distance")


@dataclass(frozen=True, eq=False)
class Router:
    """Nodes are numbered parent first, so a subtree is a range and leaves run left to right."""

    children: Array
    """(nodes, 2) Each node's children, or NONE at a leaf."""
    centres: Array
    """(inner nodes, 2, size) The two vectors that each inner node splits around."""
    means: Array
    """(leaves, size) The mean vector of each leaf."""

    @property
    def leaves(self) -> Array:
        return np.flatnonzero(self.children[:, 0] == NONE)

    def assign(self, vectors: Array, how: Assign) -> Array:
        """Return the leaf of each row of the (uses, size) vectors."""
        if how == "nearest":
            return np.asarray(self.leaves[squared_distances(self.means, vectors).argmin(axis=0)])
        node_of = np.zeros(len(vectors), np.int64)
        for node, centres in zip(np.flatnonzero(self.children[:, 0] != NONE), self.centres, strict=True):
            if len(here := np.flatnonzero(node_of == node)):
                node_of[here] = np.where(goes_first(centres, vectors[here]), *self.children[node])
        return node_of


@dataclass(frozen=True, eq=False)
class Tree:
    router: Router
    counts: Array
    """(nodes, labels) How many training uses of each label a node holds."""
    centres: Array
    """(nodes, 2) The places in `uses` of the two uses that a node splits around, or NONE at a leaf."""
    gain: Array
    chance_gain: Array
    """(nodes,) The mean gain of the same search on shuffled labels, or NaN where it was not run."""
    p_value: Array
    uses: Array
    """The lexicon's numbers of the word's labelled uses, held-out ones included."""
    placements: Array
    """(uses, WAYS) Each use's leaf, by each way of assigning. A training use stays in the leaf it grew."""
    distance: Array
    """(uses, WAYS, LEVELS) A use's distance from the mean of each node above it. Low is typical."""


def levels_of(children: Array) -> Array:
    """Return how many splits lie above each node."""
    levels = np.zeros(len(children), np.int64)
    for node, pair in enumerate(children.tolist()):
        if NONE not in pair:
            levels[pair] = levels[node] + 1
    return levels


def subtree(children: Array, node: int) -> range:
    last = node
    while children[last, 1] != NONE:
        last = int(children[last, 1])
    return range(node, last + 1)


@dataclass(frozen=True, eq=False)
class Routers:
    """The arrays of each word's `Router` lie here one after another."""

    words: list[str]
    """The words are in alphabetical order."""
    node_offsets: Array
    children: Array
    centres: Array
    means: Array

    @classmethod
    def of(cls, routers: Mapping[str, Router]) -> "Routers":
        words = sorted(routers)
        ordered = [routers[word] for word in words]
        return cls(
            words=words,
            node_offsets=offsets_of(len(router.children) for router in ordered),
            children=np.concatenate([router.children for router in ordered]),
            centres=np.concatenate([router.centres for router in ordered]),
            means=np.concatenate([router.means for router in ordered]),
        )

    def __contains__(self, word: str) -> bool:
        return word in self.numbers

    def __getitem__(self, word: str) -> Router:
        nodes = self.nodes_of(word)
        leaves = slice(self.leaves_before[nodes.start], self.leaves_before[nodes.stop])
        inner = slice(nodes.start - leaves.start, nodes.stop - leaves.stop)
        return Router(self.children[nodes], self.centres[inner], self.means[leaves])

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def is_leaf(self) -> Array:
        return np.equal(self.children[:, 0], NONE)

    @cached_property
    def leaves_before(self) -> Array:
        """(nodes + 1,) How many leaves precede each node, which is a leaf's column among the features."""
        return np.concatenate([[0], np.cumsum(self.is_leaf)])

    @cached_property
    def word_of(self) -> Array:
        """(nodes,) The index in `words` of each node's word."""
        return np.repeat(np.arange(len(self.words)), np.diff(self.node_offsets))

    @property
    def cluster_count(self) -> int:
        return len(self.means)

    def nodes_of(self, word: str) -> slice:
        number = self.numbers[word]
        return slice(int(self.node_offsets[number]), int(self.node_offsets[number + 1]))

    def number_of(self, leaf: int) -> int:
        """Return a cluster's number within its word."""
        root = self.node_offsets[self.word_of[leaf]]
        return int(self.leaves_before[leaf] - self.leaves_before[root])

    def id_of(self, leaf: int) -> str:
        """Return a cluster's id, such as `please_2`."""
        return f"{self.words[self.word_of[leaf]]}_{self.number_of(leaf)}"

    def assign(self, lexicon: Lexicon, vectors_of: VectorsOfWord, how: Assign) -> Array:
        """Return each use's leaf, or NONE. All uses of a word go down its tree together."""
        leaf_of = np.full(len(lexicon.word_of), NONE, np.int32)
        for number, word in enumerate(lexicon.words):
            if word in self:
                uses, vectors = vectors_of(number)
                leaf_of[uses] = self.nodes_of(word).start + self[word].assign(vectors, how)
        return leaf_of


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
