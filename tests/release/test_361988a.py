"""Programs for release 361988a, and files that it really wrote: see record_361988a.py."""

import json
import sys
import warnings
from pathlib import Path

import pytest

import polite_tui
from tests.release.calls import (
    MODEL,
    check_history_kept,
)
from tests.release.calls_361988a import (
    CORPUS,
    FILE_CALLS,
    RECORDED,
    SCORER,
    essence_of,
    lay_out_files,
    open_study,
)
from tests.support import write_csv
from tests.terminal import terminal


def recorded(name):
    return json.loads((RECORDED / name).read_text())


@pytest.fixture(autouse=True)
def released_files(files):
    lay_out_files()


def listed_notes(run):
    return [
        essence_of(note) for note in json.loads(run("notes", *CORPUS.split(), "--examples", 999, "--json"))
    ]


def check_every_note_is_whole(run):
    listed, released = listed_notes(run), recorded("listed_notes.json")
    assert [note for note in released if note not in listed] == []
    assert len(listed) == len(released)


def test_a_study_takes_its_own_results_back():
    study = open_study()
    phrase, sense = (
        study.contrasts(kind=kind, word="please", unconfirmed=True)[0] for kind in ("phrase", "sense")
    )
    compared, search = study.compare("could you", "would you"), study.search("thanks")
    for contrast in (phrase, sense, compared, study.groups("team").contrasts[0], search.require_contrast()):
        assert [len(side) for side in study.sides(contrast, 2)] == [2, 2]
    exported = json.loads(study.export(phrase, sense, compared, search, format="json"))
    assert {each["kind"] for each in exported["contrasts"]} == {"phrase", "sense", "query"}
    assert len(polite_tui.to_table(search)) == len(search.hits)
    assert {row["name"] for row in polite_tui.to_table(study.groups("team"))} == {"north", "south", "west"}


def test_a_study_draws_itself_and_writes_files():
    study = open_study()
    for drawn in (study.tree("please"), study.contrasts(unconfirmed=True)[:2], study.figure("map", "please")):
        assert "<svg" in drawn._repr_svg_()
    with warnings.catch_warnings(action="ignore"):  # It tells of the notes that are not marked.
        study.report("a.html", columns=["writer"], by=["team"])
    assert "my gain node" in Path("a.html").read_text()
    study.save_scorer("a.scorer")
    scorer = polite_tui.load_scorer("a.scorer", device="cpu", precision="float32")
    assert scorer.score("Thanks a lot!").score > 0


def test_a_dict_of_columns_opens_as_a_frame():
    frame = {"said": [f"Text {number}" for number in range(40)], "tone": ["curt", "kind"] * 20}
    reading = polite_tui.Reading(text_column="said", label_column="tone")
    assert polite_tui.from_frame(frame, reading=reading).labels == {"curt": 20, "kind": 20}


def test_commands_that_write_files(run):
    for line, expected in FILE_CALLS.items():
        arguments = line.split()
        run(*arguments)
        assert expected in Path(arguments[arguments.index("-o") + 1]).read_text(), line


def test_every_note_keeps_its_name_text_and_sentences(run):
    for _ in ("before any migration", "after it"):
        check_every_note_is_whole(run)
    assert (RECORDED / "notes.json").read_bytes() in [file.read_bytes() for file in Path("data").iterdir()]


def test_every_marked_note_is_exported(run):
    exported = run("export", "--marked", *CORPUS.split(), "--json")
    named = [note for note in recorded("listed_notes.json") if note["marked"] and note["name"]]
    assert len(named) == 6
    assert [
        note["name"] for note in named if note["name"] not in exported or note["note"] not in exported
    ] == []


def test_a_note_keeps_some_sentences_when_the_corpus_has_lost_them(run):
    write_csv("requests.csv")
    listed = {note["name"]: note for note in listed_notes(run)}
    for stored in recorded("notes.json")["notes"].values():
        if stored["name"]:
            kept = {f"{use['start']}-{use['end']} {use['text']}" for use in stored["sentences"]}
            assert kept
            assert kept <= set(listed[stored["name"]]["sentences"]), stored["name"]


def test_the_explorer_keeps_its_history_and_adds_a_mark_without_harming_a_note(run):
    run("build", *MODEL.split())
    with terminal(sys.executable, "-m", "polite_tui") as screen:
        screen.wait_for("sorry · ", "Examples · sorry")
        screen.press(" ", "★")
        screen.press("\x11")
        assert screen.exit_status() == 0
    check_history_kept(recorded("history.json"), json.loads(Path("data/history.json").read_text()))
    (mark,) = json.loads(run("notes", *MODEL.split(), "--json"))
    assert (mark["word"], mark["kind"]) == ("sorry", "senses")
    check_every_note_is_whole(run)


def test_a_saved_scorer_gives_the_same_scores(run):
    released = recorded("scores.json")
    scorer = polite_tui.load_scorer("mine.scorer", model="tiny", device="cpu", precision="float32")
    assert (list(scorer.labels), scorer.credit) == (released["labels"], released["credit"])
    for text, figures in released["texts"].items():
        printed = json.loads(run("score", text, *SCORER.split(), "--json"))
        assert {key: printed[key] for key in figures} == pytest.approx(figures, abs=0.01)
        assert scorer.score(text).score == pytest.approx(figures["score"], abs=0.01)


def test_vectors_with_extras_give_the_same_neighbours(run):
    for word, released in recorded("neighbours.json").items():
        found = json.loads(run("style", "neighbors", word, "--vectors", "own.bin", "--json"))
        assert found["scale"] == released["scale"] == ["curt", "kind"]
        assert found["formality"] == pytest.approx(released["formality"], abs=0.002)
        for part in ("ladder", "register", "style", "meaning", "other_style"):
            assert dict(found[part]) == pytest.approx(dict(released[part]), abs=0.002), (word, part)
