"""Neither the order of the rows nor their repeats change what is analysed."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polite_tui import Reading, Settings
from polite_tui.analysis.reading.formats.frames import sheet_of_lists
from polite_tui.analysis.reading.reader import corpus_of
from tests.support import ROWS, write_csv

SCORED = [(text, n % 17 / 3) for n, (text, _) in enumerate(ROWS)]


def analysed(rows, header=("text", "label"), seed=0):
    columns = dict(zip(header, zip(*rows, strict=True), strict=True))
    return corpus_of(sheet_of_lists(columns), "rows", Reading(), Settings(seed=seed)).for_analysis()


def splits(rows, **how):
    corpus = analysed(rows, **how)
    return dict(zip(corpus.texts, corpus.split_of.tolist(), strict=True))


@given(st.randoms(use_true_random=False), st.sampled_from([ROWS, SCORED]))
def test_order_and_repeats_change_nothing(rng, rows):
    mixed = rows + rows[: rng.randrange(len(rows))] * rng.randrange(4)
    random.Random(rng.random()).shuffle(mixed)
    assert analysed(mixed).fingerprint == analysed(rows).fingerprint


@given(st.integers(0, len(ROWS) - 1))
def test_one_row_moves_at_most_a_few_texts(row):
    before, after = splits(ROWS), splits(ROWS[:row] + ROWS[row + 1 :])
    assert sum(before[text] != split for text, split in after.items()) <= 2


def test_the_seed_draws_another_split_of_the_same_sizes():
    assert splits(ROWS) != splits(ROWS, seed=1)
    assert analysed(ROWS, seed=1).split_counts == {"train": 168, "dev": 24, "test": 48}


def test_annotators_rows_become_the_majority_or_the_mean():
    votes = [
        ("one", "polite"),
        ("one", "impolite"),
        ("one", "impolite"),
        ("two", "polite"),
        ("two", "impolite"),
    ]
    corpus = analysed(ROWS + votes)
    labels = [corpus.labels.name_of(corpus.label_of[corpus.texts.index(text)]) for text in ("one", "two")]
    assert labels == ["impolite", None]
    scored = analysed([*SCORED, ("one", 0), ("one", 5)])
    row = scored.texts.index("one")
    assert (scored.scores[row], scored.in_middle[row]) == (2.5, True)


def test_a_text_that_is_trained_on_is_not_held_out_as_well():
    rows = [(*row, ["train", "dev", "test"][n % 3]) for n, row in enumerate(ROWS)]
    assert splits([(*ROWS[0], "test"), *rows], header=("text", "label", "split"))[ROWS[0][0]] == 0


@pytest.mark.parametrize("change", ["shuffled", "repeated"])
def test_the_trees_and_their_evidence_are_the_same(run, options, change):
    rows = random.Random(0).sample(ROWS, len(ROWS)) if change == "shuffled" else ROWS * 5
    for word in ("please", "map"):
        tree = run("tree", word, "--json", *options)
        assert run("tree", word, "--json", *options, "-c", write_csv("a.csv", rows)) == tree


def test_info_tells_of_repeats_and_conflicts(run):
    path = write_csv("a.csv", [*ROWS, *ROWS[:5], (ROWS[9][0], "impolite")])
    info = json.loads(run("info", "-c", path, "--json"))
    assert [info[key] for key in ("items", "distinct", "repeated", "conflicting")] == [246, 240, 6, 1]
    assert all(part in run("info", "-c", path) for part in ("Repeated: 6", "conflicting labels: 1", "tie: 1"))
