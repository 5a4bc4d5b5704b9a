"""The rows grouped by one of the other columns, and the contrasts between the groups."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.other_columns import column_named
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.cues.strategies import STRATEGIES, query_for
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.statistics.comparison import Comparison
from polite_tui.study.contrasts import Contrast, Side, measures_of
from polite_tui.study.corpora import ScannedCorpus
from polite_tui.study.findings import require_speakers
from polite_tui.study.hits import QuerySelection
from polite_tui.study.selection import Everything, Selection, Selections
from polite_tui.study.summary import Summariser, Summary

MOST_GROUPS = 1000
MOST_IN_PAIRS = 8
"""More groups than this are each set against all the others together."""
FEWEST_TO_CONTRAST = 2
_STRATEGY_NAMES = tuple(strategy.name for strategy in STRATEGIES)


@dataclass(frozen=True)
class GroupSelection(Selection):
    KIND = "group"

    column: str
    value: str

    def name(self, scanned: ScannedCorpus) -> str:
        return self.value

    def uses(self, scanned: ScannedCorpus) -> Uses:
        names, group_of = _grouped(scanned.as_read, self.column)
        rows = (
            np.flatnonzero(group_of == names.index(self.value)) if self.value in names else np.zeros(0, int)
        )
        return Uses.whole_texts(scanned.as_read, rows)

    def parts(self, uses: Uses) -> Array:
        """Each group has its own copy of a text that several groups have, with its own outcome."""
        return _grouped(uses.corpus, self.column)[1]

    def corrected_contrast(self, scanned: ScannedCorpus, others: Selections) -> Contrast | None:
        found = find_groups(scanned, self.column)
        for listed in (*found.contrasts, *found.strategy_contrasts):
            if self in listed.selections:
                for contrast in (listed, listed.swapped(scanned.corpus.labels)):
                    if contrast.selections == (self, *others):
                        return contrast
        return None


@dataclass(frozen=True, kw_only=True)
class Group(Summary):
    name: str
    strategies: dict[str, float]
    """Each strategy is in this share of the group's texts."""


@dataclass(frozen=True)
class Groups:
    column: str
    groups: list[Group]
    """The largest group comes first."""
    contrasts: list[Contrast]
    """These compare the labels or scores, the surest first. q is corrected over them."""
    strategy_contrasts: list[Contrast]
    """These compare the rate of each strategy that occurs. q is corrected over them."""


def groupable_columns(corpus: Corpus) -> list[str]:
    """The column with the fewest values comes first."""
    sizes = {name: len(set(corpus.groups_by(name))) for name in corpus.columns}
    most = min(MOST_GROUPS, len(corpus.texts) - 1)
    return sorted((name for name, size in sizes.items() if 2 <= size <= most), key=sizes.__getitem__)


def find_groups(scanned: ScannedCorpus, by: str) -> Groups:
    """A group's figures come from its own rows, whatever other groups made of the same texts."""
    require_speakers(scanned)
    as_read = scanned.as_read
    column = column_named(as_read, by)
    names, group_of = _grouped(as_read, column)
    comparison = scanned.comparison.parted_by(as_read, group_of)
    rates = comparison.of_rates(as_read, scanned.cues.strategies[as_read.analysed_row])
    summariser = Summariser(as_read, comparison)
    rows_of = {name: np.flatnonzero(group_of == number) for number, name in enumerate(names)}
    groups = []
    for name, rows in rows_of.items():
        shares = rates.values[np.unique(rates.unit_of[rows])].mean(axis=0).tolist()
        strategies = dict(zip(_STRATEGY_NAMES, shares, strict=True))
        groups.append(Group(name=name, strategies=strategies, **vars(summariser.of(rows))))
    groups.sort(key=lambda group: (-group.n, group.name))
    members = {GroupSelection(column, group.name): rows_of[group.name] for group in groups}
    in_strategies = [
        _in_rate(each, QuerySelection(query_for(each.label or "")))
        for each in _contrasts(scanned, members, rates, Labels(_STRATEGY_NAMES), only_varying=True)
    ]
    return Groups(column, groups, _contrasts(scanned, members, comparison, as_read.labels), in_strategies)


@lru_cache(maxsize=1)
def _grouped(as_read: Corpus, column: str) -> tuple[list[str], Array]:
    """Give the groups' names, and the number of each row's group."""
    values = as_read.groups_by(column_named(as_read, column))
    numbers = {name: number for number, name in enumerate(sorted(set(values)))}
    if len(numbers) > MOST_GROUPS:
        raise CorpusError(
            f"Column {column!r} has {len(numbers):,} different values; the limit is {MOST_GROUPS:,}. "
            "Choose another, or some of its values with --where."
        )
    return list(numbers), np.array([numbers[value] for value in values])


def _in_rate(contrast: Contrast, rate_of: Selection) -> Contrast:
    return replace(contrast, strategy=contrast.label, rate_of=rate_of, label=None, lean=None, adjusted=None)


def _contrasts(
    scanned: ScannedCorpus,
    members: dict[GroupSelection, Array],
    comparison: Comparison,
    labels: Labels,
    only_varying: bool = False,
) -> list[Contrast]:
    from polite_tui.analysis.statistics.contrast import contrast
    from polite_tui.analysis.statistics.sets import Pairs, sets_of_units

    groups = list(members)
    sets = sets_of_units([comparison.unit_of[rows] for rows in members.values()], comparison.units)
    compared: list[tuple[int, ...]]
    if len(groups) <= MOST_IN_PAIRS:
        compared = list(combinations(range(len(groups)), 2))
        pairs = Pairs.apart(sets[[first for first, _ in compared]], sets[[second for _, second in compared]])
    else:
        compared, pairs = [(group,) for group in range(len(groups))], Pairs.each_against_the_rest(sets)
    testable = np.flatnonzero(pairs.sizes.min(axis=1, initial=comparison.units) >= FEWEST_TO_CONTRAST)
    figures = contrast(pairs[testable], comparison)
    if only_varying:
        figures = figures[np.flatnonzero(figures.mean.any(axis=1))]
    figures = figures.corrected()
    all_others = Side("all others", "all others", 0, 0.0, Everything())
    found = []
    for row in np.argsort(figures.p, kind="stable").tolist():
        chosen = [groups[group] for group in compared[testable[figures.pair[row]]]]
        a, b = (*(Side.unmeasured(scanned, group) for group in chosen), all_others)[:2]
        values = tuple(group.value for group in chosen)
        measures = measures_of(figures, row, labels, a, b, comparison)
        found.append(Contrast(kind="group", word=None, column=chosen[0].column, groups=values, **measures))
    return found
