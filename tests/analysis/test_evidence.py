from contextlib import closing

import joblib
import numpy as np
import pytest
from scipy.stats import binomtest

from polite_tui.analysis.clusters.evidence import Evidence, weigh_evidence, wilson_interval
from polite_tui.analysis.clusters.forest import Forest
from polite_tui.analysis.clusters.grow import Growth
from polite_tui.analysis.clusters.parallel import grow_trees
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.corpus.lexicon import Lexicon

TEXTS, WORDS = 200, 20
LABELS, TRAINING = np.arange(TEXTS) % 2, np.arange(TEXTS) < 140
LEXICON = Lexicon.of([" ".join(f"w{n:02}" for n in range(WORDS))] * TEXTS)


def trees_with(signal, growth=None):
    """Every word is noise, but for the first, which moves by `signal` with the label."""
    vectors = np.random.default_rng(0).normal(size=(TEXTS, WORDS, 8))
    vectors[:, 0] += signal * LABELS[:, None]
    with closing(Spool(LEXICON, enumerate(vectors.astype(np.float16)))) as spool:
        batches = grow_trees(spool, range(WORDS), LABELS, TRAINING, growth or Growth(2))
        return {word: tree for batch in batches for word, (tree, _) in batch.items()}


@pytest.mark.parametrize(("signal", "words"), [(0, set()), (2, {0})])
def test_a_planted_pattern_is_confirmed_and_noise_is_not(signal, words):
    forest = Forest.of(trees_with(signal), LEXICON, "descend")
    held_out = weigh_evidence(forest, LEXICON.text_of, LABELS, ~TRAINING)
    assert set(forest.word_of[held_out.ranked(confirmed_only=True)]) == words
    assert len(held_out.ranked(confirmed_only=False)) > 50


def test_a_text_counts_once_in_a_cluster():
    lexicon = Lexicon.of(["a a a"] * 6)
    forest = Forest(np.array([0, 1]), np.array([[0, 3]]), np.array([True]), np.zeros(1), np.zeros(18, int))
    evidence = weigh_evidence(forest, lexicon.text_of, np.array([1, 1, 1, 0, 1, 1]), np.arange(6) > 1)[0]
    assert evidence == Evidence(4, 3, None)
    assert evidence.verdict == "too few to tell"


@pytest.mark.parametrize(("right", "n"), [(0, 5), (18, 21), (7, 7)])
def test_the_interval_is_wilsons(right, n):
    assert wilson_interval(right, n) == pytest.approx(
        tuple(binomtest(right, n).proportion_ci(method="wilson"))
    )


def test_trees_are_the_same_on_one_thread_on_several_and_on_dask():
    from distributed import Client

    def grown():
        trees = trees_with(1, Growth(2, permutations=9))
        return {word: [array.tobytes() for array in vars(tree).values()] for word, tree in trees.items()}

    threaded = grown()
    with joblib.parallel_config("sequential"):
        assert grown() == threaded
    with (
        Client(n_workers=2, host="127.0.0.1", dashboard_address=None) as client,
        joblib.parallel_config("dask"),
    ):
        assert grown() == threaded
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
