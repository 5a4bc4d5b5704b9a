"""Whatever can be selected can be compared, noted and exported, and only the needed steps run for it."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

import polite_tui
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.progress import reporting_to
from polite_tui.export.subjects import SubjectsReport
from polite_tui.questions.contrasts import Subject
from polite_tui.questions.findings import Findings
from polite_tui.questions.groups import find_groups
from polite_tui.questions.search import search, sides_of
from polite_tui.questions.selection import Selection
from polite_tui.userdata import notebook as saved_selections
from polite_tui.userdata.notes import open_notes
from tests.support import ROWS, notes_of, open_rows, write_csv

HEADER = ("text", "label", "team")
TEAMS = [(text, label, "ab"[n % 3 == 0]) for n, (text, label) in enumerate(ROWS)]


@dataclass(frozen=True)
class Long(Selection):
    """docs/architecture.md points here, as an example of a new selection."""

    KIND = "long"

    fewest: int

    def name(self, study):
        return f"{self.fewest} words or more"

    def uses(self, study):
        lengths = study.lexicon.lengths[study.as_read.analysed_row]
        return Uses.whole_texts(study.as_read, np.flatnonzero(lengths >= self.fewest))


@pytest.fixture
def without_model(recipe):
    return open_rows(recipe, TEAMS, HEADER, model="./nowhere")


def test_a_new_selection_is_compared_noted_and_exported(without_model, monkeypatch):
    monkeypatch.setattr(saved_selections, "KINDS", (*saved_selections.KINDS, Long))
    study = without_model
    found = search(study, (Long(13),))
    assert (found.contrast.a.n, found.contrast.lean) == (60, "impolite")
    open_notes(without_model).change(found.subject, marked=True, name="wordy")
    notes = open_notes(without_model)
    exported = SubjectsReport([placed.subject for placed in notes.marked()], notes).render("md")
    assert "On 13 words or more against all other texts, “wordy”." in exported


def test_questions_run_only_the_steps_that_they_need(own_cache, recipe):
    study, stages = open_rows(recipe, TEAMS, HEADER, model="./nowhere"), []
    with reporting_to(lambda stage, *_: stages.append(stage)):
        assert study.search("map").contrast
    assert (stages, "phrases" in vars(study)) == ([], False)
    between_groups, phrase = study.groups("team").contrasts[0], study.contrasts(kind="phrase")[0]
    exported = json.loads(study.export(between_groups, phrase, study.search("map"), format="json"))
    assert [each["kind"] for each in exported["contrasts"]] == ["phrase", "group", "query"]


def test_notes_on_queries_and_groups_are_listed_without_a_model(without_model, run):
    study = without_model
    notes, groups = open_notes(without_model), find_groups(study, ["team"])
    for name, contrast in (("outcome", groups.contrasts[0]), ("rate", groups.strategy_contrasts[0])):
        notes.change(Subject.of(contrast), marked=True, name=name)
    options = ["-c", "rows.csv", "--model", "./nowhere", "--json"]
    assert {(each["name"], each["kind"], each["weak"]) for each in json.loads(run("notes", *options))} == {
        ("outcome", "group", False),
        ("rate", "group", False),
    }
    outcome, rate = json.loads(run("export", "--marked", *options))["contrasts"]
    assert (outcome["q"], rate["strategy"]) == (groups.contrasts[0].q, groups.strategy_contrasts[0].strategy)


def test_swapping_a_contrast_swaps_its_sentences(built):
    for contrast in Findings(built).listed():
        first, second = sides_of(built, contrast)
        swapped = sides_of(built, contrast.swapped(built.corpus.labels))
        assert [side.texts for side in swapped] == [second.texts, first.texts]


def test_the_name_of_a_contrast_between_senses_is_drawn_on_its_first_side(study, built):
    contrast = next(
        each for each in Findings(built).listed() if each.kind == "sense" and each.word == "please"
    )
    notes_of(study).change(Subject.of(contrast), marked=True, name="mine")
    (placed,) = notes_of(study).all()
    assert (placed.subject.branch.node.wording, placed.subject.contrast) == (contrast.a.wording, contrast)


def test_rows_keep_their_speakers_and_count_once_unless_asked(recipe):
    rows = [(text, label, f"p{n % 20}") for n, (text, label) in enumerate(ROWS)]
    rows += [("Cheers!", "polite", f"guest{n}") for n in range(40)]
    source = write_csv("rows.csv", rows, ("text", "label", "who"))
    for unit, counted, speakers in (("text", 1, 21), ("row", 40, 60)):
        settings, reading = replace(recipe.settings, unit=unit), polite_tui.Reading(speaker_column="who")
        found = polite_tui.open_corpus(source, reading=reading, settings=settings).search("cheers")
        assert (found.n, found.contrast.a.n, found.steps.design.groupings[0].count) == (
            counted,
            counted,
            speakers,
        )
        assert len({hit.columns["who"] for hit in found.hits}) == 40


def test_a_groups_figures_come_from_its_own_rows():
    scores = np.random.default_rng(0).normal(size=60)
    columns = {"text": [f"text {n}" for n in range(60)] * 2, "score": [*scores, *scores + 2]}
    found = polite_tui.from_frame(columns | {"land": ["a"] * 60 + ["b"] * 60}).groups("land")
    assert [group.mean for group in found.groups] == pytest.approx([scores.mean(), scores.mean() + 2])
    assert (found.contrasts[0].effect, found.contrasts[0].confirmed) == (pytest.approx(-2), True)


@pytest.mark.parametrize(
    "command",
    [
        "search please",
        "compare please",
        "contrasts",
        "groups --by team",
        "export please",
        "report",
        "figure forest",
    ],
)
@pytest.mark.parametrize("force", [[], ["--force"]])
def test_an_input_is_never_an_output(run, command, force):
    before = Path(write_csv("me.csv", TEAMS, HEADER)).read_bytes()
    Path("link.csv").symlink_to("me.csv")
    for output in ("me.csv", "link.csv"):
        message = run(*command.split(), "-c", "me.csv", "-o", output, *force, status=2)
        assert "never replaced" in message
        assert "--force" not in message
    with pytest.raises(polite_tui.PoliteError, match="never replaced"):
        polite_tui.open_corpus("me.csv").export("please", path="me.csv", overwrite=True)
    assert Path("me.csv").read_bytes() == before


def test_where_keeps_the_hits_in_some_rows():
    texts = ["Yes please", "Yes please", "No, please", "where:team=b", "Fine"]
    teams = ["a", "North East", "North East", "a", "a"]
    study = polite_tui.from_frame({"text": texts, "team": teams})

    def lines(query):
        return [hit.line for hit in study.search(query).hits]

    assert lines("please where:team=a") == lines("where:team=A /ple/") == [1]
    assert lines('yes | no where:"team=North East"') == lines("where:team!=a") == [2, 3]
    assert lines(r"where\:team") == lines("/ ?where:team/") == [4]
    for query, cause in (
        ("a where:tean=a", "'team'"),
        ("where:team=c", "North East"),
        ('where:"a', "closed"),
    ):
        with pytest.raises(polite_tui.PoliteError, match=cause):
            lines(query)
