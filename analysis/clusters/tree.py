"""One word's tree in flat arrays, and the vectors that route an unseen use through it."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.split import goes_first, squared_distances
from polite_tui.analysis.settings import Assign

NONE = -1


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered parent first, so a subtree is a range and leaves run left to right."""

    counts: Array
    """(nodes, labels) training uses."""
    children: Array
    """(nodes, 2), NONE at a leaf."""
    centres: Array
    """(nodes, 2) the two uses that a node splits around, NONE at a leaf."""
    gain: Array
    chance_gain: Array
    """(nodes,) the mean gain of the same search on shuffled labels; NaN where it was not run."""
    p_value: Array
    placements: Array
    """(ways to assign, uses) each use's leaf. A training use stays in the leaf that it grew."""
    distance: Array
    """(nodes, uses) from each node's mean: the lower, the more typical."""

    def leaf_of(self, assign: Assign) -> Array:
        return np.asarray(self.placements[get_args(Assign).index(assign)])


@dataclass(frozen=True, eq=False)
class Router:
    children: Array
    centres: Array
    """(inner nodes, 2, size)"""
    means: Array
    """(leaves, size)"""

    @property
    def leaves(self) -> Array:
        return np.flatnonzero(self.children[:, 0] == NONE)

    def assign(self, vectors: Array, how: Assign) -> Array:
        """The leaf of each of (uses, size)."""
        if how == "nearest":
            return np.asarray(self.leaves[squared_distances(self.means, vectors).argmin(axis=0)])
        node_of = np.zeros(len(vectors), np.int64)
        for node, centres in zip(np.flatnonzero(self.children[:, 0] != NONE), self.centres, strict=True):
            if len(here := np.flatnonzero(node_of == node)):
                node_of[here] = np.where(goes_first(centres, vectors[here]), *self.children[node])
        return node_of


def subtree(children: Array, node: int) -> range:
    last = node
    while children[last, 1] != NONE:
        last = int(children[last, 1])
    return range(node, last + 1)
