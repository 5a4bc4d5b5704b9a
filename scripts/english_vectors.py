"""Train the English vectors that ship with the package: english_vectors.py UTTERANCES [OUTPUT]

Run english_extras.py afterwards.
"""

import os
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from polite_tui.analysis.arrays import pack_strings
from polite_tui.analysis.corpus.words import sentences, split_words, word_key, word_spans
from polite_tui.analysis.style.options import Training
from polite_tui.analysis.style.trainer import lines_of, train_vectors
from polite_tui.build.recipe import Recipe
from polite_tui.style_training import all_texts

TRAINING = Training(size=400, epochs=10, threads=os.cpu_count() or 1)
MOST_WORDS = 19_000
FEWEST_USES_FOR_STYLE = 25
DETERMINERS = {"the", "a", "an", "my", "your", "his", "their", "our", "its", "this", "any", "some"}
SHIPPED = Path(__file__).parents[1] / "analysis/style/english.safetensors"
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


def common_nouns(lines):
    """The words that often follow a determiner. In six registers from six sources, they carry the topic."""
    uses, determined = Counter(), Counter()
    for line in lines:
        words = [word_key(word) for word in split_words(line)]
        uses.update(words)
        determined.update(word for before, word in pairwise(words) if before in DETERMINERS)
    return {word for word, count in determined.items() if count >= uses[word] / 5}


def pack_compact(words, matrix, topical):
    """A byte a number. Each half of each vector has its own scale, which cosines ignore."""
    halves = [half / np.abs(half).max(axis=1, keepdims=True) for half in np.hsplit(matrix, 2)]
    small = np.rint(127 * np.hstack(halves)).astype(np.int8)
    return save({"words": pack_strings(words), "matrix": small, "topical": topical}, {"format": "1"})


def main(utterances, output=SHIPPED):
    lines = list(lines_of(Path(utterances)))
    for name in ("wikipedia", "stack-exchange"):
        lines += all_texts(Recipe(name).read())
    trained, names = train_vectors(lambda: lines, TRAINING), proper_names(lines)
    words = trained.words
    rows = [row for row, word in enumerate(words) if word.replace("'", "").isalpha() and word not in names]
    rows = rows[:MOST_WORDS]
    kept, nouns = [words[row] for row in rows], common_nouns(lines)
    topical = np.array([word in nouns for word in kept]) | (trained.counts[rows] < FEWEST_USES_FOR_STYLE)
    Path(output).write_bytes(pack_compact(kept, trained.matrix[rows], topical))
    print(f"{len(rows):,} of {len(words):,} words, each used {trained.counts[rows].min()} times or more")


if __name__ == "__main__":
    main(*sys.argv[1:])
