"""All words' routers share one numbering of nodes. They place the uses of any text, and know no corpus."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array, offsets_of
from polite_tui.analysis.clusters.tree import NONE, Router
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.settings import Assign

VectorsOfWord = Callable[[int], tuple[Array, Array]]
"""Such a function takes a word's number in a lexicon, and gives uses of it and their (uses, size) vectors."""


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
