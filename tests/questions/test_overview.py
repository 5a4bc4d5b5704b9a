"""The overview, the names of senses and the order of contrasts, on corpora with planted effects."""

import json
from dataclasses import replace

import numpy as np
import pytest

import polite_tui
from polite_tui.questions.queries import QuerySelection
from tests.support import write_csv

FILLERS = [f"{first}{second}" for first in "bcdfg" for second in ("an", "el", "it", "on", "us", "ar")]
EFFECTS = {"thanks": 1.5, "why": -1.0, "stop": -0.7}


def planted(count=600, seed=0):
    rng = np.random.default_rng(seed)
    has = rng.random((count, len(EFFECTS))) < 0.2
    texts = [
        " ".join(rng.permutation([*rng.choice(FILLERS, 7 - row.sum()), *np.compress(row, list(EFFECTS))]))
        for row in has
    ]
    return texts, has, rng.normal(has @ list(EFFECTS.values()), 0.6)


@pytest.fixture
def of_planted(settings):
    texts, _, scores = planted()
    return polite_tui.from_frame({"text": texts, "score": scores.tolist()}, settings=settings)


def test_the_rows_are_the_planted_words_with_their_effects(of_planted):
    overview = of_planted.overview()
    assert [row.query for row in overview.rows[:3]] == list(EFFECTS)
    for row, effect in zip(overview.rows, EFFECTS.values(), strict=False):
        assert row.effect == pytest.approx(effect, abs=0.2)
        assert (row.stability, row.n) == (1, of_planted.search(row.query).n)
    planted_variance = 0.16 * sum(effect**2 for effect in EFFECTS.values())
    assert overview.explained == pytest.approx(planted_variance / (planted_variance + 0.36), abs=0.08)
    assert len(of_planted.overview(rows=2).rows) == 2
    assert "thanks" in of_planted.export(overview, format="latex")


def test_noise_gets_no_rows_and_a_reason(settings):
    texts, _, scores = planted()
    frame = {"text": texts, "score": np.random.default_rng(1).permutation(scores).tolist()}
    with pytest.warns(UserWarning, match="would need a difference"):
        overview = polite_tui.from_frame(frame, settings=settings).overview()
    assert (overview.rows, overview.explained) == ([], 0)


def test_each_of_three_labels_has_its_own(run, options):
    texts, has, _ = planted()
    labels = np.where(has[:, 0], "kind", np.where(has[:, 1], "cross", "plain"))
    arguments = ["-c", write_csv("three.csv", zip(texts, labels, strict=True)), *options[2:]]
    for label, query in (("kind", "thanks"), ("cross", "why")):
        found = json.loads(run("overview", *arguments, "--label", label, "--json"))
        assert (found["rows"][0]["query"], found["rows"][0]["effect"] > 0.5) == (query, True)
        assert set(found["rows"][0]) >= {"query", "wording", "n", "effect", "interval", "stability"}
    assert "<svg" in run("figure", "overview", *arguments)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_control_takes_away_a_row_that_only_stands_for_it(settings):
    texts, has, scores = planted()
    is_night = has[:, 0] ^ (np.random.default_rng(2).random(len(texts)) < 0.05)
    scores = scores - EFFECTS["thanks"] * (has[:, 0].astype(int) - is_night)
    frame = {"text": texts, "score": scores.tolist(), "shift": np.where(is_night, "night", "day").tolist()}
    plain, controlled = (
        [row.query for row in polite_tui.from_frame(frame, settings=each).overview().rows]
        for each in (replace(settings, ignore=["shift"]), replace(settings, control=["shift"]))
    )
    assert ("thanks" in plain, "thanks" in controlled, "why" in controlled) == (True, False, True)


def test_a_name_finds_the_share_of_its_side_that_it_claims(recipe, built):
    study, named = polite_tui.open_corpus(recipe.source, settings=recipe.settings), 0
    for contrast in study.contrasts(kind="sense"):
        for side in (contrast.a, contrast.b):
            assert side.query or side.wording.startswith("e.g.")
            if side.query:
                hits, uses = QuerySelection(side.query).uses(built), side.selection.uses(built)
                is_found = [
                    ((hits.rows == row) & (hits.spans[:, 0] <= start) & (end <= hits.spans[:, 1])).any()
                    for row, (start, end) in zip(uses.rows, uses.spans, strict=True)
                ]
                assert np.mean(is_found) == pytest.approx(side.covers, abs=0.01)
                assert (side.covers >= 0.5, side.precision >= 0.8) == (True, True)
                named += 1
    assert named >= 10


def test_no_two_nodes_of_a_tree_share_a_name(recipe, built):
    study = polite_tui.open_corpus(recipe.source, settings=recipe.settings)
    for word in built.senses.forest.routers.words:
        names = [node.wording for node in study.tree(word, kind="senses").walk()]
        assert len(set(names)) == len(names)


def test_contrasts_come_with_true_names_first_or_in_the_order_asked_for(recipe):
    study = polite_tui.open_corpus(recipe.source, settings=recipe.settings)
    unnamed = [
        sum(side.wording.startswith("e.g.") for side in (each.a, each.b)) for each in study.contrasts()
    ]
    assert unnamed == sorted(unnamed)
    sizes = [abs(each.effect) for each in study.contrasts(sort="effect")]
    assert sizes == pytest.approx(sorted(sizes, reverse=True))
    words = [each.word for each in study.contrasts(sort="word")]
    assert words == sorted(words)
