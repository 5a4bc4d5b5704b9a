"""Real BERT on the real corpus."""

import json
from dataclasses import replace

import numpy as np
import pytest

import polite_tui
from polite_tui.analysis.classify.accuracy import strategy_shares
from polite_tui.analysis.classify.training import Trainer, weigh_forest
from polite_tui.analysis.corpus.splits import TEST
from polite_tui.analysis.encoder.encoder import Encoder
from polite_tui.build.recipe import Recipe
from tests.support import SHARED, needs_shared

pytestmark = needs_shared
WIKIPEDIA = ("-c", "wikipedia", "--no-middle")


@pytest.fixture(autouse=True)
def corpora(monkeypatch, isolated):
    monkeypatch.setenv("POLITE_TUI_CORPORA", str(SHARED / "stanford"))


@pytest.fixture
def wikipedia():
    return Recipe("wikipedia", settings=polite_tui.Settings(use_middle=False)).open(pytest.fail)


def test_the_papers_split(run):
    info = json.loads(run("info", *WIKIPEDIA, "--json"))
    assert (info["items"], info["labels"]) == (2176, {"impolite": 1088, "polite": 1088})
    assert info["splits"] == {"train": 1523, "dev": 218, "test": 435}


def test_strategies_are_near_the_papers(wikipedia):
    rows = strategy_shares(wikipedia.opened.corpus, wikipedia.find_cues().strategies)
    gaps = [abs(row.shares["polite"] - row.published) for row in rows if row.n >= 50]
    assert len(gaps) >= 15
    assert max(gaps) <= 0.05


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


def test_neutral_words_are_unsure_and_a_blunt_please_is_shown_a_kind_one():
    study = polite_tui.open_corpus("wikipedia", settings=polite_tui.Settings(use_middle=False))
    neutral = study.classify_many(["table", "the", "of the", "Tuesday", "a chair"], classifier="combined")
    assert all(result.unsure for result in neutral)
    (advice, *_) = study.advice("Please stop reverting my edits.")
    assert (advice.contrast.a.name, advice.example.label) == ("^ please", "polite")


def test_the_ready_scorer_on_both_test_sets():
    scorer = polite_tui.load_scorer()
    for name, lowest in (("wikipedia", 0.87), ("stack-exchange", 0.755)):
        corpus = Recipe(name).read()
        test = corpus.labelled_in(TEST)
        verdicts = corpus.labels.indices_of(each.label for each in scorer.score_many(corpus.texts_in(test)))
        assert np.mean(verdicts == corpus.label_of[test]) >= lowest
    assert "unrelated to their texts" in corpus.notices[-1]


def test_real_labels_confirm_patterns_and_shuffled_ones_do_not(wikipedia):
    corpus, built = wikipedia.opened.corpus, wikipedia.build()
    label_of = corpus.label_of.copy()
    label_of[corpus.is_labelled] = np.random.default_rng(0).permutation(label_of[corpus.is_labelled])
    shuffled = replace(corpus, label_of=label_of)
    with wikipedia.spool() as spool:
        model, forest = Trainer(shuffled, spool, built.settings).fit()
    assert len(built.evidence.ranked(confirmed_only=True)) >= 70
    assert len(weigh_forest(shuffled, built.lexicon, model, forest).ranked(confirmed_only=True)) <= 2


def test_the_opening_please_is_impolite_and_thanks_for_the_only_inherits(run):
    found = json.loads(run("contrasts", "--kind", "phrase", "--punctuation", *WIKIPEDIA, "--json"))
    effects = {each["a"]["name"]: each["effect"] for each in found}
    assert len(effects) >= 35
    assert effects["^ please"] == pytest.approx(-0.81, abs=0.02)
    assert "thanks for the" not in effects


def test_a_linguists_hypotheses(run):
    found = json.loads(run("search", "^ so", *WIKIPEDIA, "--json"))
    assert found["n"] == pytest.approx(104, abs=2)
    assert list(found["hits"][0]["columns"]) == ["Community", "Id", *(f"Score{n}" for n in range(1, 6))]
    compared = json.loads(run("compare", "could you", "can you", *WIKIPEDIA, "--json"))
    assert compared["effect"] == pytest.approx(0.26, abs=0.01)


def test_the_senses_of_please_differ(run):
    found = json.loads(run("contrasts", "--kind", "sense", "--word", "please", *WIKIPEDIA, "--json"))
    (opening,) = (each for each in found if "could" in each["b"]["wording"])
    assert "Please" in opening["a"]["wording"]
    assert opening["effect"] < -0.5


def test_bfloat16_stays_close_to_float32(wikipedia):
    encoders = (
        Encoder(wikipedia.embedder.prepare().source, polite_tui.Settings(precision=p))
        for p in ("bfloat16", "float32")
    )
    fast, exact = (
        np.concatenate(each.encode(wikipedia.opened.corpus.texts[:4])).astype(float) for each in encoders
    )
    assert (
        np.mean((fast * exact).sum(1) / np.linalg.norm(fast, axis=1) / np.linalg.norm(exact, axis=1)) >= 0.999
    )
