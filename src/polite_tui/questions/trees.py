"""A word's tree as people read it: nodes with counts, signatures and examples."""

import difflib
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import Any

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.tree import NONE, subtree
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.cues.signature import Trait, TraitCounts
from polite_tui.analysis.errors import UnknownWordError
from polite_tui.analysis.settings import TreeKind
from polite_tui.analysis.statistics.figures import Evidence, expected_label
from polite_tui.build.steps import Steps
from polite_tui.questions.contrasts import Contrast, Subject
from polite_tui.questions.node_selections import GainNode, Placement, SenseNode
from polite_tui.questions.selection import NodeAddress


@dataclass(frozen=True, kw_only=True)
class Node:
    """A node holds some of a word's uses. A gain tree's leaf is a cluster, and a sense tree's a sense."""

    word: str
    index: int
    """`walk` reaches it at this place, starting from the root."""
    name: str
    """The screen calls it `please₂⁻`, or `please 0–3` for the node above those clusters."""
    id: str | None
    """A cluster has an id such as `please_2`, and a sense one such as `please_b`. Inner nodes have none."""
    counts: dict[str, int]
    """A gain tree counts its training uses, and a sense tree all labelled ones."""
    gain: float
    """This is the information gain of the node's split, in bits. It is 0 at a leaf."""
    chance_gain: float | None = None
    """The same search gains this much, on average, when the labels are shuffled."""
    p_value: float | None = None
    evidence: Evidence | None = None
    """This says how a cluster fared on held-out texts."""
    children: tuple["Node", ...]
    lean: str | None = None
    """The node has more of this label than the corpus has. It is None if no label stands out."""
    kind: TreeKind = "gain"
    wording: str | None = None
    """In a sense tree, this sets it apart from its sibling, as `what do you mean by` does."""
    query: str | None = None
    """This is what the wording says, as a query. It is None where the wording is only an example."""
    covers: float | None = None
    """The query finds this share of the node's uses."""
    contrast: Contrast | None = None
    """In a sense tree, its two children are set against each other if each has enough texts."""
    uses: int = 0
    """This many uses lie under it, with a label or without."""

    @property
    def n(self) -> int:
        """Count the uses that `counts` has, or all uses in a corpus without labels."""
        return sum(self.counts.values()) if self.counts else self.uses

    @property
    def label(self) -> str:
        """Give the majority label, or an empty string in a corpus without labels."""
        return max(self.counts, key=self.counts.__getitem__, default="")

    @property
    def purity(self) -> float:
        return self.counts[self.label] / self.n if self.counts and self.n else 0.0

    def walk(self) -> Iterator["Node"]:
        """Visit this node and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def leaves(self) -> list["Node"]:
        return [node for node in self.walk() if not node.children]

    def drawn_by(self, draw: Callable[[], str]) -> "Node":
        """Give an equal node that a notebook shows as SVG. The drawing is no field, so records stay plain."""
        drawn = copy(self)
        vars(drawn)["_repr_svg_"] = draw
        return drawn

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_repr_svg_"}


@dataclass(frozen=True, eq=False)
class Grown:
    """What sets one kind of tree apart from the other. `gain_tree` and `sense_tree` fill it in."""

    selects: type[GainNode | SenseNode]
    placement: Placement
    grew_it: Array
    """(uses,) A tree's counts, signatures and examples come from these uses."""
    counts: Array
    """(nodes, labels)"""
    lean_of: Array
    """(nodes,)"""
    fields_of: Callable[[int], dict[str, Any]]
    """This gives the fields that only a node of this kind has."""
    is_early: bool
    """A tree that is grown ahead of the build lacks the evidence, which is corrected over all words."""
    centres: Array | None = None
    """(nodes, 2) A gain tree splits around these uses."""


class WordTree:
    def __init__(self, steps: Steps, word: str, grown: Grown):
        self.steps, self.word, self._grown, self._placement = steps, word, grown, grown.placement
        self.selects, self.kind, self.is_early = grown.selects, grown.selects.KIND, grown.is_early
        self._children = self._placement.children
        self._leaves = np.flatnonzero(self._children[:, 0] == NONE).tolist()
        self.uses = Uses.of(steps.corpus, steps.lexicon, self._placement.numbers)
        """These are all the uses that the tree places, held-out ones too."""
        self._uses_in_leaf = np.bincount(self._placement.leaf_of, minlength=len(self._children))
        self.root = self._subtree(0)
        self.nodes = list(self.root.walk())

    def centres(self, node: Node) -> list[Example]:
        """Give the two uses that an inner node splits around. For a mean, the nearest use stands."""
        if self._grown.centres is None:
            return [self.uses_under(child).example(0) for child in node.children]
        return [self.uses.example(place) for place in self._grown.centres[node.index] if place != NONE]

    def branch(self, index: int) -> "Branch":
        """The root stands in for a remembered node that is no longer there."""
        return Branch(self, self.nodes[index] if index in range(len(self.nodes)) else self.root)

    def symbol_of(self, leaf_number: int) -> str:
        """Clusters are numbered, and senses are lettered as in a dictionary."""
        return str(leaf_number) if self.kind == "gain" else ascii_lowercase[leaf_number]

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
        self.steps.corpus.require_training("Mistakes need")
        expected = expected_label(self._grown.counts, self._grown.lean_of)[self._placement.leaf_of]
        sample = self.steps.sample
        held_out = sample.corpus.held_out[np.searchsorted(sample.rows, self.uses.rows)]
        is_wrong = held_out & (self.uses.label_of != expected)
        return self._by_typicality(node, self.under(node) & is_wrong)

    def examples(self, node: Node, most: int, *, mistakes: bool = False) -> list[Example]:
        """Give typical texts that it grew on, those of its lean first, or else its held-out mistakes."""
        if mistakes:
            return self.mistakes_under(node).examples(most)
        uses = self._by_typicality(node, self.under(node) & self._grown.grew_it)
        if node.lean is not None:
            is_exception = uses.label_of != self._grown.lean_of[node.index]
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
        labels, word, below = self.steps.corpus.labels, self.word, subtree(self._children, index)
        children = tuple(self._subtree(child) for child in self._children[index].tolist() if child != NONE)
        lean = labels.name_of(self._grown.lean_of[index])
        numbers = [number for number, leaf in enumerate(self._leaves) if leaf in below]
        first, last = self.symbol_of(numbers[0]), self.symbol_of(numbers[-1])
        if children:
            name = f"{word} {first}–{last}" if index else word
        elif self.kind == "gain":
            name = labels.cluster_name(word, numbers[0], lean)
        else:
            name = labels.with_lean(f"{word}·{first}", lean)
        return Node(
            word=word,
            index=index,
            name=name,
            id=None if children else f"{word}_{first}",
            counts=dict(zip(labels.names, self._grown.counts[index].tolist(), strict=True)),
            children=children,
            lean=lean,
            kind=self.kind,
            uses=int(self._uses_in_leaf[below].sum()),
            **self._grown.fields_of(index),
        )

    def _by_typicality(self, node: Node, chosen: Array) -> Uses:
        return self.uses[self._placement.typical_first(node.index, chosen)]

    @cached_property
    def _traits(self) -> TraitCounts:
        placement, grew_it = self._placement, self._grown.grew_it
        uses, leaves = placement.numbers[grew_it], placement.leaf_of[grew_it]
        return TraitCounts(self.steps.lexicon, self.steps.cues, uses, leaves, len(self.nodes))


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
        return parent.contrast if is_first else parent.contrast.swapped(self.tree.steps.corpus.labels)

    def passes(self, lean: str | None, only_reversals: bool) -> bool:
        return lean in (None, self.node.lean) and (self.is_reversal or not only_reversals)

    def clusters(self) -> list["Branch"]:
        return [Branch(self.tree, leaf) for leaf in self.node.leaves()]


def require_word(steps: Steps, typed: str) -> str:
    """Give the word as the lexicon has it."""
    word = word_key(typed.strip())
    if word not in steps.lexicon.numbers:
        near = difflib.get_close_matches(word, steps.lexicon.words, n=4)
        hint = f"Did you mean: {', '.join(near)}?" if near else "Try another word."
        raise UnknownWordError(f"{word!r} does not occur in {steps.corpus.name}. {hint}")
    return word
