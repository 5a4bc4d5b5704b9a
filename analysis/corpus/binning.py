"""Many numbers go into a few bins, and many dates into days, months or years."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from typing import Literal

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.column import Categories, Column
from polite_tui.analysis.corpus.dates import DAY
from polite_tui.analysis.corpus.numbers import MOST_STEPS, number_name

_CUT_BETWEEN = ((0.12, 0.28), (0.32, 0.48), (0.52, 0.68), (0.72, 0.88))
"""Each cut is the roundest number between two of these quantiles, so a bin has about a fifth of the rows."""
_LONGEST_IN_DAYS, _LONGEST_IN_MONTHS = 31, 3 * 365
_CHARACTERS = {"day": len("2024-01-31"), "month": len("2024-01"), "year": len("2024")}


@dataclass(frozen=True)
class Binning:
    """This is plain data, so that a note can save it. With neither field, each value stays as it is."""

    cuts: tuple[float, ...] = ()
    """Each cut is the lowest number of a bin."""
    period: Literal["day", "month", "year"] | None = None

    @classmethod
    def suited_to(cls, column: Column) -> "Binning":
        """Numbers and dates are binned if they are many."""
        different = np.unique(column.values[~np.isnan(column.values)])
        if not column.is_measured or len(different) <= MOST_STEPS:
            return cls()
        if column.kind != "dates":
            return cls(cuts=_cuts(column.numbers()[~column.is_missing]))
        days = np.ptp(different) / DAY
        if days < _LONGEST_IN_DAYS:
            return cls(period="day")
        return cls(period="month" if days < _LONGEST_IN_MONTHS else "year")

    def applied_to(self, column: Column) -> Categories:
        """Merge the categories of each bin. One that is no number or date, such as `refused`, stays apart."""
        categories = column.categories
        if self == Binning():
            return categories
        bins = self._bins(are_whole=not (categories.numbers % 1 > 0).any())
        date_of = dict(zip(column.values.tolist(), column.dates, strict=False))
        merged = []
        for key, name, number in zip(
            categories.keys, categories.names, categories.numbers.tolist(), strict=True
        ):
            if self.cuts and not math.isnan(number):
                merged.append(bins[bisect_right(self.cuts, number)])
            elif self.period and (date := date_of.get(number)):
                period = date.isoformat()[: _CHARACTERS[self.period]]
                merged.append((period, period, number))
            else:
                merged.append((key, name, number))
        by_key = {key: (name, number) for key, name, number in merged}
        index_of = {key: index for index, key in enumerate(sorted(by_key))}
        names, numbers = zip(*(by_key[key] for key in index_of), strict=True)
        new_index = np.array([index_of[key] for key, _, _ in merged])
        return Categories(list(index_of), list(names), np.array(numbers), new_index[categories.of_row])

    def _bins(self, are_whole: bool) -> list[tuple[str, str, float]]:
        """Give each bin's key, which states its bounds, then its name and its lower bound."""
        bounds = zip((-math.inf, *self.cuts), (*self.cuts, math.inf), strict=True)
        return [
            (f"[{number_name(low)}, {number_name(high)})", _bin_name(low, high, are_whole), low)
            for low, high in bounds
        ]


def _bin_name(low: float, high: float, are_whole: bool) -> str:
    if low == -math.inf:
        return f"under {number_name(high)}"
    if high == math.inf:
        return f"{number_name(low)} and over"
    if not (are_whole and low.is_integer() and high.is_integer()):
        return f"{number_name(low)} to under {number_name(high)}"
    return number_name(low) if high == low + 1 else f"{number_name(low)} to {number_name(high - 1)}"


def _cuts(numbers: Array) -> tuple[float, ...]:
    distinct, cuts = np.unique(numbers), set()
    for first, last in np.searchsorted(distinct, np.quantile(numbers, _CUT_BETWEEN, method="lower")).tolist():
        # Where one value fills the whole stretch, the cut goes beside that value.
        below = min(first, len(distinct) - 2)
        cuts.add(_roundest(float(distinct[below]), float(distinct[max(last, below + 1)])))
    return tuple(sorted(cuts))


def _roundest(above: float, at_most: float) -> float:
    low, high = Decimal(repr(above)), Decimal(repr(at_most))
    powers = count(max(abs(low), abs(high)).adjusted() + 1, -1)
    steps = (Decimal(digit).scaleb(power) for power in powers for digit in (5, 1))
    nearest_the_middle = (math.floor((low + high + step) / (2 * step)) * step for step in steps)
    return float(next(number for number in nearest_the_middle if low < number <= high))
