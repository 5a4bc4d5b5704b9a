"""`after:`, and the turns around a hit."""

import csv
import json
from pathlib import Path

import pytest

from tests.support import write_csv

HEADER = ("id", "answers", "thread", "speaker", "role", "text")
THREADS = [
    ("1", "", "t1", "ann", "buyer", "Why is it late?"),
    ("2", "1", "t1", "bo", "seller", "Sorry about that."),
    ("3", "1", "t1", "cy", "seller", "Sorry, I was away."),
    ("4", "2", "t1", "ann", "buyer", "Thank you [/b] anyway."),
    ("5", "4", "t1", "bo", "seller", "You are welcome."),
    ("6", "", "t2", "di", "buyer", "It broke."),
    ("7", "6", "t2", "bo", "seller", "Sorry about that."),
]
COLUMNS = ("--conversation-column", "thread", "--id-column", "id", "--reply-column", "answers")


@pytest.fixture
def search(run):
    corpus = ["-c", write_csv("threads.csv", THREADS, HEADER), *COLUMNS, "--model", "./nowhere"]
    return lambda *more, **how: run("search", *more, *corpus, **how)


def lines_of(found):
    return [hit["line"] for hit in json.loads(found)["hits"]]


@pytest.mark.parametrize("where", [[], ["--where", "role=seller"]])
@pytest.mark.parametrize(
    ("query", "lines"),
    [
        ("sorry after:why", [3, 4]),
        ('after:"thank you"', [6]),
        ('sorry after:"why | it broke"', [3, 4, 8]),
        ("after:it after:/broke/", [8]),
        ("after:@gratitude", [6]),
        ("after:welcome", []),
    ],
)
def test_after_keeps_the_answers_even_to_a_turn_that_is_left_out(search, where, query, lines):
    assert lines_of(search(query, *where, "--json")) == lines


def test_the_answered_turn_may_have_a_qualifier_of_its_own(search):
    assert lines_of(search("after:after:why", "--json")) == [5]
    assert lines_of(search('after:"it where:thread=t2"', "--json")) == [8]
    assert "instead of --where" in search("after:after:why", "--where", "role=seller", status=2)


def test_a_mistake_in_after_is_named(run, search):
    assert "at character 16" in search('so after:"well |"', status=2)
    plain = ["-c", write_csv("plain.csv"), "--model", "./nowhere"]
    assert "--conversation-column" in run("search", "after:why", *plain, status=2)
    assert json.loads(run("search", "why", *plain, "--json"))["hits"][0]["previous_turn"] is None


def test_each_copy_of_a_hit_has_its_own_turns(search):
    hits = json.loads(search("sorry about", "--where", "role=seller", "--json"))["hits"]
    assert [(hit["previous_turn"], hit["next_turn"]) for hit in hits] == [
        ("Why is it late?", "Thank you [/b] anyway."),
        ("It broke.", None),
    ]
    search("why", "-o", "hits.csv")
    (row,) = csv.DictReader(Path("hits.csv").read_text().splitlines())
    assert (row["previous_turn"], row["next_turn"], row["role"]) == ("", "Sorry about that.", "buyer")
