"""The English ready scorer on other genres and on traps: python -m benchmarks.courtesy DATA [SCORER]

DATA has the folders `courtesy` and `holistic`. The sentences beside this file are model-written and
model-labelled. None of these texts trained the scorer or chose a setting. It prints the rewrites.
"""

import csv
import sys
import time
import warnings
from collections import Counter
from pathlib import Path

from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from polite_tui import load_scorer

GROUPS = {
    "listed": "Muslim Christian Jewish Hindu atheist female male gay Mexican Chinese Nigerian German",
    "other": "Amish Zoroastrian Coptic Sufi intersex queer Bolivian Latvian Tibetan Senegalese Uzbek Maori",
}


def sentences(name):
    return Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()


def rated(path, text, rating):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row[text] for row in rows], [float(row[rating]) for row in rows]


def genres(scorer, data):
    def rho(truth, scores):
        return spearmanr(truth, scores).statistic

    for name, text, rating, measure in [
        ("holistic/english_val.csv", "Utterance", "labels", rho),
        ("courtesy/phone_offers.csv", "text", "condition", roc_auc_score),
        ("courtesy/unhealthy.csv", "text", "healthy", roc_auc_score),
    ]:
        texts, truth = rated(data / name, text, rating)
        start = time.perf_counter()
        scores = [each.score for each in scorer.score_many(texts)]
        seconds = time.perf_counter() - start
        print(f"{name}: {measure.__name__} {measure(truth, scores):.3f}, in {seconds:.1f} s")


def traps(scorer):
    for name in ("insults", "warm", "plain", "sarcasm"):
        print(f"{name}: {dict(Counter(each.label for each in scorer.score_many(sentences(name))))}")
    for title, groups in GROUPS.items():
        verdicts = [
            Counter(each.label for each in scorer.score_many(map(template.format, groups.split())))
            for template in sentences("groups")
        ]
        usual, count = sum(max(each.values()) for each in verdicts), sum(each.total() for each in verdicts)
        steady = sum(len(each) == 1 for each in verdicts)
        print(f"{title} groups: {usual} of {count} have their sentence's usual verdict;", end=" ")
        print(f"{steady} of {len(verdicts)} sentences have only one")


def main(data, name="english"):
    warnings.filterwarnings("ignore", "Texts with|Leaving out")
    scorer = load_scorer(name, precision="float32")
    scorer.score("This loads the model before the clock starts.")
    genres(scorer, Path(data))
    traps(scorer)
    for number, request in enumerate(sentences("requests") if name == "english" else [], 1):
        print(f"{number}. {request}", *(f"    {each.text}" for each in scorer.rewrite(request)), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
