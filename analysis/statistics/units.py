"""Which rows count as one observation, and which of those observations are not independent."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import NO_TEMPLATE, Corpus
from polite_tui.analysis.corpus.pools import Pools
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.settings import Unit

NO_UNIT = -1
POOLED: tuple[Unit, ...] = ("conversation", "participant")
"""These units hold different texts. The larger comes first."""
ClusterKind = Literal["speaker", "conversation", "template", "text"]


@dataclass(frozen=True, eq=False)
class Clustering:
    """The units of one cluster tend to be alike, because they share a speaker, for example."""

    kind: ClusterKind
    of_unit: Array

    @cached_property
    def count(self) -> int:
        return int(self.of_unit.max()) + 1

    def lies_within(self, other: "Clustering") -> bool:
        return len(Pools(self.of_unit).parted_by(other.of_unit)) == self.count


def usual_unit(corpus: Corpus) -> Unit:
    """With conversations, this is the largest unit within which the outcome never varies."""
    if corpus.conversations is None or not corpus.has_outcome.any():
        return "text"
    outcome = (
        np.where(corpus.is_labelled, corpus.label_of, np.nan) if corpus.scores is None else corpus.scores
    )

    def is_constant_in(pools: Pools) -> bool:
        return not np.less(*pools.bounds(outcome)).any()

    for unit in POOLED if corpus.speakers else POOLED[:1]:
        pools = pools_of(corpus, unit)
        if is_constant_in(pools) and pools.count(corpus.has_outcome).max() > 1:
            return unit
    return "text" if is_constant_in(corpus.distinct) else "row"


def pools_of(corpus: Corpus, unit: Unit) -> Pools:
    if unit == "text":
        return Pools(corpus.distinct.of_row)
    if unit == "row":
        return Pools(np.arange(len(corpus.texts)))
    conversation_of = (
        np.zeros(len(corpus.texts), int) if corpus.conversations is None else corpus.conversations.of_row
    )
    pools = Pools(np.unique(conversation_of, return_inverse=True)[1])
    if unit == "participant":
        if corpus.speakers is None:
            raise CorpusError("--unit participant needs to know who speaks. Give --speaker-column.")
        return pools.parted_by(_each_alone(_speaker_of(corpus.speakers)))
    if corpus.conversations is None:
        raise CorpusError("--unit conversation needs conversations. Give --conversation-column.")
    return pools


def clusterings_of(corpus: Corpus, unit: Unit, unit_of: Array) -> tuple[Clustering, ...]:
    """List the ways in which several units share something. One that joins no two units is left out."""
    counted = unit_of != NO_UNIT
    if not counted.any():
        return ()
    units = Pools(unit_of[counted])
    of_rows: dict[ClusterKind, Array] = {}
    if corpus.conversations is not None:
        of_rows["conversation"] = corpus.conversations.of_row
    if corpus.speakers is not None:
        of_rows["speaker"] = _speaker_of(corpus.speakers)
    if corpus.template_of is not None and unit not in POOLED:
        of_rows["template"] = np.where(corpus.template_of == NO_TEMPLATE, np.nan, corpus.template_of)
    if unit == "text":  # Groups that have the same text each count it.
        of_rows["text"] = corpus.distinct.of_row
    found = []
    for kind, of_row in of_rows.items():
        lowest, highest = units.bounds(of_row[counted])
        # A conversation goes with its busiest speaker. A text that several people wrote stands alone.
        of_unit = lowest if unit in POOLED else np.where(lowest == highest, lowest, np.nan)
        found.append(Clustering(kind, _each_alone(of_unit)))
    return tuple(each for each in found if each.count < len(units))


def _speaker_of(names: list[str]) -> Array:
    """Number the speakers from the busiest down. A row without a name has NaN."""
    different, name_of, rows = np.unique(names, return_inverse=True, return_counts=True)
    rank = np.argsort(np.argsort(-rows, kind="stable"))
    return np.where(different[name_of] == "", np.nan, rank[name_of])


def _each_alone(numbers: Array) -> Array:
    """Number the values from 0 with no gaps, and give each NaN a number of its own."""
    own = -1.0 - np.arange(len(numbers))
    return np.unique(np.where(np.isnan(numbers), own, numbers), return_inverse=True)[1]
