"""Codes may be weeks of work. These tests try to lose them."""

import errno
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.reading.columns import Reading
from polite_tui.build.recipe import Recipe
from polite_tui.codes.book import Codebook, Given, Item
from polite_tui.study import Study
from tests.support import write_csv

HEADER = ("text", "label", "agent")
ROWS = [
    ("I just wondered.", "polite", "ann"),
    ("Thanks!", "polite", "ann"),
    ("Just do it.", "impolite", "bo"),
    ("Thanks!", "polite", "bo"),
    *((f"Item {number} is late.", ("polite", "impolite")[number % 2], "cy") for number in range(30)),
]
CODES = {Item(0, 2, 6): "hedge", Item(1): "sincere", Item(3): "sarcastic", Item(2, 0, 4): "=order"}


def book_of(name, rows=None, header=HEADER, **reading):
    if rows:
        write_csv(name, rows, header)
    return Study.open(Recipe(name, Reading(**reading)), lambda _: None).codebook


@pytest.fixture
def book():
    book = book_of("mine.csv", ROWS)
    book.change({item: Given(code, "read") for item, code in CODES.items()})
    return book


def listed(run, name, *options):
    found = json.loads(run("codes", "list", "-c", name, *options, "--json"))
    return {each["code"]: each["line"] for each in found}


def test_codes_follow_their_rows_through_sorting_renaming_and_editing(book, run):
    Path("mine.csv").unlink()
    changed = [(*row, "new") for row in ROWS[::-1] if row[0] != "Just do it."]
    write_csv("renamed.csv", changed, (*HEADER, "added"))
    assert listed(run, "renamed.csv") == {"sarcastic": 32, "sincere": 33, "hedge": 34, "=order": None}
    assert "no longer has" in run("codes", "list", "-c", "renamed.csv")


def test_a_copy_keeps_its_code_when_its_label_changes_and_does_not_inherit_anothers(book, run):
    write_csv("mine.csv", [ROWS[0], ("Thanks!", "impolite", "bo"), *ROWS[1:3], *ROWS[4:]], HEADER)
    assert listed(run, "mine.csv") == {"hedge": 2, "sarcastic": 3, "sincere": 4, "=order": 5}
    write_csv("mine.csv", [ROWS[0], *ROWS[2:]], HEADER)
    assert listed(run, "mine.csv") == {"hedge": 2, "=order": 3, "sarcastic": 4, "sincere": None}
    write_csv("mine.csv", ROWS, HEADER)
    assert listed(run, "mine.csv", "--where", "agent!=ann")["sincere"] is None


def test_another_corpus_with_one_text_in_common_has_none_of_them(book):
    assert not book_of("other.csv", [ROWS[1], *((f"Re: {text}", *rest) for text, *rest in ROWS)]).given()


def test_two_explorers_see_and_keep_each_others_codes(book):
    other = book_of("mine.csv")
    assert len(other.given()) == 4
    book.change({Item(5): Given("late", "read")})
    other.change({Item(6): Given("early", "read"), Item(5): Given("very late", "read")})
    for each in (book, other, book_of("mine.csv")):
        assert (len(each.given()), each.code_of(Item(5)), each.gone()) == (6, "very late", [])


def test_a_kill_loses_only_the_change_that_was_under_way(book):
    script = """
import os, signal
from polite_tui.build.recipe import Recipe
from polite_tui.codes import store
from polite_tui.codes.book import Given, Item
from polite_tui.study import Study
book = Study.open(Recipe("mine.csv"), print).codebook
book.change({Item(5): Given("saved", "read")})
store.CodeStore.add = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
book.change({Item(1): Given("half done", "read")})
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -9
    after = book_of("mine.csv")
    assert (after.code_of(Item(5)), after.code_of(Item(1))) == ("saved", "sincere")


def test_a_full_disk_is_reported_and_changes_nothing(book, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", full)
        with pytest.raises(PoliteError, match=r"codes.sqlite: No space left"):
            book.change({Item(row): Given("long", "read") for row in range(30)})
    for each in (book, book_of("mine.csv")):
        assert {item: given.code for item, given in each.given().items()} == CODES


def test_a_save_goes_through_while_another_program_reads_the_file_or_after_it_replaced_it(book):
    file = Path("data/codes.sqlite")
    with closing(sqlite3.connect(file)) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM codings").fetchone()
        book.change({Item(5): Given("while read", "read")})
    Path(shutil.copy(file, "synced")).replace(file)
    book.change({Item(6): Given("once replaced", "read")})
    assert len(book_of("mine.csv").given()) == 6


def test_one_changed_byte_gives_codes_or_a_message_and_the_file_stays(book):
    file, rng = Path("data/codes.sqlite"), random.Random(0)
    sound, corpus, refused = file.read_bytes(), Recipe("mine.csv").read(), 0
    for place in rng.sample([place for place, byte in enumerate(sound) if byte], 400):
        damaged = sound[:place] + bytes([sound[place] ^ rng.choice([1, 4, 128])]) + sound[place + 1 :]
        file.write_bytes(damaged)
        try:
            Codebook(corpus, Recipe("mine.csv").location, print).given()
        except PoliteError:
            refused += 1
            assert file.read_bytes() == damaged
    assert refused > 100


@pytest.mark.skipif(sys.platform != "linux", reason="Only there can a name be any bytes.")
def test_a_path_that_is_not_utf_8():
    name = os.fsdecode(b"caf\xe9.csv")
    book_of(name, ROWS).change({Item(0): Given("saved", "read")})
    assert book_of(name).code_of(Item(0)) == "saved"


def test_a_newer_or_damaged_file_is_left_alone(book, run):
    file = Path("data/codes.sqlite")
    with sqlite3.connect(file) as database:
        database.execute("PRAGMA user_version = 99")
    assert "newer polite-tui" in run("codes", "list", "-c", "mine.csv", status=2)
    file.write_bytes(b"no database " * 100)
    write_csv("codes.csv", [(2, "x")], ("line", "code"))
    assert "Cannot read the codes" in run("codes", "add", "codes.csv", "-c", "mine.csv", status=2)
    assert file.read_bytes() == b"no database " * 100


def test_renaming_and_merging_keep_descriptions_and_old_queries(book):
    book.describe("sincere", "Meant")
    book.describe("sarcastic", "Not meant")
    book.rename("sincere", "thanks")
    book.rename("sarcastic", "thanks")
    again = book_of("mine.csv")
    assert (again.counts()["thanks"], again.descriptions()["thanks"]) == (2, "Meant / Not meant")
    assert (again.require("Sincere"), "sincere" in again.descriptions()) == ("thanks", False)


def test_codes_go_to_a_spreadsheet_and_come_back(book, run, monkeypatch, tmp_path):
    book.describe("hedge", "It softens.")
    run("codes", "list", "-c", "mine.csv", "-o", "codes.csv")
    assert "'=order" in Path("codes.csv").read_text()
    monkeypatch.setenv("POLITE_TUI_DATA", str(tmp_path / "elsewhere"))
    for added in (4, 0):
        found = json.loads(run("codes", "add", "codes.csv", "-c", "mine.csv", "--json"))
        assert (found["added"], found["skipped"]) == (added, 0)
    copy = book_of("mine.csv")
    assert {item: given.code for item, given in copy.given().items()} == CODES
    assert copy.descriptions()["hedge"] == "It softens."


def test_each_bad_row_is_reported_with_its_line(book, run):
    rows = [
        (6, "", "", "HEDGE", ""),
        (99, "", "", "x", ""),
        ("two", "", "", "x", ""),
        (2, 3, 6, "x", ""),
        (2, 2, 60, "x", ""),
        (2, 2, "", "x", ""),
        (7, "", "", " ", ""),
        (6, "", "", "other", ""),
        (8, "", "", "x", "Another text"),
    ]
    write_csv("codes.csv", rows, ("Line", "start", "end", "Code", "text"))
    found = json.loads(run("codes", "add", "codes.csv", "-c", "mine.csv", "--json"))
    causes = [
        "no text",
        "no whole number",
        "'ust'",
        "16 characters",
        "no end",
        "no code",
        "line 2 has",
        "another text",
    ]
    assert [each["line"] for each in found["skipped_rows"]] == list(range(3, 11))
    assert all(cause in each["reason"] for cause, each in zip(causes, found["skipped_rows"], strict=True))
    assert (found["added"], book.code_of(Item(4))) == (1, "hedge")
    assert "no column called line or code" in run("codes", "add", "mine.csv", "-c", "mine.csv", status=2)


def test_kappa_against_a_second_coder(run):
    write_csv("mine.csv", ROWS, HEADER)
    for name, codes in (("ours.csv", "aaaaaabbbb"), ("theirs.csv", "aaaabbbbbaa")):
        write_csv(name, enumerate(codes, 6), ("line", "code"))
    assert "no agreement to measure" in run("codes", "agree", "theirs.csv", "-c", "mine.csv", status=2)
    run("codes", "add", "ours.csv", "-c", "mine.csv")
    found = json.loads(run("codes", "agree", "theirs.csv", "-c", "mine.csv", "--json"))
    assert [found["n"], found["agreement"], found["kappa"]] == pytest.approx([10, 0.7, 0.4])
    assert [(each["line"], each["code"], each["other_code"]) for each in found["disagreements"]] == [
        (10, "a", "b"),
        (11, "a", "b"),
        (15, "b", "a"),
    ]
