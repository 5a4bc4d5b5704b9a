import json
from pathlib import Path
from xml.etree.ElementTree import fromstring

import numpy as np
import pandas
import pytest

import polite_tui
from tests.support import SHARED, needs_shared
from tests.talks import coordination_in, talks, teams

pytestmark = pytest.mark.filterwarnings("ignore")
TALKS = ("-c", "talks.csv", "--conversation-column", "talk", "--speaker-column", "who")


def test_an_echo_is_found_in_its_own_direction_only():
    rows = {(row.replier, row.marker): row for row in coordination_in(talks(0, 0.15, conversations=1000))}
    assert rows["guest", "articles"].effect == pytest.approx(0.15, abs=0.03)
    assert rows["guest", "articles"].above_usual == pytest.approx(0.09, abs=0.02)
    assert [key for key, row in rows.items() if row.confirmed and row.marker != "all"] == [
        ("guest", "articles")
    ]
    of_markers = [row.effect for (role, marker), row in rows.items() if role == "guest" and marker != "all"]
    assert rows["guest", "all"].effect == pytest.approx(np.mean(of_markers))


@pytest.mark.parametrize("how", [{"matching": True}, {"shared_style": 0.15}])
def test_like_lengths_and_a_shared_style_are_no_echo(how):
    rows = [row for seed in range(4) for row in coordination_in(talks(seed, **how)) if row.marker == "all"]
    assert abs(np.mean([row.effect for row in rows])) < 0.015


def test_a_shared_style_turns_no_echo_into_a_negative_one_the_other_way():
    rows = coordination_in(talks(0, 0.3, shared_style=0.1, conversations=1000))
    effects = {row.replier: row.effect for row in rows if row.marker == "articles"}
    assert effects == pytest.approx({"guest": 0.3, "host": 0}, abs=0.04)


def test_coordination_in_the_shell_and_the_turn_that_a_hit_answers(run, options):
    table = pandas.DataFrame(talks(0, 0.3))
    table.to_csv("talks.csv", index=False)
    rows = json.loads(run("coordination", *TALKS, "--by", "role", "--query", "the", "--json"))
    assert [(row["replier"], row["addressee"], row["marker"], row["n"]) for row in rows] == [
        ("guest", "host", "the", 1000),
        ("host", "guest", "the", 800),
    ]
    assert "too little to test" in run("coordination", *TALKS, "--by", "who", status=2)
    assert "needs conversations" in run("coordination", *options, status=2)
    assert f"in answer to: {table['text'][0]}"[:100] in run("search", "where:who=guest0", *TALKS)


def test_each_group_has_the_effect_of_its_own_rows():
    table = teams(0, (1.0, 0.0, -1.0), 3000)
    found = polite_tui.from_frame(table).compare("please", by="team")
    effects = {each.value: each.effect for each in found.by}
    assert effects == pytest.approx({"team 0": 1, "team 1": 0, "team 2": -1}, abs=0.25)
    assert found.p_differs < 1e-6
    assert sum(each.n for each in found.by) == found.a.n
    alone = polite_tui.from_frame(table, reading=polite_tui.Reading(where=["team=team 2"])).compare("please")
    assert effects["team 2"] == pytest.approx(alone.effect, abs=0.01)


def test_levels_alone_make_no_difference():
    p = [polite_tui.from_frame(teams(seed)).compare("please", by="team").p_differs for seed in range(15)]
    assert sum(each <= 0.05 for each in p) <= 2


def test_a_trend_runs_along_the_dates_and_leaves_a_gap_where_it_cannot_test(run, options):
    table = pandas.DataFrame(teams(0)).assign(day=pandas.date_range("2020-01-01", periods=900).astype(str))
    table.loc[:90, "text"] = table["text"].str.replace("please", "so")
    table.loc[899, "day"] = "NA"
    table.to_csv("dated.csv", index=False)
    by = json.loads(run("compare", "please", "-c", "dated.csv", "--by", "day", "--json"))["by"]
    assert [each["value"] for each in by] == [f"{2020 + n // 4} Q{n % 4 + 1}" for n in range(10)]
    assert (by[0]["n"], by[0]["effect"], by[0]["interval"]) == (0, None, None)
    figure = fromstring(run("figure", "trend", "please", "-c", "dated.csv"))
    assert len(figure.findall("{*}circle")) == 10 + 9
    run("compare", "please", "-c", "dated.csv", "--by", "day", "-o", "by.csv")
    assert list(pandas.read_csv(Path("by.csv"))["n"]) == [each["n"] for each in by]
    assert "No column has dates" in run("figure", "trend", "please", *options, status=2)


@needs_shared
def test_a_question_mark_cost_more_in_the_early_headlines():
    reading = polite_tui.Reading(score_column="click_rate")
    found = polite_tui.open_corpus(SHARED / "upworthy/headlines.csv", reading=reading).compare("?", by="date")
    assert found.p_differs < 0.05
