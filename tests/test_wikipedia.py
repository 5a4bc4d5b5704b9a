"""Real BERT on the real corpus. These tests hold the README's figures, and the slow ones share one build."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import polite_tui
from polite_tui.analysis.classify.accuracy import strategy_shares
from polite_tui.analysis.classify.training import Trainer, weigh_forest
from polite_tui.analysis.corpus.pools import TEST
from polite_tui.analysis.encoder.encoder import Encoder
from polite_tui.build.recipe import Recipe
from polite_tui.questions.growing import grow_early
from polite_tui.study import Study
from tests.support import SHARED, needs_shared

# Whichever slow test comes first makes the build, which takes several minutes on a busy machine.
pytestmark = [needs_shared, pytest.mark.timeout(1200)]
WIKIPEDIA = ("-c", "wikipedia", "--precision", "float32")
SETTINGS = polite_tui.Settings(precision="float32")
README = " ".join((Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8").split())
HYPOTHESES = [("^ please", "could|can|would you please"), ("could you", "can you")]


@pytest.fixture(autouse=True)
def corpora(monkeypatch, isolated):
    monkeypatch.setenv("POLITE_TUI_CORPORA", str(SHARED / "stanford"))


@pytest.fixture
def wikipedia():
    return Study.open(Recipe("wikipedia", settings=SETTINGS), pytest.fail)


@pytest.fixture
def study():
    return polite_tui.open_corpus("wikipedia", settings=SETTINGS)


def stated(wording):
    """Return the figures that the README has where this wording has a `#`."""
    pattern = re.escape(wording).replace(r"\#", r"([+−]?\d[\d,]*(?:\.\d+)?)")
    found = re.search(pattern, README)
    assert found, f"The README no longer says: {wording}"
    return [float(figure.replace("−", "-").replace(",", "")) for figure in found.groups()]


def rows_of(study):
    """Return one hit for each row of the corpus, which tells its text, score, label and split."""
    return study.search("/^./").hits


def test_the_papers_split(run):
    info = json.loads(run("info", *WIKIPEDIA, "--json"))
    assert (info["items"], info["labels"]) == (2176, {"impolite": 1088, "polite": 1088})
    assert info["splits"] == {"train": 1523, "dev": 218, "test": 435}


def test_strategies_are_near_the_papers(wikipedia):
    rows = strategy_shares(wikipedia.corpus, wikipedia.cues.strategies)
    gaps = [abs(row.shares["polite"] - row.published) for row in rows if row.n >= 50]
    assert len(gaps) >= 15
    assert max(gaps) <= 0.05


@pytest.mark.slow
def test_please_has_both_leans_and_the_verdicts_are_right(run):
    clusters = json.loads(run("export", "please", *WIKIPEDIA, "--json"))["clusters"]
    assert {c["label"] for c in clusters if c["n"] >= 10 and c["purity"] > 0.8} == {"polite", "impolite"}
    texts = (
        "Thanks for your help! Could you please take another look?",
        "Why did you delete it? What is wrong with you?",
    )
    for classifier in ("combined", "context", "clusters"):
        lines = run("classify", *texts, *WIKIPEDIA, "--classifier", classifier, "--json").splitlines()
        assert [json.loads(line)["label"] for line in lines] == ["polite", "impolite"]


@pytest.mark.slow
def test_plain_words_are_neutral(study):
    plain = study.classify_many(["table", "the", "of the", "Tuesday", "a chair"])
    assert {result.label for result in plain} == {"neutral"}


def test_the_ready_scorer_on_both_test_sets():
    scorer = polite_tui.load_scorer("english")
    for name, lowest in (("wikipedia", 0.87), ("stack-exchange", 0.81)):
        corpus = Recipe(name).read(as_in_paper=True)
        test = corpus.labelled_in(TEST)
        is_polite = [each.score > 0 for each in scorer.score_many(corpus.texts_in(test))]
        assert np.mean(is_polite == corpus.label_of[test]) >= lowest


def test_ratings_that_belong_to_other_texts_are_kept_for_the_papers_table_alone():
    usual, papers = (Recipe("stack-exchange").read(as_in_paper=each) for each in (False, True))
    assert np.flatnonzero(~usual.has_outcome).tolist() == list(range(4003, 6400))
    assert (papers.has_outcome.sum(), papers.split_counts["test"]) == (6603, 660)
    assert "belong to other texts" in usual.notices[0]


def test_escapes_that_lost_their_backslash_are_characters_again(study):
    assert (study.search("/u2014/").n, study.search("—").n > 10) == (0, True)
    assert study.search("persuaded|stuffed|succeed").n >= 3


def test_a_fragment_is_named_by_the_phrase_that_most_of_its_uses_are(study):
    wording_of = {each.a.name: each.a.wording for each in study.contrasts(kind="phrase")}
    named = [wording_of[name] for name in ("you for", "you be", "thanks")]
    assert named[0] == "thank you for"
    assert (named[1].startswith("would you be"), named[2]) == (True, "thanks")


@pytest.mark.slow
def test_real_labels_confirm_patterns_and_shuffled_ones_do_not(wikipedia):
    corpus, built = wikipedia.corpus, wikipedia.build()
    label_of = corpus.label_of.copy()
    label_of[corpus.is_labelled] = np.random.default_rng(0).permutation(label_of[corpus.is_labelled])
    shuffled = replace(corpus, label_of=label_of)
    with wikipedia.spool(wikipedia.corpus.is_labelled) as spool:
        model, forest = Trainer(shuffled, spool, built.settings).fit()
    assert len(built.evidence.ranked(confirmed_only=True)) >= 70
    assert len(weigh_forest(shuffled, built.lexicon, model, forest).ranked(confirmed_only=True)) <= 2


def test_the_opening_please_is_impolite_and_thanks_for_the_only_inherits(run):
    found = json.loads(run("contrasts", "--kind", "phrase", "--punctuation", *WIKIPEDIA, "--json"))
    effects = {each["a"]["name"]: each["effect"] for each in found}
    assert len(effects) >= 35
    assert effects["^ please"] == pytest.approx(-0.79, abs=0.02)
    assert "thanks for the" not in effects


def test_a_linguists_hypotheses(run):
    found = json.loads(run("search", "^ so", *WIKIPEDIA, "--json"))
    assert found["n"] == pytest.approx(104, abs=2)
    assert list(found["hits"][0]["columns"]) == ["Community", "Id", *(f"Score{n}" for n in range(1, 6))]
    compared = json.loads(run("compare", "could you", "can you", *WIKIPEDIA, "--json"))
    assert compared["effect"] == pytest.approx(0.26, abs=0.01)


def test_the_senses_of_please_come_apart_ahead_of_the_build(wikipedia):
    tree = grow_early(wikipedia, "please", "senses")
    names = [node.wording for node in tree.nodes]
    assert "you please" in names
    assert any(name and name.startswith("Please …") for name in names)


def test_bfloat16_stays_close_to_float32(wikipedia):
    encoders = (
        Encoder(wikipedia.embedder.prepare().source, polite_tui.Settings(precision=p))
        for p in ("bfloat16", "float32")
    )
    fast, exact = (np.concatenate(each.encode(wikipedia.corpus.texts[:4])).astype(float) for each in encoders)
    assert (
        np.mean((fast * exact).sum(1) / np.linalg.norm(fast, axis=1) / np.linalg.norm(exact, axis=1)) >= 0.999
    )


def test_the_readmes_opening_finding(study):
    (lower,) = stated(": # lower, on a scale")
    assert study.compare(*HYPOTHESES[0]).effect == pytest.approx(-lower, abs=0.01)
    low, high = np.quantile([row.score for row in rows_of(study)], [0.25, 0.75])
    assert [high - low] == pytest.approx(stated("the middle half of all requests spans about #"), abs=0.1)


@pytest.mark.parametrize(("query", "against"), HYPOTHESES)
def test_the_readmes_table_of_comparisons(run, query, against):
    cell = "# (# to #); # and #"
    figures = stated("`{}` | {} | {} |".format(against.replace("|", r"\|"), cell, cell))
    for corpus, (*differences, this_n, other_n) in (
        ("wikipedia", figures[:5]),
        ("stack-exchange", figures[5:]),
    ):
        found = json.loads(run("compare", query, against, "-c", corpus, "--json"))
        assert [found["effect"], *found["interval"]] == pytest.approx(differences, abs=0.015)
        assert [found["a"]["n"], found["b"]["n"]] == pytest.approx([this_n, other_n], rel=0.03)


@pytest.mark.parametrize(("query", "against"), HYPOTHESES)
def test_neither_finding_holds_on_the_soundly_rated_rows_of_stack_exchange(run, query, against):
    sound_rows = ("-c", "stack-overflow")
    low, high = json.loads(run("compare", query, against, *sound_rows, "--json"))["interval"]
    assert low < 0 < high


@pytest.mark.slow
def test_the_readmes_two_senses(study):
    (found,) = (
        each for each in study.contrasts(kind="sense", word="please") if each.b.wording == "you please"
    )
    lower, fits = stated(
        f"`{found.a.wording}` is rated # lower than `you please`, and the first name fits #%"
    )
    assert [-found.effect, found.a.covers] == pytest.approx([lower, fits / 100], abs=0.05)


@pytest.mark.slow
def test_the_readmes_overview(study):
    overview = study.overview()
    rows, by_rows, by_all = stated(
        "These # ways of wording explain #% of the variance in people's ratings of politeness, "
        "and all words together explain #%"
    )
    assert (len(overview.rows), overview.rows[0].query) == (rows, "thanks | thank")
    assert [100 * overview.explained, 100 * overview.explained_by_all_words] == pytest.approx(
        [by_rows, by_all], abs=2
    )


def test_the_readmes_counts_of_confirmed_words_and_phrases(study):
    confirmed = study.contrasts(kind="phrase", punctuation=True)
    words = sum(not each.b.selection.words for each in confirmed)
    assert [words, len(confirmed) - words] == pytest.approx(stated("- # words, # phrases and"), abs=2)


@pytest.mark.slow
def test_the_readmes_counts_of_confirmed_contrasts(study):
    words, phrases, senses, candidates = stated(
        "# words, # phrases and # splits of a word's senses are confirmed, among #"
    )
    tested = study.contrasts(unconfirmed=True, punctuation=True)
    confirmed = [each.kind for each in tested if each.confirmed]
    assert confirmed.count("phrase") == pytest.approx(words + phrases, abs=3)
    assert confirmed.count("sense") == pytest.approx(senses, rel=0.05)
    assert len(tested) == pytest.approx(candidates, rel=0.01)


@pytest.mark.filterwarnings("ignore::UserWarning")  # Each run warns that it confirms nothing.
def test_shuffled_scores_seldom_confirm_a_phrase(study):
    rows, rng = rows_of(study), np.random.default_rng(0)
    texts, scores = [row.text for row in rows], [row.score for row in rows]

    def confirms_any(scores):
        opened = polite_tui.from_frame({"text": texts, "score": scores})
        return bool(opened.contrasts(kind="phrase", punctuation=True))

    assert confirms_any(scores)
    assert sum(confirms_any(rng.permutation(scores).tolist()) for _ in range(5)) <= 1


@pytest.mark.slow
def test_the_readmes_accuracy_and_the_sum_behind_each_score(study):
    tested = [row for row in rows_of(study) if row.split == "test" and row.label]
    results = study.classify_many([row.text for row in tested], classifier="combined")
    right = [(each.score > 0) == (row.label == "polite") for each, row in zip(results, tested, strict=True)]
    assert [100 * np.mean(right)] == pytest.approx(stated("is right on #% of the test set"), abs=1)
    sums = [result.bias + result.wording + result.tone for result in results]
    assert [result.score for result in results] == pytest.approx(sums, abs=1e-4)
