"""The texts here are model-written."""

import csv
import json

import pytest

import polite_tui
from tests.support import IMPOLITE, POLITE, ROWS, write_csv

SIGNED = f"{IMPOLITE}\n\n-- \n{POLITE}"
MARKED_UP = f"<p>{IMPOLITE}</p>"
ONLY_QUOTED = f"> {POLITE}"
BOTH = ("--strip", "html", "--strip", "replies")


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
    rows = list(csv.DictReader(score("-f", "in.csv", *BOTH).splitlines(keepends=True)))
    assert [row["text"] for row in rows] == texts
    assert [row["scored_text"] for row in rows] == [IMPOLITE] * 3 + [""]
    assert [row["score"] for row in rows] == [rows[0]["score"]] * 3 + [""]
    assert [row["unusual"] for row in rows] == [""] * 4
    (record,) = records_of(score(MARKED_UP, *BOTH, "--json"))
    assert (record["text"], record["scored_text"]) == (MARKED_UP, IMPOLITE)
    assert all(IMPOLITE[word["start"] : word["end"]] == word["text"] for word in record["words"])


def test_without_the_option_a_text_is_flagged_and_one_warning_names_it(scorer):
    with pytest.warns(UserWarning, match="--strip") as caught:
        plain, signed, _, marked_up = scorer.score_many([IMPOLITE, SIGNED, SIGNED, MARKED_UP])
    assert plain.unusual is None
    assert "--strip replies" in signed.unusual
    assert "--strip html" in marked_up.unusual
    replies, html = (str(each.message) for each in caught)
    assert "2 of 4. Give --strip replies" in replies
    assert "1 of 4. Give --strip html" in html


def test_nothing_is_stripped_silently(scorer):
    with pytest.warns(UserWarning, match="--strip replies changed 2 of 3 texts, and left 1 without words"):
        plain, signed, empty = scorer.score_many([IMPOLITE, SIGNED, ONLY_QUOTED], strip="replies")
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
    plain, signed = records_of(run("classify", IMPOLITE, SIGNED, *options, "--strip", "replies", "--json"))
    assert (signed["text"], signed["score"]) == (SIGNED, pytest.approx(plain["score"], abs=0.01))
    (flagged,) = records_of(run("classify", SIGNED, *options, "--json"))
    assert "--strip replies" in flagged["unusual"]


def test_a_corpus_is_searched_in_its_own_words_and_keeps_the_originals(run):
    rows = [(f"<p>{text.replace(' ', '&nbsp;')}</p>--<br>Lamps Ltd", label) for text, label in ROWS]
    write_csv("mail.csv", [*rows, ("<p><br></p>", "polite")])
    write_csv("plain.csv")

    def ask(*arguments):
        return json.loads(run(*arguments, "--json"))

    warned = " ".join(ask("info", "-c", "mail.csv")["warnings"])
    assert (warned.count("--strip html"), warned.count("--strip replies")) == (1, 1)
    info = ask("info", "-c", "mail.csv", *BOTH)
    assert f"changed {len(rows) + 1} of {len(rows) + 1} texts" in info["warnings"][0]
    assert [row["reason"] for row in info["skipped_rows"]] == ["has no text once stripped"]
    found = ask("search", "could you", "-c", "mail.csv", *BOTH)
    assert found["n"] == ask("search", "could you", "-c", "plain.csv")["n"] > 0
    assert (found["hits"][0]["columns"]["original_text"], "polite") in rows
    assert ask("search", "lamps", "-c", "mail.csv", *BOTH)["n"] == 0


def test_a_column_called_original_text_is_not_overwritten():
    frame = {
        "text": [f"<b>Lamp</b> {number}" for number in range(20)],
        "original_text": ["mine"] * 20,
        "label": ["a", "b"] * 10,
    }
    with pytest.warns(UserWarning, match="original_text_2"):
        study = polite_tui.from_frame(frame, reading=polite_tui.Reading(strip="html"))
    (hit,) = study.search("lamp 7").hits
    assert hit.columns == {"original_text": "mine", "original_text_2": "<b>Lamp</b> 7"}
