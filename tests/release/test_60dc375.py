"""Files that release 60dc375 really wrote: see record_60dc375.py."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from polite_tui.userdata.history import History
from tests.release.calls import MODEL, check_history_kept
from tests.support import write_csv

RECORDED = Path(__file__).with_name("60dc375")


def recorded(name):
    return json.loads((RECORDED / name).read_text())


@pytest.fixture(autouse=True)
def released_files(files):
    Path("data").mkdir(exist_ok=True)
    for file in RECORDED.iterdir():
        shutil.copy(file, "." if file.suffix == ".csv" else "data")
    with closing(sqlite3.connect("data/codes.sqlite", isolation_level=None)) as database:
        database.execute("UPDATE corpora SET location = replace(location, '/corpora', ?)", (str(Path.cwd()),))


def placed(codes):
    """Give each code that has a row with its line, and with the word that it is on."""
    return {
        each["code"]: (each["line"], each["end"] and each["text"][each["start"] : each["end"]], each["how"])
        for each in codes
        if each["line"]
    }


def codes_in(run, name):
    return json.loads(run("codes", "list", "-c", name, "--json"))


@pytest.mark.parametrize("order", [1, -1])
def test_each_corpus_keeps_the_codes_that_it_showed_whatever_the_other_does(run, order):
    for name, released in list(recorded("codes.json").items())[::order]:
        assert placed(codes_in(run, name)) == placed(released) != {}
        assert len(codes_in(run, name)) == len(placed(released))
        write_csv(
            "new.csv",
            [(each["line"], each["start"], each["end"], "new") for each in released if each["line"]],
            ("line", "start", "end", "code"),
        )
        run("codes", "add", "new.csv", "-c", name)


def test_a_note_keeps_its_uses_in_texts_that_are_cleaned_or_folded(run):
    notes = json.loads(run("notes", "-c", "mail.csv", *MODEL.split(), "--examples", 999, "--json"))
    counts, released = {note["name"]: len(note["sentences"]) for note in notes}, recorded("noted_uses.json")
    # This word stands only in signatures, so the note has just the sentences that it kept.
    assert (counts.pop("lamps"), released.pop("lamps") > 5) == (5, True)
    assert counts == released
    assert all(note["marked"] and note["note"] == f"On {note['name']}" for note in notes)
    assert {note["name"]: note["overlap"] for note in notes} == dict.fromkeys(counts, 1) | {"lamps": 0}


def test_the_history_stays():
    history = History.load()
    history.visit(*history.recent[0])
    check_history_kept(recorded("history.json"), json.loads(Path("data/history.json").read_text()))
