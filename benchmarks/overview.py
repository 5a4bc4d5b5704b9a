"""The overview, the names and the order of contrasts on Wikipedia."""

import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.measure import seconds, wikipedia
from polite_tui.analysis.overview.chosen import USUAL_ROWS
from polite_tui.build.recipe import Recipe
from polite_tui.cache.store import LimitedStore
from polite_tui.questions.findings import ContrastFilter
from polite_tui.questions.overview import Overview
from polite_tui.study import Study

SHUFFLES, FIRST = 100, 30


def rows():
    overview, other = wikipedia().overview(), Study.open(Recipe("stack-overflow"), print)
    yield (
        "R² of the overview",
        f"{overview.explained:.3f}",
        f"all words: {overview.explained_by_all_words:.3f}",
        "",
    )
    same = 0
    for row in overview.rows:
        there = row.search(other).require_contrast()
        same += there.effect * row.effect > 0
        yield f"  {row.wording}", f"{row.effect:+.2f} in {row.n}", f"Stack Overflow: {there.effect:+.2f}", ""
    yield "Rows that lean the same way there", f"{same} of {len(overview.rows)}", "", ""


def names():
    first = wikipedia().findings(None).listed(ContrastFilter())[:FIRST]
    named = [sum(side.query is not None or side.covers == 1 for side in (each.a, each.b)) for each in first]
    yield f"Of the first {FIRST} contrasts, with a true name", f"{np.count_nonzero(named)}", "", ""
    yield "  on both sides", f"{named.count(2)}", "", ""
    yield (
        "  the median of their smaller sides",
        f"{median(min(each.a.n, each.b.n) for each in first)}",
        "",
        "",
    )
    places = [place for place, each in enumerate(first, 1) if "Please …" in each.a.wording + each.b.wording]
    yield "  the places of Please …", str(places), "", ""


def shuffled():
    """A row must start from a confirmed phrase, so the alternatives play no part here."""
    study, rng, found = wikipedia(), np.random.default_rng(0), 0
    as_read = study.as_read
    with tempfile.TemporaryDirectory() as folder:
        store = LimitedStore(Path(folder), print, 10**10)
        for _ in range(SHUFFLES):
            order = rng.permutation(len(as_read.texts))
            noise = replace(as_read, scores=as_read.scores[order], label_of=as_read.label_of[order])
            noisy = Study(noise, study.settings, store, lambda _: None)
            if noisy.phrases.figures.confirmed.any():
                found += bool(Overview.of(noisy, USUAL_ROWS, with_alternatives=False).rows)
    yield "Shuffled scores that give any row", f"{found} of {SHUFFLES}", "", ""


def added_time():
    with tempfile.TemporaryDirectory() as folder:
        recipe = Recipe("wikipedia")
        study = Study(recipe.read(), recipe.settings, LimitedStore(Path(folder), print, 10**10), print)
        before = seconds(study.build)
        added = seconds(study.overview)
    yield (
        "The overview after a first build",
        f"{added:.1f} s",
        f"{before:.1f} s",
        f"{added / before:.1%} more",
    )
