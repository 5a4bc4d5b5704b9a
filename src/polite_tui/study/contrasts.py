"""A contrast as people read it: two selections, and how their scores or labels differ."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.labels import NO_LABEL, Labels
from polite_tui.analysis.cues.names import Name
from polite_tui.analysis.cues.phrases import Phrase, without
from polite_tui.analysis.settings import Unit
from polite_tui.analysis.statistics.comparison import Comparison
from polite_tui.analysis.statistics.evidence import FALSE_DISCOVERY_RATE
from polite_tui.analysis.statistics.figures import DETERMINED, FEW_CLUSTERS, FEWEST_CLUSTERS, Figures
from polite_tui.codes.agreement import Checks
from polite_tui.study.corpora import ScannedCorpus
from polite_tui.study.selection import Everything, Selection, Selections

CandidateKind = Literal["phrase", "sense"]
"""The product searches for contrasts of these kinds. The user asks for the others."""
ContrastKind = CandidateKind | Literal["query", "group"]


@dataclass(frozen=True)
class Side:
    name: str
    """A phrase is named by the query that finds it, such as `^ please`."""
    wording: str
    """The screen shows this, such as `Please …`."""
    n: int
    """This counts the comparison's units, which by default are distinct texts."""
    mean: float
    selection: Selection = field(default=Everything(), repr=False)
    query: str | None = None
    """This is what the name says, as a query. A group has none, nor has a sense that no phrases describe."""
    covers: float = 0.0
    """The query finds this share of the side's uses."""
    precision: float = 0.0
    """Of the query's hits among both sides' uses, this share is on this side."""

    @classmethod
    def unmeasured(
        cls, scanned: ScannedCorpus, selection: Selection, beyond: Selection | None = None
    ) -> "Side":
        """With `beyond`, the side is what the selection has beyond that one, such as `other please`."""
        name, naming = selection.name(scanned), selection.naming(scanned)
        if beyond is not None:
            from polite_tui.analysis.cues.query import parse_query

            other, left_out = "" if selection == Everything() else "other ", beyond.naming(scanned).query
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

    @property
    def is_sure(self) -> bool:
        """Its interval leaves out zero."""
        return self.interval[0] * self.interval[1] > 0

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
    interval: tuple[float, float]
    odds_ratio: float | None
    adjusted: float | None
    """This much of the effect is left when the texts' other words are allowed for."""
    p: float
    q: float | None
    """A single test has no q."""
    unit: Unit = "text"
    controls: tuple[str, ...] = ()
    controlled: Estimate | None = None
    """This is the effect when the controls are held constant. p and q are then of this effect."""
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
    candidates: int = field(default=1, repr=False)
    """q is corrected over this many contrasts."""

    # Programs may read these, as in release 0.2.0. The product itself reads the sides' selections.
    phrase: Phrase = field(default=(), repr=False)
    part: Phrase = field(default=(), repr=False)
    node: int | None = field(default=None, repr=False)
    queries: tuple[str, ...] = field(default=(), repr=False)
    column: str | None = field(default=None, repr=False)
    groups: tuple[str, ...] = field(default=(), repr=False)

    @property
    def effect(self) -> float:
        return self.a.mean - self.b.mean

    @property
    def tested(self) -> Estimate:
        """p and q are of this effect: the controlled one, if there is one."""
        return self.controlled or Estimate(self.effect, self.interval)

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
        if self.cross.tested.effect * self.tested.effect <= 0:
            return "reverses"
        return "holds" if self.cross.tested.is_sure and not self.cross.untested else "leans"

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
            lean=None if self.rate_of else labels.name_of(lean_of_effect(-self.tested.effect, label, labels)),
            interval=(-self.interval[1], -self.interval[0]),
            odds_ratio=None if self.odds_ratio is None else 1 / self.odds_ratio,
            adjusted=None if self.adjusted is None else -self.adjusted,
            adjusted_interval=(-self.beyond).interval if self.beyond else None,
            controlled=self.controlled and -self.controlled,
            cross=self.cross and self.cross.swapped(labels),
        )

    def measured_as(
        self, figures: Figures, row: int, labels: Labels, comparison: Comparison | None = None
    ) -> "Contrast":
        """Give the same sides, with another corpus's figures."""
        return replace(self, **measures_of(figures, row, labels, self.a, self.b, comparison))


def measures_of(
    figures: Figures, row: int, labels: Labels, a: Side, b: Side, comparison: Comparison | None
) -> dict[str, Any]:
    """Give the fields of a contrast that come from one row of figures."""
    sizes, means = figures.n[row].tolist(), figures.mean[row].tolist()
    controlled = _estimate(figures.controlled[row], figures.controlled_interval[row])
    beyond = _estimate(figures.adjusted[row], figures.adjusted_interval[row])
    effect = controlled.effect if controlled else means[0] - means[1]
    measures = {
        "a": replace(a, n=sizes[0], mean=means[0]),
        "b": replace(b, n=sizes[1], mean=means[1]),
        "label": labels.name_of(figures.label[row]),
        "lean": labels.name_of(lean_of_effect(effect, figures.label[row], labels)),
        "interval": tuple(figures.interval[row].tolist()),
        "odds_ratio": _number(figures.odds_ratio[row]),
        "controlled": controlled,
        "adjusted": beyond and beyond.effect,
        "adjusted_interval": beyond and beyond.interval,
        "p": float(figures.p[row]),
        "q": _number(figures.q[row]),
        "candidates": int(figures.candidates[row]),
    }
    if comparison is None:
        return measures
    controls = tuple(control.name for control in comparison.controls)
    untested = _why_untested(figures.untested[row], comparison)
    return measures | {"unit": comparison.unit, "controls": controls, "untested": untested}


def _why_untested(reason: int, comparison: Comparison) -> str | None:
    if reason == DETERMINED:
        names = ", ".join(control.name for control in comparison.controls)
        return f"which side a {comparison.unit} is on follows from the controls ({names})"
    if reason == FEW_CLUSTERS:
        kinds = " or ".join(f"{each.kind}s" for each in comparison.clusterings)
        return f"one side comes from too few {kinds} (in effect, under {FEWEST_CLUSTERS})"
    return None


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
