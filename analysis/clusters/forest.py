"""All words' trees in one numbering, so that a node is a feature column and a row of evidence."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array, offsets_of
from polite_tui.analysis.clusters.tree import NONE, Tree
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.settings import Assign


@dataclass(frozen=True, eq=False)
class Forest:
    node_offsets: Array
    """(words + 1,) where each word's nodes start. A word without a tree has none."""
    counts: Array
    """(nodes, labels)"""
    is_leaf: Array
    gain: Array
    leaf_of: Array
    """(uses,) each use's leaf, or NONE."""

    @classmethod
    def of(cls, trees: Mapping[int, Tree], lexicon: Lexicon, assign: Assign) -> "Forest":
        offsets = offsets_of(len(trees[w].gain) if w in trees else 0 for w in range(len(lexicon.words)))
        leaf_of = np.full(len(lexicon.word_of), NONE, np.int32)
        for word, tree in trees.items():
            leaf_of[lexicon.uses_of(word)] = offsets[word] + tree.leaf_of(assign)
        ordered = [trees[word] for word in sorted(trees)]
        return cls(
            node_offsets=offsets,
            counts=np.concatenate([tree.counts for tree in ordered]),
            is_leaf=np.concatenate([tree.children[:, 0] == NONE for tree in ordered]),
            gain=np.concatenate([tree.gain for tree in ordered]),
            leaf_of=leaf_of,
        )

    @cached_property
    def word_of(self) -> Array:
        """(nodes,)"""
        return np.repeat(np.arange(len(self.node_offsets) - 1), np.diff(self.node_offsets))

    @cached_property
    def label_of(self) -> Array:
        """(nodes,) the majority label."""
        return np.asarray(self.counts.argmax(axis=1))

    def nodes_of(self, word: int) -> range:
        return range(self.node_offsets[word], self.node_offsets[word + 1])

    def number_of(self, leaf: int) -> int:
        """A cluster's number within its word."""
        return int(self.is_leaf[self.node_offsets[self.word_of[leaf]] : leaf].sum())


def frequent_words(lexicon: Lexicon, in_training: Array, min_count: int) -> list[int]:
    """The words that get a tree, the most used first, so that the longest jobs start first."""
    counts = np.bincount(lexicon.word_of[in_training[lexicon.text_of]], minlength=len(lexicon.words))
    if counts.max(initial=0) < min_count:
        raise CorpusError(f"No word has {min_count} training uses. Add texts, or lower --min-count.")
    return [int(word) for word in np.argsort(-counts, kind="stable") if counts[word] >= min_count]
