import csv
import io
import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from polite_tui import PoliteError
from polite_tui.analysis.corpus.uses import use_digest
from polite_tui.questions.growing import find_clusters, find_patterns, find_tree
from polite_tui.study import Study
from polite_tui.userdata.notes import CorpusNotes
from tests.support import ROWS, notes_of, open_rows, write_csv


@pytest.fixture
def cluster(built):
    return find_clusters(built, "please_0")[0].subject


def written(note):
    return note.marked, note.name, note.note


def test_notes_survive_a_cleared_cache(own_cache, study, cluster, recipe, run):
    notes_of(study).change(cluster, marked=True, name="Ünïcode", note="see [/b]")
    run("cache", "clear")
    (marked,) = notes_of(Study.open(recipe, pytest.fail)).marked()
    assert (marked.subject.branch.node.id, marked.overlap) == ("please_0", 1)
    assert written(marked.note) == (True, "Ünïcode", "see [/b]")


def test_explorers_open_at_once_keep_each_others_changes(study, built, cluster):
    one, other = notes_of(study), notes_of(study)
    one.change(cluster, name="mine")
    other.change(cluster, note="yours")
    assert written(notes_of(study).note_on(cluster)) == (False, "mine", "yours")
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda each: notes_of(study).change(each.subject, marked=True), find_patterns(built)[:12]
            )
        )
    assert len(notes_of(study).marked()) == 12


def test_two_explorers_that_write_on_one_node_keep_both_texts(study, cluster):
    one, other = notes_of(study), notes_of(study)
    assert not one.change(cluster, note="first")
    assert other.change(cluster, note="second")
    assert other.note_on(cluster).note == "first / second"
    one.reload()
    assert not one.change(cluster, note="reworded")
    assert notes_of(study).note_on(cluster).note == "reworded"


def edited(rows, kind):
    """Three rows of 240."""
    if kind == "added":
        return rows + [(f"Please {verb} the map, you.", "impolite") for verb in ("fix", "mend", "read")]
    if kind == "removed":
        return rows[3:]
    if kind == "retyped":
        return [(f"{text} Sorry.", label) for text, label in rows[:3]] + rows[3:]
    return random.Random(0).sample(rows, len(rows))


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        *((kind, {}) for kind in ("added", "removed", "retyped", "shuffled")),
        ("shuffled", {"name": "renamed.csv"}),
        ("shuffled", {"precision": "bfloat16"}),
        ("shuffled", {"seed": 1}),
    ],
)
def test_notes_follow_their_uses(recipe, kind, changes):
    study = open_rows(recipe, ROWS)
    notes, patterns = notes_of(study), find_patterns(study.build())[:20]
    for pattern in patterns:
        notes.change(pattern.subject, name=pattern.node.id)
    sentences = {pattern.node.id: set(pattern.tree.uses_under(pattern.node).texts) for pattern in patterns}
    rows = edited(ROWS, kind)
    found = notes_of(open_rows(recipe, rows, **changes)).all()
    texts = {text for text, _ in rows}
    assert {each.note.name: set(each.uses.texts) for each in found} == {
        name: own & texts for name, own in sentences.items()
    }
    assert len(found) == 20
    assert sum(not each.is_weak for each in found) >= 18


@pytest.fixture
def noted(recipe):
    """A note on the curt `please` of rows.csv, and that cluster's texts."""
    study = open_rows(recipe, ROWS)
    (curt,) = (each for each in find_clusters(study.build(), "please") if each.node.lean == "impolite")
    notes_of(study).change(curt.subject, marked=True, name="curt", note="my note")
    return set(curt.tree.uses_under(curt.node).texts)


def test_a_weak_note_says_so_and_is_no_nodes_own(noted, recipe, run, options):
    rows = [(text, label) for n, (text, label) in enumerate(ROWS) if text not in noted or n < 40]
    notes = notes_of(open_rows(recipe, rows))
    (placed,) = notes.all()
    assert (placed.is_weak, placed.overlap) == (True, pytest.approx(20 / 120))
    node = placed.subject.branch.subject
    assert (notes.on(node), notes.own(node)) == ([placed], None)
    assert "weak: 17% overlap" in run("export", "please", *options[2:], "-c", "rows.csv")
    notes.change(placed.subject, note="reworded")
    (restored,) = notes_of(open_rows(recipe, ROWS)).all()
    assert (restored.overlap, restored.note.note) == (1, "reworded")


@pytest.mark.parametrize("gone", ["its tree", "its texts"])
def test_a_note_without_a_node_is_listed_and_exported_with_its_sentences(noted, run, options, gone):
    arguments = [*options[2:], "-c", "rows.csv"]
    if gone == "its tree":
        write_csv("rows.csv", ROWS + [("very " * n, "polite") for n in range(40, 50)])
        arguments += ["--min-count", 200]
    else:
        write_csv("rows.csv", [(text.replace("lease", "ray"), label) for text, label in ROWS])
    (listed,) = json.loads(run("notes", "--json", *arguments))
    assert (listed["name"], listed["node"], listed["weak"]) == ("curt", None, True)
    sentences = [sentence["text"] for sentence in listed["sentences"]]
    assert len(noted.intersection(sentences)) == 3
    for format in ("md", "latex", "json"):
        exported = run("export", "--marked", "--format", format, *arguments)
        assert all(part in exported for part in ("curt", "my note", sentences[0].removeprefix("Please")))
    rows = csv.DictReader(
        io.StringIO(run("export", "--marked", "--format", "tsv", *arguments)), delimiter="\t"
    )
    assert [(row["kind"], row["note"], row["text"]) for row in rows] == [
        ("noted", "my note", s) for s in sentences
    ]


def test_another_corpus_counts_this_ones_notes_and_lists_them_on_request(noted, recipe, run, options):
    rows = [(f"{text} Again.", label) for text, label in ROWS]
    notes = notes_of(open_rows(recipe, rows, name="other.csv"))
    assert (notes.all(), len(notes.elsewhere())) == ([], 1)
    (listed,) = json.loads(run("notes", "--all", "--json", *options[2:], "-c", "other.csv"))
    assert (listed["note"], listed["other_corpus"], len(listed["sentences"])) == ("my note", True, 3)


@pytest.mark.parametrize(
    "content",
    [
        "{broken",
        "[]",
        '{"version": 99}',
        '{"version": 1, "clusters": 3}',
        '{"version": 2, "notes": {"a": {}}}',
        '{"version": 3, "notes": {"a": {"word": "", "selections": [{"kind": "unheard of"}]}}}',
    ],
)
def test_a_file_that_is_not_understood_is_never_overwritten(data, built, cluster, content):
    (data / "notes.json").write_text(content)
    with pytest.raises(PoliteError, match=r"notes\.json"):
        CorpusNotes(built).change(cluster, marked=True)
    assert (data / "notes.json").read_text() == content


def test_notes_of_format_1_open_and_then_survive_an_edit(data, recipe):
    rows = [(f"word {n}", "ab"[n % 2], ["train", "dev", "test"][n // 4]) for n in range(12)]
    header = ("text", "label", "split")
    entry = {"word": "word", "cluster": "word", "corpus": "a.csv", "marked": True, "name": "n", "note": "t"}
    first = json.dumps({"version": 1, "clusters": {"15314f1531a6c04911fedbca": entry}})
    (data / "notes.json").write_text(first)
    for version in (rows, [*rows, ("word more", "a", "train")]):
        study = open_rows(recipe, version, header)
        tree = find_tree(study.build(), "word")
        assert written(notes_of(study).note_on(tree.branch(0).subject)) == (True, "n", "t")
    assert (data / "notes.v1.json").read_text() == first


def test_a_note_of_format_1_whose_cluster_is_gone_stands_on_its_sentence(data, study, cluster):
    entry = {"word": "please", "corpus": "old.csv", "example": ROWS[0][0], "name": "n", "added": "by hand"}
    (data / "notes.json").write_text(json.dumps({"version": 1, "clusters": {"0" * 24: entry}}))
    (data / "notes.v1.json").write_text("an earlier copy")
    notes_of(study).change(cluster, marked=True)
    (old,) = (placed for placed in notes_of(study).all() if placed.note.name == "n")
    assert (old.is_weak, old.subject.branch.node.lean, old.uses.texts) == (True, "polite", [ROWS[0][0]])
    assert "split into train, dev and test changed" in old.reason
    assert "by hand" in (data / "notes.json").read_text()
    copies = {file.read_text()[:15] for file in data.glob("notes.v1*.json")}
    assert copies == {"an earlier copy", '{"version": 1, '}


def test_notes_of_format_2_open(data, study):
    text = "Please stop. What is wrong, can't you fix a map?"
    assert use_digest(text, 0, 6) == "5641d9d3a3d0"
    sentence = {"text": "Please go", "start": 0, "end": 6, "label": "impolite", "split": "train"}
    entry = {"word": "please", "name": "n", "uses": "5641d9d3a3d0 000000000000", "sentences": [sentence]}
    (data / "notes.json").write_text(json.dumps({"version": 2, "notes": {"any id": entry}}))
    (placed,) = notes_of(study).all()
    assert [example.text for example in placed.sentences(9)] == [text, "Please go"]
