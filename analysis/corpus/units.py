"""Which rows count as one observation, and which of those observations share a speaker or the like."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.pools import Pools, renumbered
from polite_tui.analysis.corpus.values import periods_of
from polite_tui.analysis.errors import CorpusError

NO_UNIT = NO_GROUP = -1
AT_ALL, SURELY = 0.1, 0.001
"""A column goes with the outcome at all, or surely, if the analysis of variance has a p below these."""


class UnitOutcomes(NamedTuple):
    """A unit is a pool of rows that has a score or a label."""

    unit_of: Array
    """(rows,) NO_UNIT for a row that no contrast counts."""
    labels: Array
    """(outcomes,) the label whose share each outcome is; NO_LABEL for the score."""
    values: Array
    """(units, outcomes)"""

    @classmethod
    def of(cls, corpus: Corpus, pools: Pools, is_pooled: bool) -> "UnitOutcomes":
        """The outcome is the score if there is one. Else it is the second of two labels, or each of more."""
        labels = np.array([1]) if len(corpus.labels) == 2 else np.arange(len(corpus.labels))
        if corpus.scores is not None:
            labels, values = np.array([NO_LABEL]), pools.mean(corpus.scores)[:, None]
        elif is_pooled:
            counts = np.reshape([pools.count(corpus.label_of == label) for label in labels], (-1, len(pools)))
            values = (counts / np.maximum(pools.count(corpus.is_labelled), 1)).T
        else:
            label_of = pools.majority(corpus.label_of)[:, None]
            values = np.where(label_of == NO_LABEL, np.nan, label_of == labels)
        is_unit = ~np.isnan(values).any(axis=1) & (pools.count(corpus.has_outcome) > 0)
        unit_of = np.where(is_unit, np.cumsum(is_unit) - 1, NO_UNIT)[pools.of_row]
        if is_pooled:  # A turn without an outcome may be the very reply that the outcome is taken from.
            unit_of[~corpus.has_outcome] = NO_UNIT
        return cls(unit_of, labels, values[is_unit])


def pools_of(corpus: Corpus, unit: str, columns: Sequence[str] = ()) -> Pools:
    """`columns` make up the unit `group`."""
    if unit in ("text", "row"):
        return Pools(corpus.distinct.of_row if unit == "text" else np.arange(len(corpus.texts)))
    pools = Pools(np.zeros(len(corpus.texts), int))
    if unit == "participant" and corpus.speakers is None:
        raise CorpusError("--unit participant needs to know who speaks. Give --speaker-column.")
    if unit == "conversation" and corpus.conversations is None:
        raise CorpusError("--unit conversation needs conversations. Give --conversation-column.")
    if unit != "group":
        speaker = corpus.origin.speaker_column if unit == "participant" else None
        columns = list(filter(None, [corpus.origin.conversation_column, speaker]))
    for column in columns:
        pools = pools.parted_by(each_alone(groups_of_rows(corpus, column)))
    return pools


def groups_of_rows(corpus: Corpus, name: str) -> Array:
    """Number each row's value, or its date's period. A missing one is NO_GROUP."""
    if corpus.conversations and name == corpus.origin.conversation_column:
        return corpus.conversations.of_row
    if corpus.speakers and name == corpus.origin.speaker_column:
        numbers = {speaker: number for number, speaker in enumerate(sorted(set(corpus.speakers)))}
        return np.array(list(map((numbers | {"": NO_GROUP}).get, corpus.speakers)))
    column = corpus.column(name)
    if column.kind != "dates":
        return np.where(column.is_missing, NO_GROUP, column.categories.of_row)
    group_of, is_dated = np.full(len(corpus.texts), NO_GROUP), ~column.is_missing
    group_of[is_dated] = renumbered(periods_of(column.numbers()[is_dated])[1])
    return group_of


def groups_of_units(group_of: Array, unit_of: Array, is_pooled: bool) -> Array:
    """Number each unit's group from 0. A unit without one is alone in a group of its own.

    A conversation goes with its busiest speaker. A text goes with the texts that have the same raters.
    """
    is_counted = unit_of != NO_UNIT
    units, group_of = Pools(unit_of[is_counted]), group_of[is_counted]
    of_unit = np.full(len(units), NO_GROUP)
    of_unit[units.of_row] = group_of
    if len(units) == len(group_of):
        return each_alone(of_unit)
    if is_pooled:
        rank = np.argsort(np.argsort(-np.bincount(group_of + 1), kind="stable"))[group_of + 1]
        busiest = units.bounds(np.where(group_of == NO_GROUP, np.nan, rank))[0]
        return each_alone(np.nan_to_num(busiest, nan=NO_GROUP).astype(int))
    # The sum of a lot for each of a unit's groups stands for that set of groups.
    lots = np.append(np.random.default_rng(0).integers(1, 1 << 40, group_of.max() + 1), 0)
    once = units.parted_by(group_of + 1).first_row(np.ones(len(group_of), bool))
    of_unit[:] = NO_GROUP
    np.add.at(of_unit, units.of_row[once], lots[group_of[once]])
    return each_alone(of_unit)


def each_alone(group_of: Array) -> Array:
    """Number the groups from 0 with no gaps, and give each NO_GROUP a number of its own."""
    own = -1 - np.arange(len(group_of))
    return renumbered(np.where(group_of == NO_GROUP, own, group_of))


def p_of_groups(values: Array, group_of: Array) -> float:
    """Test by an analysis of variance whether groups differ in any of (units, outcomes).

    Units that are alone say nothing of that, and are taken together.
    """
    from scipy.special import fdtrc

    group_of = np.where(np.bincount(group_of)[group_of] > 1, group_of + 1, 0)
    sizes = np.bincount(group_of)
    groups, total = np.count_nonzero(sizes), len(values) * values.var(axis=0)
    if not (1 < groups < len(values) and total.any()):
        return 1.0
    sums = np.array([np.bincount(group_of, each - each.mean()) for each in values.T])
    explained = min(((sums**2 / sizes.clip(min=1)).sum(axis=1) / total.clip(min=1e-300)).max(), 1 - 1e-12)
    ratio = explained / (groups - 1) / ((1 - explained) / (len(values) - groups))
    return float(values.shape[1] * fdtrc(groups - 1, len(values) - groups, ratio))


def is_constant_in(values: Array, group_of: Array) -> bool:
    """Say whether values never vary within a group, but for a few slips."""
    groups = Pools(group_of)
    is_shared = groups.sizes > 1
    within = (values - (np.bincount(group_of, values) / groups.sizes)[group_of])[is_shared[group_of]]
    if not len(within):
        return False
    return bool(groups.varies(values)[is_shared].mean() <= 0.05 and within.var() <= 0.05 * values.var())
