import csv
import json

import pytest

import polite_tui
from polite_tui.analysis.style.formats import JAPANESE
from polite_tui.style import VectorsFile
from scripts.built_in import read_kinds
from tests.support import SHARED, needs_shared

PAIRS = SHARED / "style-ja/stylistic_wordsim.csv"


def words(listed):
    return {word for word, _ in listed}


def test_a_japanese_word_chooses_the_japanese_vectors(run):
    assert "オレ" in words(polite_tui.style_neighbors("俺", count=20).style)
    assert "ますわ" in run("style", "neighbors", "ですわ")
    assert "Japanese" in run("style", "neighbors", "qqzx", "--vectors", "japanese", status=2)
    assert polite_tui.style_neighbors("テメェ").word == "てめえ"
    assert JAPANESE.stat().st_size < 12e6


@needs_shared
def test_the_japanese_halves_separate_on_the_rated_pairs(run):
    scores = json.loads(run("style", "evaluate", "--pairs", PAIRS, "--json"))
    assert scores["style"]["rho"] > 0.45
    assert scores["style"]["covered"] >= 0.9 * 399
    assert scores["meaning"]["rho"] < 0.1


@needs_shared
def test_no_rated_word_is_an_example_of_a_voice():
    with PAIRS.open(encoding="utf-8") as file:
        rated = {word.rpartition("/")[0] for row in csv.reader(file) for word in row[:2]}
    assert rated.isdisjoint(word for its in read_kinds("japanese_voices.tsv").values() for word in its)


def test_a_sources_subject_is_no_style():
    found = polite_tui.style_neighbors("please", count=30)
    assert {"thanks", "sorry"} <= words(found.register)
    assert {"upload", "templates", "pasted"}.isdisjoint(words(found.register) | words(found.style))


@pytest.mark.parametrize(
    ("word", "uses", "has", "lacks"),
    [
        ("please", [], {"kindly", "pls"}, {"delight", "like"}),
        ("please", [("you", "fix")], {"kindly"}, {"delight"}),
        ("please", [("to", "her")], {"delight"}, {"kindly"}),
        ("please", [("to", "her"), ("", "fix"), ("you", "")], {"kindly"}, {"delight"}),
        ("dude", [], {"man", "sir"}, {"beau"}),
        ("dude", [("a", "who")], {"guy"}, {"sir"}),
        ("gonna", [], {"will", "going to"}, {"should"}),
    ],
)
def test_a_ladder_has_the_sense_that_the_uses_show(word, uses, has, lacks):
    rungs = words(VectorsFile().open().ladder(word, uses))
    assert has <= rungs
    assert lacks.isdisjoint(rungs)


@pytest.mark.parametrize(
    ("casual", "mark"),
    [
        ("We don't know where it is.", "contractions"),
        ("we do not know where it is.", "no capital"),
        ("We DO NOT know where it is.", "shouting"),
        ("We do not know where it is", "no full stop"),
        ("We do not know where it is!!", "punctuation"),
    ],
)
def test_grammar_counts_toward_formality(casual, mark):
    plain, marked = map(polite_tui.formality, ("We do not know where it is.", casual))
    assert (list(plain.grammar), list(marked.grammar)) == (["length"], [mark, "length"])
    assert marked.formality < plain.formality
