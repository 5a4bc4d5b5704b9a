"""A contrast as people read it: two selections, and how their scores or labels differ."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from polite_tui.analysis.corpus.labels import NO_LABEL, Labels
from polite_tui.analysis.cues.phrases import Phrase
from polite_tui.analysis.statistics.evidence import FALSE_DISCOVERY_RATE
from polite_tui.analysis.statistics.figures import Figures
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

    @classmethod
    def unmeasured(
        cls, scanned: ScannedCorpus, selection: Selection, *, is_remainder: bool = False
    ) -> "Side":
        """A remainder is what a selection has beyond the other side, such as `other please`."""
        other = "other " if is_remainder else ""
        return cls(other + selection.name(scanned), other + selection.wording(scanned), 0, 0.0, selection)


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
    cross: "Contrast | None" = None
    """This is the same contrast in a second corpus, if one was given and has both sides."""
    cross_corpus: str | None = None
    strategy: str | None = None
    """If this is not None, the means are the rates of the strategy so named."""
    rate_of: Selection | None = field(default=None, repr=False)
    """If this is not None, the means are the shares of the units that have this selection."""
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
    def confirmed(self) -> bool:
        return self.q is not None and self.q <= FALSE_DISCOVERY_RATE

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
            lean=None if self.rate_of else labels.name_of(_lean(-self.effect, label, labels)),
            interval=(-self.interval[1], -self.interval[0]),
            odds_ratio=None if self.odds_ratio is None else 1 / self.odds_ratio,
            adjusted=None if self.adjusted is None else -self.adjusted,
            cross=self.cross and self.cross.swapped(labels),
        )

    def measured_as(self, figures: Figures, row: int, labels: Labels) -> "Contrast":
        """Give the same sides, with another corpus's figures."""
        return replace(self, **measures_of(figures, row, labels, self.a, self.b))


def measures_of(figures: Figures, row: int, labels: Labels, a: Side, b: Side) -> dict[str, Any]:
    """Give the fields of a contrast that come from one row of figures."""
    sizes, means = figures.n[row].tolist(), figures.mean[row].tolist()
    q = _number(figures.q[row])
    return {
        "a": replace(a, n=sizes[0], mean=means[0]),
        "b": replace(b, n=sizes[1], mean=means[1]),
        "label": labels.name_of(figures.label[row]),
        "lean": labels.name_of(_lean(means[0] - means[1], figures.label[row], labels)),
        "interval": tuple(figures.interval[row].tolist()),
        "odds_ratio": _number(figures.odds_ratio[row]),
        "adjusted": _number(figures.adjusted[row]),
        "p": float(figures.p[row]),
        "q": q,
        "candidates": 1 if q is None else len(figures),
    }


def _lean(effect: float, label: int, labels: Labels) -> int:
    if effect == 0:
        return NO_LABEL
    if len(labels) == 2:
        return 1 if effect > 0 else 0
    return label if effect > 0 else NO_LABEL


def _number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
