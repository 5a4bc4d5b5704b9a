"""The contrasts between groups, in their outcome or in their rates. Each call tests one family."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.statistics.design import Design
from polite_tui.study.contrasts import Contrast, Side, measures_of
from polite_tui.study.corpora import ScannedCorpus
from polite_tui.study.selection import Everything, Selection

MOST_IN_PAIRS = 8
"""More groups than this are each set against all the others together."""
FEWEST_TO_CONTRAST = 2
Members = dict[Selection, Array]
"""Each group has these rows."""


def contrasts_in_outcome(
    scanned: ScannedCorpus, column: str, members: Members, design: Design
) -> list[Contrast]:
    return _contrasts(scanned, column, members, design, scanned.as_read.labels, only_occurring=False)


def contrasts_in_rates(
    scanned: ScannedCorpus, column: str, members: Members, rates: Design, counted: dict[str, Selection]
) -> list[Contrast]:
    """`counted` has a name and a selection for each of the rates."""
    checks = {name: selection.checks(scanned) for name, selection in counted.items()}
    return [
        replace(
            each,
            strategy=each.label,
            rate_of=counted[each.label or ""],
            checks=checks[each.label or ""],
            label=None,
            lean=None,
            adjusted=None,
            adjusted_interval=None,
        )
        for each in _contrasts(scanned, column, members, rates, Labels(tuple(counted)), only_occurring=True)
    ]


def _contrasts(
    scanned: ScannedCorpus,
    column: str,
    members: Members,
    design: Design,
    labels: Labels,
    only_occurring: bool,
) -> list[Contrast]:
    from polite_tui.analysis.statistics.contrast import contrast
    from polite_tui.analysis.statistics.sets import Pairs, sets_of_units

    sides = [Side.unmeasured(scanned, group) for group in members]
    sets = sets_of_units([design.unit_of[rows] for rows in members.values()], design.units)
    compared: list[tuple[int, ...]]
    if len(sides) <= MOST_IN_PAIRS:
        compared = list(combinations(range(len(sides)), 2))
        pairs = Pairs.apart(sets[[first for first, _ in compared]], sets[[second for _, second in compared]])
    else:
        compared, pairs = [(group,) for group in range(len(sides))], Pairs.each_against_the_rest(sets)
    testable = np.flatnonzero(pairs.sizes.min(axis=1, initial=design.units) >= FEWEST_TO_CONTRAST)
    figures = contrast(pairs[testable], design)
    if only_occurring:
        figures = figures[np.flatnonzero(figures.mean.any(axis=1))]
    figures = figures.corrected()
    all_others = Side("all others", "all others", 0, 0.0, Everything())
    found = []
    for row in np.argsort(figures.p, kind="stable").tolist():
        chosen = [sides[group] for group in compared[testable[figures.pair[row]]]]
        a, b = (*chosen, all_others)[:2]
        names = tuple(side.name for side in chosen)
        measures = measures_of(figures, row, labels, a, b, design)
        found.append(Contrast(kind="group", word=None, column=column, groups=names, **measures))
    return found
