"""Sense trees, the list of contrasts, its sides, and a second corpus."""

from dataclasses import replace

import numpy as np
import pytest

from polite_tui.analysis.clusters.grow import WordVectors
from polite_tui.analysis.clusters.senses import grow_sense_tree
from polite_tui.analysis.errors import CorpusError
from polite_tui.questions.classify import classify
from polite_tui.questions.contrasts import Subject
from polite_tui.questions.findings import ContrastFilter, Findings, Folding
from polite_tui.questions.growing import find_clusters, find_tree
from polite_tui.questions.search import sides_of
from polite_tui.study import Study
from tests.support import ROWS, notes_of, open_rows, relabelled


def named(findings, name):
    return next(each for each in findings.listed() if each.a.name == name)


def test_a_sense_tree_parts_two_clouds_whatever_the_order():
    rng = np.random.default_rng(0)
    is_far = np.arange(18 + 12) >= 18
    vectors = (rng.normal(size=(30, 16)) + 4 * is_far[:, None]).astype(np.float16)
    for order in (np.arange(30), rng.permutation(30)):
        tree = grow_sense_tree(WordVectors("word", order, vectors[order]))
        assert (tree.leaf_of == 1).tolist() == is_far[order].tolist()


def test_identical_vectors_are_one_sense():
    tree = grow_sense_tree(WordVectors("word", np.arange(40), np.ones((40, 8), np.float16)))
    assert len(tree.router.children) == 1


def test_other_labels_regrow_no_sense_tree(study, built):
    stages = set()
    shuffled = relabelled(study, np.random.default_rng(5).permutation(built.corpus.label_of))
    again = shuffled.build(lambda stage, done, total: stages.add(stage))
    assert "Testing senses" in stages
    assert not stages & {"Growing sense trees", "Naming senses"}
    assert (again.senses.forest.digest, again.senses.names) == (
        built.senses.forest.digest,
        built.senses.names,
    )
    assert Findings(again).confirmed == 0 < Findings(built).confirmed


def test_a_sense_tree_holds_every_use_and_names_its_sides(built):
    root = find_tree(built, "please", "senses").root
    assert root.n == len(ROWS) == sum(leaf.n for leaf in root.leaves())
    assert [leaf.id for leaf in root.leaves()][:2] == ["please_a", "please_b"]
    assert all("please" in node.wording.lower() for node in root.children)
    assert root.contrast.a.wording == root.children[0].wording != root.children[1].wording


def test_a_typed_copy_of_a_text_falls_in_its_own_sense(built):
    for sense in find_clusters(built, "please", "senses"):
        (example,) = sense.tree.examples(sense.node, 1)
        (result,) = classify(built, [example.text], "context", "senses")
        assert [word.cluster for word in result.words if word.start == example.start] == [sense.node.id]


def test_the_opening_please_is_found_without_a_model(recipe):
    study = Study.open(replace(recipe, settings=replace(recipe.settings, model="./nowhere")), pytest.fail)
    found = named(study.findings("phrase"), "^ please")
    assert (found.a.wording, found.b.wording, found.word) == ("Please …", "other please", "please")
    assert (found.a.n, found.b.n, round(found.effect, 6), found.label, found.lean) == (
        120,
        120,
        -1,
        "polite",
        "impolite",
    )


def test_the_sides_shown_are_the_texts_counted(built):
    contrasts = Findings(built).listed(unconfirmed=True)
    assert {each.kind for each in contrasts} == {"phrase", "sense"}
    for contrast in contrasts:
        for side, uses in zip((contrast.a, contrast.b), sides_of(built, contrast), strict=True):
            assert (len(uses), np.mean(uses.label_of)) == (side.n, pytest.approx(side.mean))


def test_rows_on_the_same_texts_fold_and_none_is_lost(built):
    contrasts = Findings(built).listed()
    folded_rows = Folding(built, contrasts).folded(ContrastFilter(punctuation=True))
    assert len(folded_rows) < len(contrasts) == sum(1 + len(folded.echoes) for folded in folded_rows)
    only_please = Folding(built, contrasts).folded(ContrastFilter("phrase", "please"))
    assert "^ please" in [folded.contrast.a.name for folded in only_please]


def test_a_second_corpus_goes_down_the_first_ones_trees(study, recipe):
    flipped = {"polite": "impolite", "impolite": "polite"}
    other = open_rows(recipe, [(text, flipped[label]) for text, label in ROWS])
    contrasts = study.findings(None, other).listed()
    assert {each.kind for each in contrasts} == {"phrase", "sense"}
    for each in contrasts:
        assert (each.cross.a.n, each.cross.effect) == (each.a.n, pytest.approx(-each.effect))
        assert (each.cross.q, each.cross.confirmed) == (None, False)


def test_a_second_corpus_may_lack_a_side_but_not_the_labels(study, recipe):
    without = open_rows(recipe, [(text.replace("Please", "Now"), label) for text, label in ROWS])
    assert named(study.findings("phrase", without), "^ please").cross is None
    moods = open_rows(recipe, [(text, ["joy", "fear"][row % 2]) for row, (text, _) in enumerate(ROWS)])
    with pytest.raises(CorpusError, match="same labels"):
        study.findings("phrase", moods)


def test_notes_on_a_phrase_and_a_sense_follow_an_edited_corpus(recipe):
    study = open_rows(recipe, ROWS)
    built, notes = study.build(), notes_of(study)
    notes.change(Subject.of(named(Findings(built), "^ please")), name="bare imperative")
    notes.change(Subject.of(find_tree(built, "please", "senses").root.contrast), name="position")
    edited = open_rows(recipe, ROWS[4:], name="other.csv")
    placed = {each.note.name: each for each in notes_of(edited).all()}
    assert placed["bare imperative"].subject.contrast.a.n == 118
    assert (placed["position"].subject.branch.node.kind, placed["position"].is_weak) == ("senses", False)
