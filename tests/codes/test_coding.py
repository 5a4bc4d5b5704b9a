"""Offering, suggesting, and codes in queries. `please` has an opening use and a closing one."""

import csv
import io
import json

import numpy as np
import pytest

from polite_tui.analysis.corpus.uses import Uses
from polite_tui.questions.coder import Coder
from polite_tui.questions.node_selections import all_uses_of
from polite_tui.questions.queries import QuerySelection
from tests.support import POLITE, ROWS, relabelled, write_csv


def sense_of(item):
    return "opening" if item.start == 0 else "closing"


def code(coder, count):
    for _ in range(count):
        coder.give(sense_of(coder.item))


@pytest.fixture
def coder(built):
    return Coder(built, all_uses_of(built, "please"))


def test_a_few_codes_find_the_rest_and_stay_apart_from_them(coder, run, options):
    code(coder, 10)
    suggested = json.loads(run("codes", "suggest", "Please", *options, "--json"))
    assert len(suggested) == len(ROWS) - 10
    assert np.mean([(each["code"] == "opening") == (each["start"] == 0) for each in suggested]) > 0.95
    own = coder.book.counts()["opening"]
    assert len(json.loads(run("codes", "list", *options, "--json"))) == 10
    assert json.loads(run("search", "code:opening", *options, "--json"))["n"] == own
    table = list(csv.DictReader(io.StringIO(run("search", "suggested:opening", *options, "--format", "csv"))))
    origins = [row["origin"] for row in table]
    assert (origins.count("coded"), len(origins)) == (own, pytest.approx(len(ROWS) / 2, abs=10))


def test_a_test_on_suggestions_says_what_was_checked_and_is_never_confirmed(coder, run, options):
    code(coder, 10)
    assert "None has been checked" in " ".join(run("compare", "suggested:opening", *options).split())
    coder.is_checking = True
    coder.offer_next()
    code(coder, 12)
    found = json.loads(run("compare", "please with:suggested:opening", *options, "--json"))
    (checks,) = found["suggestions"]
    assert (checks["checked"], checks["agreement"] > 0.8, found["confirmed"]) == (12, True, False)
    groups = json.loads(run("groups", "--by", "code", "--query", "suggested:opening", *options, "--json"))
    assert {each["name"] for each in groups["groups"]} == {"opening", "closing", "(not coded)"}
    assert min(each["q"] for each in groups["query_contrasts"]) < 0.05
    assert not any(each["confirmed"] for each in groups["query_contrasts"])


def test_the_offers_do_not_depend_on_the_labels(study, built):
    label_of = np.random.default_rng(0).permutation(built.corpus.label_of)
    offers = []
    for each in (built, relabelled(study, label_of).build()):
        coder = Coder(each, all_uses_of(each, "please"))
        offers.append([(suggestion.use.text, suggestion.use.start) for suggestion in coder.uncoded()[:4]])
    assert offers[0] == offers[1]


def test_undo_takes_back_a_code_and_a_whole_leaf(coder):
    first = coder.item
    code(coder, 1)
    size = len(coder.leaf())
    coder.accept_leaf("start")
    assert (size > 1, coder.book.counts()["start"]) == (True, size)
    assert [coder.undo(), coder.undo(), coder.undo()] == [True, True, False]
    assert (coder.item, coder.book.given()) == (first, {})


def test_a_code_narrows_a_wording_to_the_uses_that_have_it(coder, built):
    code(coder, 10)

    def count(query):
        return len(QuerySelection(query).uses(built))

    assert count("please code:Opening") == count("code:opening") == count("^ please with:code:opening") > 0
    assert count("? code:opening") == count("code:opening code:closing") == 0


def test_whole_texts_are_offered_by_their_likeness_to_the_sought_ones(built):
    texts = built.as_read.texts
    listed = Uses.whole_texts(built.as_read, np.arange(len(texts)))
    coder = Coder(built, listed, listed[np.array([texts.index(POLITE)])])
    found = []
    for _ in range(20):
        found.append(texts[coder.item.row].startswith("Thanks"))
        coder.give("thanking" if found[-1] else "other")
    assert np.mean(found) >= 0.8


def test_similar_ranks_the_corpus(run, options):
    found = json.loads(run("similar", POLITE, *options, "--count", 5, "--json"))
    assert (found[0]["text"], found[0]["similarity"]) == (POLITE, pytest.approx(1, abs=0.01))
    assert [each["text"][:6] for each in found] == ["Thanks"] * 5
    assert ROWS[found[1]["line"] - 2][0] == found[1]["text"]
    assert "must have a word" in run("similar", " ", *options, status=2)


def test_an_unknown_code_is_named(coder, run, options):
    assert "has no codes yet" in run("search", "code:hedge", *options, status=2)
    code(coder, 10)
    assert "Try opening" in run("search", "code:openin", *options, status=2)


def test_lemmas_come_from_the_named_language(run):
    texts = [
        "She asked me.",
        "Stop asking for it.",
        "Ask Bo",
        "A task",
        "Ella pidió ayuda.",
        "Te pido perdón.",
    ]
    corpus = ["-c", write_csv("forms.csv", [(text,) for text in texts], ("text",))]

    def hits(query, *more):
        found = json.loads(run("search", query, *corpus, *more, "--json"))["hits"]
        return [hit["text"][hit["start"] : hit["end"]] for hit in found]

    assert hits("lemma:ask") == ["asked", "asking", "Ask"]
    assert (hits("lemma:ask for"), hits("lemma\\:ask")) == (["asking for"], [])
    assert hits("lemma:pedir", "--language", "es") == ["pidió", "pido"]
    assert "Give --language one of" in run("search", "lemma:ask", *corpus, "--language", "sjn", status=2)


@pytest.mark.parametrize(
    ("query", "cure"),
    [
        ('"could you"', "needs none"),
        ("could AND please", "with:please"),
        ("pleas.*", "between slashes"),
        ("zzz", None),
    ],
)
def test_a_query_for_another_search_engine_gets_a_hint(run, options, query, cure):
    hint = json.loads(run("search", query, *options, "--json"))["hint"]
    assert cure in hint if cure else hint is None
    assert (cure or "a wider query") in run("compare", query, *options, status=2)
