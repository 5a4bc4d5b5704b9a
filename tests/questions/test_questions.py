"""What a study derives from the trees: examples, signatures and verdicts."""

import numpy as np
import pytest

from polite_tui.analysis.classify.explain import changed_words
from polite_tui.analysis.corpus.pools import TEST
from polite_tui.analysis.progress import reporting_to, silent
from polite_tui.questions.classify import classify, classify_known, similar_uses
from polite_tui.questions.growing import find_clusters, find_patterns, find_tree
from polite_tui.questions.search import UsesFilter
from tests.support import IMPOLITE, POLITE, ROWS, open_rows, relabelled


@pytest.fixture
def four_labels(recipe):
    rows = [(text, ["joy", "calm", "anger", "fear"][(n + n // 40) % 4]) for n, (text, _) in enumerate(ROWS)]
    return open_rows(recipe, rows).build()


def test_the_planted_pattern_is_found_and_described(built):
    found = {cluster.node.label: cluster for cluster in find_clusters(built, "Please")}
    assert all(cluster.node.evidence.confirmed for cluster in found.values())
    signatures = {label: set(map(str, c.tree.signature(c.node))) for label, c in found.items()}
    assert "opens the text" in signatures["impolite"]
    assert "_ ?" in signatures["polite"]
    assert found["polite"].node.id in [pattern.node.id for pattern in find_patterns(built)]


def test_patterns_come_strongest_first_and_filter(built):
    patterns = find_patterns(built)
    strengths = [pattern.node.evidence.q for pattern in patterns]
    assert strengths == sorted(strengths)
    reversals = find_patterns(built, label="polite", reversals=True)
    assert reversals
    assert {(each.node.label, each.tree.root.label) for each in reversals} == {("polite", "impolite")}


@pytest.mark.parametrize("classifier", ["combined", "context", "clusters"])
def test_the_score_is_exactly_the_bias_plus_the_words(built, four_labels, classifier):
    texts = [POLITE, IMPOLITE, "please please please zzz"]
    for result in classify(built, texts, classifier) + classify(four_labels, texts, classifier):
        assert result.score == pytest.approx(
            result.bias + sum(w.contribution for w in result.words), abs=1e-9
        )
        assert sum(result.probabilities.values()) == pytest.approx(1)
    polite, impolite, odd = classify(built, texts, classifier)
    assert (polite.label, impolite.label, odd.words[-1].cluster) == ("polite", "impolite", None)
    assert polite.probabilities["polite"] == pytest.approx(1 / (1 + np.exp(-polite.score)))


def test_a_typed_corpus_text_falls_in_the_clusters_that_the_tree_shows(built):
    typed, known = classify(built, [POLITE], "clusters")[0], classify_known(built, POLITE, "clusters")
    assert [word.cluster for word in typed.words] == [word.cluster for word in known.words]


def test_rewording_shows_new_words_and_changed_clusters(built):
    before, after = classify(built, [POLITE, "Please stop"], "context")
    changes = changed_words(before, after)
    assert (changes[0].lean, after.words[0].lean, changes[1]) == ("polite", "impolite", None)
    assert changed_words(before, before) == {}


def test_the_most_similar_use_of_a_corpus_text_is_itself(built):
    (example, cosine), *_ = similar_uses(built, IMPOLITE, 0)
    assert (example.text, cosine) == (IMPOLITE, pytest.approx(1, abs=1e-4))


def test_the_concordance_sorts_and_filters(built):
    tree = find_tree(built, "the")

    def lines(**selection):
        uses = built.select(tree.uses_under(tree.root), UsesFilter(**selection))
        return [uses.example(index) for index in range(len(uses))]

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
        assert all(
            example.split != "train" and example.label != (node.lean or node.label) for example in examples
        )


def test_test_labels_reach_no_tree_and_no_classifier(study, built):
    corpus = built.corpus
    flipped = np.where(corpus.split_of == TEST, 1 - corpus.label_of, corpus.label_of)
    other = relabelled(study, flipped).build()
    for classifier in ("context", "clusters"):
        assert classify(other, [POLITE], classifier) == classify(built, [POLITE], classifier)


def test_the_middle_of_the_scores_teaches_the_context_model_alone(recipe):
    rows = [(text, (label == "polite") + n / 1000) for n, (text, label) in enumerate(ROWS)]
    one, other = (open_rows(recipe, rows, ("text", "score"), use_middle=use).build() for use in (True, False))
    assert classify(one, [POLITE], "clusters") == classify(other, [POLITE], "clusters")
    assert classify(one, [POLITE], "context")[0].score != classify(other, [POLITE], "context")[0].score
    assert classify(one, [POLITE], "context")[0].label == "high"


def test_a_held_out_middle_row_is_never_trained_on(recipe):
    splits = ["train", "train", "train", "dev", "test"]
    sign = {"polite": 1, "impolite": -1}
    labelled = [(text, sign[label] * (1 + n / 1000), splits[n % 5]) for n, (text, label) in enumerate(ROWS)]

    def score_with(middle_text, split):
        rows = [*labelled, (middle_text, 0, split)]
        corpus = open_rows(recipe, rows, ("text", "score", "split")).build()
        return classify(corpus, [POLITE], "context")[0].score

    def changes_the_score(split):
        return score_with("Thanks, maps", split) != pytest.approx(score_with("Stop it", split), abs=1e-4)

    assert [changes_the_score(split) for split in ("train", "dev", "test")] == [True, False, False]


def test_a_search_that_nobody_waits_for_stops_before_its_test(study):
    def give_up():
        raise InterruptedError

    with reporting_to(silent, give_up), pytest.raises(InterruptedError):
        study.search("^ please")
    assert study.search("^ please").contrast
