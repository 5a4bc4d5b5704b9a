import json
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from polite_tui.analysis.clusters import parallel
from polite_tui.export.records import tree_record
from polite_tui.workspace.trees import WordTree
from tests.support import ROWS, write_csv

KILLED_AT = """
import os, signal, sys
from polite_tui import Settings, open_corpus
def progress(stage, done, total):
    if stage == sys.argv[3] and done:
        os.kill(os.getpid(), signal.SIGKILL)
settings = Settings(model=sys.argv[2], precision="float32", device="cpu")
open_corpus(sys.argv[1], settings=settings).build(progress)
"""


def built(recipe, warn=pytest.fail):
    workspace = recipe.open(warn)
    workspace.build()
    return workspace


def trees(workspace):
    return [tree_record(WordTree(workspace, word)) for word in ("please", "you", "map", "?")]


@pytest.fixture
def expected(workspace):
    return trees(workspace)


@pytest.fixture
def grown(monkeypatch):
    """The words whose trees are grown from now on."""
    words, grow = [], parallel.grow_tree
    monkeypatch.setattr(
        parallel, "grow_tree", lambda uses, growth: words.append(uses.word) or grow(uses, growth)
    )
    return words


def test_a_warm_start_computes_nothing_and_imports_nothing_heavy(workspace, options):
    script = (
        "import sys, polite_tui.tui.app, polite_tui.cli as c\ntry: c.main()\nfinally: print(*sys.modules)"
    )
    for command in (["build"], ["tree", "please"], ["patterns"], ["export", "please"]):
        done = subprocess.run(
            [sys.executable, "-c", script, *command, *options], capture_output=True, text=True
        )
        assert done.returncode == 0
        assert not {"torch", "transformers", "sklearn", "scipy", "numba"} & set(
            done.stdout.splitlines()[-1].split()
        )


@pytest.mark.parametrize("stage", ["Embedding", "Growing trees"])
def test_a_killed_build_resumes_and_gives_the_same_trees(expected, own_cache, recipe, grown, stage):
    done = subprocess.run([sys.executable, "-c", KILLED_AT, recipe.source, recipe.settings.model, stage])
    assert done.returncode == -signal.SIGKILL
    resumed = built(recipe)
    assert resumed.embedder.embedded < len(ROWS)
    assert ("please" in grown) == (stage == "Embedding")
    assert trees(resumed) == expected


def test_two_processes_share_one_cache(expected, own_cache, options, recipe):
    command = [sys.executable, "-m", "polite_tui", "build", "--json", *options]
    both = [
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) for _ in range(2)
    ]
    (out, err), (other_out, other_err) = (process.communicate() for process in both)
    assert "Warning" not in err + other_err
    assert json.loads(out)["clusters"] == json.loads(other_out)["clusters"]
    after = built(recipe)
    assert (after.embedder.embedded, trees(after)) == (0, expected)


@pytest.mark.parametrize(
    ("change", "embeds", "grows"),
    [
        ({"assign": "nearest"}, False, False),
        ({"min_count": 20}, False, False),
        ({"seed": 7}, False, True),
        ({"layers": "1"}, True, True),
    ],
)
def test_a_changed_setting_recomputes_only_what_depends_on_it(
    own_cache, recipe, grown, change, embeds, grows
):
    built(recipe)
    grown.clear()
    again = built(replace(recipe, settings=replace(recipe.settings, **change)))
    assert (bool(again.embedder.embedded), bool(grown)) == (embeds, grows)


def test_an_edited_corpus_costs_one_embedding_and_is_never_stale(workspace, recipe, tmp_path):
    mine = replace(recipe, source=str(write_csv(tmp_path / "mine.csv")))
    assert list(WordTree(built(mine), "thanks").root.counts) == ["impolite", "polite"]
    swapped = [(text, {"polite": "impolite", "impolite": "polite"}[label]) for text, label in ROWS]
    write_csv(mine.source, [*swapped, ("One more row.", "polite")])
    edited = built(mine)
    assert (edited.embedder.embedded, WordTree(edited, "thanks").root.label) == (1, "impolite")


def test_a_cached_corpus_is_the_corpus_as_read(recipe):
    rows = [*((text, n / 7) for n, (text, _) in enumerate(ROWS)), ("bad", "x")]
    scored = replace(recipe, source=write_csv("scored.csv", rows, ("text", "score")))
    read, cached = (scored.open(pytest.fail).corpus for _ in range(2))
    assert read.skipped
    np.testing.assert_equal(vars(cached), vars(read))


def test_a_cache_cleared_under_an_open_workspace_is_filled_again(own_cache, recipe):
    workspace = built(recipe)
    before = WordTree(workspace, "please").root.counts
    workspace.store.clear()
    assert WordTree(workspace, "please").root.counts == before


def test_a_cache_folder_that_cannot_be_made_gives_one_warning(expected, own_cache, recipe):
    own_cache.write_text("a file is in the way")
    warnings = []
    assert trees(built(recipe, warnings.append)) == expected
    assert len(warnings) == 1


def test_a_model_that_does_not_know_the_language_gets_a_warning(recipe):
    warnings = []
    built(
        replace(recipe, source=write_csv("ru.csv", [(f"Привет мир {n}", "ab"[n % 2]) for n in range(20)])),
        warnings.append,
    )
    assert "unknown to" in warnings[0]
