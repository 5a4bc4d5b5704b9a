import pytest
from hypothesis import given
from hypothesis import strategies as st

from polite_tui import Settings
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.cues import query as matching
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.phrases import Phrases, query_of
from polite_tui.analysis.cues.query import parse_query
from polite_tui.analysis.errors import PoliteError, QueryError
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.formats.frames import sheet_of_lists
from polite_tui.analysis.reading.reader import corpus_of

TEXTS = [
    "So, could you look? I think so. Could. You can, please!",
    "Can you? Thanks, and thank you :) Would you please?? Please.",
    "I’ve paid $5 | 2*3 to @kim_2, a_b, and/or ^ x. Please <url>",
    "a" * 60 + "!",
]
CORPUS = corpus_of(sheet_of_lists({"text": TEXTS}), "texts", Reading(), Settings())
LEXICON, CUES = Lexicon.of(TEXTS), Cues.of(TEXTS)


def no_cluster(name):
    raise PoliteError("There are no trees.")


def found(query):
    uses = matching.Matcher(CORPUS, LEXICON, CUES, "en", no_cluster).find(parse_query(query))
    return [text[start:end] for text, (start, end) in zip(uses.texts, uses.spans, strict=True)]


@pytest.mark.parametrize(
    ("query", "hits"),
    [
        ("COULD  you", ["could you"]),
        ("^ so", ["So"]),
        ("^so", ["So"]),
        ("please $", ["please", "please", "Please"]),
        ("^ please $", ["Please"]),
        ("could|can you", ["could you", "Can you"]),
        ("thank you | thanks", ["Thanks", "thank you"]),
        ("^ so | thank | thank you | ^ please $", ["So", "thank you", "Please"]),
        ("thank*", ["Thanks", "thank"]),
        ("*ould you", ["could you", "Would you"]),
        ("would _ please", ["Would you please"]),
        ("@hedges", ["think"]),
        ("@counterfactual-modal please", ["Would you please"]),
        ("i've|i paid", ["I’ve paid"]),
        ("??", ["??"]),
        (":)", [":)"]),
        ("$5", ["$5"]),
        (r"\| 2\*3", ["| 2*3"]),
        (r"\^ x", ["^ x"]),
        (r"a\_b", ["a_b"]),
        ("@kim_2", ["@kim_2"]),
        ("and/or", ["and/or"]),
        ("/[Tt]hanks?/", ["Thanks", "thank"]),
        ("/^can/i", ["Can"]),
        ("/z*/", []),
        ("unheard", []),
    ],
)
def test_queries(query, hits):
    assert found(query) == hits


@pytest.mark.parametrize(
    ("query", "place", "cause"),
    [
        ("", 0, "missing"),
        ("could| you", 5, "each side"),
        ("you |can", 4, "each side"),
        ("| you", 0, "each side"),
        ("a | | b", 4, "each side"),
        ("a |", 2, "each side"),
        ("you ^ so", 4, "start"),
        ("a $ b", 2, "end"),
        ("a * b", 2, "letters"),
        ("a \\", 2, "backslash"),
        ("so @hedgs", 3, "@hedges"),
        ("you please_2", 4, "no trees"),
        ("/abc", 0, "closing"),
        ("/ab(c/", 5, "missing"),
        ("/(a{999}){999}/", 3, "too many"),
    ],
)
def test_a_bad_query_points_to_its_place(query, place, cause):
    with pytest.raises(QueryError, match=cause) as error:
        found(query)
    assert error.value.place == place


def test_a_regular_expression_that_runs_away_is_stopped(monkeypatch):
    monkeypatch.setattr(matching, "REGEX_SECONDS", 0.05)
    with pytest.raises(QueryError, match="was stopped"):
        found("/^(a|aa)+$/")


def test_every_phrases_name_is_a_query_that_finds_it():
    phrases = Phrases(LEXICON, CUES, 3)
    for number in range(len(LEXICON.words) + 1, len(phrases)):
        query = query_of(phrases.words_of(number))
        assert len(found(query)) == phrases.weight[number], query


@given(st.text("so ^$|*_@/\\([?'é\u200b", max_size=8))
def test_any_query_gives_hits_or_a_message(query):
    try:
        hits = found(query)
    except QueryError as error:
        hits = [error.problem]
    assert all(hits)
