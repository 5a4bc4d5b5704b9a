"""A query's rate and effect within each group or period, and whether the effect differs between them."""

from dataclasses import replace

import numpy as np

from polite_tui.analysis.arrays import Array, marked
from polite_tui.analysis.corpus.column import Binning
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.units import each_alone, groups_of_rows
from polite_tui.analysis.corpus.values import MOST_STEPS
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.progress import report_progress
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.figures import (
    FEWEST_TO_TEST,
    TESTED,
    error_of,
    p_of_differing,
    share_interval,
)
from polite_tui.questions.contrasts import Contrast, InGroup, measures_of
from polite_tui.questions.partition import Partition, partition, rows_with
from polite_tui.questions.search import Search, Sides
from polite_tui.questions.selection import Everything


def by_group(found: Search, column: str) -> list[InGroup]:
    """Each group is tested on its own, under the corpus's design. Rows with an empty cell are left out."""
    steps, (first, second, *_) = found.steps, (*found.selections, Everything())
    as_read, grouped = steps.as_read, _groups_or_periods(rows_with(steps, [column]), column)
    sides = Sides.between(steps, first, second)
    design = sides.design.parted_by(as_read, grouped.group_of)
    parts = design.pools.parted_by(grouped.group_of)
    is_placed = steps.sample.has_row[as_read.analysed_row] | (not found.needs_trees)
    is_shown = marked(parts.first_row(is_placed), len(is_placed)) & is_placed
    has = (parts.count(marked(sides.found[0].rows, len(is_placed))) > 0)[parts.of_row]
    named = (name for name in as_read.plan.columns("unit", "grouping") if name not in grouped.columns)
    groupings = [each_alone(groups_of_rows(as_read, name)) for name in named]
    groups = []
    for number, (keys, rows) in enumerate(grouped.rows_of_each().items()):
        report_progress("Testing each group", number, len(grouped.values))
        if all(keys) and len(shown := rows[is_shown[rows]]):
            interval = share_interval(has[shown], [each[shown] for each in groupings])
            contrast = found.contrast and _within(as_read, found.contrast, sides, design, rows)
            count = int(has[shown].sum())
            groups.append(InGroup(grouped.name_of(keys), count, count / len(shown), interval, contrast))
    return groups


def with_groups(found: Search, column: str) -> Contrast:
    contrast, groups = found.require_contrast(), by_group(found, column)
    return replace(contrast, by_column=column, by=tuple(groups), p_differs=p_differs(groups))


def p_differs(groups: list[InGroup]) -> float | None:
    tested = [(each.contrast.effect, error_of(each.contrast.interval)) for each in groups if each.contrast]
    return p_of_differing(*np.array(tested).T) if len(tested) > 1 else None


def time_column(as_read: Corpus) -> str:
    dated = [name for name in as_read.columns if as_read.column(name).kind == "dates"]
    if len(dated) != 1:
        cause = f"Several columns have dates: {', '.join(dated)}." if dated else "No column has dates."
        raise CorpusError(f"{cause} Name the column that a trend runs along with --by.")
    return dated[0]


def _groups_or_periods(as_read: Corpus, name: str) -> Partition:
    """An effect needs more texts than a rate does, so dates make a dozen periods at most, or else years."""
    if (column := as_read.column(name)).kind != "dates":
        return Partition.by(as_read, [name])
    suited = (Binning(period=period) for period in ("day", "month", "quarter"))
    few = (each for each in suited if len(each.applied_to(column).keys) <= MOST_STEPS)
    return partition(as_read, (column.title,), (next(few, Binning(period="year")),))


def _within(as_read: Corpus, whole: Contrast, sides: Sides, design: Design, rows: Array) -> Contrast | None:
    from polite_tui.analysis.statistics.contrast import contrast
    from polite_tui.analysis.statistics.sets import Pairs

    is_inside, is_kept = marked(rows, len(design.unit_of)), marked(design.unit_of[rows], design.units)
    ours, theirs = (
        marked(design.unit_of[uses.rows[is_inside[uses.rows]]], design.units)[is_kept] for uses in sides.found
    )
    is_counted = replace(sides, has_use=(ours, theirs)).is_counted
    if min(map(np.count_nonzero, is_counted)) < FEWEST_TO_TEST:
        return None
    outcome = as_read.labels.names.index(whole.label or "") if len(design.labels) > 1 else 0
    own = design.only(outcome).within(is_kept)
    own = replace(own, groupings=tuple(each for each in own.groupings if each.is_informative))
    if not np.ptp(own.values):
        return None
    figures = contrast(Pairs.of_masks(*is_counted), own)
    if figures.untested[0] != TESTED:
        return None
    measures = measures_of(figures, 0, as_read.labels, whole.a, whole.b, own)
    return replace(replace(whole, **measures), adjusted=None, adjusted_interval=None)
