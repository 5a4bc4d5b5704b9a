"""Large corpora, each beside its baseline. Every run is a process of its own, and needs Linux."""

import os
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pandas

from benchmarks.explorer import SELECT_ALL, TREE_DRAWN
from benchmarks.measure import COMMAND, run, seconds
from benchmarks.million import write_corpus
from polite_tui.analysis.cues.function_words import FUNCTION_WORDS
from polite_tui.build.recipe import Recipe
from polite_tui.questions.queries import selections_of
from polite_tui.study import Study
from tests.terminal import terminal

TEXTS, MOST_TEXTS = 200_000, 1_000_000
COMPARE, ALL_PHRASES = ("compare", "could you", "can you"), ("contrasts", "--kind", "phrase")
SCIKIT_LEARN = """
import csv, sys
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import chi2
with open(sys.argv[1], newline="", encoding="utf-8") as file:
    texts, labels = zip(*list(csv.reader(file))[1:])
chi2(CountVectorizer(ngram_range=(1, 4), min_df=10).fit_transform(texts), labels)
"""
# A child's peak memory starts at its parent's, so a small process stands between the benchmark and the work.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e9)
"""
_COMMON_WORDS = ("the", "you", "i", "it", "so", "like", "think", "know", "really", "good")
_RARER_WORDS = ("please", "sorry", "thanks", "maybe", "perhaps", "kindly")
QUERIES = {
    **{word: rf"\b{word}\b" for word in (*_COMMON_WORDS, *_RARER_WORDS)},
    **{phrase: rf"\b{phrase}\b" for phrase in ("could you", "thank you", "i think", "of the", "do you know")},
    "could|can you": r"\b(could|can) you\b",
    "thank*": r"\bthank\w*",
    "would _ like": r"\bwould \S+ like\b",
    "^ so": r"(^|[.?!] )so\b",
}
"""Each query has the regular expression that asks nearly the same. `the` is in two texts of five."""
_ROUNDS = 3
_WARNING_SECONDS = 13
"""For this long, the warnings about the corpus cover the count of hits that the benchmark waits for."""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU"


def table_of_counts(utterances):
    with _corpus(utterances, TEXTS) as path:
        lists, entries = Path(path).with_name("lists.csv"), [*FUNCTION_WORDS.values(), *QUERIES]
        names = [*FUNCTION_WORDS, *(f"mixed {number % 2}" for number in range(len(QUERIES)))]
        pandas.DataFrame({"list": names, "query": entries}).to_csv(lists, index=False)
        ours, compare = (
            _cost(*COMMAND, *each, "-c", path) for each in (("table", "--lists", lists), COMPARE)
        )
        ratio = f"{ours.seconds / compare.seconds:.2f}× `compare`"
        yield f"{TEXTS:,} texts, empty cache: `table` with ten lists", str(ours), str(compare), ratio


def against_scikit_learn(utterances, count=TEXTS):
    with _corpus(utterances, count) as path:
        baseline = _cost(sys.executable, "-c", SCIKIT_LEARN, path)
        for work, command in (("`compare`", COMPARE), ("all words and phrases tested", ALL_PHRASES)):
            ours, name = _cost(*COMMAND, *command, "-c", path), f"{count:,} texts, empty cache: {work}"
            yield name, str(ours), str(baseline), f"{ours.seconds / baseline.seconds:.2f}× the time"
            peaks = (f"{each.gigabytes:.2f} GB" for each in (ours, baseline))
            yield f"{name}, peak memory", *peaks, f"{ours.gigabytes / baseline.gigabytes:.2f}× the memory"


def crossed_groupings(utterances, count=TEXTS):
    """The same scored texts are tested with their 5,000 speakers and 20,000 threads, and without."""
    rng = np.random.default_rng(0)
    speaker_of, thread_of = rng.integers(5_000, size=count), rng.integers(20_000, size=count)
    levels = rng.normal(0, 0.5, 5_000)[speaker_of] + rng.normal(0, 0.5, 20_000)[thread_of]
    with _corpus(utterances, count) as path:
        table = pandas.read_csv(path, keep_default_na=False).drop(columns="label")
        table["score"] = rng.normal(levels).round(3)
        table.to_csv(path, index=False)
        columns = {"c1": [f"s{each}" for each in speaker_of], "c2": [f"t{each}" for each in thread_of]}
        table.assign(**columns).to_csv(grouped := f"{path}.grouped.csv", index=False)
        for work, command in (("`compare`", COMPARE), ("all words and phrases tested", ALL_PHRASES)):
            rounds = [
                [_cost(*COMMAND, *command, "-c", each) for each in (grouped, path)] for _ in range(_ROUNDS)
            ]
            ours, plain = (sorted(costs)[_ROUNDS // 2] for costs in zip(*rounds, strict=True))
            costs = (f"{each}, {each.gigabytes:.2f} GB" for each in (ours, plain))
            yield (
                f"{count:,} texts, crossed groupings: {work}",
                *costs,
                f"{ours.seconds / plain.seconds:.2f}× the time",
            )


def ten_times(utterances, count=MOST_TEXTS):
    with _corpus(utterances, count // 10) as few, _corpus(utterances, count) as many:
        for work, command in (("`compare`", COMPARE), ("all words and phrases tested", ALL_PHRASES)):
            small, large = (_cost(*COMMAND, *command, "-c", path) for path in (few, many))
            yield (
                f"{count:,} texts against {count // 10:,}, empty cache: {work}",
                *(f"{each}, {each.gigabytes:.2f} GB" for each in (large, small)),
                f"{large.seconds / small.seconds:.1f}× the time",
            )


def typed_queries(utterances, count=MOST_TEXTS):
    """The explorer has a finished build of a small sample, so that nothing else runs behind the query."""
    with _corpus(utterances, count) as path, patch.dict(os.environ, POLITE_TUI_CACHE=f"{path}.cache"):
        options = ["--quick", "--budget", "2000"]
        run(*COMMAND, "build", "-c", path, *options)
        study = Study.open(Recipe(path), lambda _: None)
        hits = {query: len(selections_of(query)[0].uses(study)) for query in QUERIES}
        baseline = _by_duckdb(path)
        with terminal(*COMMAND, path, *options) as screen:
            screen.wait_for(*TREE_DRAWN)
            screen.press("5", "Queries")
            screen.press("zzz", "No text has this")
            time.sleep(_WARNING_SECONDS)
            ours = []
            for query in list(QUERIES) * _ROUNDS:
                screen.press(f"{SELECT_ALL}\x7f", "within a sentence")
                ours.append(screen.press(query, f"{hits[query]:,} hits by "))
    yield (
        f"A query typed into an empty field and drawn, {count:,} texts",
        *(
            f"p95 {1000 * np.percentile(each, 95):.0f} ms, median {1000 * np.median(each):.0f} ms"
            for each in (ours, baseline)
        ),
        f"{np.percentile(ours, 95) / np.percentile(baseline, 95):.2f}× the time",
    )


def _by_duckdb(path):
    """It only counts the texts of each label that match, and neither lists, tests nor draws them."""
    import duckdb

    with duckdb.connect() as database:
        database.execute("CREATE TABLE texts AS FROM read_csv(?, header = true)", [path])

        def count(pattern):
            asked = "SELECT label, count(*) FROM texts WHERE regexp_matches(text, ?, 'i') GROUP BY label"
            database.execute(asked, [pattern]).fetchall()

        return [seconds(count, pattern) for pattern in list(QUERIES.values()) * _ROUNDS]


def _cost(*command):
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, POLITE_TUI_CACHE=cache):
        return Cost(*map(float, run(sys.executable, "-c", MEASURE, *command).split()))


@contextmanager
def _corpus(utterances, count):
    with tempfile.TemporaryDirectory() as folder:
        write_corpus(utterances, count, path := Path(folder, "texts.csv"))
        yield str(path)
