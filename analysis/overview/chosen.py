"""An outcome's overview, as the cache keeps it."""

from dataclasses import dataclass

from polite_tui.analysis.cues.phrases import Phrase

USUAL_ROWS = 12


@dataclass(frozen=True)
class ChosenRow:
    phrases: list[Phrase]
    """The commonest comes first."""
    n: int
    effect: float
    """This is its coefficient beside the other rows and the controls."""
    interval: tuple[float, float]
    stability: float
    """This share of the folds chose a row with one of the same wordings, or with most of the same units."""


@dataclass(frozen=True)
class Chosen:
    label: int
    rows: list[ChosenRow]
    variance: float
    """The controls leave this much of the outcome's variance. The next two are shares of it."""
    explained: float
    explained_by_all_words: float
