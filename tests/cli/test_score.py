import csv
import hashlib
import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save

import polite_tui
from polite_tui.analysis.classify.scorer import (
    MULTILINGUAL_SCORER,
    PROBE,
    READY_SCORER,
    read_scorer,
    write_scorer,
)
from polite_tui.analysis.encoder.encoder import Encoder
from polite_tui.build.answers import scorer_of
from tests.support import IMPOLITE, POLITE, ROWS, save_model, write_csv

LONG = "Thanks a lot! Please stop. Why did you break it?"


@pytest.fixture
def score(run, options):
    run("build", *options, "--save-scorer", "own.scorer")
    return lambda *more, **how: run("score", "--scorer", "own.scorer", "--precision", "float32", *more, **how)


def rows_of(path):
    with open(path, newline="") as file:
        return list(csv.reader(file))


def test_a_saved_scorer_gives_the_explorers_verdict_and_classifys_keys(run, options, score):
    built = json.loads(run("classify", IMPOLITE, *options, "--classifier", "combined", "--json"))
    saved = json.loads(score(IMPOLITE, "--json"))
    assert saved["score"] == pytest.approx(built["score"], abs=0.01)
    assert saved.keys() >= built.keys() | {"columns", "sentences", "unusual"}
    assert polite_tui.load_scorer("own.scorer", precision="float32").score(IMPOLITE).score == saved["score"]


def test_a_long_text_is_scored_by_sentence_too(score):
    long, alone = map(json.loads, score(LONG, "Please stop.", "--json").splitlines())
    assert [LONG[each["start"] : each["end"]] for each in long["sentences"]] == [
        *("Thanks a lot!", "Please stop.", "Why did you break it?")
    ]
    assert long["sentences"][1]["score"] == pytest.approx(alone["score"], abs=0.01)
    assert alone["sentences"] == []
    assert "Please stop." in score(LONG)


def test_every_row_and_column_is_kept_and_no_name_is_overwritten(score):
    header = ["id", "text", "Score", "team"]
    rows = [["1", POLITE, "5", "a"], ["2", "", "4", "b"], ["3", "two\nlines", "", "a"], ["4", LONG, "-1", ""]]
    score("--file", write_csv("in.csv", rows, header), "-o", "out.csv")
    heading, *written = rows_of("out.csv")
    assert [row[:4] for row in (heading, *written)] == [header, *rows]
    assert heading[4:8] == ["label_2", "score_2", "p_impolite_2", "p_polite_2"]
    assert (written[0][4], set(written[1][4:-1])) == ("polite", {""})
    assert written[3][-3] in ("Please stop.", "Why did you break it?")
    assert "already exists" in score("--file", "in.csv", "-o", "out.csv", status=2)


@pytest.mark.parametrize("command", ["score", "classify"])
def test_a_row_with_more_cells_than_the_header_loses_none(run, options, score, command):
    write_csv("in.csv", [("1", POLITE), ("2", "Well", " fix it", "now"), ("3", IMPOLITE, "")], ("id", "text"))
    ask = score if command == "score" else lambda *more: run("classify", *options, *more)
    rows = list(csv.DictReader(ask("-f", "in.csv").splitlines()))
    assert [(row["text"], row["extra_cells"], bool(row["label"])) for row in rows] == [
        (POLITE, "", True),
        ("Well", "fix it | now", False),
        (IMPOLITE, "", True),
    ]
    record = json.loads(ask("-f", "in.csv", "--json").splitlines()[1])
    assert (record["text"], record["columns"]) == ("Well", {"id": "2", "extra_cells": "fix it | now"})


@pytest.mark.parametrize("output", ["out.csv", "out.tsv", "out.jsonl", "out.xlsx"])
@pytest.mark.parametrize("rows", [ROWS[:40], [row for row in ROWS[:8] if row[1] == "polite"]])
def test_the_output_opens_as_a_corpus_with_no_option(run, score, output, rows):
    table = [(text, label, "mine", "later") for text, label in rows]
    score(
        "-f",
        write_csv("in.csv", table, ("reply", "team", "label", "split")),
        "--column",
        "reply",
        "-o",
        output,
    )
    groups = json.loads(run("groups", "--by", "team", "-c", output, "--json"))["groups"]
    assert {each["name"]: each["mean"] > 0 for each in groups} == {name: name == "polite" for _, name in rows}


@pytest.mark.parametrize("force", [[], ["--force"]])
@pytest.mark.parametrize("output", ["in.csv", "link.csv", "own.scorer"])
def test_score_never_replaces_its_file_or_its_scorer(score, output, force):
    Path("link.csv").symlink_to(write_csv("in.csv"))
    before = Path(output).read_bytes()
    message = score("-f", "in.csv", "-o", output, "--format", "csv", *force, status=2)
    assert "is read as an input" in message
    assert "--force" not in message
    assert Path(output).read_bytes() == before


def test_score_never_replaces_the_file_on_its_standard_input():
    before = Path(write_csv("in.csv")).read_bytes()
    with open("in.csv") as file:
        command = [sys.executable, "-m", "polite_tui", "score", "-o", "in.csv", "--force"]
        result = subprocess.run(command, stdin=file, capture_output=True, text=True)
    assert "is read as an input" in result.stderr
    assert Path("in.csv").read_bytes() == before


@pytest.mark.parametrize("output", ["texts.txt", "labels.txt", "encoder/model.safetensors"])
def test_a_scorer_is_never_saved_over_what_it_learns_from(run, model, output):
    Path("texts.txt").write_text("\n".join(text for text, _ in ROWS))
    Path("labels.txt").write_text("\n".join(label for _, label in ROWS))
    shutil.copytree(model, "encoder")
    before = Path(output).read_bytes()
    corpus = "-c", "texts.txt", "--labels-file", "labels.txt", "--model", "encoder"
    assert "is read as an input" in run("build", *corpus, "--save-scorer", output, "--force", status=2)
    reading, settings = polite_tui.Reading(labels_file="labels.txt"), polite_tui.Settings(model="encoder")
    study = polite_tui.open_corpus("texts.txt", reading=reading, settings=settings)
    with pytest.raises(polite_tui.PoliteError, match="is read as an input"):
        study.save_scorer(output, overwrite=True)
    assert Path(output).read_bytes() == before


def test_a_scorer_of_many_labels(run, options):
    rows = [(text, text.split()[0].strip("!").lower()) for text, _ in ROWS]
    run("build", "-c", write_csv("three.csv", rows), *options[2:], "--save-scorer", "s")
    run("score", "--scorer", "s", "-f", "three.csv", "-o", "out.csv")
    assert all(row[1] == row[2] for row in rows_of("out.csv")[1:])
    assert json.loads(run("info", "-c", "out.csv", "--json"))["labels"] == {
        "hi": 60,
        "please": 120,
        "thanks": 60,
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"{POLITE}\n\n{IMPOLITE}\n"),
        ("b.txt", f"__label__x {POLITE}\n__label__y\n__label__y {IMPOLITE}\n"),
        ("c.txt", f"id\ttext\n1\t{POLITE}\n2\t\n3\t{IMPOLITE}\n"),
        ("d.jsonl", f'{{"text": "{POLITE}"}}\nbroken\n{{"text": "{IMPOLITE}"}}\n'),
    ],
)
def test_other_formats(score, name, content):
    Path(name).write_text(content)
    results = list(map(json.loads, score("-f", name, "--json").splitlines()))
    assert [(each["label"], each["score"] is None) for each in results] == [
        *(("polite", False), (None, True), ("impolite", False))
    ]


def test_an_interrupted_run_leaves_no_file_and_loses_no_embedding(own_cache, score, monkeypatch):
    Path("in.txt").write_text("".join(f"Please fix page {number}\n" for number in range(300)))
    embedded, real, stop_after = [], Encoder.batches, [128]

    def counting(self, texts, *more, **options):
        if len(embedded) >= stop_after[0]:
            raise KeyboardInterrupt
        embedded.extend(text for text in texts if text != PROBE)
        return real(self, texts, *more, **options)

    monkeypatch.setattr(Encoder, "batches", counting)
    score("-f", "in.txt", "-o", "out.csv", status=130)
    assert {path.name for path in Path().iterdir() if path.is_file()} == {"in.txt", "own.scorer"}
    stop_after[0] = 1000
    score("-f", "in.txt", "-o", "out.csv")
    assert (len(embedded), len(rows_of("out.csv"))) == (300, 301)


def test_a_damaged_file_is_refused(score):
    whole = Path("own.scorer").read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in (3, 40, 2000, len(whole) - 99)]
    for data in (b"", whole[:-1], b"text,label\n", save({"a": np.ones(2)}), *flipped):
        Path("own.scorer").write_bytes(data)
        assert "is no scorer, or it is damaged" in score("hi", status=2)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("weights", lambda array: array.view(np.int32)),
        ("centre", lambda array: array.view(np.uint32)),
        ("bias", lambda array: array.view(np.int64)),
        ("probe", lambda array: array.view(np.int16)),
        ("centre", lambda array: array.reshape(2, -1)),
        ("probe", np.ravel),
    ],
)
def test_a_header_that_gives_the_same_bytes_another_type_or_shape_is_refused(name, change):
    arrays = load_file(READY_SCORER)
    Path("changed").write_bytes(save(arrays | {name: change(arrays[name])}))
    with pytest.raises(polite_tui.PoliteError, match="is no scorer, or it is damaged"):
        polite_tui.load_scorer("changed")


def write_by_hand(study, version):
    """Version 1, spelt out without the product's writer: it must open in every release."""
    about = {"format": "polite-tui scorer", "version": version, "credit": "", "revision": "", "layers": "1-2"}
    about |= {"encoder": study.settings.model, "labels": ["no", "yes"], "polar": True, "padding": 20}
    about |= {"most_words": 40, "most_unknown": 0.5, "most_symbols": 0.2, "phrases": [" please", "stop . "]}
    arrays = {
        "about": np.frombuffer(json.dumps(about).encode(), np.uint8),
        "bias": np.array([0, 0.25]),
        "centre": np.zeros(32, np.float32),
        "probe": study.embedder.of_typed(["Could you please look at this again? Thanks!"])[0],
        "weights": np.array([[0, -1], [0, -2], *[[0, 0]] * 32], np.float32),
    }
    checksum = hashlib.sha256(b"".join(array.tobytes() for array in arrays.values())).digest()
    Path("by-hand").write_bytes(save(arrays | {"sha256": np.frombuffer(checksum, np.uint8)}))
    return "by-hand"


def test_version_1_opens_and_a_newer_one_is_refused(study):
    assert polite_tui.load_scorer(write_by_hand(study, 1)).score("Please stop.").score == -2.75
    with pytest.raises(polite_tui.PoliteError, match=r"version 3.*Upgrade"):
        polite_tui.load_scorer(write_by_hand(study, 3))


def test_on_another_machine_the_encoder_may_be_elsewhere_but_not_another(run, options, model, tmp_path):
    shutil.copytree(model, "here")
    run("build", *options, "--model", "here", "--save-scorer", "s")
    Path("here").rename("there")
    assert "There is no folder" in run("score", "hi", "--scorer", "s", status=2)
    assert "polite" in run("score", POLITE, "--scorer", "s", "--model", "there")
    other = save_model(tmp_path / "other", hidden_act="relu")
    assert "is not the encoder" in run("score", "hi", "--scorer", "s", "--model", other, status=2)


def test_the_ready_scorer_needs_no_corpus(run):
    ready = read_scorer(READY_SCORER)
    assert READY_SCORER.stat().st_size < 5e6
    assert "CC BY 4.0" in ready.credit
    assert max(len(phrase.split()) for phrase in ready.combined.phrases) == 3
    texts = ("Thanks! Could you take a look?", "Why did you break it?", "table", "¿Podrías revisarlo mañana?")
    kind, curt, neutral, foreign = map(
        json.loads, run("score", *texts, "--scorer", "english", "--json").splitlines()
    )
    assert [each["label"] for each in (kind, curt, neutral)] == ["polite", "impolite", "neutral"]
    assert [bool(each["unusual"]) for each in (kind, curt, neutral, foreign)] == [False, False, False, True]
    assert "--scorer multilingual" in foreign["unusual"]


def test_the_multilingual_scorer_opens_by_name_and_has_no_english_wording(run):
    assert "CC BY 4.0" in polite_tui.load_scorer("multilingual").credit
    combined = read_scorer(MULTILINGUAL_SCORER).combined
    assert combined.phrases == []
    assert combined.norms.why_unusual(["podrías", "revisarlo", "?"], combined.rows) is None
    assert "Give english, multilingual, or a file" in run("score", "hola", "--scorer", "multi", status=2)


def test_a_saved_scorer_without_phrases_scores_by_tone_alone(study):
    scorer = scorer_of(study)
    combined = scorer.combined
    linear = replace(combined.linear, weights=combined.linear.weights[len(combined.phrases) :])
    write_scorer(replace(scorer, combined=replace(combined, phrases=[], linear=linear)), Path("tone"))
    result = polite_tui.load_scorer("tone", precision="float32").score(POLITE)
    assert (result.wording, result.phrases) == (0, [])
    assert result.score == pytest.approx(result.bias + result.tone)
    assert result.tone != 0
