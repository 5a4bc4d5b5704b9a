"""What each column of a corpus is for. `reading/planning.py` decides it, and every test follows it."""

from dataclasses import dataclass
from typing import Literal

LENGTH = "length"
Part = Literal["text", "outcome", "split", "unit", "grouping", "held constant", "checked", "not used"]


@dataclass(frozen=True)
class ColumnPart:
    column: str
    kind: str
    missing: int
    """This many rows have no value in it."""
    part: Part
    reason: str
    may_group: bool = False
    """It does not go with the outcome, but may go with a wording whose rate is compared."""


@dataclass(frozen=True)
class Plan:
    unit: str = "text"
    """This is one of `settings.Unit`, or `group` for the rows that agree in the unit's columns."""
    units: int = 0
    """This many have a label or a score."""
    parts: tuple[ColumnPart, ...] = (ColumnPart(LENGTH, "numbers", 0, "held constant", "always"),)
    named: tuple[str, ...] = ()
    """The user or the format named these groupings. The others were found."""
    digest: str = ""
    """It changes with the plan, and with the cells of any column that has a part."""

    def columns(self, *parts: Part) -> list[str]:
        return [each.column for each in self.parts if each.part in parts]

    @property
    def is_pooled(self) -> bool:
        """A pooled unit holds different texts."""
        return self.unit not in ("text", "row")
