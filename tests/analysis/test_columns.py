"""Cells as people save them give the figures of clean ones."""

import json
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

import polite_tui
from polite_tui import PoliteError, Reading, Settings
from polite_tui.analysis.corpus.column import Column, Notation
from tests.analysis.test_reader import read
from tests.support import SHARED, needs_shared, write_csv

GAP = np.nan
RNG = np.random.default_rng(0)
TEXTS = [f"{'Please' if n % 2 else 'Now'} send item {n}." for n in range(200)]
RATINGS = np.clip(np.round(RNG.normal(2.6 + np.arange(200) % 2)), 1, 5).astype(int)
AGES = RNG.integers(20, 70, 200) + 10 * (np.arange(200) % 2)


def column(cells, title="c", **notation):
    return Column.of(title, [str(cell) for cell in cells], Notation(**notation))


def effect(scores, settings=None, reading=None, **columns):
    frame = {"text": TEXTS, "score": [str(each) for each in scores]} | columns
    return polite_tui.from_frame(frame, settings=settings, reading=reading).compare("please").effect


@pytest.mark.parametrize(
    ("cells", "mark", "numbers"),
    [
        (["1", " 2,5", "", "NA", "-", "null"], None, [1, 2.5, GAP, GAP, GAP, GAP]),
        (["448", "1.028"], ",", [448, 1028]),
        (["448", "1,028"], None, [448, 1028]),
        (["1.028", "2,5"], ".", [1028, 2.5]),
        (["2", "2.667", "1.333"], None, [2, 2.667, 1.333]),
        (["1.234.567,5", "1 500", "12"], None, [1234567.5, 1500, 12]),
        (["42.8%", "$1,200.50", "(3.5)", "−2", "7 €"], None, [42.8, 1200.5, -3.5, -2, 7]),
        ([1, 2, 5, -99, 99, -9, 999, -1], None, [1, 2, 5, GAP, GAP, GAP, GAP, GAP]),
        ([18, 40, 75, 99], None, [18, 40, 75, 99]),
        ([0.5, 1, 2, 700], None, [0.5, 1, 2, 700]),
        ([-1, 0, 1], None, [-1, 0, 1]),
        ([*range(1, 11), 99], None, [*range(1, 11), GAP]),
        (["1 - Very rude", "2", "3", "Very polite (5)"], None, [1, 2, 3, 5]),
        (["Strongly agree", "disagree", "Neither agree nor disagree", "Agree"], None, [5, 2, 3, 4]),
        (
            ["Very dissatisfied", "Somewhat dissatisfied", "Somewhat satisfied", "Very satisfied"],
            None,
            [1, 2, 3, 4],
        ),
        (["Very rude", "Rude", "Neutral", "Polite", "Very polite"], None, [1, 2, 3, 4, 5]),
        (["Often", "Never", "Always", "Rarely"], None, [3, 1, 4, 2]),
        (["Not at all", "Extremely", "Slightly", "Very"], None, [1, 4, 2, 3]),
    ],
)
def test_numbers_and_answers(cells, mark, numbers):
    found = column(cells, decimal_mark=mark)
    assert found.is_measured
    assert found.numbers() == pytest.approx(numbers, nan_ok=True)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["1,234", "2,500"], "comma could mark decimals or thousands"),
        (["448", "1.028"], "point could mark decimals or thousands"),
        (["01/02/2024", "03/04/2024"], "day could come first or the month"),
        (["1.23E+18", "1.24E+18"], "a spreadsheet has rounded them"),
    ],
)
def test_cells_that_could_mean_two_things_are_not_guessed(cells, cause):
    with pytest.raises(PoliteError, match=cause):
        column(cells).numbers()


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-03-01", "2024-03-25T00:00:00Z"],
        ["01/03/2024", "25/03/2024"],
        ["3/1/2024 12:00 AM", "3/25/2024"],
        ["1.3.2024", "25.03.24 00:00"],
        ["Mar 1, 2024", "25 March 2024"],
        [1709251200, 1711324800],
        [45352, 45376.5],
    ],
)
def test_dates(cells):
    assert [str(each.date()) for each in column(cells, "timestamp").dates] == ["2024-03-01", "2024-03-25"]


@pytest.mark.parametrize(
    ("title", "cells", "kind", "different"),
    [
        ("site_id", [1, 2, "2.0"], "names", 2),
        ("rater2", [1, 2, 3], "numbers", 3),
        ("c", ["2.1", "2.10", "2.9"], "names", 3),
        ("c", ["2.5", "2.50", "2.05"], "numbers", 2),
        ("c", ["Nan", "Nat", "none", "NaN", ""], "names", 4),
        ("c", ["x7Qa", "x7qA", "North", "north"], "names", 3),
    ],
)
def test_what_a_column_holds(title, cells, kind, different):
    found = column(cells, title)
    assert (found.kind, len(found.categories.keys)) == (kind, different)


@pytest.mark.filterwarnings("ignore:Rows skipped")
def test_a_missing_score_is_no_score_unless_it_is_taken_at_its_word():
    def with_gaps(gap):
        return [gap if row % 21 == 0 else rating for row, rating in enumerate(RATINGS)]

    clean = effect(with_gaps(""))
    assert (
        effect(with_gaps(-99)) == effect(with_gaps(0), reading=Reading(missing="0")) == pytest.approx(clean)
    )
    assert effect(with_gaps(-99), reading=Reading(missing="none")) != pytest.approx(clean, abs=0.01)


def test_worded_answers_and_a_lopsided_scale_give_the_effect_of_their_numbers():
    own = ["brusque", "curt", "plain", "warm", "gushing"]
    words = np.take(own, RATINGS - 1)
    assert effect(words, reading=Reading(levels=",".join(own))) == pytest.approx(effect(RATINGS))
    with pytest.raises(PoliteError, match="give their order with --levels"):
        effect(words)
    stars = np.where(RATINGS > 2, 5, RATINGS)
    assert effect(stars) == pytest.approx(stars[1::2].mean() - stars[::2].mean())


@pytest.mark.parametrize("odd", ["null", "-", "n/a", "-99"])
def test_one_odd_cell_leaves_a_control_numbers(odd):
    def controlled(first, unit=""):
        ages = [first, *(f"{age}{unit}" for age in AGES[1:])]
        return effect(RATINGS + AGES / 10, Settings(control="age"), age=ages)

    assert controlled(odd) == controlled(odd, "%") == pytest.approx(controlled(""))
    assert controlled("1,500") == pytest.approx(controlled(""), abs=0.02)


def test_conditions_groups_and_joins_read_a_column_alike():
    spellings = [("North", "1", "4,230"), ("north", "1.0", "474"), ("south", "2", "812")]
    rows = [
        (text, rating, *spellings[n % 3]) for n, (text, rating) in enumerate(zip(TEXTS, RATINGS, strict=True))
    ]
    path = write_csv("a.csv", rows, ("text", "rating", "team", "tier", "followers"))
    sizes = [len(read(path, where=each).texts) for each in ("team=north", "tier=1", "followers>500")]
    assert sizes == [134, 134, 133]
    assert polite_tui.open_corpus(path).groups("tier").groups[0].n == 134
    joined = read(
        path, join=write_csv("b.csv", [("NORTH", "x"), ("South", "y")], ("team", "boss")), on="team"
    )
    assert joined.columns["boss"][:3] == ["x", "x", "y"]


def test_a_timestamp_orders_the_turns():
    turns = [
        (f"c{n}", who, f"2024-03-{n + 1:02} 10:0{minute}", text)
        for n in range(20)
        for minute, (who, text) in enumerate([(f"u{n}", "Why not?"), (f"v{n}", "Sorry.")])
    ]
    path = write_csv("a.csv", turns[::-1], ("chat", "who", "sent", "text"))
    conversations = read(path, conversation_column="chat", speaker_column="who").conversations
    assert conversations.answers[:4].tolist() == [1, -1, 3, -1]


def test_a_spreadsheets_error_is_no_text_and_its_rounded_ids_are_no_speakers():
    rows = [
        (text, rating, f"1.2{n % 3}E+18") for n, (text, rating) in enumerate(zip(TEXTS, RATINGS, strict=True))
    ]
    path = write_csv("a.csv", [*rows, ("#NAME?", 3, "")], ("text", "rating", "author"))
    corpus = read(path)
    assert ("#NAME?" in corpus.skipped[0].reason, len(corpus.texts)) == (True, 200)
    assert "destroyed them" in corpus.notices[0]
    with pytest.raises(PoliteError, match="destroyed them"):
        read(path, speaker_column="author")


def test_merged_cells_hidden_rows_and_a_password():
    book = openpyxl.Workbook()
    page = book.active
    for row in [("team", "text", "rating"), *zip([None] * 200, TEXTS, RATINGS.tolist(), strict=True)]:
        page.append(row)
    for name, top in (("north", 2), ("south", 102)):
        page[f"A{top}"] = name
        page.merge_cells(f"A{top}:A{top + 99}")
    for line in range(2, 32):
        page.row_dimensions[line].hidden = True
    book.save("a.xlsx")
    corpus = read("a.xlsx")
    assert corpus.columns["team"] == ["north"] * 100 + ["south"] * 100
    assert corpus.notices[0].startswith("30 rows are hidden")
    shown = read("a.xlsx", where=corpus.notices[0].split("--where ")[1].split()[0])
    assert (len(shown.texts), shown.notices) == (170, ())
    Path("b.xlsx").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"))
    with pytest.raises(PoliteError, match="has a password"):
        read("b.xlsx")


def test_parquet_with_two_columns_of_one_name_and_classes_without_names():
    columns = [TEXTS, [0, 1] * 100, ["x"] * 200, ["y"] * 200]
    table = pyarrow.table(columns, names=["text", "label", "who", "who"])
    features = {"info": {"features": {"label": {"num_classes": 2, "_type": "ClassLabel"}}}}
    parquet.write_table(table.replace_schema_metadata({"huggingface": json.dumps(features)}), "a.parquet")
    corpus = read("a.parquet")
    assert ([cells[0] for cells in corpus.columns.values()], corpus.labels.names) == (["x", "y"], ("0", "1"))


@needs_shared
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("please missing_99_rating", 0.98),
        ("please thousands_dot_semicolon", 1151.77),
        ("kindly null_in_control --control age", 0.09),
        ("please site_codes_control --control site_id", 0.05),
        ("please site_codes_control", 0.05),
        ("please likert_labelled_ends", 0.92),
        ("please likert_words", 0.92),
        ("please stars_mostly_five", 0.98),
    ],
)
def test_the_shared_cases(run, line, expected):
    query, name, *options = line.split()
    found = json.loads(run("compare", query, "-c", SHARED.parent / f"cases/{name}.csv", *options, "--json"))
    assert found["effect"] == pytest.approx(expected, abs=0.01)
