"""Ten times Wikipedia's texts, opening a hundred times as many, and one very frequent word."""

import csv
import json
import os
import sys
import tempfile
import time
import tracemalloc
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.engine import pieces_in
from benchmarks.explorer import TREE_DRAWN, move_seconds, start_seconds
from benchmarks.measure import COMMAND, labelled_texts, run, seconds
from polite_tui.analysis.clusters.grow import PERMUTATIONS, Growth, WordUses, grow_tree
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.words import sentence_starts
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.style.trainer import lines_of
from polite_tui.build.recipe import Recipe
from polite_tui.study import Study

TEXTS, OPENED_TEXTS = 22_000, 200_000
BUILD = """
import os, re, sys
os.environ["POLITE_TUI_CACHE"] = sys.argv[2]
from polite_tui import Settings, open_corpus
from polite_tui.analysis.clusters import parallel
parallel.cpu_count = lambda: 64  # The memory of a machine with many cores.
open_corpus(sys.argv[1], settings=Settings(use_middle=sys.argv[1] != "wikipedia")).build()
print(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1])
"""


def _cold_build(source, cache):
    """Seconds and peak gigabytes, in a process of its own. Linux only."""
    start = time.perf_counter()
    kilobytes = int(run(sys.executable, "-c", BUILD, source, cache))
    return time.perf_counter() - start, kilobytes * 1024 / 1e9


def ten_times(utterances):
    """The labels are arbitrary, from the length's parity: the worst case, since no node is pure early."""
    texts = list(dict.fromkeys(line.strip() for line in lines_of(utterances)))[:TEXTS]
    usual_cache = os.environ["POLITE_TUI_CACHE"]
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/large.csv"
        with Path(path).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(
                [("text", "label"), *((text, ["even", "odd"][len(text) % 2]) for text in texts)]
            )
        small, small_peak = _cold_build("wikipedia", f"{folder}/small")
        large, large_peak = _cold_build(path, f"{folder}/large")
        small, large = 1e6 * small / pieces_in(labelled_texts()), 1e6 * large / pieces_in(texts)
        yield (
            f"{TEXTS:,} texts: whole build",
            f"{large:.0f} µs a piece",
            f"{small:.0f} µs a piece",
            f"{large / small:.2f}× the time",
        )
        yield f"{TEXTS:,} texts: peak memory", f"{large_peak:.2f} GB", f"{small_peak:.2f} GB", ""
        os.environ["POLITE_TUI_CACHE"] = f"{folder}/large"
        opened = Study.open(Recipe(path), print)
        size = json.loads(run(*COMMAND, "cache", "info", "--json"))["bytes"] / len(opened.lexicon.word_of)
        yield f"{TEXTS:,} texts: cache", f"{size:,.0f} bytes a use", "", ""
        start, small_start = start_seconds(
            ([*COMMAND, path], TREE_DRAWN),
            (["env", f"POLITE_TUI_CACHE={usual_cache}", *COMMAND, "wikipedia"], TREE_DRAWN),
        )
        yield (
            f"{TEXTS:,} texts: warm start",
            f"{start:.2f} s",
            f"{small_start:.2f} s",
            f"{start / small_start:.2f}× the time",
        )
        usual, worst = move_seconds(opened, path)
        yield f"{TEXTS:,} texts: moving", f"p95 {1000 * usual:.0f} ms, worst {1000 * worst:.0f} ms", "", ""
    os.environ["POLITE_TUI_CACHE"] = usual_cache


def opening(utterances):
    """This is the CPU time for the words and sentences of a large corpus, and the boundaries' part in it."""
    texts = [line.strip() for line in islice(lines_of(utterances), OPENED_TEXTS)]

    def timed(work):
        start = time.process_time()
        return work(), time.process_time() - start

    lexicon, words = timed(lambda: Lexicon.of(texts))
    _, cues = timed(lambda: Cues.of(texts, lexicon))
    _, boundaries = timed(lambda: sum(1 for text in texts for _ in sentence_starts(text)))
    yield (
        f"{len(texts):,} texts: words, sentences and strategies",
        f"{words + cues:.1f} s of CPU, {words:.1f} s of it for the vocabulary",
        f"{words + cues - boundaries:.1f} s without sentence boundaries",
        f"{(words + cues) / (words + cues - boundaries):.2f}× the time",
    )


def frequent_word():
    rng, count = np.random.default_rng(0), 100_000
    vectors = rng.standard_normal((count, 768), np.float32).astype(np.float16)
    numbers = np.arange(count)
    uses = WordUses("the", numbers, vectors, rng.integers(2, size=count), numbers, np.ones(count, bool))
    tracemalloc.start()
    time = seconds(grow_tree, uses, Growth(2, 0, PERMUTATIONS))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield (
        "One word with 100,000 uses",
        f"{time:.0f} s, {peak / 1e6:,.0f} MB beside its {vectors.nbytes / 1e6:.0f} MB of vectors",
        "",
        "",
    )
