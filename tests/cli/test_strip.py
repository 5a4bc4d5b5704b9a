"""The texts here are model-written."""

import csv
import json

import pytest

import polite_tui
from tests.support import IMPOLITE, POLITE, ROWS, write_csv

SIGNED = f"{IMPOLITE}\n\n-- \n{POLITE}"
MARKED_UP = f"<p>{IMPOLITE}</p>"
ONLY_QUOTED = f"Ida wrote:\n> {POLITE}"


@pytest.fixture
def scorer(recipe):
    polite_tui.open_corpus(recipe.source, settings=recipe.settings).save_scorer("own.scorer")
    return polite_tui.load_scorer("own.scorer", precision="float32")


@pytest.fixture
def score(run, scorer):
    return lambda *more: run("score", "--scorer", "own.scorer", "--precision", "float32", *more)


def records_of(output):
    return list(map(json.loads, output.splitlines()))


def test_a_stripped_text_scores_as_its_own_words_and_the_output_keeps_both(run, score):
    texts = [IMPOLITE, SIGNED, MARKED_UP, ONLY_QUOTED]
    write_csv("in.csv", [[text] for text in texts], ["text"])
    rows = list(csv.DictReader(score("-f", "in.csv").splitlines(keepends=True)))
    assert [row["text"] for row in rows] == texts
    assert [row["scored_text"] for row in rows] == [IMPOLITE] * 3 + [""]
    assert [row["score"] for row in rows] == [rows[0]["score"]] * 3 + [""]
    assert [row["unusual"] for row in rows] == [""] * 4
    (record,) = records_of(score(MARKED_UP, "--json"))
    assert (record["text"], record["scored_text"]) == (MARKED_UP, IMPOLITE)
    assert all(IMPOLITE[word["start"] : word["end"]] == word["text"] for word in record["words"])


def test_strip_none_keeps_the_text(scorer):
    assert scorer.score(SIGNED, strip="none").scored_text == SIGNED
    with pytest.raises(polite_tui.PoliteError, match="no other --strip"):
        scorer.score(SIGNED, strip=["none", "html"])


def test_nothing_is_stripped_silently(scorer):
    with pytest.warns(UserWarning, match="a signature changed 2 of 3 texts, which left 1 without words"):
        plain, signed, empty = scorer.score_many([IMPOLITE, SIGNED, ONLY_QUOTED])
    assert (signed.text, signed.score, empty.label) == (SIGNED, pytest.approx(plain.score, abs=0.01), None)


@pytest.mark.parametrize(
    ("unread", "name"), [("🦀", "🦀"), (":tada:", ":tada:"), ("https://example.org/thanks", "a link")]
)
def test_what_the_scorer_cannot_read_has_no_effect_and_is_named(scorer, score, unread, name):
    result = scorer.score(f"{IMPOLITE} {unread}")
    assert result.score == scorer.score(IMPOLITE).score
    assert result.unusual.endswith(f"cannot read: {name}")
    assert (result.words[-1].text, result.words[-1].contribution) == (unread, 0)
    (alone,) = csv.DictReader(score(unread, "--format", "csv").splitlines())
    assert (alone["label"], alone["unusual"]) == ("", result.unusual)


def test_classify_strips_its_texts_too(run, options):
    plain, signed = records_of(run("classify", IMPOLITE, SIGNED, *options, "--json"))
    assert (signed["text"], signed["score"]) == (SIGNED, pytest.approx(plain["score"], abs=0.01))
    (kept,) = records_of(run("classify", SIGNED, *options, "--strip", "none", "--json"))
    assert kept["scored_text"] == SIGNED


def test_a_corpus_is_searched_in_its_own_words_and_keeps_the_originals(run):
    rows = [(f"<p>{text.replace(' ', '&nbsp;')}</p>--<br>Lamps Ltd", label) for text, label in ROWS]
    write_csv("mail.csv", [*rows, ("<p><br></p>", "polite")])
    write_csv("plain.csv")

    def ask(*arguments):
        return json.loads(run(*arguments, "--json"))

    assert ask("search", "lamps", "-c", "mail.csv", "--strip", "none")["n"] > 0
    info = ask("info", "-c", "mail.csv")
    assert f"changed {len(rows) + 1} of {len(rows) + 1} texts" in info["warnings"][0]
    assert [row["reason"] for row in info["skipped_rows"]] == ["has no text once stripped"]
    found = ask("search", "could you", "-c", "mail.csv")
    assert found["n"] == ask("search", "could you", "-c", "plain.csv")["n"] > 0
    assert (found["hits"][0]["columns"]["original_text"], "polite") in rows
    assert ask("search", "lamps", "-c", "mail.csv")["n"] == 0


def test_a_column_called_original_text_is_not_overwritten():
    frame = {
        "text": [f"<b>Lamp</b> {number}" for number in range(20)],
        "original_text": ["mine"] * 20,
        "label": ["a", "b"] * 10,
    }
    with pytest.warns(UserWarning, match="original_text_2"):
        study = polite_tui.from_frame(frame)
    (hit,) = study.search("lamp 7").hits
    assert hit.columns == {"original_text": "mine", "original_text_2": "<b>Lamp</b> 7"}
