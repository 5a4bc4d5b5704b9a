"""A sense tree splits a word's uses by their vectors alone, so every text is left to test the splits."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.grow import WordVectors, distances_on_the_way, max_depth
from polite_tui.analysis.clusters.split import goes_first, squared_distances
from polite_tui.analysis.clusters.tree import LEVELS, NONE, Router, Routers
from polite_tui.analysis.corpus.lexicon import Lexicon

FEWEST_TO_SPLIT = 20
_MOST_ROUNDS = 100


@dataclass(frozen=True, eq=False)
class SenseTree:
    router: Router
    """This router has no means, since a use always walks down a sense tree."""
    uses: Array
    leaf_of: Array
    distance: Array
    """(uses, LEVELS) Each use's distance from the mean of each node on the way to its leaf."""


@dataclass(frozen=True, eq=False)
class SenseForest:
    """These are all words' sense trees. A word with too few uses to split has one node and no router."""

    routers: Routers
    leaf_of: Array
    """(uses,) Each use's leaf, numbered within its word, or NONE if its text was not embedded."""
    distance: Array
    """This has a row for each use of the lexicon that the forest grew on, even after `renumbered`."""

    @classmethod
    def of(cls, trees: Mapping[str, SenseTree], is_embedded: Array) -> "SenseForest":
        """`is_embedded` has an entry for each of the lexicon's uses."""
        leaf_of = np.where(is_embedded, 0, NONE).astype(np.int8)
        distance = np.zeros((len(leaf_of), LEVELS), np.float16)
        for tree in trees.values():
            leaf_of[tree.uses], distance[tree.uses] = tree.leaf_of, tree.distance
        return cls(Routers.of({word: tree.router for word, tree in trees.items()}), leaf_of, distance)

    def renumbered(self, numbers: Array, uses: int) -> "SenseForest":
        """Carry the forest over to a larger lexicon with so many uses, where its own have these numbers."""
        leaf_of = np.full(uses, NONE, np.int8)
        leaf_of[numbers] = self.leaf_of
        return SenseForest(self.routers, leaf_of, self.distance)

    @cached_property
    def digest(self) -> str:
        """The digest that keys whatever is derived from this forest."""
        return hashlib.sha256(self.routers.children.tobytes() + self.leaf_of.tobytes()).hexdigest()

    def children_of(self, word: str) -> Array:
        return self.routers[word].children if word in self.routers else np.array([[NONE, NONE]])

    def placed(self, lexicon: Lexicon) -> Array:
        """Return each use's leaf in the routers' numbering of nodes, or NONE."""
        root_of_word = np.full(len(lexicon.words), NONE)
        root_of_word[[lexicon.numbers[word] for word in self.routers.words]] = self.routers.node_offsets[:-1]
        embedded = np.flatnonzero(self.leaf_of != NONE)
        root_of = root_of_word[lexicon.word_of[embedded]]
        placed = np.full(len(self.leaf_of), NONE, np.int32)
        placed[embedded] = np.where(root_of == NONE, NONE, root_of + self.leaf_of[embedded])
        return placed

    @cached_property
    def splits(self) -> Array:
        """(inner nodes, 3) Each inner node and its two children, in the routers' numbering."""
        routers = self.routers
        inner = np.flatnonzero(~routers.is_leaf)
        roots = routers.node_offsets[routers.word_of[inner]]
        return np.column_stack([inner, routers.children[inner] + roots[:, None]])

    def memberships(self, leaf_of: Array) -> tuple[Array, Array]:
        """Pair each use with every node that holds it, the root aside, and return the nodes and the uses.

        `leaf_of` may come from any corpus.
        """
        parent_of = np.full(len(self.routers.children), NONE)
        parent_of[self.splits[:, 1:]] = self.splits[:, :1]
        uses = np.flatnonzero(leaf_of != NONE)
        nodes, found = leaf_of[uses], []
        for _ in range(LEVELS - 1):
            has_parent = parent_of[nodes] != NONE
            nodes, uses = nodes[has_parent], uses[has_parent]
            found.append((nodes, uses))
            nodes = parent_of[nodes]
        all_nodes, all_uses = zip(*found, strict=True)
        return np.concatenate(all_nodes), np.concatenate(all_uses)


def grow_sense_tree(word: WordVectors) -> SenseTree:
    uses, vectors = word.numbers, word.vectors
    children: list[list[int]] = []
    centres, means = [], []
    leaf_of = np.zeros(len(uses), np.int8)

    def add(members: Array, depth_left: int) -> int:
        node = len(children)
        children.append([NONE, NONE])
        leaf_of[members] = node
        mean, found = _mean_and_centres(vectors[members], depth_left > 0 and len(members) >= FEWEST_TO_SPLIT)
        means.append(mean)
        if found is not None:
            # The stored centres decide, so that a use lies where a typed copy of it would go.
            in_first = goes_first(found, vectors[members])
            if in_first.any() and not in_first.all():
                centres.append(found)
                children[node] = [add(members[side], depth_left - 1) for side in (in_first, ~in_first)]
        return node

    add(np.arange(len(uses)), max_depth(len(uses)))
    shape = np.array(children, np.int8)
    no_means = np.zeros((len(children) - len(centres), 0), np.float16)
    router = Router(shape, np.array(centres, np.float16).reshape(-1, 2, vectors.shape[1]), no_means)
    distance = distances_on_the_way(shape, leaf_of[:, None], squared_distances(np.array(means), vectors))
    return SenseTree(router, uses, leaf_of, distance[:, 0])


def _mean_and_centres(vectors: Array, may_split: bool) -> tuple[Array, Array | None]:
    """Return a node's mean, and its two centres if it splits.

    This is a function of its own so that its float32 copy is freed before the children make theirs.
    """
    centred = vectors.astype(np.float32)
    mean = centred.mean(axis=0)
    centred -= mean
    return mean, _two_means(centred, mean) if may_split else None


def _two_means(centred: Array, mean: Array) -> Array | None:
    """Run 2-means from the sign of the first principal component.

    Return the (2, size) centres, the smaller side's first, or None if a side is empty.
    """
    in_first = _first_component(centred) > 0
    for _ in range(_MOST_ROUNDS):
        if in_first.all() or not in_first.any():
            return None
        sides = np.array([in_first, ~in_first], np.float32)
        first, second = sides @ centred / sides.sum(axis=1, keepdims=True)
        nearer_first = centred @ (first - second) > (first @ first - second @ second) / 2
        if np.array_equal(nearer_first, in_first):
            break
        in_first = nearer_first
    # The component's sign is arbitrary, so of two equal sides the one with the earliest use comes first.
    first_size, second_size = in_first.sum(), (~in_first).sum()
    is_smaller = in_first[0] if first_size == second_size else first_size < second_size
    return np.asarray(mean + ([first, second] if is_smaller else [second, first]), np.float16)


def _first_component(centred: Array) -> Array:
    """Return each use's first principal component, up to a factor, by the smaller Gram matrix."""
    from scipy.sparse.linalg import eigsh

    few = len(centred) < centred.shape[1]
    gram = centred @ centred.T if few else centred.T @ centred
    if not gram.any():
        return np.zeros(len(centred))
    if len(gram) <= 64:
        axis = np.linalg.eigh(gram)[1][:, -1]
    else:
        axis = eigsh(gram, k=1, v0=gram[gram.diagonal().argmax()], tol=1e-4)[1][:, 0]
    return np.asarray(axis if few else centred @ axis)
