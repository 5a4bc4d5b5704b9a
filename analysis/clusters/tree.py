"""One word's tree is kept in flat arrays, and its router leads an unseen use through it."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.split import goes_first, squared_distances
from polite_tui.analysis.settings import Assign

NONE = -1
WAYS: tuple[Assign, ...] = get_args(Assign)
LEVELS = 5
"""A tree has its root, and at most four levels below it."""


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
