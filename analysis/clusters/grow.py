"""The recursion of Algorithm 1 grows a word's tree from its labelled vectors."""

import zlib
from dataclasses import dataclass, field

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.split import CentrePairs, pool_size, squared_distances
from polite_tui.analysis.clusters.tree import LEVELS, NONE, WAYS, Router, Tree, levels_of, subtree

PERMUTATIONS = 199
_WORKSPACE_BYTES = 70_000_000
"""Any search works through its pairs and distances in blocks, which take this much together."""


@dataclass(frozen=True, eq=False)
class WordVectors:
    """These are some uses of one word. Each array has a row for each use."""

    word: str
    numbers: Array
    """(uses,) Each use's number in the lexicon."""
    vectors: Array


@dataclass(frozen=True, eq=False)
class WordUses(WordVectors):
    """These are all labelled uses of one word, the held-out ones included."""

    label_of: Array
    unit_of: Array
    """Uses in the same text, or in copies of it, share a unit: they are one observation."""
    in_training: Array


@dataclass(frozen=True)
class Growth:
    labels: int
    seed: int = 0
    permutations: int = 0
    """How often each split's search is repeated on shuffled labels. It never changes the tree."""


def max_depth(frequency: int) -> int:
    """Return how deep the paper lets the tree of a word with so many uses grow."""
    if frequency < 10:
        return 1
    if frequency < 100:
        return 2
    if frequency <= 1000:
        return 3
    return 4


def memory_to_grow(uses: int, size: int) -> int:
    """Estimate the most bytes that either kind of tree takes to grow on so many vectors, these included."""
    pool = pool_size(uses)
    vectors, distances, centres = 2 * uses * size, 4 * pool * uses, 8 * pool * size
    shuffles = 14 * PERMUTATIONS * uses
    copies_for_senses = 3 * vectors
    return _WORKSPACE_BYTES + vectors + max(distances + centres + max(vectors, shuffles), copies_for_senses)


def grow_tree(uses: WordUses, growth: Growth) -> Tree:
    nodes = _Grower(uses, growth).grow()
    children = np.array([node.children for node in nodes], np.int8)
    centres = np.array([node.centres for node in nodes], np.int32)
    is_leaf = children[:, 0] == NONE
    means = np.array([uses.vectors[node.members].mean(axis=0, dtype=np.float32) for node in nodes])
    router = Router(children, uses.vectors[centres[~is_leaf]], means[is_leaf].astype(uses.vectors.dtype))

    placements = np.zeros((len(uses.vectors), len(WAYS)), np.int8)
    for leaf in router.leaves:
        placements[nodes[leaf].members] = leaf
    if len(unseen := np.flatnonzero(~uses.in_training)):
        placements[unseen] = np.column_stack([router.assign(uses.vectors[unseen], way) for way in WAYS])
    return Tree(
        router=router,
        counts=np.array([node.counts for node in nodes], np.int32),
        centres=centres,
        gain=np.array([node.gain for node in nodes]),
        chance_gain=np.array([node.chance_gain for node in nodes]),
        p_value=np.array([node.p_value for node in nodes]),
        uses=uses.numbers,
        placements=placements,
        distance=distances_on_the_way(children, placements, squared_distances(means, uses.vectors)),
    )


def distances_on_the_way(children: Array, placements: Array, squared: Array) -> Array:
    """Compute `Tree.distance` from the (nodes, uses) squared distances to every node's mean."""
    distance = np.zeros((*placements.shape, LEVELS), np.float16)
    for node, level in enumerate(levels_of(children)):
        below = subtree(children, node)
        uses, ways = np.nonzero((placements >= below.start) & (placements < below.stop))
        distance[uses, ways, level] = np.sqrt(squared[node, uses])
    return distance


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
    """Algorithm 1: split the uses, then each side, until a node is pure, too deep or gains nothing."""

    def __init__(self, uses: WordUses, growth: Growth) -> None:
        self._uses, self._growth = uses, growth
        self._nodes: list[_Node] = []
        # The word is part of the seed, so that neither the order of words nor threads matter.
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
        candidates = CentrePairs(self._uses.vectors[node.members], self._pair_rng)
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
        """Return shuffled labels, as (permutations, members). The uses of one unit keep sharing a label."""
        units = self._uses.unit_of[members]
        _, first_use, unit_of = np.unique(units, return_index=True, return_inverse=True)
        label_of_unit = self._uses.label_of[members[first_use]].astype(np.int8)
        labellings = np.tile(label_of_unit, (self._growth.permutations, 1))
        return self._shuffle_rng.permuted(labellings, axis=1)[:, unit_of]
