"""The manual's commands run as written, on stand-ins for its corpora and with the tiny model."""

import io
import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas
import pytest

import polite_tui
from polite_tui.cli import MODULES
from tests.support import ROWS, SHARED, needs_shared, write_csv

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
}
STAND_INS = {
    "wikipedia": "mydata.csv",
    "stack-exchange": "big.csv",
    "casino": "deals.csv",
    "--quick": "--seed=0",
}
TEXTS = [text for text, _ in ROWS]


def commands_in(page):
    """A line with --scheduler needs a cluster, which tests/build/test_scheduler.py has."""
    script = "\n".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).replace("\\\n", " ")
    for name, value in re.findall(r'^(\w+)="(.*?)"', script, re.DOTALL | re.MULTILINE):
        script = script.replace(f"${name}", " ".join(value.split()))
    found = re.findall(r"(?:^|\| )polite-tui (.*?)(?: > \S+)?$", script, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in found if "--scheduler" not in line]


@pytest.fixture
def files(isolated):
    rng = np.random.default_rng(0)
    rows = [
        (
            text,
            round(rng.normal(label == "polite", 0.5), 2),
            *rng.choice(["a", "b"], 2),
            int(rng.integers(20, 60)),
        )
        for text, label in [
            *ROWS,
            *((text.replace("Could you", "Can you please"), "polite") for text in TEXTS[::8]),
        ]
    ]
    for name in ("mydata.csv", "big.csv", "replies.csv"):
        write_csv(name, rows, ("text", "score", "team", "shift", "age"))
    deals = [(text, score, 3 + round(2 * score), age) for text, score, *_, age in rows]
    write_csv("deals.csv", deals, ("text", "score", "partner_satisfaction", "age"))
    write_csv(
        "es_test_binary.csv", [(f"{row[0]} por favor", row[1] - 0.5) for row in rows], ("text", "score")
    )
    write_csv("requests_ja.csv", [(f"{n}を見ていただけますか", "ab"[n % 2]) for n in range(40)])
    turns = [(text, n // 4, f"p{n // 4}{n % 2}", n % 2) for n, text in enumerate(rng.permutation(TEXTS))]
    said = [(text, talk, role, n % 4) for n, (text, talk, _, role) in enumerate(turns)]
    write_csv("full_dialog.csv", said, ("Unit", "B2", "B4", "Turn"))
    people = {(talk, who, role, talk % 3) for _, talk, who, role in turns}
    write_csv("full_info.csv", sorted(people), ("B2", "B3", "B4", "B6"))
    write_csv("theirs.csv", [(2, "kind"), (3, "curt")], ("line", "code"))
    write_csv(
        "pairs.tsv",
        [
            ("you", "the", 3),
            ("you", "would", 1),
            ("a", "the", 2),
            ("俺", "僕", 2),
            ("俺", "私", 1),
            ("ぜ", "ぞ", 3),
        ],
        ("a", "b", "rating"),
        delimiter="\t",
    )
    write_csv(
        "pos.tsv",
        [
            (word, len(word) % 2)
            for word in sorted({each for text in TEXTS for each in re.findall(r"[a-z]{3,}", text)})
        ],
        ("word", "class"),
        delimiter="\t",
    )
    for name in ("lines.txt", "new.txt"):
        Path(name).write_text("\n".join(TEXTS))
    Path("utterances.txt").write_text(
        "\n".join(" ".join(rng.permutation(text.split())) for text in TEXTS * 3)
    )
    Path("interviews").mkdir()
    for name in ("call.vtt", "interviews/1.vtt"):
        cues = (
            f"00:{n:02}.000 --> 00:{n:02}.900\n<v {'Ada' if n % 2 else 'Ben'}>{TEXTS[n]}" for n in range(20)
        )
        Path(name).write_text("\n\n".join(["WEBVTT", *cues]))


def with_stand_ins(words, model):
    words = [STAND_INS.get(word, word) for word in words]
    words = [
        {
            "utterances.txt.xz": "utterances.txt",
            "aozora.txt.xz": "lines.txt",
            "men.tsv": "pairs.tsv",
            "stylistic_wordsim.csv": "pairs.tsv",
        }.get(word, word)
        for word in words
    ]
    if words[0] == "score" and "--scorer" not in words:
        return [*words, "--scorer", "english"]
    force = ["--force"] if "-o" in words else []
    return [*words, *force] if words[0] in ("style", "rewrite") else [*words, *force, "--model", model]


@pytest.mark.parametrize("name", sorted(name for name, page in PAGES.items() if commands_in(page)))
def test_the_commands_of_each_page(name, files, run, model, monkeypatch):
    run("codes", "add", "theirs.csv", "-c", "mydata.csv")
    for words in commands_in(PAGES[name]):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(b"Thanks!\n"))))
        if words[0] in MODULES:
            said = run(*with_stand_ins(words, model))
            assert said or Path(words[words.index("-o") + 1]).stat().st_size, words
        else:
            assert "needs a terminal" in run(*with_stand_ins(words, model), status=2), words


@needs_shared
def test_the_tour_from_two_files_to_a_study_a_table_and_a_figure(run, model):
    for name in ("full_dialog.csv", "full_info.csv"):
        shutil.copy(SHARED / "persuasion" / name, name)
    tour = PAGES["conversations.md"].partition("## Coordination")[0]
    *_, echoes = (run(*with_stand_ins(words, model)) for words in commands_in(tour))
    table = pandas.read_csv("turns.csv")
    assert (len(table), table["B6"].max()) == (20_932, 700)
    assert table["thank*"].sum() == table["text"].str.count(r"(?i)\bthank").sum()
    assert "<circle" in Path("thanks.svg").read_text()
    assert re.search(r"1 +0 +all .* \+[345]\.\d ", echoes)


def described_commands():
    """Map each command of the reference's table to its cell of options and its cell of JSON keys."""
    rows = re.findall(
        r"^\| `([a-z]+(?: [a-z]+)?)( .*?)?` \| .* \| (.*?) ?\|$", PAGES["reference.md"], re.MULTILINE
    )
    return {name: (usage, keys) for name, usage, keys in rows if name.split()[0] in MODULES}


def test_every_flag_that_the_reference_shows_is_offered(run):
    described = described_commands()
    assert {name.split()[0] for name in described} >= MODULES.keys() - {"explore", "cache"}
    for name, (usage, _) in described.items():
        offered = run(*name.split()[: 1 if name.startswith("figure") else 2], "--help")
        assert [flag for flag in re.findall(r"--[a-z-]+", usage) if flag not in offered] == [], name


def keys_in(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_in, value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


@pytest.mark.parametrize(
    ("line", "only_sometimes"),
    [
        ("info", {"n", "example"}),
        ("build", set()),
        ("overview", set()),
        ("search map", {"origin", "offset"}),
        ("similar thanks", set()),
        ("groups --by team --query map", set()),
        ("tree please", {"patterns", "contrast"}),
        ("patterns", set()),
        ("classify Thanks!", set()),
        ("export please", set()),
        ("strategies", set()),
        ("evaluate", set()),
    ],
)
def test_every_json_key_that_the_reference_shows_is_there(line, only_sometimes, files, run, model):
    shown = set(re.findall(r"`([a-z_0-9]+)`", described_commands()[line.split()[0]][1]))
    found = keys_in(json.loads(run(*line.split(), "-c", "mydata.csv", "--model", model, "--json")))
    assert shown
    assert shown - only_sometimes - found == set()


def test_a_contrast_has_the_keys_that_the_reference_shows(files, run):
    table = PAGES["reference.md"].partition("### A contrast")[2].partition("###")[0]
    shown = {
        key for cell in re.findall(r"^\| (`.*?) \|", table, re.MULTILINE) for key in re.findall(r"\w+", cell)
    }
    found = json.loads(run("compare", "thanks", "-c", "mydata.csv", "--cross", "big.csv", "--json"))
    assert shown - found.keys() == {"lost_codes", "suggestions"}


def test_the_programs_of_the_api(capsys):
    """They run with the real encoder, since they print what it finds in the sample."""
    programs = re.findall(r"```python\n(.*?)```", PAGES["api.md"], re.DOTALL)
    assert programs
    for program in programs:
        exec(program, {})
        assert "please" in capsys.readouterr().out


def test_work_can_be_kept_when_no_option_is_given():
    study = polite_tui.open_corpus()
    study.open_notes().change(study.search("please").subject, name="mine")
    study.save("a.study")
    study.save_scorer("a.scorer")
    assert polite_tui.load_scorer("a.scorer").encoder == polite_tui.Settings.model
    assert "mine" in Path("a.study").read_text()
