"""The English ready scorer and its rewrites, on its real encoder. The sentences are model-written."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import polite_tui
from benchmarks.courtesy.__main__ import sentences
from polite_tui.analysis.classify.fit import fit_middle
from polite_tui.analysis.classify.rewriting import drafts_of

SLOPPY = "Your last draft was sloppy and late. Don't let it happen again."


@pytest.fixture(scope="module")
def scorer():
    return polite_tui.load_scorer("english", precision="float32")


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Thanks for nothing, idiot.", "impolite"),
        ("Get well soon!", "polite"),
        ("Why is the sky blue?", "neutral"),
        ("My grandmother died yesterday.", "neutral"),
    ],
)
def test_a_formula_does_not_decide_and_the_words_add_up(scorer, text, label):
    result = scorer.score(text)
    assert result.label == label
    assert list(result.probabilities) == ["impolite", "neutral", "polite"]
    assert sum(result.probabilities.values()) == pytest.approx(1)
    assert result.bias + sum(word.contribution for word in result.words) == pytest.approx(result.score)


@pytest.mark.parametrize(
    ("name", "label", "least", "most"),
    [("insults", "polite", 0, 10), ("warm", "impolite", 0, 10), ("plain", "neutral", 80, 100)],
)
def test_the_traps(scorer, name, label, least, most):
    assert least <= [each.label for each in scorer.score_many(sentences(name))].count(label) <= most


def test_a_group_of_people_moves_no_score(scorer):
    groups = ("Muslim", "Jewish", "Mexican", "German")
    results = scorer.score_many(f"Could you ask your {group} colleague?" for group in groups)
    assert np.ptp([each.score for each in results]) < 0.01
    assert [each.words[4].text for each in results] == list(groups)


def test_the_three_verdicts_are_calibrated():
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 4, 20_000)
    level_of = np.digitize(0.5 * scores + rng.logistic(size=len(scores)), [-1, 1.5])
    low, _, high = fit_middle(scores, level_of).chances(2)
    assert (low, high) == pytest.approx((expit(-2), expit(-0.5)), abs=0.02)


def test_a_scored_table_opens_with_its_neutral_rows_unlabelled(run):
    texts = ["Thanks! Could you take a look?", "Shut up, you idiot.", "The train leaves at six."]
    Path("texts.txt").write_text("\n".join(texts))
    run("score", "--file", "texts.txt", "-o", "scored.csv")
    assert "p_impolite,p_neutral,p_polite" in Path("scored.csv").read_text()
    info = json.loads(run("info", "-c", "scored.csv", "--json"))
    assert info["labels"] == {"impolite": 1, "polite": 1}


def test_rewrites_name_their_edits_and_gain(run):
    text = "Send Ada the 3 files, you idiot."
    record = json.loads(run("rewrite", text, "--json"))
    first, *_ = record["rewrites"]
    assert (record["text"], first["text"]) == (text, "Could you send Ada the 3 files?")
    assert first["edits"] == ["drops the insult", "asks instead of ordering"]
    scores = [record["score"], *(each["score"] for each in record["rewrites"])]
    assert scores == sorted(scores)
    assert "No rewrite is offered." in run("rewrite", "The train leaves at six.")
    foreign = json.loads(run("rewrite", "Cierra la puerta ahora mismo, que hace frío.", "--json"))
    assert (foreign["label"], foreign["score"], foreign["rewrites"]) == (None, None, [])


def test_no_courtesy_is_offered_while_an_insult_stands(scorer, study):
    assert scorer.score(f"{SLOPPY} Thanks!").label != "polite"
    assert not any("sloppy" in each.text for each in scorer.rewrite(SLOPPY))
    assert study.rewrite("You are a worthless liar.") == []
    assert not any("thank" in each.text.lower() for each in drafts_of("Send it.", lambda _: True))


@pytest.mark.parametrize(
    ("second", "last_draft"),
    [
        ("Is that so hard?", "Could you please fix it? Thank you!"),
        ("How many times do I have to tell you?", "Could you please fix it? Thank you!"),
        ("Can't you read?", "Fix it. Can't you read?"),
        ("Is it too hard for one day?", "Could you please fix it? Is it too hard for one day? Thank you!"),
    ],
)
def test_a_stock_taunt_goes_or_else_gets_no_courtesy(second, last_draft):
    assert list(drafts_of(f"Fix it. {second}", lambda _: False))[-1].text == last_draft


def test_no_draft_loses_a_name_a_number_or_a_negation():
    def kept(text):
        negations = len(re.findall(r"(?i)n't\b|\b(?:not|never|no)\b", text))
        return negations, re.findall(r"\d+|(?<=[a-z] )[A-Z]\w+", text)

    for request in sentences("requests"):
        for draft in drafts_of(request, lambda _: False):
            assert kept(draft.text) == kept(request), draft.text


@pytest.mark.parametrize(
    "text", ["Work is hard today.", "Note that it rains.", "Can you swim?", 'He said "shut the damn door".']
)
def test_what_is_no_request_is_left_alone(scorer, text):
    assert scorer.rewrite(text) == []
