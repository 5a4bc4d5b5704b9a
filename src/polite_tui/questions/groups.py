"""Each group of rows with its figures, and the contrasts between the groups."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.column import Binning
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.pools import Pools
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.cues.query import cure_for
from polite_tui.analysis.cues.strategies import STRATEGIES, query_for
from polite_tui.analysis.statistics.design import Design
from polite_tui.build.steps import Steps
from polite_tui.questions.contrasts import Contrast, Side, measures_of
from polite_tui.questions.counts import hits_by_row, words_by_row
from polite_tui.questions.partition import Keys, Partition, partition, rows_with
from polite_tui.questions.queries import QuerySelection
from polite_tui.questions.search import Summariser, Summary, require_speakers
from polite_tui.questions.selection import Everything, Selection, Selections

MOST_IN_PAIRS = 8
"""More groups than this are each set against all the others together."""
FEWEST_TO_CONTRAST = 2
Members = dict[Selection, Array]
"""Each group has these rows."""
_STRATEGIES: dict[str, Selection] = {each.name: QuerySelection(query_for(each.name)) for each in STRATEGIES}
_NOTABLE_IN_SPREADS, _NOTABLE_IN_SHARES = 0.2, 0.1
"""Rows and texts disagree if their mean scores, or their shares of a label, lie further apart than this."""
_MOST_NAMED = 3


def contrasts_in_outcome(steps: Steps, members: Members, design: Design) -> list[Contrast]:
    return _contrasts(steps, members, design, steps.as_read.labels, only_occurring=False)


def contrasts_in_rates(
    steps: Steps, members: Members, rates: Design, counted: dict[str, Selection]
) -> list[Contrast]:
    """`counted` has a name and a selection for each of the rates."""
    checks = {name: selection.checks(steps) for name, selection in counted.items()}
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
        for each in _contrasts(steps, members, rates, Labels(tuple(counted)), only_occurring=True)
    ]


def _contrasts(
    steps: Steps,
    members: Members,
    design: Design,
    labels: Labels,
    only_occurring: bool,
) -> list[Contrast]:
    from polite_tui.analysis.statistics.contrast import contrast
    from polite_tui.analysis.statistics.sets import Pairs, sets_of_units

    sides = [Side.unmeasured(steps, group) for group in members]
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
        measures = measures_of(figures, row, labels, a, b, design)
        found.append(Contrast(kind="group", word=None, **measures))
    return found


@dataclass(frozen=True)
class GroupSelection(Selection):
    KIND = "group"

    columns: tuple[str, ...]
    keys: Keys
    binnings: tuple[Binning, ...] = field(compare=False)
    """The bins stay as they were when the group was chosen, although a grown corpus may suit others."""
    queries: tuple[str, ...] = field(default=(), compare=False)
    """A contrast in a query's rate was corrected together with those of these queries."""

    def name(self, steps: Steps) -> str:
        return self._partition(steps).name_of(self.keys)

    def uses(self, steps: Steps) -> Uses:
        rows = self._partition(steps).rows_of(self.keys, rows_with(steps, self.columns))
        return Uses.whole_texts(steps.as_read, rows)

    def needs_trees(self, steps: Steps) -> bool:
        return any(QuerySelection(query).needs_trees(steps) for query in self.queries)

    def about(self, steps: Steps) -> list[str]:
        return list(self.columns)

    def parts(self, steps: Steps, uses: Uses) -> Array:
        """Each group has its own copy of a text that several groups have, with its own outcome."""
        return self._partition(steps).group_of

    def corrected_contrast(self, steps: Steps, others: Selections) -> Contrast | None:
        found = _groups_of(steps, self._partition(steps), self.queries)
        for listed in found.query_contrasts if self.queries else found.all_contrasts:
            if self in listed.selections:
                for contrast in (listed, listed.swapped(steps.corpus.labels)):
                    if contrast.selections == (self, *others):
                        return contrast
        return None

    def _partition(self, steps: Steps) -> Partition:
        return partition(rows_with(steps, self.columns), self.columns, self.binnings)


@dataclass(frozen=True, kw_only=True)
class Group(Summary):
    name: str
    values: dict[str, str]
    """The group has this value, or lies in this bin, in each of the columns."""
    rows: int
    row_mean: float | None
    """This is what `mean` would be if every row counted, copies included."""
    row_shares: dict[str, float]
    length: float
    """A text of the group has this many words on average, punctuation marks included."""
    strategies: dict[str, float]
    """This share of what `n` counts has each strategy in the group's own rows."""
    queries: dict[str, float]
    """This share of what `n` counts has a hit of each query in the group's own rows."""
    per_thousand: dict[str, float]
    """Each query has this many hits in 1,000 of the group's words. Punctuation marks are no words."""

    @property
    def of_rows(self) -> Summary:
        return Summary(n=self.rows, mean=self.row_mean, shares=self.row_shares)


@dataclass(frozen=True)
class Groups:
    groups: list[Group]
    """Numbers, dates and crossed groups come in their order. Of other groups, the largest comes first."""
    contrasts: list[Contrast]
    """These compare the labels or scores, the surest first. q is corrected over them."""
    strategy_contrasts: list[Contrast]
    """These compare the rate of each strategy that occurs. q is corrected over them."""
    query_contrasts: list[Contrast] = field(default_factory=list)
    """These compare the rate of each query that has hits. q is corrected over them."""
    columns: tuple[str, ...] = ()
    warnings: list[str] = field(default_factory=list)
    rows_disagree: bool = False
    """In some group, counting every row gives another outcome than counting the copies of a text once."""
    selections: Sequence[GroupSelection] = field(default=(), repr=False)
    """Each of the groups has one."""

    @property
    def title(self) -> str:
        """Crossed columns are written as `team × shift`."""
        return " × ".join(self.columns)

    @property
    def all_contrasts(self) -> list[Contrast]:
        return [*self.contrasts, *self.query_contrasts, *self.strategy_contrasts]


def find_groups(steps: Steps, columns: Sequence[str], queries: Sequence[str] = ()) -> Groups:
    """A group's figures come from its own rows, whatever other groups made of the same texts."""
    grouped = Partition.by(rows_with(steps, columns), columns)
    return _groups_of(steps, grouped, tuple(dict.fromkeys(query.strip() for query in queries)))


def _groups_of(steps: Steps, grouped: Partition, queries: tuple[str, ...]) -> Groups:
    require_speakers(steps)
    as_read = steps.as_read
    design = steps.design.about(as_read, grouped.columns).parted_by(as_read, grouped.group_of)
    counts = np.column_stack([words_by_row(steps), *(hits_by_row(steps, query) for query in queries)])
    has_strategy, has_query = steps.cues.strategies[as_read.analysed_row], counts[:, 1:] > 0

    # A pool such as a conversation may lie in several groups. Each group counts only its own part of it.
    parts = design.pools.parted_by(grouped.group_of)
    texts = parts.parted_by(as_read.distinct.of_row)
    lengths = _means(grouped, texts, steps.lexicon.lengths[as_read.analysed_row, None])
    of_strategies, of_queries = (_means(grouped, parts, has) for has in (has_strategy, has_query))
    mean_counts = _means(grouped, texts, counts)
    summariser, rows_of = Summariser(as_read, design), grouped.rows_of_each()
    groups = {}
    for number, (keys, rows) in enumerate(rows_of.items()):
        of_rows, (words, *hits) = _summary_of_rows(as_read, rows), mean_counts[number]
        groups[keys] = Group(
            **vars(summariser.of(rows)),
            name=grouped.name_of(keys),
            values=dict(zip(grouped.columns, grouped.values[keys], strict=True)),
            rows=of_rows.n,
            row_mean=of_rows.mean,
            row_shares=of_rows.shares,
            length=lengths[number][0],
            strategies=dict(zip(_STRATEGIES, of_strategies[number], strict=True)),
            queries=dict(zip(queries, of_queries[number], strict=True)),
            per_thousand={
                query: 1000 * each / (words or 1) for query, each in zip(queries, hits, strict=True)
            },
        )
    if not grouped.is_ordered:
        groups = dict(sorted(groups.items(), key=lambda each: (-each[1].n, each[1].name)))
    selections = [GroupSelection(grouped.columns, keys, grouped.binnings) for keys in groups]

    def members(family: tuple[str, ...] = ()) -> Members:
        return {replace(each, queries=family): rows_of[each.keys] for each in selections}

    def in_rates(has: Array, counted: dict[str, Selection], family: tuple[str, ...] = ()) -> list[Contrast]:
        return contrasts_in_rates(steps, members(family), design.of_rates(as_read, has), counted)

    warnings = [
        f"“{query}” finds nothing in {as_read.title}. {cure_for(query)}"
        for query, has in zip(queries, has_query.T, strict=True)
        if not has.any()
    ]
    if set(grouped.columns) <= as_read.columns.keys():
        lost = sum(QuerySelection(query).lost_codes(steps) for query in queries)
    else:  # The groups are the codes themselves.
        lost = len(steps.codebook.gone())
    if lost:
        warnings.append(f"This lacks {lost:,} of your codes, whose texts are gone. `codes list` has them.")
    if len(parts) > len(design.pools):
        warnings.append(
            f"Some {steps.unit_noun} lie in several groups. Each counts in all of its groups, "
            "and is left out of a contrast between two of them."
        )
    counts_texts = len(design.pools.parted_by(as_read.distinct.of_row)) == len(design.pools)
    of_copies = _copies_warning(as_read, list(groups.values())) if counts_texts else []
    return Groups(
        list(groups.values()),
        contrasts_in_outcome(steps, members(), design),
        in_rates(has_strategy, _STRATEGIES),
        in_rates(has_query, {query: QuerySelection(query) for query in queries}, queries) if queries else [],
        grouped.columns,
        warnings + of_copies,
        bool(of_copies),
        selections,
    )


def _means(grouped: Partition, pools: Pools, values: Array) -> list[list[float]]:
    """Average (rows, columns) over each group's pools. A pool takes the highest value that its rows have."""
    group_of_pool = np.zeros(len(pools), np.int64)
    group_of_pool[pools.of_row] = grouped.group_of
    sizes = np.bincount(group_of_pool)
    means = np.zeros((len(sizes), values.shape[1]))
    for number, column in enumerate(values.T):
        highest = np.zeros(len(pools))
        np.maximum.at(highest, pools.of_row, column.astype(np.float64))
        means[:, number] = np.bincount(group_of_pool, highest) / sizes
    return list(means.tolist())


def _summary_of_rows(as_read: Corpus, rows: Array) -> Summary:
    names, labelled = as_read.labels.names, rows[as_read.is_labelled[rows]]
    shares = dict(zip(names, as_read.label_shares(labelled).tolist(), strict=True)) if len(labelled) else {}
    mean = shares[names[1]] if len(shares) == 2 else None
    if as_read.scores is not None:
        scores = as_read.scores[rows]
        mean = None if np.isnan(scores).all() else float(np.nanmean(scores))
    return Summary(n=len(rows), mean=mean, shares=shares)


def _copies_warning(as_read: Corpus, groups: list[Group]) -> list[str]:
    spread = None if as_read.scores is None else float(np.nanstd(as_read.scores))

    def disagrees(group: Group) -> bool:
        if spread is not None and group.mean is not None and group.row_mean is not None:
            return abs(group.mean - group.row_mean) > _NOTABLE_IN_SPREADS * spread
        gaps = (abs(share - group.row_shares[label]) for label, share in group.shares.items())
        return max(gaps, default=0) > _NOTABLE_IN_SHARES

    swayed = sorted(filter(disagrees, groups), key=lambda group: group.n - group.rows)
    if not swayed:
        return []
    named = ", ".join(
        f"“{each.name}” ({each.rows:,} rows, {each.n:,} distinct)" for each in swayed[:_MOST_NAMED]
    )
    more = f" and {len(swayed) - _MOST_NAMED:,} more" if len(swayed) > _MOST_NAMED else ""
    return [
        f"Rows and distinct texts disagree in {named}{more}. The contrasts count the copies of a text once; "
        "--unit row counts every row."
    ]
