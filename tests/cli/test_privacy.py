"""What leaves a confidential corpus identifies no text, person or folder. The texts are model-written."""

import json
import random
from base64 import b64decode
from pathlib import Path

import pytest

from polite_tui.analysis.classify.scorer import read_scorer
from tests.support import write_csv

WORDS = "page table link draft photo list title note map source check fix move read mend undo".split()  # noqa: SIM905


@pytest.fixture
def encoder(model):
    return "--model", model, "--precision", "float32"


def reviews():
    rng, rows = random.Random(0), []
    for number in range(300):
        filler = " ".join(rng.sample(WORDS, 6))
        praise, score = rng.choice(
            [("Ask Sven Dubois.", 2), ("ask priya 55512.", 2), ("Thanks.", 1), ("", 0)]
        )
        rows.append((f"So {filler}. {praise}".strip(), score + rng.gauss(0, 0.5)))
        if number < 3:
            rows.append((f"My divorce hearing was late, {filler}.", -1))
    return rows


def test_a_saved_scorer_has_no_name_number_or_rare_phrase(run, encoder):
    write_csv("reviews.csv", reviews(), ("text", "score"))
    run("build", "-c", "reviews.csv", *encoder, "--save-scorer", "s")
    assert {"thanks", "so", "ask"} <= set(read_scorer(Path("s")).combined.phrases)
    secrets = ("sven", "dubois", "priya", "55512", "divorce")
    assert [word for word in secrets if word.encode() in Path("s").read_bytes().lower()] == []


@pytest.mark.parametrize("first", ["info", "build"])
def test_a_report_without_sentences_has_no_name_or_snippet(run, encoder, own_cache, first):
    write_csv("reviews.csv", reviews(), ("text", "score"))
    run(first, "-c", "reviews.csv", *encoder)
    asked = ("report", "-c", "reviews.csv", *encoder, "--force", "-o", "a.html")
    run(*asked)
    assert "Dubois" in Path("a.html").read_text()
    run(*asked, "--no-sentences")
    page = Path("a.html").read_text()
    page += b64decode(page.partition("text/csv;base64,")[2].partition('"')[0]).decode()
    assert [word for word in ("sven", "dubois", "priya", "55512", "e.g. “") if word in page.lower()] == []
    assert "may have a name or a number" in page


def test_a_report_on_two_files_of_one_name_has_no_folder(run, encoder):
    rows, sources = reviews(), []
    for folder, part in (("Ann's clinic", rows[:150]), ("secret", rows[150:])):
        Path(folder).mkdir()
        sources += ["-c", write_csv(f"{folder}/data.csv", part, ("text", "score"))]
    run("report", *sources, *encoder, "--by", "file", "--column", "file", "-o", "a.html")
    page = Path("a.html").read_text()
    assert "clinic" not in page
    assert "secret" not in page
    assert "-c 1-data.csv -c 2-data.csv" in page
    assert json.loads(run("info", *sources, "--json"))["name"] == "Ann's clinic/data.csv + secret/data.csv"
