import zlib
from dataclasses import asdict, replace

import joblib
import numpy as np
import pytest
from scipy.stats import binom, binomtest

from polite_tui import Reading, Settings
from polite_tui.analysis.classify.training import Trainer
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.reading.formats.frames import sheet_of_lists
from polite_tui.analysis.reading.planning import with_plan
from polite_tui.analysis.reading.reader import corpus_of
from polite_tui.analysis.statistics.contrast import weigh_evidence
from polite_tui.analysis.statistics.figures import Evidence, lean_of, wilson_interval


def read(texts, labels, **more):
    return corpus_of(sheet_of_lists({"text": texts, "label": labels} | more), "texts", Reading(), Settings())


def texts_of(count, words, tag=0):
    """Each has the same words, then one of its own."""
    return [" ".join([*(f"w{word:02}" for word in range(words)), f"t{tag}x{text}"]) for text in range(count)]


def grow(corpus, shifts=None, permutations=0):
    """A text's vectors are noise that its spelling decides. `shifts` moves some texts' first word."""

    def embed(texts, progress):
        for text in texts:
            vectors = np.random.default_rng(zlib.crc32(text.encode())).normal(size=(text.count(" ") + 1, 8))
            vectors[0] += (shifts or {}).get(text, 0)
            yield vectors.astype(np.float16)

    lexicon = Lexicon.of(corpus.texts)
    with Spool(corpus.texts, lexicon, corpus.is_labelled, embed) as spool:
        trainer = Trainer(corpus, spool, Settings(min_count=6))
        trainer.permutations = permutations
        return trainer.grow_forest(), lexicon


def weigh(corpus, shifts=None):
    forest, lexicon = grow(corpus, shifts)
    leans = lean_of(forest.counts, corpus.label_shares(corpus.in_training))
    leaf_of = forest.leaf_of(lexicon, "descend")
    return forest, leans, weigh_evidence(corpus, lexicon.text_of, leaf_of, forest.counts, leans)


@pytest.mark.parametrize(("signal", "words"), [(0, set()), (2, {0})])
def test_a_planted_pattern_is_confirmed_and_noise_is_not(signal, words):
    texts = texts_of(200, 20)
    # The texts look like one template, but their vectors are independent.
    corpus = replace(read(texts, ["a", "b"] * 100), template_of=None, kin_of=None).for_analysis()
    forest, _, held_out = weigh(corpus, dict.fromkeys(texts[::2], signal))
    assert set(forest.routers.word_of[held_out.ranked(confirmed_only=True)]) == words
    assert len(held_out.ranked(confirmed_only=False)) > 50


@pytest.mark.parametrize("copies", [1, 5])
@pytest.mark.parametrize(
    "shares", [(0.5, 0.5), (0.95, 0.05), (0.25,) * 4, (0.95, 0.05 / 3, 0.05 / 3, 0.05 / 3)], ids=str
)
def test_at_most_one_noise_corpus_in_twenty_confirms_anything(shares, copies):
    """Most texts are held out, since small trees on much evidence are the quickest way to many tests."""
    corpora, confirming, tested = 40, 0, 0
    sizes = np.round(np.multiply(shares, 180)).astype(int)
    labels = np.repeat(list("abcd")[: len(shares)], sizes).tolist()
    splits = [("train", "dev", "test")[text % 3] for text in range(180)]
    for seed in range(corpora):
        texts = texts_of(180, 4, tag=f"{seed}x{copies}")
        corpus = read(texts * copies, labels * copies, split=splits * copies).for_analysis()
        _, _, held_out = weigh(corpus)
        confirming += len(held_out.ranked(confirmed_only=True)) > 0
        tested += len(held_out.ranked(confirmed_only=False))
    assert tested > 5 * corpora
    assert confirming <= binom.ppf(0.95, corpora, 0.05)


def test_a_planted_pattern_of_a_rare_label_is_found():
    texts = texts_of(1000, 2)
    labels = ["rare" if text < 40 or text >= 940 else "usual" for text in range(1000)]
    corpus = read(texts, labels).for_analysis()
    # A tenth of the texts are rare; of the hundred that share a vector, 40% are.
    forest, leans, held_out = weigh(corpus, dict.fromkeys(texts[:100], 9000))
    best = held_out.ranked(confirmed_only=True)[0]
    rare, usual = forest.counts[best]
    assert (forest.routers.word_of[best], corpus.labels.name_of(leans[best])) == (0, "rare")
    assert rare < usual


@pytest.mark.parametrize(
    ("counts", "base_rates", "lean"),
    [
        ([5, 5], [0.5, 0.5], NO_LABEL),
        ([5, 5], [0.496, 0.504], NO_LABEL),
        ([4, 6], [0.5, 0.5], 1),
        ([60, 40], [0.9, 0.1], 1),
        ([90, 10], [0.9, 0.1], NO_LABEL),
        ([5, 5, 0, 0], [0.25] * 4, NO_LABEL),
    ],
)
def test_a_lean_is_more_than_the_base_rate(counts, base_rates, lean):
    assert lean_of(np.array([counts]), np.array(base_rates)).tolist() == [lean]


def evidence_of_one_cluster(corpus, lean=1):
    row_of = Lexicon.of(corpus.texts).text_of
    return weigh_evidence(corpus, row_of, np.zeros(len(row_of), int), np.array([[0, 3]]), np.array([lean]))[0]


def test_a_text_counts_once_in_a_cluster():
    texts = [f"a a a {n}" for n in range(10)]
    splits = ["train"] * 6 + ["dev", "test"] * 2
    corpus = read(texts, list("aabbbbabbb"), split=splits)
    evidence = evidence_of_one_cluster(corpus)
    assert evidence == Evidence(4, 3, None)
    assert evidence.verdict == "too few to tell"


def test_a_published_corpus_keeps_its_repeats_but_they_are_no_evidence():
    texts = [f"a {n}" for n in range(10)]
    splits = ["train"] * 6 + ["dev", "test"] * 2
    corpus = read([*texts, *texts[6:], texts[2]], list("aabbbbabbbabbbb"), split=splits + ["test"] * 5)
    published = replace(corpus, as_published=True).for_analysis()
    assert (len(published.texts), evidence_of_one_cluster(published)) == (15, Evidence(4, 3, None))


def test_copies_of_a_text_are_shuffled_together():
    texts = texts_of(10, 1)
    labels, splits = list("aabbaabbab"), ["train"] * 4 + ["dev", "test"] * 3
    corpus = replace(read(texts * 10, labels * 10, split=splits * 10), as_published=True)
    forest, _ = grow(corpus, dict.fromkeys(texts[:2], 50), permutations=99)
    assert forest.tree("w00").p_value[0] > 0.2


def test_a_cluster_of_long_texts_is_no_evidence_where_the_label_follows_length():
    rng = np.random.default_rng(0)
    lengths = rng.integers(2, 8, 2000)
    texts = [" ".join([f"t{row}"] * length) for row, length in enumerate(lengths)]
    corpus = read(texts, np.where(rng.random(2000) < lengths / 9, "b", "a").tolist())
    row_of = Lexicon.of(texts).text_of
    node_of = np.where((lengths + rng.normal(0, 1.5, 2000))[row_of] > 6, 0, -1)
    weighed = [
        weigh_evidence(each, row_of, node_of, np.array([[4, 9]]), np.array([1]))[0]
        for each in (corpus, with_plan(corpus, Settings(ignore="length")))
    ]
    assert [evidence.confirmed for evidence in weighed] == [False, True]


def test_a_cluster_without_a_lean_is_never_confirmed():
    corpus = read(texts_of(100, 1), ["a", "b"] * 50)
    row_of, node_of = np.arange(100), corpus.label_of - 1
    weighed = [
        weigh_evidence(corpus, row_of, node_of, np.array([[4, 5]]), np.array([lean]))[0]
        for lean in (1, NO_LABEL)
    ]
    assert [evidence.confirmed for evidence in weighed] == [True, False]


@pytest.mark.parametrize(("right", "n"), [(0, 5), (18, 21), (7, 7)])
def test_the_interval_is_wilsons(right, n):
    assert wilson_interval(right, n) == pytest.approx(
        tuple(binomtest(right, n).proportion_ci(method="wilson"))
    )


def test_trees_are_the_same_on_one_thread_on_several_and_on_dask():
    from distributed import Client

    def grown():
        forest, _ = grow(corpus, permutations=9)
        arrays = asdict(forest.routers) | asdict(forest)
        return {name: array.tobytes() for name, array in arrays.items() if isinstance(array, np.ndarray)}

    corpus = read(texts_of(200, 20), ["a", "b"] * 100)
    threaded = grown()
    with joblib.parallel_config("sequential"):
        assert grown() == threaded
    with (
        Client(n_workers=2, host="127.0.0.1", dashboard_address=None) as client,
        joblib.parallel_config("dask"),
    ):
        assert grown() == threaded
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
