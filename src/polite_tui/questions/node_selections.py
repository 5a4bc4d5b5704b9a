"""The nodes of both kinds of tree as selections, and the contrast between a sense and its sibling."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.senses import SenseForest
from polite_tui.analysis.clusters.tree import NONE, WAYS, Tree, levels_of, subtree
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.cues.phrases import query_of
from polite_tui.analysis.cues.spelling import Name
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.settings import TreeKind
from polite_tui.build.steps import Steps
from polite_tui.questions.contrasts import Contrast, Side, measures_of
from polite_tui.questions.selection import NodeAddress, Selection, Selections


@dataclass(frozen=True, eq=False)
class Placement:
    """A placement says how a tree divides a word's uses."""

    children: Array
    """(nodes, 2)"""
    numbers: Array
    """(uses,) in the lexicon."""
    leaf_of: Array
    """(uses,)"""
    distance: Array
    """(uses, levels) from the mean of each node on the way to the leaf."""

    def under(self, node: int) -> Array:
        """Say of each use whether it lies under the node."""
        below = subtree(self.children, node)
        return np.logical_and(self.leaf_of >= below.start, self.leaf_of < below.stop)

    def typical_first(self, node: int, chosen: Array) -> Array:
        """Give the places of the chosen uses, the nearest to the node's mean first."""
        places = np.flatnonzero(chosen)
        distance = self.distance[places, levels_of(self.children)[node]]
        return places[np.argsort(distance, kind="stable")]


@dataclass(frozen=True)
class NodeSelection(Selection):
    """A node's number holds only in one build, so a saved one is found again by the uses that it had."""

    KIND: ClassVar[TreeKind]
    CHOOSES_OTHER_SIDE = True
    IS_RANKED = True

    word: str
    node: int

    @abstractmethod
    def placement(self, steps: Steps) -> Placement | None:
        """Give None if the word has no tree of this kind."""

    def uses(self, steps: Steps) -> Uses:
        placement = self.placement(steps)
        if placement is None or self.node >= len(placement.children):
            raise PoliteError(f"{steps.corpus.name} has no such node of {self.word!r}.")
        numbers = placement.numbers[placement.typical_first(self.node, placement.under(self.node))]
        return Uses.of(steps.corpus, steps.lexicon, numbers).in_each_copy(steps.as_read)

    def needs_trees(self, steps: Steps) -> bool:
        return True

    @property
    def words(self) -> list[str]:
        return [self.word]

    @property
    def address(self) -> NodeAddress:
        return NodeAddress(self.word, self.node, self.KIND)

    def surroundings(self, steps: Steps) -> Uses:
        return all_uses_of(steps, self.word)

    def found_again(self, steps: Steps, others: Selections, digests: set[str]) -> tuple[Selections, float]:
        """The node whose uses overlap the noted ones best is taken, and a pair takes its sibling too."""
        placement = self.placement(steps)
        if placement is None:
            return (), 0.0
        known = np.array(Uses.of(steps.corpus, steps.lexicon, placement.numbers).digests(), object)
        members = [set(known[placement.under(node)]) for node in range(len(placement.children))]
        overlaps = [len(digests & each) / max(len(digests | each), 1) for each in members]
        best = int(np.argmax(overlaps))
        if not overlaps[best]:
            return (), 0.0
        siblings = [sum(pair) - best for pair in placement.children.tolist() if others and best in pair]
        return tuple(replace(self, node=node) for node in (best, *siblings)), overlaps[best]


@dataclass(frozen=True)
class GainNode(NodeSelection):
    KIND = "gain"

    def name(self, steps: Steps) -> str:
        routers = steps.model.routers
        node = routers.nodes_of(self.word).start + self.node
        return routers.id_of(node) if routers.is_leaf[node] else self.word

    def placement(self, steps: Steps) -> Placement | None:
        if steps.corpus.untrainable or self.word not in steps.model.routers:
            return None
        return gain_placement(steps, steps.forest.tree(self.word))


@dataclass(frozen=True)
class SenseNode(NodeSelection):
    KIND = "senses"

    def name(self, steps: Steps) -> str:
        return self.naming(steps).wording if self.node else self.word

    def naming(self, steps: Steps) -> Name:
        senses = steps.senses
        if not self.node:
            return Name(self.word, query_of((self.word,)), covers=1.0, precision=1.0)
        return senses.names[int(senses.forest.routers.nodes_of(self.word).start) + self.node]

    def placement(self, steps: Steps) -> Placement | None:
        if self.word not in steps.lexicon.numbers:
            return None
        return sense_placement(steps, steps.senses.forest, self.word)

    def corrected_contrast(self, steps: Steps, others: Selections) -> Contrast | None:
        for parent, children in enumerate(steps.senses.forest.children_of(self.word).tolist()):
            if self.node in children:
                found = split_contrast(steps, steps.senses.forest.routers.nodes_of(self.word).start + parent)
                return found.swapped(steps.corpus.labels) if found and self.node == children[1] else found
        return None


def gain_placement(steps: Steps, tree: Tree) -> Placement:
    way = WAYS.index(steps.settings.assign)
    return Placement(tree.router.children, tree.uses, tree.placements[:, way], tree.distance[:, way])


def sense_placement(steps: Steps, forest: SenseForest, word: str) -> Placement:
    numbers = steps.lexicon.uses_of(steps.lexicon.numbers[word])
    numbers = numbers[forest.leaf_of[numbers] != NONE]
    distance = forest.distance[np.searchsorted(steps.sample.uses, numbers)]
    return Placement(forest.children_of(word), numbers, forest.leaf_of[numbers], distance)


def all_uses_of(steps: Steps, word: str) -> Uses:
    """Find a word in every text, whether the text has a label or not."""
    lexicon = steps.lexicon
    numbers = lexicon.uses_of(lexicon.numbers[word]) if word in lexicon.numbers else np.zeros(0, int)
    return Uses.of(steps.corpus, lexicon, numbers)


def sense_contrast(steps: Steps, row: int) -> Contrast:
    tested, routers = steps.senses.tested, steps.senses.forest.routers
    split = int(tested.nodes[row])
    word = routers.words[routers.word_of[split]]
    a, b = (Side.unmeasured(steps, SenseNode(word, child)) for child in routers.children[split].tolist())
    measures = measures_of(tested.figures, row, steps.corpus.labels, a, b, steps.design)
    return Contrast(kind="sense", word=word, **measures)


def split_contrast(steps: Steps, split: int) -> Contrast | None:
    """Set the children of one of the forest's nodes against each other, in the label that differs most."""
    tested = steps.senses.tested
    rows = np.flatnonzero(tested.nodes == split)
    return sense_contrast(steps, rows[tested.figures.p[rows].argmin()]) if len(rows) else None
