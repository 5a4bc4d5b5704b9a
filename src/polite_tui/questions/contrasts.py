"""A contrast as people read it: two selections, how their outcomes differ, and its place in a list."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, Literal

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import LENGTH
from polite_tui.analysis.corpus.labels import NO_LABEL, Labels
from polite_tui.analysis.cues.phrases import without
from polite_tui.analysis.cues.spelling import Name
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.figures import (
    DETERMINED,
    FALSE_DISCOVERY_RATE,
    FEWEST_GROUPS,
    NO_GROUPING,
    REVERSED,
    TESTED,
    Figures,
)
from polite_tui.build.steps import Steps
from polite_tui.codes.book import Checks
from polite_tui.questions.selection import Everything, Selection, Selections

if TYPE_CHECKING:
    from polite_tui.questions.trees import Branch

CandidateKind = Literal["phrase", "sense"]
"""The product searches for contrasts of these kinds. The user asks for the others."""
ContrastKind = CandidateKind | Literal["query", "group"]
ContrastOrder = Literal["evidence", "effect", "texts", "word"]


@dataclass(frozen=True)
class Side:
    name: str
    """A phrase is named by the query that finds it, such as `^ please`."""
    wording: str
    """The screen shows this, such as `Please …`."""
    n: int
    """This counts the design's units, which by default are distinct texts."""
    mean: float
    selection: Selection = field(default=Everything(), repr=False)
    query: str | None = None
    """This is what the name says, as a query. A group has none, nor has a sense that no phrases describe."""
    covers: float = 0.0
    """The query finds this share of the side's uses."""
    precision: float = 0.0
    """Of the query's hits among both sides' uses, this share is on this side."""

    @classmethod
    def unmeasured(cls, steps: Steps, selection: Selection, beyond: Selection | None = None) -> "Side":
        """With `beyond`, the side is what the selection has beyond that one, such as `other please`."""
        name, naming = selection.name(steps), selection.naming(steps)
        if beyond is not None:
            from polite_tui.analysis.cues.query import parse_query

            other, left_out = "" if selection == Everything() else "other ", beyond.naming(steps).query
            if naming.query is None or not left_out or parse_query(left_out).qualifiers:
                naming = Name(other + naming.wording)
            else:
                naming = replace(
                    naming, wording=other + naming.wording, query=without(naming.query, left_out)
                )
            name = other + name
        return cls(
            name, naming.wording, 0, 0.0, selection, naming.query or None, naming.covers, naming.precision
        )


@dataclass(frozen=True)
class Estimate:
    effect: float
    interval: tuple[float, float]

    def __neg__(self) -> "Estimate":
        return Estimate(-self.effect, (-self.interval[1], -self.interval[0]))


@dataclass(frozen=True, kw_only=True)
class Contrast:
    """A contrast says how two sets of texts differ: two ways of saying a word, two queries or two groups."""

    kind: ContrastKind
    word: str | None
    a: Side
    b: Side
    label: str | None
    """The means are shares of this label. It is None for scores."""
    lean: str | None
    """Side `a` has more of this label than `b` has."""
    effect: float
    """This is `a` less `b` under the design. The interval, p and q are of the same model."""
    interval: tuple[float, float]
    raw: Estimate
    """This is the plain difference between the two means."""
    odds_ratio: float | None
    adjusted: float | None
    """This much of the effect is left when the texts' other words are allowed for."""
    p: float
    q: float | None
    """A single test has no q."""
    unit: str = "text"
    controls: tuple[str, ...] = ()
    """These are held constant."""
    grouped_by: tuple[str, ...] = ()
    within: str | None = None
    """The effect is that within the groups of this column, of which `varies_in` have both sides."""
    varies_in: int | None = None
    goes_with: tuple[str, ...] = ()
    """These checked columns weakened the result."""
    inseparable_from: tuple[str, ...] = ()
    """These all but coincide with the sides, so the effect may as well be theirs."""
    adjusted_interval: tuple[float, float] | None = None
    untested: str | None = None
    """This says why the sides cannot be tested, in which case p is 1."""
    cross: "Contrast | None" = None
    """This is the same contrast in a second corpus, if one was given and has both sides."""
    cross_corpus: str | None = None
    strategy: str | None = None
    """If this is not None, the means are the rates of the strategy so named."""
    rate_of: Selection | None = field(default=None, repr=False)
    """If this is not None, the means are the shares of the units that have this selection."""
    checks: tuple[Checks, ...] = field(default=(), repr=False)
    """A contrast that rests on suggested codes says how far each was checked, and is never confirmed."""
    lost_codes: int = field(default=0, repr=False)
    """This many of the codes that it is about are on texts that the corpus no longer has."""
    candidates: int = field(default=1, repr=False)
    """q is corrected over this many contrasts."""
    by_column: str | None = None
    by: tuple["InGroup", ...] = ()
    """This is the same contrast within each group or period of that column."""
    p_differs: float | None = None
    """This tests whether the effect differs between them."""

    @property
    def is_sure(self) -> bool:
        """Its interval leaves out zero."""
        return self.interval[0] * self.interval[1] > 0

    @property
    def beyond(self) -> Estimate | None:
        if self.adjusted is None or self.adjusted_interval is None:
            return None
        return Estimate(self.adjusted, self.adjusted_interval)

    @property
    def replication(self) -> Literal["holds", "leans", "reverses"] | None:
        """It holds in the second corpus if it leans the same way there, and its interval leaves out zero."""
        if self.cross is None:
            return None
        if self.cross.effect * self.effect <= 0:
            return "reverses"
        return "holds" if self.cross.is_sure else "leans"

    @property
    def confirmed(self) -> bool:
        return self.q is not None and self.q <= FALSE_DISCOVERY_RATE and not self.checks

    @property
    def selections(self) -> Selections:
        sides = (self.a.selection, self.b.selection)
        return (*sides, self.rate_of) if self.rate_of else sides

    @property
    def words(self) -> list[str]:
        return self.a.selection.words

    @property
    def share_of(self) -> str | None:
        """The means are shares of this strategy or label. It is None for scores."""
        return self.strategy or self.label

    def same_sides(self, other: "Contrast") -> bool:
        return (self.selections, self.label) == (other.selections, other.label)

    def swapped(self, labels: Labels) -> "Contrast":
        """Give the same contrast from the other side's point of view."""
        label = labels.indices_of([self.label or ""])[0]
        return replace(
            self,
            a=self.b,
            b=self.a,
            lean=None if self.rate_of else labels.name_of(lean_of_effect(-self.effect, label, labels)),
            effect=-self.effect,
            interval=(-self.interval[1], -self.interval[0]),
            odds_ratio=None if self.odds_ratio is None else 1 / self.odds_ratio,
            adjusted=None if self.adjusted is None else -self.adjusted,
            adjusted_interval=(-self.beyond).interval if self.beyond else None,
            raw=-self.raw,
            cross=self.cross and self.cross.swapped(labels),
        )


@dataclass(frozen=True)
class InGroup:
    value: str
    n: int
    """This many of the group's units have the wording."""
    rate: float
    rate_interval: tuple[float, float]
    contrast: Contrast | None
    """It is None where a side has too few units to be tested."""

    @property
    def effect(self) -> float | None:
        return self.contrast.effect if self.contrast else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return self.contrast.interval if self.contrast else None


def measures_of(
    figures: Figures, row: int, labels: Labels, a: Side, b: Side, design: Design
) -> dict[str, Any]:
    """Give the fields of a contrast that come from one row of figures."""
    sizes, means = figures.n[row].tolist(), figures.mean[row].tolist()
    beyond, effect = (
        _estimate(figures.adjusted[row], figures.adjusted_interval[row]),
        float(figures.effect[row]),
    )
    goes_with, inseparable = (
        tuple(name for bit, name in enumerate(design.suspects) if marks[row] >> bit & 1)
        for marks in (figures.goes_with, figures.inseparable)
    )
    is_within = figures.within[row] != NO_GROUPING
    return {
        "a": replace(a, n=sizes[0], mean=means[0]),
        "b": replace(b, n=sizes[1], mean=means[1]),
        "label": labels.name_of(figures.label[row]),
        "lean": labels.name_of(lean_of_effect(effect, figures.label[row], labels)),
        "effect": effect,
        "interval": tuple(figures.interval[row].tolist()),
        "raw": _estimate(means[0] - means[1], figures.raw_interval[row]),
        "odds_ratio": _number(figures.odds_ratio[row]),
        "adjusted": beyond and beyond.effect,
        "adjusted_interval": beyond and beyond.interval,
        "p": float(figures.p[row]),
        "q": _number(figures.q[row]),
        "candidates": int(figures.candidates[row]),
        "unit": design.unit,
        "controls": tuple(name for name in design.held_constant if name not in inseparable),
        "grouped_by": design.grouped_by,
        "within": design.groupings[figures.within[row]].name if is_within else None,
        "varies_in": int(figures.varies_in[row]) if is_within else None,
        "goes_with": goes_with,
        "inseparable_from": inseparable,
        "untested": _why_untested(figures.untested[row], design, goes_with),
    }


def _why_untested(reason: int, design: Design, goes_with: tuple[str, ...]) -> str | None:
    if reason == TESTED:
        return None
    if reason == DETERMINED:
        names = ", ".join(name for name in design.held_constant if name != LENGTH)
        return f"which side a {design.unit} is on follows from the controls ({names})"
    if reason == REVERSED:
        return f"its sign turns around when {' and '.join(goes_with)} is held constant"
    grouping = design.groupings[reason]
    groups = f"{grouping.name}s" if grouping.kind in ("template", "text") else f"values of {grouping.name}"
    return f"one side comes from too few {groups} (in effect, under {FEWEST_GROUPS})"


def _estimate(effect: float, interval: Array) -> Estimate | None:
    return None if math.isnan(effect) else Estimate(float(effect), (float(interval[0]), float(interval[1])))


def lean_of_effect(effect: float, label: int, labels: Labels) -> int:
    if effect == 0:
        return NO_LABEL
    if len(labels) == 2:
        return 1 if effect > 0 else 0
    return label if effect > 0 else NO_LABEL


def _number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


@dataclass(frozen=True)
class Subject:
    """A subject is one selection, or the selections of a contrast."""

    selections: Selections
    """They are empty for a note that fits nothing in this corpus."""
    title: str
    word: str = ""
    contrast: Contrast | None = None
    branch: "Branch | None" = None
    """The first selection is this node of a tree."""
    note_id: str | None = None
    """The subject was picked from the list of notes, and is this note."""

    @classmethod
    def of(cls, contrast: Contrast) -> "Subject":
        a, b = contrast.a, contrast.b
        is_named_by_a = a.selection.CHOOSES_OTHER_SIDE or b.selection == Everything()
        title = a.wording if is_named_by_a else f"{a.wording} against {b.wording}"
        if contrast.strategy:
            title += f", in {contrast.strategy}"
        return cls(contrast.selections, title, contrast.word or "", contrast)

    @property
    def key(self) -> Selections:
        """Subjects with the same key share their notes."""
        if self.selections and self.selections[0].CHOOSES_OTHER_SIDE:
            return self.selections[:1]
        return tuple(each for each in self.selections if each != Everything())


# Figures are rounded, so that rows that differ only by the processor's rounding keep their order.
_KEYS: dict[ContrastOrder, Callable[[Contrast], float | str]] = {
    "effect": lambda contrast: -round(abs(contrast.effect), 6),
    "texts": lambda contrast: -min(contrast.a.n, contrast.b.n),
    "word": lambda contrast: contrast.word or "",
}


def in_order(contrasts: Iterable[Contrast], order: ContrastOrder) -> list[Contrast]:
    """The confirmed come first in any order, and ties go by the evidence."""
    surest_first = sorted(contrasts, key=lambda contrast: round(math.log(contrast.p + 1e-300), 3))
    confirmed = _true_names_first([contrast for contrast in surest_first if contrast.confirmed])
    others = [contrast for contrast in surest_first if not contrast.confirmed]
    if order == "evidence":
        return confirmed + others
    return sorted(confirmed, key=_KEYS[order]) + sorted(others, key=_KEYS[order])


def _true_names_first(contrasts: list[Contrast]) -> list[Contrast]:
    """Single words take every third place. They have the most texts, and would crowd out the rest."""
    words = [each for each in contrasts if not each.b.selection.words]
    by_unnamed_sides: list[list[Contrast]] = [[], [], []]
    for each in contrasts:
        if each.b.selection.words:
            by_unnamed_sides[(each.a.query is None) + (each.b.query is None)].append(each)
    named, half_named, unnamed = by_unnamed_sides
    in_turn = [each for three in zip_longest(named[0::2], words, named[1::2]) for each in three if each]
    return in_turn + half_named + unnamed
