"""A corpus's classes, and the short marks that stand for them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array

NO_LABEL = -1
MIDDLE_NAMES = ("neutral", "middle", "between")
_POLES = (
    ("impolite", "polite"),
    ("low", "high"),
    ("negative", "positive"),
    ("neg", "pos"),
    ("no", "yes"),
    ("false", "true"),
    ("-1", "1"),
)
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Labels:
    names: tuple[str, ...]
    polar: bool = False
    """Two ends of one scale, the low end first: they are marked − and +."""

    @classmethod
    def of(cls, names: Iterable[str]) -> "Labels":
        by_key = {name.casefold(): name for name in names}
        for poles in _POLES:
            if by_key.keys() == set(poles):
                return cls(tuple(by_key[pole] for pole in poles), polar=True)
        return cls(tuple(name for _, name in sorted(by_key.items())))

    def __len__(self) -> int:
        return len(self.names)

    def name_of(self, label: int) -> str | None:
        return None if label == NO_LABEL else self.names[label]

    def indices_of(self, names: Iterable[str]) -> Array:
        """NO_LABEL for a name that is none of these."""
        indices = {name: index for index, name in enumerate(self.names)}
        return np.array([indices.get(name, NO_LABEL) for name in names], np.int64)

    @property
    def is_politeness(self) -> bool:
        return tuple(name.casefold() for name in self.names) == _POLES[0]

    @property
    def with_middle(self) -> tuple[str, str, str]:
        """Name the three verdicts of a scale whose cut left a middle."""
        low, high = self.names
        return low, next(name for name in MIDDLE_NAMES if name not in self.names), high

    @cached_property
    def marks(self) -> dict[str, str]:
        """Each label's sign, or its name cut as short as still tells it from the others."""
        if self.polar:
            return dict(zip(self.names, "−+", strict=True))
        length = 4
        while len({name[:length] for name in self.names}) < len(self.names):
            length += 1
        return {name: name[:length] for name in self.names}

    def cluster_name(self, word: str, number: int, lean: str | None) -> str:
        """`please₂⁻`; `please₂:joy` where the labels are no scale; `please₂` without a lean."""
        return self.with_lean(word + str(number).translate(_SUBSCRIPTS), lean)

    def with_lean(self, name: str, lean: str | None) -> str:
        if lean is None:
            return name
        if self.polar:
            return name + ("⁻" if lean == self.names[0] else "⁺")
        return f"{name}:{self.marks[lean]}"


POLITENESS = Labels(_POLES[0], polar=True)
