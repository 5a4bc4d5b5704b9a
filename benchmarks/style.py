"""The style trainer beside gensim's CBOW, and a look-up in a large vocabulary."""

import os
import sys
import tempfile
from statistics import median

import numpy as np

from benchmarks.measure import COMMAND, run, seconds
from polite_tui.analysis.corpus.words import split_words, word_key
from polite_tui.analysis.style.trainer import lines_of
from polite_tui.analysis.style.vectors import StyleVectors

GENSIM = """
import sys
from gensim.models import Word2Vec
model = Word2Vec(corpus_file=sys.argv[1], vector_size=600, epochs=5, workers=int(sys.argv[3]), window=5,
                 negative=5, alpha=0.05, min_count=5, sample=1e-3, shrink_windows=False)
model.wv.save_word2vec_format(sys.argv[2], binary=True)
"""


def training(utterances):
    """Whole processes, on one tokenised file."""
    threads = str(os.cpu_count())
    with tempfile.TemporaryDirectory() as folder:
        words = f"{folder}/words.txt"
        with open(words, "w", encoding="utf-8") as file:
            file.writelines(
                " ".join(map(word_key, split_words(line))) + "\n" for line in lines_of(utterances)
            )
        baseline = seconds(run, sys.executable, "-c", GENSIM, words, f"{folder}/theirs.bin", threads)
        options = "--pretokenized", "--epochs", "5", "--threads", threads, "-o", f"{folder}/ours.bin"
        ours = seconds(run, *COMMAND, "style", "train", words, *options)
    yield (
        "Style training, size 600, 5 epochs",
        f"{ours:.1f} s",
        f"{baseline:.1f} s",
        f"{ours / baseline:.2f}× the time",
    )


def lookup():
    words = [f"w{number}" for number in range(100_000)]
    vectors = StyleVectors("", words, np.random.default_rng(0).standard_normal((len(words), 600), np.float32))
    time = median(seconds(vectors.neighbors, word) for word in words[:31])
    yield "A style look-up among 100,000 words", f"{1000 * time:.0f} ms", "", ""
