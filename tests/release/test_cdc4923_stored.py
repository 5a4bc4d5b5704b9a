"""Files that release cdc4923 really wrote: see record_cdc4923.py."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.release.calls import MODEL, RECORDED, check_history_kept
from tests.terminal import terminal

NOTED = json.loads((RECORDED / "noted_sentences.json").read_text())


@pytest.fixture(autouse=True)
def stored(files):
    Path("data").mkdir()
    for name in ("notes.json", "history.json"):
        shutil.copy(RECORDED / name, "data")
    for corpus in RECORDED.glob("*.csv"):
        shutil.copy(corpus, ".")


def texts_in(value):
    if isinstance(value, dict):
        return {value.get("text")} | texts_in(list(value.values()))
    return set().union(*map(texts_in, value)) if isinstance(value, list) else set()


def test_every_note_opens_with_all_its_sentences(run):
    for _ in ("before any migration", "after it"):
        for corpus, notes in NOTED.items():
            output = run("export", "--marked", "--examples", 999, "--json", "-c", corpus, *MODEL.split())
            exported = json.loads(output)["clusters"]
            for name, sentences in notes.items():
                found = [cluster for cluster in exported if cluster["name"] == name]
                assert any(set(sentences) <= texts_in(cluster) for cluster in found), (corpus, name)
                assert {cluster["note"] for cluster in found} == {f"On “{name}” [/b] é"}
    assert (RECORDED / "notes.json").read_bytes() in [file.read_bytes() for file in Path("data").iterdir()]


def test_the_explorer_reopens_where_it_was_left_and_keeps_its_history(run):
    run("build", *MODEL.split())
    with terminal(sys.executable, "-m", "polite_tui") as screen:
        screen.wait_for("sorry · ", "Examples · sorry")
        screen.press("c", "similar")
        screen.press("\x1b[A", "Mend it, café [/b]")
        screen.press("\x11")
        assert screen.exit_status() == 0
    before, after = (json.loads(Path(folder, "history.json").read_text()) for folder in (RECORDED, "data"))
    check_history_kept(before, after)


@pytest.mark.parametrize("name", ["vectors.bin", "vectors.txt"])
def test_trained_vectors_give_the_same_neighbours(run, name):
    released = json.loads((RECORDED / "neighbours.json").read_text())[name]
    found = json.loads(run("style", "neighbors", "please", "--vectors", RECORDED / name, "--json"))
    for half in ("style", "meaning", "other_style"):
        assert dict(found[half]) == pytest.approx(dict(released[half]), abs=0.002)
