import json
import sys
from pathlib import Path

import pytest

from tests.release.calls import (
    CORPUS,
    MODEL,
    TEXT_CALLS,
)
from tests.terminal import terminal


def test_commands_that_print_text(run):
    for line, expected in TEXT_CALLS.items():
        assert expected in run(*line.split()), line
    assert "**Please**" in Path("a.md").read_text()


def test_evaluate_keeps_its_rows(run):
    rows = json.loads(run("evaluate", *CORPUS.split(), "--json"))["rows"]
    assert {row["model"] for row in rows} >= {
        *("majority", "unigrams", "strategies", "clusters-politeness", "unigrams+strategies", "clusters"),
        *("unigrams+clusters-politeness", "clusters+strategies", "clusters-best", "context"),
    }


def test_the_cache_can_be_cleared(own_cache, run):
    run("strategies", *CORPUS.split())
    assert json.loads(run("cache", "clear", "--json"))["removed"] > 0


@pytest.mark.parametrize("start", ["plain.csv", "explore plain.csv", "-c plain.csv", "--corpus plain.csv"])
def test_every_way_to_name_the_explorers_corpus(run, start):
    assert "needs a terminal" in run(*start.split(), status=2)


def test_the_explorer_takes_its_flags(run):
    run("build", *CORPUS.split())
    flags = f"plain.csv {MODEL} --vectors vectors.bin --style-size 2"
    with terminal(sys.executable, "-m", "polite_tui", *flags.split()) as screen:
        screen.wait_for("please · 168 uses")
        screen.press("s", "vectors.bin")
        screen.press("\x11")
        assert screen.exit_status() == 0
