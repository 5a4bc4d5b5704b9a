"""The explorer in a real pseudo-terminal, from the key press to the bytes on screen."""

import csv
import sys
import tempfile
import time

import numpy as np

from benchmarks.engine import plain_transformers
from benchmarks.measure import COMMAND, seconds, wikipedia
from polite_tui import Settings
from polite_tui.analysis.style.utterances import lines_of
from polite_tui.build.recipe import Recipe
from polite_tui.study.findings import ContrastFilter, Findings
from polite_tui.study.folding import Folding
from polite_tui.study.search import search
from polite_tui.study.vocabulary import Vocabulary
from tests.terminal import terminal

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("ready")
Empty().run()
"""
SELECT_ALL = "\x1b[97;6u"
SMALL_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TREE_DRAWN = (" uses ", "IG 0.", "Examples · ")
SENTENCE = (
    "Thanks for looking at this so quickly, but would you please check "
    "the second table again when you have a moment? It still seems"
)


def start_seconds(*starts):
    """Medians for several (command, texts), taken in turns so that all meet the same machine."""

    def start(command, texts):
        with terminal(*command) as screen:
            launched = time.perf_counter()
            screen.wait_for(*texts)
            return time.perf_counter() - launched

    return np.median([[start(*each) for each in starts] for _ in range(21)], axis=0)


def move_seconds(opened, source):
    """The 95th percentile and the worst, over the 100 most frequent words, each seen for the first time."""
    words = [opened.lexicon.words[n] for n in Vocabulary(opened).find("", "frequency")[:100]]
    with terminal(*COMMAND, source) as screen:
        screen.wait_for(*TREE_DRAWN)
        screen.press("G", *TREE_DRAWN[::2])
        times = [
            screen.press("j" if n else "g", f" {word} · ", f"Examples · {word}")
            for n, word in enumerate(words)
        ]
    return np.percentile(times, 95), max(times)


def warm_start():
    wikipedia()
    empty = [sys.executable, "-c", EMPTY_APP], ["ready"]
    ours, baseline = start_seconds(([*COMMAND, "wikipedia"], TREE_DRAWN), empty)
    yield (
        "Warm start to a usable tree",
        f"{ours:.2f} s",
        f"{baseline:.2f} s",
        f"{ours / baseline:.2f}× the time",
    )


def moving():
    usual, worst = move_seconds(wikipedia().opened, "wikipedia")
    yield "Moving to the next word", f"p95 {1000 * usual:.0f} ms, worst {1000 * worst:.0f} ms", "", ""


def contrast_list():
    builder = wikipedia()
    findings = Findings(builder.build())
    folded_rows = Folding(findings.scanned, findings.listed()).folded(ContrastFilter())[:100]
    sizes = [[f"{side.n:,} requests" for side in (each.contrast.a, each.contrast.b)] for each in folded_rows]
    with terminal(*COMMAND, "wikipedia") as screen:
        screen.wait_for(*TREE_DRAWN)
        screen.press("2v", *sizes[0])
        times = [screen.press("j", *both) for both in sizes[1:]]
    usual, worst = np.percentile(times, 95), max(times)
    yield "Moving down the contrasts", f"p95 {1000 * usual:.0f} ms, worst {1000 * worst:.0f} ms", "", ""


def typing():
    forward, keys = plain_transformers(), ["s", "\x7f"] * 40
    baseline = np.percentile([seconds(forward, SENTENCE) for _ in keys], 95)
    with terminal(*COMMAND, "wikipedia") as screen:
        screen.wait_for(*TREE_DRAWN)
        screen.press("c", "similar")
        screen.press(f"\x1b[200~{SENTENCE}\x1b[201~", " score ")
        ours = np.percentile([screen.press(key, " score ") for key in keys], 95)
        screen.press("\x14", "Classify · context")
        context = np.percentile([screen.press(key, " score ") for key in keys], 95)
    for name, other in (("A keystroke to the verdict, 25 words", baseline), ("Against `context`", context)):
        yield name, f"p95 {1000 * ours:.0f} ms", f"p95 {1000 * other:.0f} ms", f"{ours / other:.2f}× the time"


def searching(utterances):
    """Each of the 60 commonest words is pasted over the one before, so each query has thousands of hits."""
    texts = list(dict.fromkeys(line.strip() for line in lines_of(utterances)))[:22_000]
    scores = np.random.default_rng(0).normal(size=len(texts))
    with tempfile.TemporaryDirectory() as folder:
        with open(path := f"{folder}/large.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("text", "score"), *zip(texts, scores, strict=True)])
        # The small encoder gives the same sizes of trees as BERT, and builds in minutes.
        recipe = Recipe(path, settings=Settings(model=SMALL_MODEL))
        built = recipe.open(print).build()
        words = [built.lexicon.words[n] for n in Vocabulary(built).find("", "frequency")]
        words = [word for word in words if word.isalpha()][:60]
        counts = [f"{search(built, word).n:,} of" for word in words]
        with terminal(*COMMAND, path, "--model", SMALL_MODEL) as screen:
            screen.wait_for(*TREE_DRAWN)
            screen.press("5", "Queries")
            screen.press("zz", "0 of")
            times = [
                screen.press(f"{SELECT_ALL}\x1b[200~{word}\x1b[201~", count, " hits by ")
                for word, count in zip(words, counts, strict=True)
            ]
    usual, worst = np.percentile(times, 95), max(times)
    yield "A word query on 22,000 texts", f"p95 {1000 * usual:.0f} ms, worst {1000 * worst:.0f} ms", "", ""
