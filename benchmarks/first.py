"""The first minute: Wikipedia with an empty cache, and the models already downloaded."""

import json
import sys
import tempfile
import time
from contextlib import contextmanager
from statistics import median

import numpy as np

from benchmarks.explorer import EMPTY_APP, TREE_DRAWN
from benchmarks.measure import COMMAND, run, seconds, wikipedia
from polite_tui.questions.vocabulary import Vocabulary
from tests.terminal import terminal

_QUERY = "\x1b[200~sorry\x1b[201~"
"""It is pasted, or the hits of its first letters might be taken for its own."""
_FINISHED = "–100%"
"""The end of a held-out interval, which an early tree lacks."""


@contextmanager
def cold():
    """The start of a command that finds nothing cached, and no history."""
    with tempfile.TemporaryDirectory() as folder:
        yield ["env", f"POLITE_TUI_CACHE={folder}/cache", f"POLITE_TUI_DATA={folder}/data", *COMMAND]


def _seconds_to(command, *steps):
    """From the launch to the end of each step, which is some keys and the texts that they bring."""
    with terminal(*command) as screen:
        launched, times = time.perf_counter(), []
        for keys, *texts in steps:
            screen.type(keys)
            screen.wait_for(*texts)
            times.append(time.perf_counter() - launched)
        return times


def _cold_seconds_to(*steps):
    with cold() as command:
        return _seconds_to([*command, "wikipedia"], *steps)


def _row(name, ours, baseline):
    return name, f"{ours:.2f} s", f"{baseline:.2f} s", f"{ours / baseline:.3f}× the time"


def opening():
    wikipedia()
    steps = ("", "Examples · please"), ("5", "Queries"), (_QUERY, " hits by ")
    empty = [sys.executable, "-c", EMPTY_APP]
    rounds = [[*_cold_seconds_to(*steps), *_seconds_to(empty, ("", "ready"))] for _ in range(7)]
    *ours, baseline = np.median(rounds, axis=0)
    for name, each in zip(("the vocabulary and examples", "Search", "a query's hits"), ours, strict=True):
        yield _row(f"Cold launch to {name}", each, baseline)

    def query_seconds(command):
        with terminal(*command, "wikipedia") as screen:
            screen.wait_for("Examples · ")
            time.sleep(1)
            return screen.press(f"5{_QUERY}", " hits by ")

    def cold_query_seconds():
        with cold() as command:
            return query_seconds(command)

    ours, built = np.median([[cold_query_seconds(), query_seconds(COMMAND)] for _ in range(5)], axis=0)
    yield _row("A query a second later, while the model loads, against one after the build", ours, built)


def first_overview():
    questions = ["overview"], ["contrasts", "--kind", "phrase"]
    rounds = [[_cold_command(*each, "-c", "casino") for each in questions] for _ in range(7)]
    yield _row("`overview` of CaSiNo, against its phrases' contrasts", *np.median(rounds, axis=0))


def whole_build():
    wikipedia()
    plain = _cold_build()
    first_tree = median(_cold_seconds_to(("", *TREE_DRAWN))[0] for _ in range(3))
    yield _row("Cold launch to the tree of `please`", first_tree, plain)
    yield _row("The whole build behind the screen", *_cold_seconds_to(("", _FINISHED)), plain)
    with cold() as command:
        quick = seconds(run, *command, "build", "-c", "wikipedia", "--quick")
        yield "`build --quick`", f"{quick:.1f} s", f"{plain:.1f} s", f"{plain / quick:.1f}× the speed"
        both = _findings(command, "--quick"), _findings(COMMAND)
    yield "`--quick`: `combined` on test and in 5 folds; senses confirmed", *both, ""
    plain, quick = (_cold_build("--precision", "float32", *options) for options in ([], ["--quick"]))
    yield "`build --quick` in float32", f"{quick:.1f} s", f"{plain:.1f} s", f"{plain / quick:.1f}× the speed"


def _cold_build(*options):
    return _cold_command("build", "-c", "wikipedia", *options)


def _cold_command(*arguments):
    with cold() as command:
        return seconds(run, *command, *arguments)


def _findings(command, *options):
    def ask(*arguments):
        return json.loads(run(*command, *arguments, "-c", "wikipedia", "--json", *options))

    (row,) = (row for row in ask("evaluate", "--folds", "5")["rows"] if row["model"] == "combined")
    senses = ask("contrasts", "--kind", "sense", "--punctuation")
    return f"{row['test']:.1%}, {row['cv']:.1%}; {len(senses)}"


def moving():
    """Down the 100 most frequent words, until each one's examples are drawn."""
    opened = wikipedia()
    words = [opened.lexicon.words[n] for n in Vocabulary(opened).find("", "frequency")[:100]]

    def p95(command, *ready):
        with terminal(*command, "wikipedia") as screen:
            screen.wait_for(*ready)
            screen.press("G", "Examples · ")
            times = [screen.press("j" if n else "g", f"Examples · {word}") for n, word in enumerate(words)]
        return 1000 * np.percentile(times, 95)

    with cold() as command:
        busy = p95(command, *TREE_DRAWN, "ETA")
    idle = p95(COMMAND, "Examples · ")
    yield (
        "A move during the build",
        f"p95 {busy:.0f} ms",
        f"p95 {idle:.0f} ms",
        f"{busy / idle:.2f}× the time",
    )
