"""The explorer in a real pseudo-terminal, from the key press to the bytes on screen."""

import csv
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import cycle, islice

import numpy as np

from benchmarks.engine import plain_transformers
from benchmarks.measure import COMMAND, seconds, wikipedia
from polite_tui import Settings
from polite_tui.analysis.style.trainer import lines_of
from polite_tui.build.recipe import Recipe
from polite_tui.questions.search import search
from polite_tui.questions.vocabulary import Vocabulary
from polite_tui.study import Study
from tests.terminal import KEYS, terminal

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("ready")
Empty().run()
"""
EMPTY_LIST = """
import sys
from textual.app import App
from textual.widgets import OptionList
class Empty(App):
    def compose(self):
        options = OptionList(*(f"ready {n}" for n in range(200)), compact=True)
        options.styles.height = int(sys.argv[1])
        yield options
Empty().run()
"""
WIDTH, MOVES = 140, 100
LISTS = {
    "the vocabulary": ("g", [], "j"),
    "the tree of `the`": ("/the\r", ["Examples · the"], "j" * 12 + "k" * 12),
    "the examples": ("/the\r\r", ["Examples · the"], "j"),
    "the overview": ("2", ["stability", " · mean "], "j" * 7 + "k" * 7),
    "the contrasts": ("2v", ["beyond"], "j"),
    "the hits of `the`": ("5the\r", [" hits by "], "j"),
    "the groups": ("6", ["against the others"], "j" * 3 + "k" * 3),
}
"""Each list has the keys that lead to it, the texts that show it to be there, and the moves to repeat."""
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
    """The user has been here before, so there is a history to read."""
    wikipedia()
    with terminal(*COMMAND, "wikipedia") as screen:
        screen.wait_for(*TREE_DRAWN)
        screen.type("q")
        screen.exit_status()
    empty = [sys.executable, "-c", EMPTY_APP], ["ready"]
    ours, baseline = start_seconds(([*COMMAND, "wikipedia"], TREE_DRAWN), empty)
    yield (
        "Warm start to a usable tree",
        f"{ours:.2f} s",
        f"{baseline:.2f} s",
        f"{ours / baseline:.2f}× the time",
    )


def moving():
    """A move lasts until its last byte is written, in whichever pane and frame."""
    for name, (keys, texts, moves) in LISTS.items():
        with _wikipedia_after(keys, *texts) as screen:
            redraws = [screen.redraw(key) for key in islice(cycle(moves), MOVES)]
        yield _beside_an_empty_list(f"A move in {name}", redraws)


def coding():
    """Each digit saves a code, fits the suggestions again, and draws the item that is offered next."""
    lexicon = wikipedia().lexicon
    uses = len(lexicon.uses_of(lexicon.numbers["the"]))
    with _wikipedia_after("/the\r\rC", "Coding the") as screen:
        for count, name in enumerate(("one", "two", "three"), 1):
            screen.press(f"n{name}\r", f" {count} of ")
        screen.settle()
        digits = np.random.default_rng(0).choice(list("123"), 3 * MOVES)
        redraws = [screen.redraw(digit) for digit in digits]
    yield _beside_an_empty_list(f"A digit to the next item, {len(digits)} of {uses:,} uses", redraws)


@contextmanager
def _wikipedia_after(keys, *texts):
    """The explorer gets a data folder of its own, so that no row meets the place or the codes of another."""
    wikipedia()
    with (
        tempfile.TemporaryDirectory() as data,
        terminal(*COMMAND, "wikipedia", POLITE_TUI_DATA=data) as screen,
    ):
        screen.wait_for(*TREE_DRAWN)
        screen.press(keys, *texts)
        screen.settle()
        yield screen


def _beside_an_empty_list(name, redraws):
    """Textual's own list scrolls at each move, and is just so high that it writes as many cells as we do."""
    times, cells = np.transpose(redraws)
    height = round(np.median(cells) / WIDTH)
    with terminal(sys.executable, "-c", EMPTY_LIST, str(height)) as screen:
        screen.wait_for("ready")
        screen.press(KEYS["Down"] * height)
        screen.settle()
        empty_times, empty_cells = np.transpose([screen.redraw(KEYS["Down"]) for _ in range(MOVES)])
    ours, baseline = (1000 * np.percentile(each, 95) for each in (times, empty_times))
    return (
        name,
        f"p95 {ours:.1f} ms, {np.median(cells):,.0f} cells",
        f"p95 {baseline:.1f} ms, {np.median(empty_cells):,.0f} cells",
        f"{ours / baseline:.2f}× the time",
    )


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
        built = Study.open(recipe, print).build()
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
