"""Real BERT on the real corpus."""

import json
from dataclasses import replace

import numpy as np
import pytest

import polite_tui
from polite_tui.analysis.encoder.encoder import Encoder
from polite_tui.workspace.recipe import Recipe
from polite_tui.workspace.workspace import Workspace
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
    from polite_tui.workspace.evaluation import strategies

    gaps = [abs(row.shares["polite"] - row.published) for row in strategies(wikipedia) if row.n >= 50]
    assert len(gaps) >= 15
    assert max(gaps) <= 0.05


def test_please_has_both_leans_and_the_verdicts_are_right(run):
    clusters = json.loads(run("export", "please", *WIKIPEDIA, "--json"))["clusters"]
    assert {c["label"] for c in clusters if c["n"] >= 10 and c["purity"] > 0.8} == {"polite", "impolite"}
    texts = (
        "Thanks for your help! Could you please take another look?",
        "Why did you delete it? What is wrong with you?",
    )
    for classifier in ("context", "clusters"):
        lines = run("classify", *texts, *WIKIPEDIA, "--classifier", classifier, "--json").splitlines()
        assert [json.loads(line)["label"] for line in lines] == ["polite", "impolite"]


def test_real_labels_confirm_patterns_and_shuffled_ones_do_not(wikipedia):
    labels = np.random.default_rng(0).permutation(wikipedia.corpus.label_of)
    shuffled = Workspace(replace(wikipedia.corpus, label_of=labels), wikipedia.settings, pytest.fail)
    assert len(wikipedia.built.held_out.ranked(confirmed_only=True)) >= 70
    assert len(shuffled.built.held_out.ranked(confirmed_only=True)) <= 2


def test_bfloat16_stays_close_to_float32(wikipedia):
    encoders = (
        Encoder(wikipedia.embedder.source, polite_tui.Settings(precision=p)) for p in ("bfloat16", "float32")
    )
    fast, exact = (np.concatenate(each.encode(wikipedia.corpus.texts[:4])).astype(float) for each in encoders)
    assert (
        np.mean((fast * exact).sum(1) / np.linalg.norm(fast, axis=1) / np.linalg.norm(exact, axis=1)) >= 0.999
    )
