"""A code is on its own row or is listed as lost, and belongs to one corpus."""

import json
import random
from pathlib import Path

import pytest

from polite_tui.codes.book import Given, Item
from tests.codes.test_storage import book_of, listed
from tests.support import write_csv

WORDS = "could you please check mend move the a my page table link draft photo list title note map".split()  # noqa: SIM905
HEADER = ("text", "label", "speaker")


def sentence(rng):
    return " ".join(rng.choices(WORDS, k=rng.randint(6, 10))).capitalize() + "."


def some_rows(count, seed=0):
    rng = random.Random(seed)
    return [(sentence(rng), rng.choice(["kind", "curt"]), f"person{row % 9}") for row in range(count)]


def coded(name, rows, codes, header=HEADER):
    book_of(name, rows, header).change({Item(row): Given(code, "read") for row, code in codes.items()})


@pytest.mark.parametrize("header", [HEADER, HEADER[:2]])
@pytest.mark.parametrize("places", [(3, 9, 15), (3, 4, 5)])
def test_a_deleted_row_leaves_its_code_to_nobody(run, header, places):
    rows = some_rows(30)
    for place, speaker in zip(places, ("ann", "bo", "cy"), strict=True):
        rows[place] = ("ok", "kind", speaker)
    rows = [row[: len(header)] for row in rows]
    coded("a.csv", rows, {places[1]: "second", 20: "other"}, header)
    del rows[places[1]]
    write_csv("a.csv", rows, header)
    assert listed(run, "a.csv") == {"second": None, "other": 21}


def test_a_new_file_at_the_path_has_none_of_the_codes(run):
    coded("a.csv", [("ok", "kind", "ann"), *some_rows(30)], {0: "short", 1: "long"})
    write_csv("a.csv", [("ok", "kind", "ann"), *some_rows(30, seed=1)], HEADER)
    assert listed(run, "a.csv") == {"short": None, "long": None}


@pytest.mark.parametrize("everywhere", [False, True])
@pytest.mark.parametrize("edit", ["{} ", "Hi. {}", "{} [NAME]", "  {}"])
def test_a_code_follows_an_edited_text_and_its_word(run, edit, everywhere):
    rows = [("Just do it, Sven.", "curt", "ann"), ("ok", "kind", "bo"), *some_rows(30)]
    book_of("a.csv", rows, HEADER).change(
        {Item(0, 5, 7): Given("use", "read"), Item(1): Given("all", "read")}
    )
    edited = len(rows) if everywhere else 2
    write_csv("a.csv", [(edit.format(text), *rest) for text, *rest in rows[:edited]] + rows[edited:], HEADER)
    use, whole = json.loads(run("codes", "list", "-c", "a.csv", "--json"))
    assert (use["line"], use["text"][use["start"] : use["end"]], whole["line"]) == (2, "do", 3)


def test_codes_stay_when_names_are_masked_in_the_texts_and_the_speakers(run):
    rows = [("Could you mend the map, Sven?", "kind", "ann"), *some_rows(30)]
    coded("a.csv", rows, {0: "named"})
    write_csv("a.csv", [(text.replace("Sven", "[NAME]"), *rest) for text, *rest in rows], HEADER)
    assert listed(run, "a.csv") == {"named": 2}
    write_csv(
        "a.csv", [(text, label, f"P{len(speaker)}{speaker[-1]}") for text, label, speaker in rows], HEADER
    )
    assert listed(run, "a.csv") == {"named": 2}


def test_a_test_says_how_many_codes_it_lacks(run):
    rows = some_rows(60)
    coded("a.csv", rows, {row: ("even", "odd")[row % 2] for row in range(40)})
    write_csv("a.csv", rows[3:], HEADER)
    asked = ("compare", "code:even", "code:odd", "-c", "a.csv")
    assert json.loads(run(*asked, "--json"))["lost_codes"] == 3
    assert "lacks 3 of your codes" in " ".join(run(*asked).split())
    assert "lacks 3 of your codes" in " ".join(
        run("groups", "--by", "code", "-c", "a.csv", stderr=True).split()
    )


def test_a_part_is_told_of_the_codes_and_takes_only_a_copy(run):
    rows = some_rows(2000)
    coded("whole.csv", rows, {1: "in", 2: "also", 500: "out"})
    write_csv("part.csv", rows[:40], HEADER)
    assert listed(run, "part.csv") == {}
    assert "2 codes of another corpus" in book_of("part.csv").offer()
    run("codes", "add", "whole.csv", "-c", "part.csv")
    assert listed(run, "part.csv") == {"in": 3, "also": 4}
    book_of("part.csv").change({Item(1): Given("another scheme", "read"), Item(2): None})
    book_of("part.csv").rename("in", "renamed")
    assert listed(run, "whole.csv") == {"in": 3, "also": 4, "out": 502}


def test_a_part_takes_the_wholes_exported_table_too(run):
    rows = some_rows(200)
    coded("whole.csv", rows, {150: "in", 5: "out"})
    write_csv("part.csv", rows[140:180], HEADER)
    run("codes", "list", "-c", "whole.csv", "-o", "codes.csv")
    run("codes", "add", "codes.csv", "-c", "part.csv")
    assert listed(run, "part.csv") == {"in": 12}


def test_a_copy_of_the_file_starts_with_its_codes_and_is_told(run):
    rows = some_rows(40)
    coded("a.csv", rows, {1: "kept", 39: "cut"})
    write_csv("b.csv", rows[:-1], HEADER)
    assert "has taken a copy of 1 codes" in run("codes", "list", "-c", "b.csv", stderr=True)
    coded("a.csv", rows, {1: "changed", 2: "new"})
    assert listed(run, "b.csv") == {"kept": 3}


def changed_at_random(rows, rng):
    """Each row is (who it is, text, label, speaker), and the file has only the last three."""
    rows, kind = list(rows), rng.choice(["edit", "relabel", "sort", "cut", "extend"])
    if kind == "sort":
        rng.shuffle(rows)
    for _ in range(rng.randint(1, 5)):
        at = rng.randrange(len(rows))
        who, text, label, speaker = rows[at]
        if kind == "edit":
            rows[at] = who, rng.choice(["Hi. {}", "{} [NAME]", "{}!"]).format(text), label, speaker
        elif kind == "relabel":
            rows[at] = who, text, rng.choice(["kind", "curt"]), speaker
        elif kind == "cut":
            del rows[at]
        elif kind == "extend":
            rows.insert(at, new_row(rng))
    return rows


def new_row(rng):
    who = rng.getrandbits(32)
    if rng.random() < 0.4:
        return who, rng.choice(["ok", "Thanks!", "Could you please check the map?"]), "kind", f"person{who}"
    return who, sentence(rng), rng.choice(["kind", "curt"]), f"person{who % 5}"


@pytest.mark.parametrize("seed", range(12))
def test_whatever_is_done_to_the_file_a_code_is_on_its_row_or_lost(seed):
    rng = random.Random(seed)
    rows = [new_row(rng) for _ in range(60)]
    codes = {row: str(rows[row][0]) for row in rng.sample(range(60), 30)}
    coded("original.csv", [row[1:] for row in rows], codes)
    Path("a.csv").write_bytes(Path("original.csv").read_bytes())
    assert len(book_of("a.csv").given()) == 30
    for _ in range(6):
        rows = changed_at_random(rows, rng)
        book = book_of("a.csv", [row[1:] for row in rows], HEADER)
        given, gone = book.given(), [each.code for each in book.gone()]
        assert [each.code for each in given.values()] == [str(rows[item.row][0]) for item in given]
        assert sorted([*gone, *(each.code for each in given.values())]) == sorted(codes.values())
        assert len(set(gone) & {str(who) for who, *_ in rows}) <= 3
    book.change(dict.fromkeys(given))
    assert {item.row: each.code for item, each in book_of("original.csv").given().items()} == codes


def test_codes_stay_whether_or_not_the_texts_are_stripped(run):
    rows = [(f"<p>{text}</p>", *rest) for text, *rest in [("ok", "kind", "ann"), *some_rows(30)]]
    book_of("a.csv", rows, HEADER).change({Item(0, 0, 2): Given("cleaned", "read")})
    book_of("a.csv", strip="none").change({Item(1): Given("raw", "read")})
    assert listed(run, "a.csv") == listed(run, "a.csv", "--strip", "none") == {"cleaned": 2, "raw": 3}


def test_a_later_version_that_replaces_the_file_offers_its_codes(run):
    rows = some_rows(40)
    coded("a.csv", rows, {1: "first"})
    coded("a2.csv", rows, {2: "later"})
    assert book_of("a.csv").offer() == ""
    Path("a2.csv").replace("a.csv")
    assert "1 codes of another corpus" in book_of("a.csv").offer()
    run("codes", "add", "a2.csv", "-c", "a.csv")
    assert (listed(run, "a.csv"), book_of("a.csv").offer()) == ({"first": 3, "later": 4}, "")
