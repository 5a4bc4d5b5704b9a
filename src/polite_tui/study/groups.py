"""The texts grouped by one of the other columns, and the contrasts between the groups."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.cues.strategies import STRATEGIES
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import ReadingError, find_column
from polite_tui.analysis.statistics.comparison import Comparison
from polite_tui.study.contrasts import Contrast, measures_of
from polite_tui.study.corpora import ScannedCorpus
from polite_tui.study.findings import require_speakers
from polite_tui.study.summary import Summariser, Summary

MOST_GROUPS = 1000
MOST_IN_PAIRS = 8
"""More groups than this are each set against all the others together."""
FEWEST_TO_CONTRAST = 2
_STRATEGY_NAMES = tuple(strategy.name for strategy in STRATEGIES)


@dataclass(frozen=True, kw_only=True)
class Group(Summary):
    name: str
    strategies: dict[str, float]
    """The share of its texts that have each."""


@dataclass(frozen=True)
class Groups:
    column: str
    groups: list[Group]
    """The largest first."""
    contrasts: list[Contrast]
    """In the labels or scores, the surest first. q is corrected over these."""
    strategy_contrasts: list[Contrast]
    """In the rate of each strategy that occurs. q is corrected over these."""


def groupable_columns(corpus: Corpus) -> list[str]:
    """Those with the fewest values first."""
    sizes = {name: len(set(corpus.groups_by(name))) for name in corpus.columns}
    most = min(MOST_GROUPS, len(corpus.texts) - 1)
    return sorted((name for name, size in sizes.items() if 2 <= size <= most), key=sizes.__getitem__)


def find_groups(scanned: ScannedCorpus, by: str) -> Groups:
    """A text that several groups have counts in each, and is left out of the contrasts between them."""
    require_speakers(scanned)
    column = _column_named(scanned.as_read, by)
    members = _members(scanned.as_read, column)
    summariser, traits = Summariser(scanned), Comparison.of_traits(scanned.corpus, scanned.cues.strategies)
    groups = []
    for name, uses in members.items():
        rates = traits.values[np.unique(uses.text_numbers)].mean(axis=0).tolist()
        strategies = dict(zip(_STRATEGY_NAMES, rates, strict=True))
        groups.append(Group(name=name, strategies=strategies, **vars(summariser.of(uses))))
    groups.sort(key=lambda group: (-group.n, group.name))
    texts = {group.name: members[group.name].text_numbers for group in groups}
    units = {name: summariser.unit_of[numbers] for name, numbers in texts.items()}
    in_outcomes = _contrasts(column, units, scanned.outcomes, scanned.corpus.labels)
    in_strategies = [
        replace(each, strategy=each.label, label=None, lean=None, adjusted=None)
        for each in _contrasts(column, texts, traits, Labels(_STRATEGY_NAMES), only_varying=True)
    ]
    return Groups(column, groups, in_outcomes, in_strategies)


def _column_named(corpus: Corpus, by: str) -> str:
    names = list(corpus.columns)
    try:
        return names[find_column(names, "by", by or " ") or 0]
    except ReadingError as error:
        others = f"The other columns are: {', '.join(map(repr, names))}." if names else "It has no others."
        raise CorpusError(
            f"{error} Groups come from a column beside the text and the label. {others}"
        ) from None


def _members(as_read: Corpus, column: str) -> dict[str, Uses]:
    rows: defaultdict[str, list[int]] = defaultdict(list)
    for row, name in enumerate(as_read.groups_by(column)):
        rows[name].append(row)
    if len(rows) > MOST_GROUPS:
        raise CorpusError(
            f"Column {column!r} has {len(rows):,} different values; the limit is {MOST_GROUPS:,}. "
            "Choose another, or some of its values with --where."
        )
    return {name: Uses.whole_texts(as_read, np.array(its_rows)) for name, its_rows in rows.items()}


def _contrasts(
    column: str, units: dict[str, Array], outcomes: Comparison, labels: Labels, only_varying: bool = False
) -> list[Contrast]:
    from polite_tui.analysis.statistics.contrast import contrast
    from polite_tui.analysis.statistics.sets import Pairs, sets_of_units

    names, sets = list(units), sets_of_units(list(units.values()), outcomes.units)
    compared: list[tuple[int, ...]]
    if len(names) <= MOST_IN_PAIRS:
        compared = list(combinations(range(len(names)), 2))
        pairs = Pairs.apart(sets[[first for first, _ in compared]], sets[[second for _, second in compared]])
    else:
        compared, pairs = [(group,) for group in range(len(names))], Pairs.each_against_the_rest(sets)
    testable = np.flatnonzero(pairs.sizes.min(axis=1, initial=outcomes.units) >= FEWEST_TO_CONTRAST)
    figures = contrast(pairs[testable], outcomes)
    if only_varying:
        figures = figures[np.flatnonzero(figures.mean.any(axis=1))]
    figures = figures.corrected()
    found = []
    for row in np.argsort(figures.p, kind="stable").tolist():
        groups = tuple(names[group] for group in compared[testable[figures.pair[row]]])
        sides = [(name, name) for name in (*groups, "all others")[:2]]
        measures = measures_of(figures, row, labels, sides)
        found.append(Contrast(kind="group", word=None, column=column, groups=groups, **measures))
    return found
