import csv
import io
import json
import warnings

import numpy as np
import pytest

import polite_tui
from tests.support import AWKWARD, ROWS, write_csv

KEYS = {
    "kind",
    "word",
    "a",
    "b",
    "label",
    "effect",
    "interval",
    "odds_ratio",
    "adjusted",
    "p",
    "q",
    "confirmed",
}


def phrases_of(run, rows, *options, header=("text", "label"), status=0):
    return run(
        "contrasts", "--kind", "phrase", "-c", write_csv("rows.csv", rows, header), *options, status=status
    )


def test_the_json_contract(run, options):
    found = json.loads(run("contrasts", *options, "--json"))
    assert all(set(each) >= KEYS and each["confirmed"] for each in found)
    assert {each["kind"] for each in found} == {"phrase", "sense"}
    root = json.loads(run("tree", "please", "--kind", "senses", *options, "--json"))["root"]
    assert set(root["contrast"]) >= KEYS


def test_filters_hide_rows_and_change_no_q(run, options):
    everything = json.loads(run("contrasts", "--all", "--punctuation", *options, "--json"))
    for filters in ([], ["--word", "PLEASE"], ["--kind", "sense"], ["--label", "polite"], ["--punctuation"]):
        some = json.loads(run("contrasts", *filters, *options, "--json"))
        assert 0 < len(some) < len(everything)
        assert all(each in everything for each in some)
        assert any(each["word"] == "," for each in some) == (filters == ["--punctuation"])


def test_cross_adds_the_same_contrast_there(run, options, corpus_file):
    found = json.loads(run("contrasts", "--cross", corpus_file, *options, "--json"))
    assert [each["cross"]["effect"] for each in found] == [each["effect"] for each in found]


@pytest.mark.parametrize("format", ["md", "latex", "tsv"])
def test_every_format_says_what_was_tested(run, options, format):
    text = run("contrasts", "--format", format, *options)
    assert "share of polite on 240 distinct texts" in text
    assert " phrases and " in text
    assert "other please" in text


def test_awkward_text_stays_text(run):
    rows = [(f"{AWKWARD[row % len(AWKWARD)]}. {text}", label) for row, (text, label) in enumerate(ROWS)]
    assert "\x1b" not in phrases_of(run, rows, "--all", "--punctuation", "--examples", 3)
    table = phrases_of(run, rows, "--all", "--punctuation", "--examples", 3, "--format", "tsv")
    cells = [cell for row in csv.reader(io.StringIO(table), delimiter="\t") for cell in row]
    assert any(cell.startswith("'=1+1") for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)


def test_a_corpus_that_shows_nothing_says_why(run):
    assert "too small to test" in phrases_of(run, ROWS[:12])
    labels = np.random.default_rng(0).permutation([label for _, label in ROWS])
    noise = [(text, label) for (text, _), label in zip(ROWS, labels, strict=True)]
    assert "would need a difference of" in " ".join(phrases_of(run, noise).split())


def test_speakers(run):
    header, option = ("text", "label", "who"), ("--speaker-column", "who")
    alone = [(*row, "Kim") for row in ROWS]
    assert "have one speaker" in phrases_of(run, alone, *option, header=header, status=2)
    many = [(*row, number // 4) for number, row in enumerate(ROWS)]
    assert "240 texts · grouped by who · length held constant" in phrases_of(
        run, many, *option, header=header
    )


def test_the_api_lists_shows_and_exports_contrasts(corpus_file, settings):
    study = polite_tui.open_corpus(corpus_file, settings=settings)
    (opening,) = [each for each in study.contrasts(word="please") if each.a.name == "^ please"]
    first, second = study.sides(opening, 2)
    assert [each.text[each.start : each.end] for each in first + second] == ["Please"] * 2 + ["please"] * 2
    assert "against other please" in study.export(opening)
    assert "Senses of please" in study.export("please", kind="senses")
    assert study.tree("please", kind="senses").contrast in study.contrasts(unconfirmed=True)
    with warnings.catch_warnings(action="error"), pytest.raises(UserWarning, match="too small"):
        polite_tui.from_texts(*zip(*ROWS[:12], strict=True)).contrasts(kind="phrase")
