"""A name for some uses is a query, and says how truly that query describes them."""

from dataclasses import dataclass, field

from polite_tui.analysis.cues.phrases import Phrase

LEAST_COVERED, LEAST_PRECISION = 0.5, 0.8


@dataclass(frozen=True)
class Name:
    wording: str
    """The screen shows this. Without a query, it is a typical snippet in quotation marks."""
    query: str | None = None
    covers: float = 0.0
    """The query finds this share of the uses."""
    precision: float = 0.0
    """Of the query's hits among these uses and those of the other side, this share is among these."""
    phrases: list[Phrase] = field(default_factory=list, hash=False)
    """The query finds any of these phrases. A name such as `other please` has none."""


def is_true(covers: float, precision: float) -> bool:
    return covers >= LEAST_COVERED and precision >= LEAST_PRECISION
