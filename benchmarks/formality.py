"""The shipped words against people's ratings: python -m benchmarks.formality FORMALITY.tsv MEN.tsv"""

import sys
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from polite_tui.analysis.style.enrich import FORMALITY_SEEDS, read_seeds, scale_of, seed_rows
from polite_tui.analysis.style.evaluation import read_pairs, read_rows, score_pairs
from polite_tui.style import VectorsFile

PAIRS = Path(__file__).with_name("ladder_pairs.tsv")
REGISTER_WORDS = Path(__file__).with_name("register_words.tsv")
NEIGHBOURS = 10


def rho(values, rated):
    """On all rated words, and on the half that no setting was chosen on."""
    halves = (list(rated), [word for word in rated if rated[word][1]])
    found = [[(values[word], rated[word][0]) for word in half if word in values] for half in halves]
    return " / ".join(f"{spearmanr(pairs).statistic:.3f} ({len(pairs):,})" for pairs in found)


def of_neighbours(vectors, rated, kind):
    """The mean rating of each word's ten nearest, where some are rated."""
    means = {}
    for word in rated:
        near = getattr(vectors.neighbors(word, NEIGHBOURS), kind)
        if ratings := [rated[other][0] for other, _ in near if other in rated]:
            means[word] = np.mean(ratings)
    return means


def print_ladders(vectors):
    for name, step in (("casual", 1), ("formal", -1)):
        found = [
            pair for pair in read_seeds(PAIRS) if pair[::step][1] in dict(vectors.ladder(pair[::step][0]))
        ]
        right = sum(vectors.place_of(formal) > vectors.place_of(casual) for casual, formal in found)
        print(f"From the {name} word: {len(found)} partners are on the ladder, {right} on the right side")
    for line in REGISTER_WORDS.read_text().splitlines()[1:]:
        for found in map(vectors.neighbors, line.split("\t")[1:]):
            lists = (", ".join(word for word, _ in each) for each in (found.register, found.ladder))
            print(found.word, *lists, sep=" | ")


def main(formality, men):
    vectors, seeds = VectorsFile().open(), read_seeds(FORMALITY_SEEDS)
    counted = set(vectors.words) - {word for pair in seeds for word in pair}
    rows = enumerate(cells for _, cells in read_rows(Path(formality), 2)[1:])
    rated = {word: (float(score), number % 2) for number, (word, score) in rows if word in counted}
    pairs = read_pairs(Path(men))
    print("MEN", *(score_pairs(vectors, vectors.meaning, each) for each in (pairs, pairs[1::2])))
    alone = scale_of(vectors.words, vectors.style, [], seed_rows(vectors.words, seeds, print))
    print("Formality", rho({word: vectors.place_of(word) for word in rated}, rated))
    print("  without the encoders", rho(dict(zip(vectors.words, alone, strict=True)), rated))
    print("  length", rho({word: len(word) for word in rated}, rated))
    for kind in ("register", "style"):
        print(f"Neighbours in {kind}", rho(of_neighbours(vectors, rated, kind), rated))
    print_ladders(vectors)


if __name__ == "__main__":
    main(*sys.argv[1:])
