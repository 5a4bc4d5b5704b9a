import json
from collections import Counter

import numpy as np
import pytest

from polite_tui import PoliteError
from polite_tui.analysis.classify.accuracy import ModelScore
from polite_tui.analysis.corpus.pools import TEST
from polite_tui.build.answers import evaluate
from polite_tui.questions.classify import classify
from tests.support import ROWS, open_rows, relabelled, write_csv

NOISY = [(text, ["joy", "calm", "anger"][n % 7 % 3]) for n, (text, _) in enumerate(ROWS)]


@pytest.mark.parametrize("assign", ["descend", "nearest"])
def test_what_ships_is_what_is_scored(recipe, assign):
    study = open_rows(recipe, NOISY, assign=assign)
    built, corpus = study.build(), study.corpus
    rows = {row.model: row for row in evaluate(study, cross=corpus).rows}
    test = corpus.labelled_in(TEST)
    for classifier in ("clusters", "context", "combined"):
        verdicts = [result.label for result in classify(built, corpus.texts_in(test), classifier)]
        counts = Counter(zip(corpus.label_of[test].tolist(), verdicts, strict=True))
        assert rows[classifier].confusion == [
            [counts[true, name] for name in corpus.labels.names] for true in range(3)
        ]
        assert rows[classifier].cross == rows[classifier].test
    assert (rows["clusters"].confusion == rows["clusters-nearest"].confusion) == (assign == "nearest")


def test_folds_regrow_the_trees_so_random_labels_stay_at_chance(study):
    shuffled = relabelled(study, np.random.default_rng(0).permutation(study.corpus.label_of))
    assert all(row.cv < 0.6 for row in evaluate(shuffled, folds=3).rows)


def test_a_cross_corpus_needs_the_same_labels(study, recipe):
    with pytest.raises(PoliteError, match="same labels"):
        evaluate(study, open_rows(recipe, NOISY).as_read)


def test_macro_f1_is_scikit_learns():
    from sklearn.metrics import confusion_matrix, f1_score

    true, given = [0, 0, 0, 1, 1, 3, 3], [0, 0, 1, 1, 0, 0, 0]
    score = ModelScore(
        model="m", features=1, confusion=confusion_matrix(true, given, labels=range(4)).tolist()
    )
    assert score.macro_f1 == pytest.approx(f1_score(true, given, average="macro"))


def test_a_label_that_is_never_tested_gets_a_warning(run, options):
    splits = ["train", "dev", "test"]
    rows = [
        (text, "rare", "train") if n < 12 else (text, "usual", splits[n % 3])
        for n, (text, _) in enumerate(ROWS)
    ]
    arguments = ["evaluate", *options, "-c", write_csv("a.csv", rows, ("text", "label", "split"))]
    dev, test, lopsided = json.loads(run(*arguments, "--json"))["warnings"]
    assert ("No dev text has the label 'rare'" in dev, "No test text" in test) == (True, True)
    assert "100% of the test texts are 'usual'" in lopsided
    assert all(part in run(*arguments) for part in ("macro-F1", "No test text"))
