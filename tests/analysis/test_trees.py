import itertools
import math
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polite_tui.analysis.clusters.grow import Growth, WordUses, grow_tree, max_depth
from polite_tui.analysis.clusters.likeness import principal_plane
from polite_tui.analysis.clusters.split import CentrePairs
from polite_tui.analysis.clusters.tree import NONE, WAYS, subtree


def entropy(labels):
    return -sum(n / len(labels) * math.log2(n / len(labels)) for n in Counter(labels).values())


def algorithm_1(vectors, labels, members, depth):
    """The paper's steps, one by one. Returns the leaves, left to right."""
    best_gain, best = 1e-9, None
    for first, second in itertools.combinations(members if depth else [], 2):
        sides = [], []
        for use in members:
            nearer_first = math.dist(vectors[use], vectors[first]) < math.dist(vectors[use], vectors[second])
            sides[not nearer_first].append(use)
        remaining = sum(len(side) / len(members) * entropy([labels[use] for use in side]) for side in sides)
        gain = entropy([labels[use] for use in members]) - remaining
        if gain > best_gain + 1e-9:
            best_gain, best = gain, sides
    return (
        [leaf for side in best for leaf in algorithm_1(vectors, labels, side, depth - 1)]
        if best
        else [members]
    )


def uses_of(vectors, labels, training=None):
    numbers = np.arange(len(vectors))
    training = np.ones(len(vectors), bool) if training is None else training
    return WordUses("word", numbers, np.asarray(vectors, np.float16), np.asarray(labels), numbers, training)


def leaf_of(tree, way):
    return tree.placements[:, WAYS.index(way)]


def leaves_of(tree):
    return [np.flatnonzero(leaf_of(tree, "descend") == leaf).tolist() for leaf in tree.router.leaves]


@pytest.mark.parametrize("seed", range(100))
def test_trees_are_those_of_a_literal_algorithm_1(seed):
    rng = np.random.default_rng(seed)
    count, classes = rng.integers(3, 22), rng.integers(2, 5)
    # Small whole numbers, so that there are ties and duplicates.
    vectors, labels = rng.integers(-2, 3, (count, rng.integers(1, 5))), rng.integers(classes, size=count)
    tree = grow_tree(uses_of(vectors, labels), Growth(classes))
    assert leaves_of(tree) == algorithm_1(
        vectors.tolist(), labels.tolist(), list(range(count)), max_depth(count)
    )


def test_the_depth_rule():
    assert [max_depth(n) for n in (3, 9, 10, 99, 100, 1000, 1001)] == [1, 1, 2, 2, 3, 3, 4]


@given(st.integers(1, 260), st.integers(2, 5), st.integers(0, 1000))
def test_structure(count, classes, seed):
    rng = np.random.default_rng(seed)
    uses = uses_of(rng.normal(size=(count, 4)), rng.integers(classes, size=count))
    tree = grow_tree(uses, Growth(classes))
    assert sorted(use for leaf in leaves_of(tree) for use in leaf) == list(range(count))
    assert (tree.router.assign(uses.vectors, "descend") == leaf_of(tree, "descend")).all()
    for node, children in enumerate(tree.router.children):
        above = sum(node in subtree(tree.router.children, other) for other in range(node))
        assert above <= max_depth(count)
        assert tree.gain[node] == 0 if children[0] == NONE else tree.gain[node] > 0
        assert children[0] == NONE or (tree.counts[children].sum(0) == tree.counts[node]).all()


def test_the_two_ways_to_assign_differ_as_they_should():
    # The centres are 0 and 10, the means −4 and 10.5: 4 is nearer the first centre, and the second mean.
    vectors, training = [[0], [10], [-8], [11], [4]], np.array([True] * 4 + [False])
    tree = grow_tree(uses_of(vectors, [0, 1, 0, 1, 0], training), Growth(2))
    assert (leaf_of(tree, "descend")[-1], leaf_of(tree, "nearest")[-1]) == (1, 2)
    assert tree.counts[0].tolist() == [2, 2]


@pytest.mark.parametrize("classes", [2, 3])
def test_shuffled_searches_gain_what_each_would_alone(classes):
    rng = np.random.default_rng(0)
    candidates = CentrePairs(rng.normal(size=(30, 3)).astype(np.float16), rng)
    labellings = rng.integers(classes, size=(25, 30))
    assert candidates.best_gains(labellings) == pytest.approx(
        [candidates.best_split(row).gain for row in labellings]
    )


def test_p_values_are_even_in_noise_and_small_for_a_pattern():
    rng, growth = np.random.default_rng(0), Growth(2, permutations=99)
    noise = [uses_of(rng.normal(size=(30, 6)), rng.integers(2, size=30)) for _ in range(300)]
    assert 0.02 <= np.mean([grow_tree(uses, growth).p_value[0] <= 0.05 for uses in noise]) <= 0.08
    planted = grow_tree(uses_of(noise[0].vectors + 2 * noise[0].label_of[:, None], noise[0].label_of), growth)
    assert planted.p_value[0] == 0.01
    assert planted.gain[0] > 2 * planted.chance_gain[0]


def test_repeats_within_a_text_are_not_evidence():
    vectors, text_of = (
        np.repeat([[0.0], [1], [5], [6]], 10, axis=0).astype(np.float16),
        np.repeat(range(4), 10),
    )
    tree = grow_tree(
        WordUses("a", np.arange(40), vectors, text_of // 2, text_of, np.ones(40, bool)),
        Growth(2, permutations=99),
    )
    assert tree.p_value[0] > 0.2


def test_a_word_with_100_000_uses_needs_no_square_matrix():
    labels = np.arange(100_000) % 2
    uses = uses_of(np.random.default_rng(0).normal(size=(len(labels), 4)) + 9 * labels[:, None], labels)
    tracemalloc.start()
    tree = grow_tree(uses, Growth(2))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert tree.gain[0] == 1
    assert peak < 300e6


@pytest.mark.parametrize("count", [5, 40])
def test_the_map_is_pca(count):
    from sklearn.decomposition import PCA

    vectors = np.random.default_rng(0).normal(size=(count, 8))
    (points, variance), reference = principal_plane(vectors), PCA(2).fit(vectors)
    np.testing.assert_allclose(abs(points), abs(reference.transform(vectors)), atol=1e-3)
    assert variance == pytest.approx(reference.explained_variance_ratio_.sum(), abs=1e-4)
