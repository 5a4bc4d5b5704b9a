import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import AWKWARD, IMPOLITE, POLITE, ROWS, write_csv

COMMAND = [sys.executable, "-m", "polite_tui"]


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        (["info"], "items labels splits skipped"),
        (["build"], "words clusters embedded seconds"),
        (["tree", "please"], "word root"),
        (["classify", POLITE], "text label probabilities score bias words"),
        (["patterns"], "id word n purity held_out_n held_out_accuracy q confirmed"),
        (["strategies"], "name n shares"),
        (["evaluate"], "word_accuracy rows"),
    ],
)
def test_the_json_contract_and_the_plain_form(run, options, command, keys):
    record = json.loads(run(*command, *options, "--json"))
    assert set(keys.split()) <= set(record[0] if isinstance(record, list) else record)
    assert not run(*command, *options).startswith(("{", "["))


def test_tree_nodes(run, options):
    root = json.loads(run("tree", "PLEASE", *options, "--json"))["root"]
    assert (root["n"], root["counts"], root["purity"], root["gain"]) == (
        168,
        {"impolite": 84, "polite": 84},
        0.5,
        1,
    )
    assert (root["p"], root["chance_gain"] < 0.2) == (0.005, True)
    assert [(leaf["id"], leaf["children"], leaf["verdict"]) for leaf in root["children"]] == [
        (f"please_{n}", [], "confirmed") for n in range(2)
    ]


def test_evaluate_has_every_row(run, options, corpus_file):
    rows = json.loads(
        run("evaluate", *options, "--cross", corpus_file, "--folds", 2, "--fine-tune", "--json")
    )["rows"]
    by_name = {row["model"]: row for row in rows}
    assert set(by_name) == {
        *("majority", "unigrams", "strategies", "clusters-politeness", "unigrams+strategies", "clusters"),
        *("unigrams+clusters-politeness", "clusters+strategies", "fine-tuned", "clusters-best", "context"),
        *("clusters-nearest", "combined"),
    }
    assert [by_name["context"][key] for key in ("features", "test", "cross", "cv")] == [32, 1, 1, 1]
    assert by_name["majority"]["test"] == 0.5
    assert all(row["test"] == row["cross"] and row["published"] is None for row in rows)


def test_classified_words_index_the_text_and_no_escape_reaches_the_terminal(run, options):
    results = [json.loads(line) for line in run("classify", *AWKWARD, *options, "--json").splitlines()]
    assert [result["text"] for result in results] == AWKWARD
    assert all(r["text"][w["start"] : w["end"]] == w["text"] for r in results for w in r["words"])
    assert "\x1b" not in run("classify", *AWKWARD, *options)


@pytest.mark.parametrize("name", ["lines.txt", "table.csv"])
def test_a_file_gives_one_row_for_each_of_its_rows(run, options, name):
    texts = [POLITE, "", IMPOLITE]
    Path("lines.txt").write_bytes("\r\n".join(texts).encode("utf-8-sig"))
    write_csv("table.csv", enumerate(texts), ("id", "Text"))
    rows = csv.DictReader(io.StringIO(run("classify", "--file", name, *options)))
    assert [(row["text"], row["label"]) for row in rows] == list(
        zip(texts, ["polite", "", "impolite"], strict=True)
    )


@pytest.mark.parametrize("classifier", ["combined", "context", "clusters"])
def test_csv_and_json_give_the_same_verdict(run, options, classifier):
    command = ("classify", POLITE, "--classifier", classifier, *options)
    (row,) = csv.DictReader(io.StringIO(run(*command, "--format", "csv")))
    record = json.loads(run(*command, "--json"))
    assert float(row["score"]) == round(record["score"], 4)
    assert float(row["p_polite"]) == round(record["probabilities"]["polite"], 4)


def test_standard_input_streams_and_a_closed_pipe_ends_it_quietly(built, options):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "classify", "--json", *options], **pipes, text=True) as process:
        print(POLITE, file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["label"] == "polite"
        process.stdout.close()
        print(POLITE, file=process.stdin, flush=True)
        assert (process.stderr.read(), process.wait()) == ("Loading the model…\n", 0)


def test_export_never_overwrites_unasked(run, options):
    Path("a.md").write_text("mine")
    assert "--force" in run("export", "please", "-o", "a.md", *options, status=2)
    assert Path("a.md").read_text() == "mine"
    run("export", "please", "-o", "a.md", "--force", *options)
    assert "**Please**" in Path("a.md").read_text()
    assert len(json.loads(run("export", "--patterns", "--format", "json", *options))["clusters"]) > 10


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["tree", "plaese"], "Did you mean: please"),
        (["tree", "map", "--min-count", "100"], "--min-count"),
        (["export", "please_9"], "the last is please_1"),
        (["export"], "what to export"),
        (["export", "please", "-o", "nowhere/a.md"], "Cannot write"),
        (["export", "--marked"], "No cluster"),
        (["patterns", "--label", "rude"], "impolite, polite"),
        (["evaluate", "--folds", "1"], "--folds cannot be 1"),
        (["classify", "--file", "missing.txt"], "no file"),
        (["info", "--text-column", "body"], "'text', 'label'"),
        (["info", "--encoding", "klingon"], "klingon"),
        (["build", "--min-count", "0"], "1 or more"),
        (["build", "--min-count", "9999"], "No word has"),
    ],
)
def test_a_mistake_is_a_message_with_status_2(run, options, command, message):
    assert message in run(*command, *options, status=2)


def test_a_first_argument_that_is_no_command_is_a_corpus(run, corpus_file):
    assert "no corpus or file 'missing.csv'" in run("missing.csv", status=2)
    assert "needs a terminal" in run(corpus_file, status=2)
    assert "patterns" in run("pattern", status=2)


def test_cache_commands(own_cache, run, options):
    assert json.loads(run("build", *options, "--json"))["embedded"] == len(ROWS)
    assert json.loads(run("cache", "info", "--json"))["entries"]["vectors"] == len(ROWS)
    run("cache", "clear")
    assert json.loads(run("cache", "info", "--json"))["entries"] == {}


def test_version_and_shell_completion(run):
    assert run("--version").startswith("polite-tui 0.")
    for words, offered in (("polite-tui ev", "evaluate"), ("polite-tui tree --mi", "--min-count")):
        asking = {
            "_POLITE_TUI_COMPLETE": "complete_bash",
            "COMP_WORDS": words,
            "COMP_CWORD": str(words.count(" ")),
        }
        assert (
            offered in subprocess.run(COMMAND, env=os.environ | asking, capture_output=True, text=True).stdout
        )
