import json
import shutil
import signal
import subprocess
import sys
from dataclasses import asdict, replace

import numpy as np
import pytest

from polite_tui.analysis.classify import training
from polite_tui.analysis.clusters import grow
from polite_tui.analysis.encoder import hardware
from polite_tui.build import kinds
from polite_tui.build.embedder import Embedder
from polite_tui.build.kinds import open_store
from polite_tui.present.records import tree_record
from polite_tui.questions.classify import map_word
from polite_tui.questions.growing import find_tree
from polite_tui.questions.vocabulary import Vocabulary
from polite_tui.study import Study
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


def build(recipe, warn=pytest.fail):
    study = Study.open(recipe, warn)
    study.build()
    return study


def trees(study):
    return [tree_record(find_tree(study.build(), word)) for word in ("please", "you", "map", "?")]


@pytest.fixture
def expected(study):
    return trees(study)


@pytest.fixture
def grown(monkeypatch):
    """The words whose trees are grown from now on."""
    words, real = [], training.grow_tree
    monkeypatch.setattr(
        training, "grow_tree", lambda uses, growth: words.append(uses.word) or real(uses, growth)
    )
    return words


def test_a_warm_start_computes_nothing_and_imports_nothing_heavy(built, options):
    script = (
        "import sys, polite_tui.tui.app, polite_tui.cli as c\ntry: c.main()\nfinally: print(*sys.modules)"
    )
    for command in (["build"], ["tree", "please"], ["patterns"], ["export", "please"], ["contrasts"]):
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
    resumed = build(recipe)
    assert resumed.embedder.embedded < len(ROWS)
    assert (len(grown) == len(resumed.build().model.routers.words)) == (stage == "Embedding")
    assert trees(resumed) == expected


def test_two_processes_share_one_cache(expected, own_cache, options, recipe):
    command = [sys.executable, "-m", "polite_tui", "build", "--json", *options]
    both = [
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) for _ in range(2)
    ]
    (out, err), (other_out, other_err) = (process.communicate() for process in both)
    assert "Warning" not in err + other_err
    assert json.loads(out)["clusters"] == json.loads(other_out)["clusters"]
    after = build(recipe)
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
    build(recipe)
    grown.clear()
    again = build(replace(recipe, settings=replace(recipe.settings, **change)))
    assert (bool(again.embedder.embedded), bool(grown)) == (embeds, grows)


def test_an_edited_corpus_costs_one_embedding_and_is_never_stale(built, recipe, tmp_path):
    mine = replace(recipe, source=str(write_csv(tmp_path / "mine.csv")))
    assert list(find_tree(build(mine).build(), "thanks").root.counts) == ["impolite", "polite"]
    swapped = [(text, {"polite": "impolite", "impolite": "polite"}[label]) for text, label in ROWS]
    write_csv(mine.source, [*swapped, ("One more row.", "polite")])
    edited = build(mine)
    assert (edited.embedder.embedded, find_tree(edited.build(), "thanks").root.label) == (1, "impolite")


def test_a_cached_corpus_is_the_corpus_as_read(recipe):
    rows = [*((text, n / 7) for n, (text, _) in enumerate(ROWS)), ("bad", "x")]
    scored = replace(recipe, source=write_csv("scored.csv", rows, ("text", "score")))
    read, cached = (Study.open(scored, pytest.fail).as_read for _ in range(2))
    assert read.skipped
    np.testing.assert_equal(asdict(cached), asdict(read))


def test_a_cache_cleared_under_an_open_corpus_costs_no_tree_and_is_filled_again(own_cache, recipe, grown):
    study = build(recipe)
    before, embedded = trees(study), study.embedder.embedded
    grown.clear()
    study.store.clear()
    assert (trees(study), grown, study.embedder.embedded) == (before, [], embedded)
    assert len(map_word(find_tree(study.build(), "please")).points) == len(ROWS)


def test_trees_that_grow_back_differently_get_their_own_evidence(own_cache, recipe, monkeypatch):
    study = build(recipe)
    study.store.remove(name for name in study.store.key_names() if name.startswith("forest:"))
    monkeypatch.setattr(grow, "max_depth", lambda frequency: 0)
    root = find_tree(build(recipe).build(), "please").root
    assert (root.children, root.evidence.n, root.evidence.confirmed) == ((), 72, False)


def test_opening_a_corpus_builds_nothing(own_cache, recipe, grown):
    study = Study.open(recipe, pytest.fail)
    assert not study.is_cached()
    assert Vocabulary(study).get("please").gain is None
    assert (study.embedder.embedded, grown) == (0, [])
    study.build()
    assert Study.open(recipe, pytest.fail).is_cached()


def test_a_new_format_of_one_kind_keeps_the_vectors(own_cache, recipe, grown, monkeypatch):
    build(recipe)
    grown.clear()
    for name in ("CORPUS", "FOREST"):
        monkeypatch.setattr(kinds, name, replace(getattr(kinds, name), version=99))
    assert (build(recipe).embedder.embedded, "please" in grown) == (0, True)


def test_a_temporary_file_that_cannot_be_written_is_explained(own_cache, options):
    command = ["sh", "-c", 'ulimit -f 100; exec "$@"', "sh", sys.executable, "-m", "polite_tui", "build"]
    done = subprocess.run([*command, *options], capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "set TMPDIR" in done.stderr


def test_model_folders_with_equal_sizes_and_times_are_told_apart(recipe, model, tmp_path):
    copy, other = (shutil.copytree(model, tmp_path / name) for name in ("copy", "other"))
    weights = other / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4] + bytes(4))
    shutil.copystat(model / weights.name, weights)
    embedders = (
        Embedder(replace(recipe.settings, model=str(f)), open_store(pytest.fail))
        for f in (model, copy, other)
    )
    original, copied, changed = (embedder.prepare().key for embedder in embedders)
    assert original == copied != changed


def test_auto_precision_follows_the_device_in_use(own_cache, recipe, monkeypatch):
    settings = replace(recipe.settings, precision="auto")

    def encoder_where_best_is(precision):
        monkeypatch.setattr(hardware, "pick_precision", lambda wanted, device: precision)
        embedder = Embedder(settings, open_store(pytest.fail))
        embedder.embed([f"A new text for {precision}."])
        return embedder.load()

    assert encoder_where_best_is("bfloat16").precision == "bfloat16"
    assert encoder_where_best_is("float32").precision == "float32"


def test_a_cache_folder_that_cannot_be_made_gives_one_warning(expected, own_cache, recipe):
    own_cache.write_text("a file is in the way")
    warnings = []
    assert trees(build(recipe, warnings.append)) == expected
    assert len(warnings) == 1


def test_a_model_that_does_not_know_the_language_gets_a_warning(recipe):
    warnings = []
    build(
        replace(recipe, source=write_csv("ru.csv", [(f"Привет мир {n}", "ab"[n % 2]) for n in range(20)])),
        warnings.append,
    )
    assert "unknown to" in warnings[0]
