"""Units and controls from the command line, on data that invites false findings."""

import csv
import json

import numpy as np
import pytest

from tests.support import SHARED, needs_shared, write_csv

WORDS = [first + second for first in "bcdfghklmnprstvw" for second in ("a", "en", "id", "or", "ul", "ax")]


def sentence(rng, length):
    return " ".join(rng.choice(WORDS, length))


@pytest.fixture
def asked(run):
    def ask(command, rows, *options, header=("text", "score"), status=0):
        output = run(*command, "-c", write_csv("rows.csv", rows, header), *options, "--json", status=status)
        return output if status else json.loads(output)

    return ask


def by_length(rng):
    lengths = rng.integers(3, 40, 1500)
    return [(sentence(rng, length), length / 15 + rng.normal()) for length in lengths]


def test_length_is_held_constant_unless_it_is_ignored(asked):
    rows, command = by_length(np.random.default_rng(0)), ("contrasts", "--kind", "phrase")
    assert asked(command, rows) == []
    assert len(asked(command, rows, "--ignore", "length")) > 20
    found = asked(("compare", "ba"), rows)
    low, high = found["interval"]
    assert (found["unit"], found["controls"]) == ("text", ["length"])
    assert low < 0 < high < found["raw"]["effect"]
    assert asked(("compare", "ba"), rows, "--control", "length") == found


def test_a_useless_control_gets_a_message_and_no_number(asked):
    rng, header = np.random.default_rng(0), ("text", "score", "site", "team")
    rows = [
        (f"{'zip' if n % 2 else 'zap'} {sentence(rng, 6)}", rng.normal(), "web", n % 2) for n in range(80)
    ]
    assert "controls nothing" in asked(("compare", "zip"), rows, "--control", "site", header=header, status=2)
    assert "'tean'" in asked(("compare", "zip"), rows, "--control", "tean", header=header, status=2)
    refusal = asked(("compare", "zip"), rows, "--control", "team", header=header, status=2)
    assert "follows from the controls (team)" in refusal
    listed = asked(("contrasts", "--kind", "phrase", "--all"), rows, "--control", "team", header=header)
    found = next(each for each in listed if each["a"]["name"] == "zip")
    assert (found["p"], found["confirmed"], found["interval"][0] < 0 < found["interval"][1]) == (
        1,
        False,
        True,
    )


def test_a_participant_counts_once_however_many_turns_have_the_word(asked):
    rng, header = np.random.default_rng(0), ("text", "score", "talk", "who")
    rows = [
        (f"{'sorry ' * (person % 4 == 0)}{sentence(rng, 3 + person % 5)}", person % 7, person // 2, person)
        for person in range(80)
        for _ in range(3)
    ]
    reading = ("--conversation-column", "talk", "--speaker-column", "who")
    for unit, options, n in (("participant", (), 20), ("row", ("--unit", "row"), 60)):
        found = asked(("compare", "sorry"), rows, *reading, *options, header=header)
        assert (found["unit"], found["a"]["n"]) == (unit, n)
        assert found["controls"] == ["length"]


def test_a_template_sent_many_times_is_one_cluster(asked):
    rng = np.random.default_rng(0)
    rows = [(sentence(rng, 10), rng.normal()) for _ in range(2000)]
    rows += [
        (f"Dear {name}, your account is now closed and all its pages are gone.", 2.5) for name in WORDS[:15]
    ]
    assert [each["n"] for each in asked(("info",), rows)["templates"]] == [15]
    assert asked(("contrasts", "--kind", "phrase"), rows) == []


def test_beyond_stays_within_the_scale_on_templated_rows(asked):
    forms = {"kind": "Could you please {} the {}?", "curt": "You {} the {} now.", "flat": "I will {} the {}."}
    rows = [
        (form.format(a, b), label) for label, form in forms.items() for a in WORDS[:6] for b in WORDS[6:16]
    ]
    found = asked(("contrasts", "--kind", "phrase", "--all"), rows, header=("text", "label"))
    assert found
    assert all(each["adjusted"] is None or abs(each["adjusted"]) <= 1 for each in found)


@needs_shared
def test_beyond_recovers_a_planted_word(asked):
    rng = np.random.default_rng(0)
    with open(SHARED / "stanford/wikipedia.annotated.csv", encoding="utf-8", errors="replace") as file:
        rows = [(row["Request"], float(row["Normalized Score"])) for row in csv.DictReader(file)]
    rows = [(f"{text} zorp", score + 0.8) if rng.random() < 0.1 else (text, score) for text, score in rows]
    found = asked(("compare", "zorp"), rows)
    low, high = found["adjusted_interval"]
    assert 0.65 < low < found["adjusted"] < high < 0.95


@needs_shared
def test_casino_needs_no_option(run, monkeypatch):
    monkeypatch.setenv("POLITE_TUI_CORPORA", str(SHARED / "casino"))
    found = json.loads(run("contrasts", "-c", "casino", "--kind", "phrase", "--json"))
    effects = {each["a"]["name"]: each["effect"] for each in found}
    assert len(found) >= 26
    assert max(effects["please"], effects["sorry"]) < -0.3
