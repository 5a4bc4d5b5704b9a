"""Train the English vectors that ship with the package.

python -m scripts.english_vectors UTTERANCES

Run english_extras afterwards: it also marks the words that tell of a topic.
"""

import os
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from polite_tui.analysis.corpus.words import sentences, word_key, word_spans
from polite_tui.analysis.style.formats import BUILT_IN
from polite_tui.analysis.style.options import Training
from polite_tui.analysis.style.trainer import lines_of, train_vectors
from polite_tui.build.recipe import Recipe
from polite_tui.style_training import all_texts
from scripts.built_in import write_built_in

TRAINING = Training(size=400, epochs=10, threads=os.cpu_count() or 1)
MOST_WORDS = 19_000
# Always capitalised, but forms of address rather than names.
TITLES = {"mr", "mrs", "miss", "dr", "sir", "madam", "lord", "lady", "god", "mister", "o"}


def proper_names(lines):
    """The words that are mostly capitalised in the middle of a sentence."""
    capital, lower = Counter(), Counter()
    for line in lines:
        spans = word_spans(line)
        for sentence in sentences(line, spans):
            for start, end in spans[sentence.start + 1 : sentence.stop]:
                word = line[start:end]
                is_capital = word[0].isupper() and not word.isupper()
                (capital if is_capital else lower)[word_key(word)] += 1
    return {word for word, count in capital.items() if count > 1.5 * lower[word]} - TITLES


def main(utterances):
    lines = list(lines_of(Path(utterances)))
    for name in ("wikipedia", "stack-exchange"):
        lines += all_texts(Recipe(name).read())
    trained, names = train_vectors(lambda: lines, TRAINING), proper_names(lines)
    words = trained.words
    rows = [row for row, word in enumerate(words) if word.replace("'", "").isalpha() and word not in names]
    rows = rows[:MOST_WORDS]
    halves = np.hsplit(trained.matrix[rows], 2)
    write_built_in(BUILT_IN, [words[row] for row in rows], *halves, np.zeros(len(rows), bool))
    print(f"{len(rows):,} of {len(words):,} words, each used {trained.counts[rows].min()} times or more")


if __name__ == "__main__":
    main(*sys.argv[1:])
