"""Coordination is a contrast among replies: those to a turn that had a marker, against those to one without.

The outcome is whether the reply has the marker too.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.conversations import NO_TURN
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.pools import Pools, renumbered
from polite_tui.analysis.corpus.units import each_alone, groups_of_rows, p_of_groups
from polite_tui.analysis.cues.function_words import FUNCTION_WORDS
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.progress import report_progress
from polite_tui.analysis.statistics.controls import Control, Grouping
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.figures import (
    FALSE_DISCOVERY_RATE,
    FEWEST_TO_TEST,
    TESTED,
    corrected,
    error_of,
    mean_of,
)
from polite_tui.build.steps import Steps
from polite_tui.questions.counts import hits_by_row, words_by_row
from polite_tui.questions.partition import Partition

ALL, ANYONE = "all", "anyone"
FEWEST_REPLIES = 20
_REPLIES_TO_A_BAND, _MOST_BANDS = 40, 12
_LEAST_SEEN = 0.25
"""A marker is tested only if this share of its variance lies within the dyads."""


@dataclass(frozen=True, kw_only=True)
class Coordination:
    replier: str
    addressee: str
    marker: str
    """`all` is the mean of the others."""
    n: int
    effect: float
    """A reply is this much likelier to have the marker when the turn that it answers had it."""
    interval: tuple[float, float]
    p: float
    q: float = 1.0
    above_usual: float
    """This is the paper's figure: the effect times the share of the answered turns that lack the marker."""

    @property
    def confirmed(self) -> bool:
        return self.q <= FALSE_DISCOVERY_RATE

    @property
    def share_of(self) -> str:
        return self.marker

    strategy = share_of

    @property
    def lean(self) -> None:
        return None


def find_coordination(steps: Steps, column: str | None, queries: Sequence[str] = ()) -> list[Coordination]:
    """q is corrected over all the rows. The pair with the most replies comes first."""
    as_read, markers = steps.as_read, {query: query for query in map(str.strip, queries)} or FUNCTION_WORDS
    if not queries and steps.settings.language != "en":
        raise CorpusError("The built-in function words are English. Give your own markers with --query.")
    replies, answered, speaker_of, dyad_of = _exchanges(steps)
    grouped = Partition.by(as_read, [column]) if column else None
    names = [grouped.name_of(keys) if all(keys) else "" for keys in grouped.values] if grouped else [ANYONE]
    group_of = grouped.group_of if grouped else np.zeros(len(as_read.texts), int)
    pair_of = group_of[replies] * len(names) + group_of[answered]
    pairs, sizes = np.unique(pair_of, return_counts=True)
    pairs = pairs[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= FEWEST_REPLIES)]]
    has = np.column_stack([hits_by_row(steps, query) > 0 for query in markers.values()])
    lengths, found = words_by_row(steps), []
    for number, pair in enumerate(pairs.tolist()):
        report_progress("Testing coordination", number, len(pairs))
        replier, addressee = (names[group] for group in divmod(pair, len(names)))
        if replier and addressee:
            own = np.flatnonzero(pair_of == pair)
            design = _design(lengths[replies[own]], lengths[answered[own]], speaker_of[own])
            rows = _tested(design, has[replies[own]], has[answered[own]], dyad_of[own], list(markers))
            found += [replace(each, replier=replier, addressee=addressee) for each in rows]
    if not found:
        raise CorpusError(
            f"There is too little to test. It takes {FEWEST_REPLIES} replies from one group to another, "
            "to turns with a marker and to turns without. "
            "Choose a column of roles, commoner markers, or fewer --where."
        )
    q = corrected(np.array([each.p for each in found])).tolist()
    return [replace(each, q=its) for each, its in zip(found, q, strict=True)]


def _exchanges(steps: Steps) -> tuple[Array, Array, Array, Array]:
    """Give the row of each reply to another person, the row that it answers, its speaker and its *dyad*.

    A dyad is what one person replies to another in one conversation. The earliest reply comes first.
    """
    as_read, talk = steps.as_read, steps.as_read.conversations
    if talk is None:
        raise CorpusError(
            f"Coordination needs conversations, and {as_read.name} has none. "
            "Open it with --conversation-column, --reply-column or --turns-column."
        )
    row_of = np.full(len(talk.texts) + 1, NO_TURN)
    row_of[talk.turn_of_row] = np.arange(len(talk.turn_of_row))
    answered = row_of[talk.answers[talk.turn_of_row]]
    named = as_read.origin.speaker_column
    speaker_of = groups_of_rows(as_read, named) if named else np.full(len(answered), -1)
    replies = np.flatnonzero(
        (answered != NO_TURN) & ((speaker_of != speaker_of[answered]) | (speaker_of < 0))
    )
    replies = replies[np.argsort(np.argsort(talk.order)[talk.turn_of_row[replies]])]
    answered = answered[replies]
    dyads = Pools(talk.of_row[replies]).parted_by(speaker_of[replies] + 1).parted_by(speaker_of[answered] + 1)
    return replies, answered, speaker_of[replies], dyads.of_row


def _design(of_replies: Array, of_answered: Array, speaker_of: Array) -> Design:
    """Long turns get long replies, so each length has a slope, and a term for each of some bands."""
    units, controls = np.arange(len(of_replies)), []
    shares = np.linspace(0, 1, min(len(units) // _REPLIES_TO_A_BAND, _MOST_BANDS) + 2)[1:-1]
    for name, lengths in (("the reply's length", of_replies), ("the turn's length", of_answered)):
        bands = renumbered(np.digitize(lengths, np.quantile(lengths, shares)))
        controls += [Control(name, "length", lengths + 1), Control(name, "terms", bands)]
    speakers, nothing = Grouping("speaker", each_alone(speaker_of), "found"), np.zeros((len(units), 1))
    return Design(
        pools=Pools(units),
        unit_of=units,
        text_of=units,
        labels=np.zeros(1, int),
        values=nothing,
        predicted=nothing,
        controls=tuple(controls),
        groupings=(speakers,) if speakers.is_informative else (),
    )


def _tested(design: Design, has: Array, had: Array, dyad_of: Array, markers: list[str]) -> list[Coordination]:
    from polite_tui.analysis.statistics.contrast import contrast
    from polite_tui.analysis.statistics.sets import Pairs

    beyond_length = replace(design, groupings=()).outcome(0).model(design.controls).residuals
    ours, theirs = beyond_length(has * 1.0), beyond_length(had * 1.0)
    dyads = Grouping("conversation", renumbered(dyad_of), "found")
    groupings = (*design.groupings, dyads) if dyads.is_informative else design.groupings
    design, values, sides, seen = replace(design, groupings=groupings), has * 1.0, had, np.ones(len(markers))
    if _differ_in_style(dyads, ours):
        # A level for each dyad would turn an echo in one direction into a negative one in the other.
        # So a reply is set against the dyad's later ones, after Arellano and Bover (1995).
        values, is_kept = _less_the_later(ours, dyads.of_unit)
        design = replace(design, labels=np.array([NO_LABEL]), groupings=(dyads,)).within(is_kept)
        sides, of_sides = had[is_kept], theirs[is_kept]
        seen = (_less_the_later(theirs, dyads.of_unit)[0] * of_sides).sum(axis=0) / (of_sides**2 + 1e-12).sum(
            axis=0
        )
    found, chosen = [], []
    for number, (marker, side) in enumerate(zip(markers, sides.T, strict=True)):
        counts = (side.sum(), (~side).sum(), has[:, number].sum(), (~has[:, number]).sum())
        if min(counts) < FEWEST_TO_TEST or seen[number] < _LEAST_SEEN:
            continue
        figures = contrast(Pairs.of_masks(side, ~side), replace(design, values=values[:, [number]]))
        if figures.untested[0] == TESTED:
            effect, low, high = (np.append(figures.effect, figures.interval) / seen[number]).tolist()
            found.append(
                _row(marker, len(has), effect, (low, high), figures.p[0], effect * (1 - side.mean()))
            )
            chosen.append(number)
    if len(markers) == 1 or not found:
        return found
    together = np.corrcoef(ours[:, chosen].T) * np.corrcoef(theirs[:, chosen].T)
    effects, errors, above = np.array([(e.effect, error_of(e.interval), e.above_usual) for e in found]).T
    return [_row(ALL, len(has), *mean_of(effects, errors, np.atleast_2d(together)), above.mean()), *found]


def _differ_in_style(dyads: Grouping, markers: Array) -> bool:
    """Two people who share a style are not echoing each other."""
    from scipy.stats import combine_pvalues

    p = [max(p_of_groups(each[:, None], dyads.of_unit), 1e-300) for each in markers.T]
    return bool(dyads.has_company.mean() >= 0.5 and combine_pvalues(p).pvalue < 0.05)


def _less_the_later(values: Array, dyad_of: Array) -> tuple[Array, Array]:
    """Take the mean of a dyad's later rows off each row that has any, and say which those are."""
    order = np.argsort(dyad_of, kind="stable")
    place, last = np.argsort(order), np.cumsum(np.bincount(dyad_of))[dyad_of] - 1
    sums, is_kept = np.cumsum(values[order], axis=0), place < last
    return (values - (sums[last] - sums[place]) / np.maximum(last - place, 1)[:, None])[is_kept], is_kept


def _row(
    marker: str, n: int, effect: float, interval: tuple[float, float], p: float, above: float
) -> Coordination:
    figures = {"effect": effect, "p": float(p), "above_usual": float(above)}
    return Coordination(replier="", addressee="", marker=marker, n=n, interval=interval, **figures)
