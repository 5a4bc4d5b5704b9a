"""Algorithm 1's recursion: from a word's labelled vectors to its tree."""

import zlib
from dataclasses import dataclass, field
from typing import get_args

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.split import Candidates, squared_distances
from polite_tui.analysis.clusters.tree import NONE, Router, Tree
from polite_tui.analysis.settings import Assign

PERMUTATIONS = 199


@dataclass(frozen=True, eq=False)
class WordUses:
    """Every use of one word, held-out ones included; each array has a row per use."""

    word: str
    vectors: Array
    label_of: Array
    text_of: Array
    in_training: Array


@dataclass(frozen=True)
class Growth:
    labels: int
    seed: int = 0
    permutations: int = 0
    """How often each split's search is repeated on shuffled labels. It never changes the tree."""


def max_depth(frequency: int) -> int:
    return 1 + (frequency >= 10) + (frequency >= 100) + (frequency > 1000)


def grow_tree(uses: WordUses, growth: Growth) -> tuple[Tree, Router]:
    nodes = _Grower(uses, growth).grow()
    children = np.array([node.children for node in nodes], np.int8)
    centres = np.array([node.centres for node in nodes], np.int32)
    is_leaf = children[:, 0] == NONE
    means = np.array([uses.vectors[node.members].mean(axis=0, dtype=np.float32) for node in nodes])
    router = Router(children, uses.vectors[centres[~is_leaf]], means[is_leaf].astype(uses.vectors.dtype))

    placements = np.zeros((len(get_args(Assign)), len(uses.vectors)), np.int8)
    for leaf in np.flatnonzero(is_leaf):
        placements[:, nodes[leaf].members] = leaf
    if len(unseen := np.flatnonzero(~uses.in_training)):
        placements[:, unseen] = [router.assign(uses.vectors[unseen], how) for how in get_args(Assign)]
    tree = Tree(
        counts=np.array([node.counts for node in nodes], np.int32),
        children=children,
        centres=centres,
        gain=np.array([node.gain for node in nodes]),
        chance_gain=np.array([node.chance_gain for node in nodes]),
        p_value=np.array([node.p_value for node in nodes]),
        placements=placements,
        distance=np.sqrt(squared_distances(means, uses.vectors)).astype(np.float16),
    )
    return tree, router


@dataclass
class _Node:
    members: Array
    counts: Array
    children: list[int] = field(default_factory=lambda: [NONE, NONE])
    centres: list[int] = field(default_factory=lambda: [NONE, NONE])
    gain: float = 0.0
    chance_gain: float = np.nan
    p_value: float = np.nan


class _Grower:
    def __init__(self, uses: WordUses, growth: Growth) -> None:
        self._uses, self._growth = uses, growth
        self._nodes: list[_Node] = []
        # Seeded by the word, so that neither the order of words nor threads matter.
        word_rng = np.random.default_rng([growth.seed, zlib.crc32(uses.word.encode())])
        self._pair_rng, self._shuffle_rng = word_rng.spawn(2)

    def grow(self) -> list[_Node]:
        members = np.flatnonzero(self._uses.in_training)
        self._add(members, max_depth(len(members)))
        return self._nodes

    def _add(self, members: Array, depth_left: int) -> int:
        node = _Node(members, np.bincount(self._uses.label_of[members], minlength=self._growth.labels))
        index = len(self._nodes)
        self._nodes.append(node)
        if depth_left and np.count_nonzero(node.counts) > 1:
            for side, part in enumerate(self._split(node)):
                node.children[side] = self._add(part, depth_left - 1)
        return index

    def _split(self, node: _Node) -> tuple[Array, ...]:
        candidates = Candidates(self._uses.vectors[node.members], self._pair_rng)
        split = candidates.best_split(self._uses.label_of[node.members])
        if split.gain == 0:
            return ()
        node.centres, node.gain = node.members[split.centres].tolist(), split.gain
        if self._growth.permutations:
            by_chance = candidates.best_gains(self._shuffled_labels(node.members))
            node.chance_gain = float(by_chance.mean())
            node.p_value = (1 + int((by_chance >= split.gain).sum())) / (1 + len(by_chance))
        return node.members[split.in_first], node.members[~split.in_first]

    def _shuffled_labels(self, members: Array) -> Array:
        """(permutations, members). Labels move by text: two uses in one text are not two observations."""
        _, first_use, text_of = np.unique(self._uses.text_of[members], return_index=True, return_inverse=True)
        labels = np.tile(
            self._uses.label_of[members[first_use]].astype(np.int8), (self._growth.permutations, 1)
        )
        return self._shuffle_rng.permuted(labels, axis=1)[:, text_of]
