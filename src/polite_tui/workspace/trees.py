"""A word's tree as people read it: nodes with counts, evidence, signatures and examples."""

import difflib
import hashlib
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.evidence import Evidence
from polite_tui.analysis.clusters.signature import Trait, TraitCounts
from polite_tui.analysis.clusters.tree import NONE, subtree
from polite_tui.analysis.corpus.splits import SPLIT_NAMES
from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.errors import UnknownWordError
from polite_tui.workspace.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class Node:
    """Some of a word's training uses. A leaf is a cluster."""

    word: str
    index: int
    """Its place in `walk` from the root."""
    name: str
    """As on screen: `please₂⁻`, or `please 0–3` for the node above those clusters."""
    id: str | None
    """A cluster's id, `please_2`; None above the leaves."""
    counts: dict[str, int]
    gain: float
    """The information gain of this node's split, in bits; 0 at a leaf."""
    chance_gain: float | None
    """What the same search gains, on average, when the labels are shuffled."""
    p_value: float | None
    evidence: Evidence | None
    """A cluster's record on held-out texts."""
    children: tuple["Node", ...]

    @property
    def n(self) -> int:
        return sum(self.counts.values())

    @property
    def label(self) -> str:
        """The majority label."""
        return max(self.counts, key=self.counts.__getitem__)

    @property
    def purity(self) -> float:
        return self.counts[self.label] / self.n

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def leaves(self) -> list["Node"]:
        return [node for node in self.walk() if not node.children]


@dataclass(frozen=True)
class Example:
    """One use of a word: `text[start:end]`."""

    text: str
    start: int
    end: int
    label: str
    split: str


def example_of(workspace: Workspace, use: int) -> Example:
    corpus, text = workspace.corpus, workspace.lexicon.text_of[use]
    start, end = workspace.lexicon.spans[use].tolist()
    label, split = corpus.labels.names[corpus.label_of[text]], SPLIT_NAMES[corpus.split_of[text]]
    return Example(corpus.texts[text], start, end, label, split)


class WordTree:
    """Where a method returns *places*, they index `uses`."""

    def __init__(self, workspace: Workspace, word: str) -> None:
        self.workspace, self.word = workspace, word_key(word.strip())
        number = _number_with_tree(workspace, self.word)
        self._tree = workspace.tree(number)
        self._first_node = workspace.built.forest.nodes_of(number).start
        self.uses = workspace.lexicon.uses_of(number)
        self.leaf_of = self._tree.leaf_of(workspace.settings.assign)
        texts = workspace.lexicon.text_of[self.uses]
        self.label_of, self.split_of = workspace.corpus.label_of[texts], workspace.corpus.split_of[texts]
        self._in_training = workspace.corpus.in_training[texts]
        self._leaves = np.flatnonzero(self._tree.children[:, 0] == NONE).tolist()
        self.root = self._node(0)
        self.nodes = list(self.root.walk())

    def under(self, node: Node) -> Array:
        """(uses,) whether each use, held-out ones too, lies under the node."""
        below = subtree(self._tree.children, node.index)
        return np.logical_and(self.leaf_of >= below.start, self.leaf_of < below.stop)

    def typical_places(self, node: Node) -> Array:
        """All uses under the node, the nearest to its mean first."""
        places = np.flatnonzero(self.under(node))
        return places[np.argsort(self._tree.distance[node.index, places], kind="stable")]

    def is_mistake(self, node: Node) -> Array:
        """(uses,) held out, and without the label of the cluster that it fell in."""
        return np.asarray(
            self.under(node)
            & ~self._in_training
            & (self._tree.counts.argmax(axis=1)[self.leaf_of] != self.label_of)
        )

    def example(self, place: int) -> Example:
        return example_of(self.workspace, self.uses[place])

    def examples(self, node: Node, most: int, *, mistakes: bool = False) -> list[Example]:
        """The most typical training texts, or held-out mistakes; no text twice."""
        places = self.typical_places(node)
        chosen: dict[str, Example] = {}
        for place in places[(self.is_mistake(node) if mistakes else self._in_training)[places]]:
            if len(chosen) == most:
                break
            example = self.example(place)
            chosen.setdefault(example.text, example)
        return list(chosen.values())

    def centres(self, node: Node) -> list[Example]:
        """The two uses that an inner node splits around."""
        return [self.example(place) for place in self._tree.centres[node.index] if place != NONE]

    def signature(self, node: Node, within: Node | None = None) -> list[Trait]:
        """What sets the node apart from the word's other training uses, or from the rest of `within`."""
        inside, around = (subtree(self._tree.children, each.index) for each in (node, within or self.root))
        return self._traits.signature(inside, around)

    def parent(self, node: Node) -> Node | None:
        return next(
            (each for each in self.nodes if node.index in (child.index for child in each.children)), None
        )

    def is_reversal(self, node: Node) -> bool:
        """Whether the node leans against its word."""
        return self.root.counts[node.label] < self.root.counts[self.root.label]

    def identity(self, node: Node) -> str:
        """A digest of the node's training uses and their labels: equal only for the very same cluster."""
        members = self._member_digests[self.under(node) & self._in_training]
        return hashlib.sha256(np.sort(members).tobytes()).hexdigest()[:24]

    @cached_property
    def _traits(self) -> TraitCounts:
        uses, leaves = self.uses[self._in_training], self.leaf_of[self._in_training]
        return TraitCounts(self.workspace.lexicon, self.workspace.cues, uses, leaves, len(self.nodes))

    @cached_property
    def _member_digests(self) -> Array:
        examples = (self.example(place) for place in range(len(self.uses)))
        records = (json.dumps([each.text, each.start, each.end, each.label]).encode() for each in examples)
        return np.array([hashlib.sha256(record).digest() for record in records], "S32")

    def _node(self, index: int) -> Node:
        tree, labels = self._tree, self.workspace.corpus.labels
        children = tuple(self._node(child) for child in tree.children[index].tolist() if child != NONE)
        below = subtree(tree.children, index)
        numbers = [number for number, leaf in enumerate(self._leaves) if leaf in below]
        if children:
            name = f"{self.word} {numbers[0]}–{numbers[-1]}" if index else self.word
        else:
            name = labels.cluster_name(self.word, numbers[0], labels.names[tree.counts[index].argmax()])
        tested = not math.isnan(tree.p_value[index])
        return Node(
            word=self.word,
            index=index,
            name=name,
            id=None if children else f"{self.word}_{numbers[0]}",
            counts=dict(zip(labels.names, tree.counts[index].tolist(), strict=True)),
            gain=float(tree.gain[index]),
            chance_gain=float(tree.chance_gain[index]) if tested else None,
            p_value=float(tree.p_value[index]) if tested else None,
            evidence=None if children else self.workspace.built.held_out[self._first_node + index],
            children=children,
        )


@dataclass(frozen=True)
class Cluster:
    """A node together with the tree that it belongs to."""

    tree: WordTree
    node: Node


def find_clusters(workspace: Workspace, name: str) -> list[Cluster]:
    """All clusters of a word, or the one that an id such as `please_2` names."""
    word, _, number = name.strip().rpartition("_")
    tree = WordTree(workspace, word if word and number.isdecimal() else name)
    leaves = tree.root.leaves()
    if word and number.isdecimal():
        if int(number) >= len(leaves):
            raise UnknownWordError(f"There is no cluster {name}: the last is {leaves[-1].id}.")
        leaves = [leaves[int(number)]]
    return [Cluster(tree, leaf) for leaf in leaves]


def _number_with_tree(workspace: Workspace, word: str) -> int:
    lexicon, corpus = workspace.lexicon, workspace.corpus
    number = lexicon.numbers.get(word)
    if number is None:
        near = difflib.get_close_matches(word, lexicon.words, n=4)
        hint = f"Did you mean: {', '.join(near)}?" if near else "Try another word."
        raise UnknownWordError(f"{word!r} does not occur in {corpus.name}. {hint}")
    uses = int(corpus.in_training[lexicon.text_of[lexicon.uses_of(number)]].sum())
    if uses < workspace.settings.min_count:
        cure = "Lower --min-count to give it one." if uses else "It occurs only in held-out texts."
        raise UnknownWordError(
            f"{word!r} has no tree: that takes {workspace.settings.min_count} training uses, "
            f"and it has {uses}. {cure}"
        )
    return number
