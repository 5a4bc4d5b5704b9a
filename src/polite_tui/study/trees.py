"""A word's tree as people read it: nodes with counts, signatures and examples. Both kinds share this."""

import difflib
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.tree import NONE, subtree
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.signature import Trait, TraitCounts
from polite_tui.analysis.errors import UnknownWordError
from polite_tui.analysis.settings import TreeKind
from polite_tui.analysis.statistics.lean import expected_label
from polite_tui.study.contrasts import Contrast
from polite_tui.study.corpora import OpenCorpus
from polite_tui.study.node_selections import GainNode, Placement, SenseNode
from polite_tui.study.nodes import Node
from polite_tui.study.selection import NodeAddress
from polite_tui.study.subject import Subject


@dataclass(frozen=True, eq=False)
class Growth:
    """A tree was grown on some of its uses, and its counts, signatures and examples come from those."""

    grew_it: Array
    """(uses,)"""
    counts: Array
    """(nodes, labels)"""
    lean_of: Array
    """(nodes,)"""


class WordTree(ABC):
    kind: ClassVar[TreeKind]
    selects: ClassVar[type[GainNode | SenseNode]]

    def __init__(
        self, opened: OpenCorpus, cues: Cues, word: str, placement: Placement, growth: Growth, is_early: bool
    ):
        self.opened, self._cues, self.word = opened, cues, word
        self._placement, self._growth = placement, growth
        self.is_early = is_early
        """A tree that is grown ahead of the build lacks the evidence, which is corrected over all words."""
        self._children = placement.children
        self._leaves = np.flatnonzero(self._children[:, 0] == NONE).tolist()
        self.uses = Uses.of(opened.corpus, opened.lexicon, placement.numbers)
        """These are all the uses that the tree places, held-out ones too."""
        self._uses_in_leaf = np.bincount(placement.leaf_of, minlength=len(self._children))
        self.root = self._subtree(0)
        self.nodes = list(self.root.walk())

    @abstractmethod
    def centres(self, node: Node) -> list[Example]:
        """Give the two uses that an inner node splits around."""

    @abstractmethod
    def _node(self, index: int, leaves: list[int], children: tuple[Node, ...]) -> Node:
        """`leaves` numbers the leaves below it, from the tree's first."""

    def branch(self, index: int) -> "Branch":
        """The root stands in for a remembered node that is no longer there."""
        return Branch(self, self.nodes[index] if index in range(len(self.nodes)) else self.root)

    def under(self, node: Node) -> Array:
        return self._placement.under(node.index)

    def numbers_under(self, node: Node) -> Array:
        """Give the lexicon's numbers for the node's uses."""
        return np.compress(self.under(node), self._placement.numbers)

    def leaves_of(self, numbers: Array) -> Array:
        """Give the leaf of each of these uses of the lexicon that the tree places."""
        return np.compress(np.isin(self._placement.numbers, numbers), self._placement.leaf_of)

    def uses_under(self, node: Node) -> Uses:
        """The use that is nearest to the node's mean comes first."""
        return self._by_typicality(node, self.under(node))

    def mistakes_under(self, node: Node) -> Uses:
        """Give the held-out uses that count against the leaf that they fell in."""
        self.opened.corpus.require_training("Mistakes need")
        expected = expected_label(self._growth.counts, self._growth.lean_of)[self._placement.leaf_of]
        sample = self.opened.sample
        held_out = sample.corpus.held_out[np.searchsorted(sample.rows, self.uses.rows)]
        is_wrong = held_out & (self.uses.label_of != expected)
        return self._by_typicality(node, self.under(node) & is_wrong)

    def examples(self, node: Node, most: int, *, mistakes: bool = False) -> list[Example]:
        """Give typical texts that it grew on, those of its lean first, or else its held-out mistakes."""
        if mistakes:
            return self.mistakes_under(node).examples(most)
        uses = self._by_typicality(node, self.under(node) & self._growth.grew_it)
        if node.lean is not None:
            is_exception = uses.label_of != self._growth.lean_of[node.index]
            uses = uses[np.argsort(is_exception, kind="stable")]
        return uses.examples(most)

    def signature(self, node: Node, within: Node | None = None) -> list[Trait]:
        """Say what sets the node apart from the word's other uses, or from the rest of `within`."""
        around = within or self.root
        return self._traits.signature(
            subtree(self._children, node.index), subtree(self._children, around.index)
        )

    def parent(self, node: Node) -> Node | None:
        for candidate in self.nodes:
            if any(child.index == node.index for child in candidate.children):
                return candidate
        return None

    def _subtree(self, index: int) -> Node:
        children = tuple(self._subtree(child) for child in self._children[index].tolist() if child != NONE)
        below = subtree(self._children, index)
        leaves = [number for number, leaf in enumerate(self._leaves) if leaf in below]
        return replace(self._node(index, leaves, children), uses=int(self._uses_in_leaf[below].sum()))

    def _counts(self, index: int) -> dict[str, int]:
        names = self.opened.corpus.labels.names
        return dict(zip(names, self._growth.counts[index].tolist(), strict=True))

    def _lean(self, index: int) -> str | None:
        return self.opened.corpus.labels.name_of(self._growth.lean_of[index])

    def _by_typicality(self, node: Node, chosen: Array) -> Uses:
        return self.uses[self._placement.typical_first(node.index, chosen)]

    @cached_property
    def _traits(self) -> TraitCounts:
        placement, grew_it = self._placement, self._growth.grew_it
        uses, leaves = placement.numbers[grew_it], placement.leaf_of[grew_it]
        return TraitCounts(self.opened.lexicon, self._cues, uses, leaves, len(self.nodes))


@dataclass(frozen=True)
class Branch:
    """A branch is a node together with the tree that it belongs to."""

    tree: WordTree
    node: Node

    @property
    def address(self) -> NodeAddress:
        return NodeAddress(self.node.word, self.node.index, self.node.kind)

    @property
    def subject(self) -> Subject:
        node = self.node
        return Subject((self.tree.selects(node.word, node.index),), node.name, node.word, branch=self)

    @property
    def is_reversal(self) -> bool:
        """In a reversal the word leans one way, and this node another."""
        word_lean, own_lean = self.tree.root.lean, self.node.lean
        return word_lean is not None and own_lean is not None and own_lean != word_lean

    @property
    def against_sibling(self) -> Contrast | None:
        """In a sense tree, give the parent's contrast, with this node as its first side."""
        parent = self.tree.parent(self.node)
        if parent is None or parent.contrast is None:
            return None
        is_first = parent.children[0].index == self.node.index
        return parent.contrast if is_first else parent.contrast.swapped(self.tree.opened.corpus.labels)

    def clusters(self) -> list["Branch"]:
        return [Branch(self.tree, leaf) for leaf in self.node.leaves()]


def require_word(opened: OpenCorpus, word: str) -> None:
    if word not in opened.lexicon.numbers:
        near = difflib.get_close_matches(word, opened.lexicon.words, n=4)
        hint = f"Did you mean: {', '.join(near)}?" if near else "Try another word."
        raise UnknownWordError(f"{word!r} does not occur in {opened.corpus.name}. {hint}")
