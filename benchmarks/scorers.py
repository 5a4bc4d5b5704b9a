"""Both ready scorers on texts that they never saw: python -m benchmarks.scorers [RATED.csv…]

The Stanford test sets come first. A rated file has a header, and then a text and a rating on each row.
If it has negative ratings, as TyDiP's files do, their sign is the label.
"""

import csv
import sys
import warnings
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from polite_tui import load_scorer
from polite_tui.analysis.corpus.pools import TEST
from polite_tui.build.recipe import Recipe


def stanford_test_set(name):
    corpus = Recipe(name).read(as_in_paper=True)
    test = corpus.labelled_in(TEST)
    return corpus.texts_in(test), corpus.scores[test], corpus.label_of[test] == 1


def rated_file(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        _, *rows = csv.reader(file)
    ratings = np.array([float(rating) for _, rating in rows])
    return [text for text, _ in rows], ratings, ratings > 0 if ratings.min() < 0 else None


def figures(scorer, texts, ratings, is_polite):
    """Give the accuracy, the AUC, ρ and the share of texts that are flagged as unusual."""
    results = scorer.score_many(texts)
    scores = np.array([result.score for result in results])
    by_label = ["", ""]
    if is_polite is not None:
        by_label = [
            f"{100 * np.mean((scores > 0) == is_polite):.1f}",
            f"{roc_auc_score(is_polite, scores):.3f}",
        ]
    flagged = np.mean([result.unusual is not None for result in results])
    return [*by_label, f"{spearmanr(scores, ratings).statistic:.3f}", f"{flagged:.0%}"]


def main(paths):
    warnings.filterwarnings("ignore", "Texts with|Leaving out")
    sets = {f"{name}, test set": stanford_test_set(name) for name in ("wikipedia", "stack-exchange")}
    sets |= {path.name: rated_file(path) for path in paths}
    print("| Scorer | Texts | n | Right, % | AUC | ρ | Unusual |\n" + "| --- " * 7 + "|")
    scorers = {
        "English": load_scorer("english", precision="float32"),
        "multilingual": load_scorer("multilingual"),
    }
    for name, scorer in scorers.items():
        for title, (texts, *truth) in sets.items():
            cells = [name, title, str(len(texts)), *figures(scorer, texts, *truth)]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main([Path(path) for path in sys.argv[1:]])
