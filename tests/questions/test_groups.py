"""How columns become groups, each group's figures, and finding a marked contrast again."""

import json
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from scipy.stats import false_discovery_control

import polite_tui
from polite_tui.analysis.corpus.pools import Pools
from polite_tui.present.contrast_wording import Units
from polite_tui.questions.contrasts import Subject
from polite_tui.questions.groups import find_groups
from polite_tui.questions.search import sides_of
from polite_tui.userdata.notes import open_notes
from tests.support import ROWS, open_rows, write_csv

HEADER = ("text", "label", "team", "age")
STAFF = [(*row, "ab"[n // 8 % 2], 20 + n % 50) for n, row in enumerate(ROWS)]


def sizes_by(cells, column="c"):
    texts = [f"Send item {n} now." for n in range(len(cells))]
    found = polite_tui.from_frame({"text": texts, column: list(map(str, cells))}).groups(column)
    return [(group.name, group.n) for group in found.groups]


def days(count, apart):
    return [f"{date(2023, 12, 20) + timedelta(apart * n)} 09:{n % 60:02}" for n in range(count)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["10", "1", "1.0", "02", "2", "-3", ""], [("-3", 1), ("1", 2), ("2", 2), ("10", 1), ("(empty)", 1)]),
        (["North", "north", "north ", "NA", "", ""], [("(empty)", 3), ("north", 3)]),
        (["25-34", "25-34", "5-17", "18-24"], [("5-17", 1), ("18-24", 1), ("25-34", 2)]),
        ([10**18, 10**18 + 1], [(str(10**18), 1), (str(10**18 + 1), 1)]),
        (["1,000", "1", "1"], [("1", 2), ("1000", 1)]),
        (
            [*range(20, 70), "refused"],
            [
                *[(name, 10) for name in ("under 30", "30 to 39", "40 to 49", "50 to 59", "60 and over")],
                ("refused", 1),
            ],
        ),
        ([*[0] * 200, *range(1, 15)], [("under 1", 200), ("1 and over", 14)]),
        (days(43, 1), [("2023-12", 12), ("2024-01", 31)]),
        (days(14, 100), [("2023", 1), ("2024", 3), ("2025", 4), ("2026", 4), ("2027", 2)]),
        (days(20, 0), [("2023-12-20", 20)]),
    ],
)
def test_cells_become_groups(cells, expected):
    assert sizes_by(cells) == expected


def test_bins_state_their_rows_even_if_the_numbers_are_skewed_and_ids_stay_apart():
    numbers = np.random.default_rng(0).lognormal(0, 2, 500)
    names, sizes = zip(*sizes_by(numbers.tolist()), strict=True)
    cuts = [float(name.split()[0]) for name in names[1:]]
    assert names[1] == f"{cuts[0]:g} to under {cuts[1]:g}"
    assert list(sizes) == np.bincount(np.searchsorted(cuts, numbers, "right")).tolist()
    assert min(sizes) > 20
    assert len(sizes_by([*range(30)] * 2, "agent_id")) == 30


def test_crossed_groups_have_lengths_and_a_family_of_query_rates(run):
    rows = [
        (f"{'Sorry , send' if team == 'a' and n % 4 else 'Send'} item{n}{team}{shift}", team, shift)
        for team in "ab"
        for shift in "xy"
        for n in range(20)
    ]
    corpus = ["-c", write_csv("a.csv", rows, ("text", "team", "shift")), "--model", "./nowhere"]
    command = ["groups", "--by", "team", "--by", "SHIFT", "--query", "sorry", "--query", "^ send", *corpus]
    found = json.loads(run(*command, "--json"))
    assert found["column"] == "team × shift"
    assert [(each["name"], each["length"], each["queries"]) for each in found["groups"]] == [
        *((f"a · {shift}", 3.5, {"sorry": 0.75, "^ send": 0.25}) for shift in "xy"),
        *((f"b · {shift}", 2, {"sorry": 0, "^ send": 1}) for shift in "xy"),
    ]
    family = found["query_contrasts"]
    assert sorted(each["strategy"] for each in family if each["confirmed"]) == ["^ send"] * 4 + ["sorry"] * 4
    expected = false_discovery_control([each["p"] for each in family])
    assert [each["q"] for each in family] == pytest.approx(expected, rel=1e-6, abs=0)
    assert "Differences in queries, in points: 8 confirmed among 11" in run(*command)
    assert "length,rate_sorry,rate_^ send,per_thousand_sorry,per_thousand_^ send,by_team,by_shift" in run(
        *command, "--format", "csv"
    )


def test_a_query_may_name_a_cluster(recipe):
    study = open_rows(recipe, STAFF, HEADER)
    groups = study.groups("team", queries="please_1").groups
    assert (
        sum(round(group.n * group.queries["please_1"]) for group in groups) == study.search("please_1").n > 0
    )


def test_rows_stand_beside_distinct_texts_with_a_warning_if_they_disagree():
    texts = ["Thanks so much!"] * 90 + [f"Send item {n}." for n in range(50)]
    scores = [5.0] * 90 + [-1 - n / 100 for n in range(50)]
    columns = {"text": texts, "score": scores, "team": ["a"] * 100 + ["b"] * 40}
    with pytest.warns(UserWarning, match="“a” .100 rows, 11 distinct.\\. .*--unit row"):
        _, macro = polite_tui.from_frame(columns).groups("team").groups
    expected = (11, 100, np.mean(scores[89:100]), np.mean(scores[:100]))
    assert (macro.n, macro.rows, macro.mean, macro.row_mean) == pytest.approx(expected)
    by_row = polite_tui.from_frame(columns, settings=polite_tui.Settings(unit="row")).groups("team")
    assert (by_row.groups[0].mean, by_row.warnings) == (pytest.approx(macro.row_mean), [])


def test_a_pool_in_several_groups_gives_each_the_rate_of_its_own_rows(recipe, monkeypatch):
    rows = [(f"{'Sorry' if n % 2 else 'Fine'} {n}", "ab"[n % 2], n) for n in range(20)]
    study = open_rows(recipe, rows, ("text", "team", "score"), model="./nowhere")
    in_pairs = replace(study.design, pools=Pools(np.arange(20) // 2))
    monkeypatch.setattr(type(in_pairs), "parted_by", lambda *_: in_pairs)
    found = find_groups(study, ["team"], ["sorry"])
    assert [(group.n, group.queries["sorry"]) for group in found.groups] == [(10, 0), (10, 1)]
    assert "lie in several groups" in found.warnings[0]


def test_a_marked_rate_in_a_bin_is_found_again_when_the_corpus_has_grown(recipe):
    def marked(rows):
        study = open_rows(recipe, rows, HEADER, model="./nowhere")
        (placed,) = open_notes(study).marked()
        return study, placed.subject.contrast

    study = open_rows(recipe, STAFF, HEADER, model="./nowhere")
    chosen = find_groups(study, ["age"], ["please", "why"]).query_contrasts[0]
    open_notes(study).change(Subject.of(chosen), marked=True)
    study, again = marked(STAFF)
    assert again == chosen
    assert [len(uses) for uses in sides_of(study, again)] == [
        round(side.n * side.mean) for side in (chosen.a, chosen.b)
    ]
    older = [(f"Send item {n}.", "impolite", "a", 70 + n % 30) for n in range(200)]
    study, again = marked(STAFF + older)
    assert "under 30" not in [group.name for group in find_groups(study, ["age"]).groups]
    assert (again.selections, again.strategy) == (chosen.selections, chosen.strategy)
    assert again.a.n == chosen.a.n + 200 * (chosen.a.name == "60 and over")


def test_too_many_crossed_groups_are_refused():
    columns = {"text": [f"Item {n}" for n in range(1200)], "a": [f"a{n % 40}" for n in range(1200)]}
    study = polite_tui.from_frame(columns | {"b": [f"b{n // 40}" for n in range(1200)]})
    with pytest.raises(polite_tui.PoliteError, match="'a' and 'b' gives 1,200 groups"):
        study.groups(["a", "b"])


@pytest.mark.parametrize(("lowest", "mean"), [(1, "2.00"), (-1, "+2.00")])
def test_a_score_has_a_plus_only_on_a_scale_with_a_minus(lowest, mean):
    study = polite_tui.from_frame({"text": list(map(str, range(30))), "score": [lowest, 3, 5] * 10})
    assert Units.of(study.corpus).score(2) == mean
