"""Train the English vectors that ship with the package: english_vectors.py UTTERANCES [OUTPUT]"""

import os
import sys
from collections import Counter
from pathlib import Path

from polite_tui.analysis.arrays import unpack_strings
from polite_tui.analysis.corpus.words import sentences, word_key, word_spans
from polite_tui.analysis.style.formats import pack_compact
from polite_tui.analysis.style.options import Training
from polite_tui.analysis.style.trainer import train_vectors
from polite_tui.analysis.style.utterances import lines_of
from polite_tui.workspace.workspace import Recipe

TRAINING = Training(size=400, epochs=10, threads=os.cpu_count() or 1)
MOST_WORDS = 19_000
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


def main(utterances, output=SHIPPED):
    lines = list(lines_of(Path(utterances)))
    for name in ("wikipedia", "stack-exchange"):
        corpus = Recipe(name).read()
        lines += corpus.texts + [text for text, _ in corpus.middle]
    trained, names = train_vectors(lambda: lines, TRAINING), proper_names(lines)
    words = unpack_strings(trained.packed_words)
    rows = [row for row, word in enumerate(words) if word.replace("'", "").isalpha() and word not in names]
    rows = rows[:MOST_WORDS]
    Path(output).write_bytes(pack_compact([words[row] for row in rows], trained.matrix[rows]))
    print(f"{len(rows):,} of {len(words):,} words, each used {trained.counts[rows].min()} times or more")


if __name__ == "__main__":
    main(*sys.argv[1:])
