"""A simulated coder, who knows people's own labels, answers whatever the product offers."""

import csv
import os
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from polite_tui import Reading
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.build.recipe import Recipe
from polite_tui.codes.book import Codebook, Given, Item, uses_of
from polite_tui.questions.coder import Coder
from polite_tui.questions.coding import Suggestions
from polite_tui.questions.growing import find_tree
from polite_tui.study import Study

SENSES = Path(__file__).parents[2] / "shared/data/senses"
STRATEGIES = (
    *("small-talk", "showing-empathy", "promote-coordination", "no-need", "elicit-pref"),
    *("uv-part", "vouch-fair", "self-need", "other-need"),
)
CODED_USES, EXAMPLES, OFFERED, RUNS = 20, 3, 97, 5


def senses():
    figures = []
    for file in sorted(SENSES.glob("*.csv")):
        built = Study.open(Recipe(str(file), Reading(text_column="text")), lambda _: None).build()
        with open(file, encoding="utf-8", newline="") as table:
            rows = list(csv.DictReader(table))
        assert built.as_read.texts == [row["text"] for row in rows]
        truth = {Item(at, int(row["start"]), int(row["end"])): row["sense"] for at, row in enumerate(rows)}
        commonest = Counter(truth.values()).most_common(1)[0][1] / len(truth)
        at_random = np.mean([_right_after_coding(built, truth, seed) for seed in range(RUNS)])
        figures.append(
            [_right_after_coding(built, truth), at_random, _purity(built, file.stem, truth), commonest]
        )
        yield _sense_row(file.stem, figures[-1])
    yield _sense_row("The mean", np.mean(figures, axis=0))


def _sense_row(name, figures):
    offered, at_random, purity, commonest = figures
    ours = f"{offered:.1%} right after {CODED_USES} offered; the leaves are {purity:.1%} pure"
    return (
        name,
        ours,
        f"{at_random:.1%} after {CODED_USES} at random; the commonest sense {commonest:.1%}",
        "",
    )


def _right_after_coding(built, truth, seed=None):
    """With a seed, the uses are drawn at random instead of offered."""
    built = _uncoded(built)
    coder, items = Coder(built, uses_of(built.as_read, list(truth))), list(truth)
    if seed is None:
        for _ in range(CODED_USES):
            coder.give(truth[coder.item])
    else:
        drawn = np.random.default_rng(seed).choice(len(items), CODED_USES, replace=False)
        built.codebook.change({items[at]: Given(truth[items[at]], "read") for at in drawn})
        coder.offer_next()
    given, place_of = built.codebook.given(), coder.population.place_of
    guesses = {item: coder.suggestions.guess(place_of[item]) for item in items if item not in given}
    return np.mean([guess == truth[item] for item, guess in guesses.items()])


def _purity(built, word, truth):
    tree, right = find_tree(built, word, "senses"), 0
    for leaf in tree.root.leaves():
        uses = tree.uses_under(leaf).in_each_copy(built.as_read)
        items = (Item(row, *span) for row, span in zip(uses.rows.tolist(), uses.spans.tolist(), strict=True))
        right += max(Counter(truth[item] for item in items if item in truth).values(), default=0)
    return right / len(truth)


def strategies():
    """The settings were chosen on the other dialogues, whose numbers are below 130."""
    reading = Reading(where=("small-talk=yes", "small-talk=no", "dialogue>=130"))
    built = Study.open(Recipe("casino", reading), lambda _: None).build()
    figures = {strategy: _search_for(built, strategy) for strategy in STRATEGIES}
    figures["The mean"] = np.mean(list(figures.values()), axis=0)
    for strategy, (right, f1, base_rate) in figures.items():
        ours = f"{right:.0%} of the next {OFFERED} are right; F1 {f1:.2f} on the rest"
        yield strategy, ours, f"the base rate is {base_rate:.0%}", ""


def _search_for(built, strategy):
    has = np.array(built.as_read.columns[strategy]) == "yes"
    return np.mean([_search_once(_uncoded(built), has, seed) for seed in range(RUNS)], axis=0)


def _search_once(built, has, seed):
    examples = np.random.default_rng(seed).choice(np.flatnonzero(has), EXAMPLES, replace=False)
    built.codebook.change({Item(row): Given("sought", "read") for row in examples.tolist()})
    coder, right = Coder(built, Uses.whole_texts(built.as_read, np.arange(len(has)))), []
    for _ in range(OFFERED):
        right.append(has[coder.item.row])
        coder.give("sought" if right[-1] else "other")
    suggestions = Suggestions.of(coder.population, built.codebook.given())
    rest = ~suggestions.is_coded
    suggested = (suggestions.best == suggestions.codes.index("sought"))[rest]
    truth = has[coder.population.uses.rows][rest]
    return np.mean(right), 2 * (suggested & truth).sum() / max(suggested.sum() + truth.sum(), 1), has.mean()


def _uncoded(built):
    """Each run has a folder of its own for its codes."""
    data = os.environ["POLITE_TUI_DATA"]
    os.environ["POLITE_TUI_DATA"] = tempfile.mkdtemp(dir=Path(data).parent)
    book = Codebook(built.as_read, "", print)
    os.environ["POLITE_TUI_DATA"] = data
    return replace(built, codes=book)
