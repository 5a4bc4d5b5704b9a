"""What the workspace derives from its trees: examples, signatures, verdicts and evaluations."""

from dataclasses import replace

import numpy as np
import pytest

from polite_tui import PoliteError
from polite_tui.analysis.corpus.splits import TEST
from polite_tui.workspace.classify import changed_words, classify, classify_known
from polite_tui.workspace.concordance import Selection, select_places
from polite_tui.workspace.evaluation import evaluate
from polite_tui.workspace.nearness import similar_uses
from polite_tui.workspace.patterns import filter_patterns, find_patterns
from polite_tui.workspace.trees import Cluster, WordTree, find_clusters
from polite_tui.workspace.workspace import Workspace
from tests.support import IMPOLITE, POLITE, ROWS, write_csv


@pytest.fixture
def four_labels(recipe):
    rows = [(text, ["joy", "calm", "anger", "fear"][(n + n // 40) % 4]) for n, (text, _) in enumerate(ROWS)]
    return replace(recipe, source=write_csv("four.csv", rows)).open(pytest.fail)


def test_the_planted_pattern_is_found_and_described(workspace):
    found = {cluster.node.label: cluster for cluster in find_clusters(workspace, "Please")}
    assert all(cluster.node.evidence.confirmed for cluster in found.values())
    signatures = {label: set(map(str, c.tree.signature(c.node))) for label, c in found.items()}
    assert "opens the text" in signatures["impolite"]
    assert "_ ?" in signatures["polite"]
    assert found["polite"].node.id in [pattern.node.id for pattern in find_patterns(workspace)]


def test_patterns_come_strongest_first_and_filter(workspace):
    patterns = find_patterns(workspace)
    strengths = [pattern.node.evidence.q for pattern in patterns]
    assert strengths == sorted(strengths)
    reversals = filter_patterns(patterns, "polite", reversals=True)
    assert reversals
    assert {(each.node.label, each.tree.root.label) for each in reversals} == {("polite", "impolite")}


@pytest.mark.parametrize("classifier", ["context", "clusters"])
def test_the_score_is_exactly_the_bias_plus_the_words(workspace, four_labels, classifier):
    texts = [POLITE, IMPOLITE, "please please please zzz"]
    for result in classify(workspace, texts, classifier) + classify(four_labels, texts, classifier):
        assert result.score == pytest.approx(
            result.bias + sum(w.contribution for w in result.words), abs=1e-9
        )
        assert sum(result.probabilities.values()) == pytest.approx(1)
    polite, impolite, odd = classify(workspace, texts, classifier)
    assert (polite.label, impolite.label, odd.words[-1].cluster) == ("polite", "impolite", None)
    assert polite.probabilities["polite"] == pytest.approx(1 / (1 + np.exp(-polite.score)))


def test_a_typed_corpus_text_falls_in_the_clusters_that_the_tree_shows(workspace):
    typed, known = classify(workspace, [POLITE], "clusters")[0], classify_known(workspace, POLITE, "clusters")
    assert [word.cluster for word in typed.words] == [word.cluster for word in known.words]


def test_rewording_shows_new_words_and_changed_clusters(workspace):
    before, after = classify(workspace, [POLITE, "Please stop"], "context")
    changes = changed_words(before, after)
    assert (changes[0].lean, after.words[0].lean, changes[1]) == ("polite", "impolite", None)
    assert changed_words(before, before) == {}


def test_the_most_similar_use_of_a_corpus_text_is_itself(workspace):
    (example, cosine), *_ = similar_uses(workspace, IMPOLITE, 0)
    assert (example.text, cosine) == (IMPOLITE, pytest.approx(1, abs=1e-4))


def test_the_concordance_sorts_and_filters(workspace):
    tree = WordTree(workspace, "the")

    def lines(**selection):
        return [tree.example(p) for p in select_places(Cluster(tree, tree.root), Selection(**selection))]

    following = [e.text[e.end :].split()[0].strip(".,") for e in lines(order="right context")]
    preceding = [e.text[: e.start].split()[-1] for e in lines(order="left context")]
    assert (following, preceding) == (sorted(following), sorted(preceding))
    assert {(e.label, e.split) for e in lines(label="polite", split="test")} == {("polite", "test")}
    assert len(lines(containing="THE MAP", split=None)) == 12


def test_mistakes_are_held_out_texts_with_another_label(four_labels):
    clusters = find_clusters(four_labels, "map") + find_clusters(four_labels, "fix")
    wrong = [(c.node, c.tree.examples(c.node, 99, mistakes=True)) for c in clusters]
    assert any(examples for _, examples in wrong)
    for node, examples in wrong:
        assert len(examples) == node.evidence.n - node.evidence.right
        assert all(example.split != "train" and example.label != node.label for example in examples)


def test_test_labels_reach_no_tree_and_no_classifier(workspace):
    corpus = workspace.corpus
    flipped = np.where(corpus.split_of == TEST, 1 - corpus.label_of, corpus.label_of)
    other = Workspace(replace(corpus, label_of=flipped), workspace.settings, pytest.fail)
    for classifier in ("context", "clusters"):
        assert classify(other, [POLITE], classifier) == classify(workspace, [POLITE], classifier)


def test_folds_regrow_the_trees_so_random_labels_stay_at_chance(workspace):
    shuffled = replace(
        workspace.corpus, label_of=np.random.default_rng(0).permutation(workspace.corpus.label_of)
    )
    rows = evaluate(Workspace(shuffled, workspace.settings, pytest.fail), folds=3).rows
    assert all(row.cv < 0.6 for row in rows)


def test_the_middle_of_the_scores_teaches_the_context_model_alone(recipe):
    rows = [(text, (label == "polite") + n / 1000) for n, (text, label) in enumerate(ROWS)]
    scored = replace(recipe, source=write_csv("scored.csv", rows, ("text", "score")))
    one, other = (
        replace(scored, settings=replace(recipe.settings, use_middle=use)).open(pytest.fail)
        for use in (True, False)
    )
    assert classify(one, [POLITE], "clusters") == classify(other, [POLITE], "clusters")
    assert classify(one, [POLITE], "context")[0].score != classify(other, [POLITE], "context")[0].score
    assert classify(one, [POLITE], "context")[0].label == "high"


def test_a_cross_corpus_needs_the_same_labels(workspace, four_labels):
    with pytest.raises(PoliteError, match="same labels"):
        evaluate(workspace, four_labels.corpus)
