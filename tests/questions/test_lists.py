import json
import re
from pathlib import Path

import pandas
import pytest

import polite_tui
from tests.support import SHARED, needs_shared, write_csv

pytestmark = pytest.mark.filterwarnings("ignore")
ROWS = [
    ("I kind of think so, maybe. Maybe not!", 1, "007", "1,200", "2024-03-01", "a"),
    ("=Thanks, thank you so much :)", 2, "012", "NA", "2024-03-02", "a"),
    ("たぶん大丈夫です", 3, "013", "3", "", "b"),
    ("No.", "", "014", "40", "2024-03-04", "b"),
]
ENTRIES = [("Hedges", each) for each in ("maybe", "kind of", "of think", "たぶん")]
ENTRIES += [("good will", "thank*"), ("good will", "thank you"), ("ＧＯＯＤ  will", "/so much/")]
OPEN = ("-c", "own.csv", "--lists", "lists.csv", "--language", "en")


@pytest.fixture(autouse=True)
def files(isolated):
    write_csv("own.csv", ROWS, ("text", "mark", "id", "words", "day", "team"))
    write_csv("lists.csv", ENTRIES, ("List", "Query"))


def hits(run, query, *options):
    found = json.loads(run("search", query, *(options or OPEN), "--json"))["hits"]
    return [each["text"][each["start"] : each["end"]] for each in found]


def test_a_list_is_a_term_and_overlapping_entries_count_once(run):
    assert hits(run, "list:hedges") == ["kind of think", "maybe", "Maybe", "たぶん"]
    assert hits(run, "list:good_will") == ["Thanks", "thank you", "so much"]
    assert hits(run, "^ list:hedges not") == ["Maybe not"]
    assert hits(run, "so without:list:hedges") == ["so"]
    assert "Try hedges" in run("search", "list:hedge", *OPEN, status=2)


def test_a_dictionary_in_liwcs_format(run):
    lines = [
        "%",
        "1\tposemo (Positive)",
        "\t02\ttentat",
        "%",
        "thank*\t1",
        ":)\t01",
        "kind of\t2",
        "maybe 1 2",
    ]
    Path("own.dic").write_text("\r\n".join([*lines, "like\t(02 134)125/464", ""]), encoding="utf-8-sig")
    assert hits(run, "list:posemo", *OPEN[:3], "own.dic") == ["maybe", "Maybe", "Thanks", "thank", ":)"]
    assert "left out: like" in run("info", *OPEN[:3], "own.dic", stderr=True)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("bad.csv", "name,word\na,b", "columns list and query"),
        ("bad.csv", "list,query\na,so\na,| b", "line 3"),
        ("bad.csv", "list,query\na,list:a", "no other list"),
        ("bad.csv", "list,query\n,so", "in no list"),
        ("bad.dic", "so\t1", "lines of %"),
        ("bad.dic", "%\n1\ta\n%\nso\t2", "no list 2"),
    ],
)
def test_a_bad_list_names_its_cause(run, name, content, cause):
    Path(name).write_text(content)
    assert cause in run("info", *OPEN[:3], name, status=2)


def test_a_study_holds_its_lists_and_what_was_added(run, monkeypatch, model):
    settings = polite_tui.Settings(
        lists=Path("lists.csv"), model=str(model), precision="float32", language="en"
    )
    study = polite_tui.open_corpus("own.csv", settings=settings)
    assert study.add_or_take_back("Hedges", "no")
    assert study.add_or_take_back("hedges", "so")
    assert not study.add_or_take_back("hedges", "so")
    assert hits(run, "list:hedges", "-c", "own.csv") == ["No"]
    study.save("own.study")
    Path("lists.csv").unlink()
    monkeypatch.setenv("POLITE_TUI_DATA", "elsewhere")
    assert hits(run, "list:hedges", "-c", "own.study") == ["kind of think", "maybe", "Maybe", "たぶん", "No"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_the_table_opens_with_no_cleaning(run, suffix):
    write_csv("codes.csv", [(2, "unsure")], ("line", "code"))
    run("codes", "add", "codes.csv", *OPEN)
    run("table", *OPEN, "--query", "so", "-o", f"counts.{suffix}")
    table = getattr(pandas, f"read_{suffix.replace('xlsx', 'excel')}")(f"counts.{suffix}")
    assert list(table["line"]) == [2, 3, 4, 5]
    assert table["text"][1] == ("'" if suffix == "csv" else "") + ROWS[1][0]
    for name, expected in {
        "mark": [1, 2, 3, -1],
        "words": [1200, -1, 3, 40],
        "count_words": [8, 5, 3, 1],
        "hedges": [3, 0, 1, 0],
        "so": [1, 1, 0, 0],
        "gratitude": [0, 2, 0, 0],
        "unsure": [1, 0, 0, 0],
    }.items():
        assert list(table[name].fillna(-1)) == expected, name
    assert "strategy_hedges" in table
    assert list(table["day"].fillna("")) == [row[4] for row in ROWS]
    assert "lists.csv" in run("table", *OPEN, "-o", "lists.csv", "--force", status=2)


def test_rates_in_a_thousand_words(run):
    groups = json.loads(run("groups", *OPEN, "--by", "team", "--query", "list:hedges", "--json"))["groups"]
    assert [each["per_thousand"]["list:hedges"] for each in groups] == pytest.approx([3000 / 13, 1000 / 4])
    assert json.loads(run("table", *OPEN, "--json"))[0]["id"] == "007"


@needs_shared
def test_counts_equal_a_regular_expressions_on_wikipedia(monkeypatch):
    monkeypatch.setenv("POLITE_TUI_CORPORA", str(SHARED / "stanford"))
    write_csv(
        "lists.csv",
        [("soft", each) for each in ("perhaps", "maybe", "apolog*", "a bit", "bit")],
        ("list", "query"),
    )
    rows = polite_tui.open_corpus("wikipedia", settings=polite_tui.Settings(lists="lists.csv")).table()
    pattern = re.compile(r"(?i)(?<![\w-])(perhaps|maybe|apolog\w*|a\s+bit|bit)(?!-?\w)")
    assert [row["soft"] for row in rows] == [len(pattern.findall(row["text"])) for row in rows]
    assert sum(row["soft"] for row in rows) > 200
    assert {"label", "Normalized Score"} <= rows[0].keys()
