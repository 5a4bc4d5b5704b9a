"""Every candidate of one kind, with its figures."""

from dataclasses import dataclass

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.cues.phrases import Phrase
from polite_tui.analysis.statistics.figures import Figures

FEWEST_FOR_A_PHRASE = 10
FEWEST_FOR_A_SENSE = 8


@dataclass(frozen=True, eq=False)
class Tested:
    figures: Figures


@dataclass(frozen=True, eq=False)
class TestedPhrases(Tested):
    phrases: list[Phrase]
    """Each row of the figures is about one of these."""
    parts: list[Phrase]
    """In each row, the phrase is set against the other uses of this part. A single word has no part."""


@dataclass(frozen=True, eq=False)
class TestedSenses(Tested):
    nodes: Array
    """(rows,) the node whose two children are the sides, in the forest's numbering."""
