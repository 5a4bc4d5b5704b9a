"""The design is read from the columns, and serves every test."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

import polite_tui
from polite_tui import Reading, Settings
from polite_tui.analysis.contrasts.phrases import Candidates
from polite_tui.analysis.reading.formats.frames import sheet_of_lists
from polite_tui.analysis.reading.reader import corpus_of
from tests import designs
from tests.support import SHARED, needs_shared, write_csv

ROW = np.arange(600)
UPWORTHY = Reading(text_column="headline", score_column="click_rate")


def names(numbers):
    return [f"k{each}" for each in numbers]


def texts(has):
    return [f"{'Please' if each else 'Now'} send item {row}." for row, each in enumerate(has)]


def parts_of(scores, settings=None, **columns):
    sheet = sheet_of_lists({"text": texts(ROW % 2), "score": list(scores)} | columns)
    plan = corpus_of(sheet, "texts", Reading(), settings or Settings()).plan
    return plan, {each.column: each.part for each in plan.parts}


def test_each_column_gets_its_part():
    rng = np.random.default_rng(0)
    who, numbered, source = rng.integers(30, size=600), rng.integers(40, size=600), ROW // 300
    scores = rng.normal(rng.normal(size=30)[who] + rng.normal(size=40)[numbered] + source + ROW % 200 / 70)
    noisy = scores + rng.normal(size=600)
    used = {"c1": names(who), "c2": numbered, "c3": designs.dates(ROW % 200 * 5), "c4": names(source)}
    others = {
        "c5": np.round(noisy).astype(int),
        "c6": np.where(noisy > 2, "positive", "negative"),
        "c7": names(np.searchsorted(np.quantile(scores, [0.3, 0.7]), scores)),
        "c8": names(ROW),
        "c9": [f"twin {each}" for each in who],
        "speech_act": names(np.round(noisy).clip(-2, 4)),
    }
    _, parts = parts_of(scores, **{name: list(cells) for name, cells in (used | others).items()})
    assert [parts[name] for name in used] == ["grouping"] * 3 + ["checked"]
    assert {parts[name] for name in others} == {"not used"}
    _, parts = parts_of(scores, Settings(ignore="C1", grouping="c4"), c1=used["c1"], c4=used["c4"])
    assert (parts["c1"], parts["c4"]) == ("not used", "grouping")


def test_the_unit_is_the_largest_with_one_outcome():
    rng, dialogue, role = np.random.default_rng(0), ROW // 6, ROW % 2
    for scores, units in (
        (rng.normal(size=100)[dialogue], 100),
        (rng.normal(size=200)[2 * dialogue + role], 200),
    ):
        plan, _ = parts_of(scores, c1=names(dialogue), c2=names(role))
        assert (plan.unit, plan.units) == ("group", units)


def compared(scores, has, **columns):
    return polite_tui.from_frame({"text": texts(has), "score": list(scores)} | columns).compare("please")


def test_a_checked_column_takes_a_finding_away_but_never_gives_one():
    rng, source = np.random.default_rng(0), ROW % 2
    has, noise = rng.random(600) < 0.2 + 0.5 * source, rng.normal(size=600)
    taken = compared(noise + source, has, c1=names(source))
    assert (taken.goes_with, taken.p > 0.05, taken.raw.interval[0] > 0) == (("c1",), True, True)
    hidden = compared(noise + 0.5 * has - source, has, c1=names(source))
    assert (hidden.p > 0.05, hidden.effect) == (True, pytest.approx(hidden.raw.effect))
    turned = compared(noise - has + 4 * source, has, c1=names(source))
    assert (turned.p, "sign turns around when c1" in turned.untested) == (1, True)


def test_checking_only_what_could_be_confirmed_confirms_the_same():
    rng, source = np.random.default_rng(0), ROW % 2
    has = rng.random((600, 30)) < 0.2 + 0.4 * np.outer(source, np.arange(30) < 10)
    texts = [" ".join([f"n{row}", *(f"w{each}" for each in np.flatnonzero(has[row]))]) for row in ROW]
    scores = rng.normal(source + has[:, 8:12].sum(axis=1))
    study = polite_tui.from_frame({"text": texts, "score": list(scores), "c1": names(source)})
    candidates = Candidates.of(study.lexicon, study.cues, study.design)
    in_full, spared, unchecked = (
        candidates.tested(replace(study.design, **change))[0].confirmed.tolist()
        for change in ({}, {"checks_all": False}, {"checked": ()})
    )
    assert any(in_full)
    assert in_full == spared != unchecked


def test_a_side_that_is_a_condition_or_a_length_keeps_its_plain_result():
    rng, has = np.random.default_rng(0), ROW % 2
    scores = rng.normal(has)
    found = compared(scores, has, c1=names(has))
    assert (found.inseparable_from, found.effect) == (("c1",), pytest.approx(found.raw.effect))
    longer = [f"{'Please ' * each}send item {row}." for row, each in enumerate(has)]
    found = polite_tui.from_frame({"text": longer, "score": list(scores)}).compare("please")
    assert (found.inseparable_from, found.controls, found.p < 1e-9) == (("length",), (), True)


def test_groups_are_not_held_constant_against_themselves_but_their_speakers_count():
    rng, who = np.random.default_rng(0), ROW // 20
    scores = rng.normal(rng.normal(0, 0.5, 30)[who] + 2 * (who // 10 == 0))
    frame = {"text": texts(ROW % 2), "score": list(scores), "team": names(who // 10), "who": names(who)}
    study = polite_tui.from_frame(frame)
    by_team, asked = study.groups("team").contrasts[0], study.compare("where:team=k0", "where:team=k1")
    assert (by_team.confirmed, by_team.grouped_by, by_team.goes_with) == (True, ("who",), ())
    assert np.ptp(by_team.interval) > 1.5 * np.ptp(by_team.raw.interval)
    assert (asked.p < 0.01, asked.inseparable_from) == (True, ())
    assert any(each.confirmed for each in study.groups("who").contrasts)


def test_a_speakers_habit_is_no_difference_between_teams_even_without_labels():
    rng, who, confirmed = np.random.default_rng(0), ROW // 30, 0
    for _ in range(10):
        has = rng.random(600) < rng.uniform(size=20)[who]
        with pytest.warns(UserWarning, match="opens without"):
            study = polite_tui.from_frame({"text": texts(has), "team": names(who % 2), "c1": names(who)})
        confirmed += study.groups("team", queries="please").query_contrasts[0].confirmed
    assert confirmed <= 2


def test_the_shell_gives_the_design(run):
    rng, who = np.random.default_rng(0), ROW % 30
    scores = np.where(ROW == 0, -99, rng.normal(rng.normal(size=30)[who]).round(2))
    rows = zip(texts(ROW // 30 % 2), scores, names(who), ROW, strict=True)
    corpus = ("-c", write_csv("a.csv", rows, ("text", "score", "c1", "n")))
    line = "599 texts · grouped by c1 · length held constant · not used: n"
    for command in (["info"], ["compare", "please"], ["search", "please"], ["contrasts", "--kind", "phrase"]):
        assert line in " ".join(run(*command, *corpus).split())
    found = json.loads(run("info", *corpus, "--json"))
    assert [found["design"][key] for key in ("grouped_by", "held_constant", "checked")] == [
        ["c1"],
        ["length"],
        [],
    ]
    assert found["column_kinds"] == {"text": "text", "score": "numbers", "c1": "names", "n": "numbers"}
    assert (found["missing"]["score"], list(found["design"]["not_used"])) == (1, ["n"])


@needs_shared
def test_noise_seldom_confirms_anything_with_no_option():
    runs = [
        designs.confirms(designs.table_of(each, seed))
        for each in designs.DESIGNS.values()
        for seed in range(3)
    ]
    assert np.sum(runs, axis=0).max() <= binom.ppf(0.95, len(runs), 0.05)


@needs_shared
@pytest.mark.parametrize("design", list(designs.DESIGNS.values())[1:], ids=lambda each: each.__name__)
def test_without_its_design_each_kind_of_noise_passes_for_a_finding(design):
    def is_fooled(table):
        return designs.contrasts_in(table, settings=Settings(ignore=["length", *list(table)[2:]]))

    assert any(is_fooled(designs.table_of(design, seed)) for seed in range(8))


@needs_shared
def test_a_planted_effect_comes_back():
    tables = [designs.table_of(each, 0, planted=True) for each in designs.DESIGNS.values()]
    with pytest.warns(UserWarning, match="near copies"):
        effects = [polite_tui.from_frame(each).compare(designs.PLANTED).effect for each in tables]
    assert np.mean(effects) == pytest.approx(designs.PLANTED_EFFECT, abs=0.07)


@needs_shared
@pytest.mark.filterwarnings("ignore:.*near copies")
def test_headlines_are_compared_within_their_tests():
    study = polite_tui.open_corpus(SHARED / "upworthy/headlines.csv", reading=UPWORTHY)
    (question,) = (each for each in study.contrasts(kind="phrase") if each.a.name == "?")
    assert (question.within, question.varies_in > 400) == ("test", True)
    assert (question.effect, question.raw.effect) == pytest.approx((-0.14, -0.33), abs=0.01)
    assert study.compare("teacher").effect == pytest.approx(0.35, abs=0.1)


@needs_shared
def test_an_annotation_a_second_rating_and_a_random_column_cost_nothing():
    rng = np.random.default_rng(0)
    with open(SHARED / "stanford/wikipedia.annotated.csv", newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    table = {"text": [row["Request"] for row in rows], "score": [row["Normalized Score"] for row in rows]}
    added = {
        "sentiment": ["positive" if "thank" in text.lower() else "neutral" for text in table["text"]],
        "c1": [row["Score1"] for row in rows],
        "c2": names(rng.integers(20, size=len(rows))),
    }
    assert len(designs.contrasts_in(table | added)) >= 0.95 * len(designs.contrasts_in(table)) > 100
