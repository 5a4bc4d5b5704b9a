import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from polite_tui import PoliteError, Reading, Settings
from polite_tui.workspace.history import History, Place
from polite_tui.workspace.notebook import Note, Notebook
from polite_tui.workspace.patterns import find_patterns
from polite_tui.workspace.recipe import Recipe
from polite_tui.workspace.trees import Cluster, WordTree, find_clusters
from tests.support import write_csv


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data"


@pytest.fixture
def cluster(workspace):
    return find_clusters(workspace, "please_0")[0]


def test_notes_survive_a_cleared_cache(own_cache, cluster, recipe, run):
    Notebook().change(cluster, marked=True, name="Ünïcode", note="see [/b]")
    run("cache", "clear")
    notebook = Notebook().load()
    (marked,) = notebook.marked(recipe.open(pytest.fail))
    assert (marked.node.id, notebook[marked]) == ("please_0", Note(True, "Ünïcode", "see [/b]"))


def test_explorers_open_at_once_keep_each_others_changes(workspace, cluster):
    one, other = Notebook().load(), Notebook().load()
    one.change(cluster, name="mine")
    other.change(cluster, note="yours")
    assert Notebook().load()[cluster] == Note(False, "mine", "yours")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda each: Notebook().change(each, marked=True), find_patterns(workspace)[:12]))
    assert len(Notebook().load().marked(workspace)) == 12


def test_a_note_is_kept_but_not_moved_when_the_clusters_change(workspace, cluster, recipe):
    Notebook().change(cluster, marked=True, name="mine")
    other, notebook = (
        replace(recipe, settings=replace(recipe.settings, seed=1)).open(pytest.fail),
        Notebook().load(),
    )
    assert notebook[find_clusters(other, "please_0")[0]] == Note()
    assert [entry["name"] for entry in notebook.detached(other)] == ["mine"]
    assert notebook.detached(workspace) == []


@pytest.mark.parametrize("content", ["{broken", "[]", '{"version": 99}', '{"version": 1, "clusters": 3}'])
def test_a_file_that_is_not_understood_is_never_overwritten(data, cluster, content):
    (data / "notes.json").write_text(content)
    with pytest.raises(PoliteError, match=r"notes\.json"):
        Notebook().change(cluster, marked=True)
    assert (data / "notes.json").read_text() == content


def test_notes_of_format_1_open(data, recipe):
    rows = [(f"word {n}", "ab"[n % 2], ["train", "dev", "test"][n // 4]) for n in range(12)]
    workspace = replace(recipe, source=write_csv("a.csv", rows, ("text", "label", "split"))).open(pytest.fail)
    entry = {"word": "word", "cluster": "word", "corpus": "a.csv", "marked": True, "name": "n", "note": "t"}
    (data / "notes.json").write_text(
        json.dumps({"version": 1, "clusters": {"15314f1531a6c04911fedbca": entry}})
    )
    tree = WordTree(workspace, "word")
    assert Notebook().load()[Cluster(tree, tree.root)] == Note(True, "n", "t")


def test_history_of_format_1_opens(data):
    visit = {
        "source": "wikipedia",
        "reading": {"cut": "sign"},
        "settings": {"seed": 2},
        "place": {"word": "a", "node": 3},
    }
    (data / "history.json").write_text(
        json.dumps({"version": 1, "recent": [visit], "sentences": ["Hi"], "theme": "nord"})
    )
    recipe = Recipe("wikipedia", Reading(cut="sign"), Settings(seed=2))
    assert History.load() == History([(recipe, Place("a", 3))], ["Hi"], "nord")


def test_the_last_corpus_is_the_latest_that_still_exists(recipe):
    assert History.load().last_recipe() == Recipe("sample")
    History().visit(recipe, Place("you"))
    History().visit(Recipe("gone.csv"), None)
    assert History.load().last_recipe() == recipe
