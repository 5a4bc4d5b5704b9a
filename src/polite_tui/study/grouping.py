"""How the values of one column, or of several crossed, divide the rows into groups."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.binning import Binning
from polite_tui.analysis.corpus.column_values import Categories
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.other_columns import column_named
from polite_tui.analysis.errors import CorpusError

MOST_GROUPS = 1000
_NAMES_AN_ID = re.compile(r"(^|[\W_])(?i:id)$|[a-z]I[dD]$")
_LEADING_NUMBER = re.compile(r"\d+")
Keys = tuple[str, ...]
"""A group has a key in each column: a tidy value, a bin's bounds such as `[20, 30)`, or a period."""


@dataclass(frozen=True, eq=False)
class Grouping:
    columns: tuple[str, ...]
    binnings: tuple[Binning, ...]
    values: dict[Keys, tuple[str, ...]]
    """Each group's value in each column is written so. The groups come in the order of their numbers."""
    group_of: Array
    """(rows,) the number of each row's group."""
    is_ordered: bool
    """The order of the groups has a meaning, as that of numbers, dates and crossed columns has."""

    @classmethod
    def by(cls, as_read: Corpus, names: Sequence[str]) -> "Grouping":
        columns = tuple(dict.fromkeys(column_named(as_read, name) for name in names))
        if not columns:
            raise CorpusError("Groups come from a column. Name one, or two to cross them.")
        return grouping(as_read, columns, tuple(_binning(as_read, column) for column in columns))

    def name_of(self, keys: Keys) -> str:
        return " · ".join(self.values.get(keys, keys))

    def rows_of(self, keys: Keys) -> Array:
        if keys not in self.values:
            return np.zeros(0, int)
        return np.flatnonzero(self.group_of == list(self.values).index(keys))

    def rows_of_each(self) -> dict[Keys, Array]:
        ends = np.cumsum(np.bincount(self.group_of))
        return dict(
            zip(self.values, np.split(np.argsort(self.group_of, kind="stable"), ends[:-1]), strict=True)
        )


@lru_cache(maxsize=2)
def grouping(as_read: Corpus, columns: tuple[str, ...], binnings: tuple[Binning, ...]) -> Grouping:
    """Crossed groups come in the order of the first column, and within that in the order of the next."""
    crossed = [
        binning.applied_to(_categories(as_read, column_named(as_read, column)))
        for column, binning in zip(columns, binnings, strict=True)
    ]
    group_of = np.zeros(len(as_read.texts), np.int64)
    for each in crossed:
        _require_few(columns, len(each.keys))
        _, first_rows, group_of = np.unique(
            group_of * len(each.keys) + _places(each)[each.of_row], return_index=True, return_inverse=True
        )
    _require_few(columns, len(first_rows))
    values = {
        tuple(each.keys[each.of_row[row]] for each in crossed): tuple(
            each.names[each.of_row[row]] or "(empty)" for each in crossed
        )
        for row in first_rows.tolist()
    }
    return Grouping(columns, binnings, values, group_of, len(crossed) > 1 or _is_a_scale(crossed[0]))


def groupable_columns(as_read: Corpus) -> dict[str, int]:
    """Count the groups of each column whose values recur. The column with the fewest values comes first."""
    most, found = min(MOST_GROUPS, len(as_read.texts) - 1), []
    for column in as_read.columns:
        categories = _categories(as_read, column)
        groups = len(_binning(as_read, column).applied_to(categories).keys)
        if 2 <= groups <= most:
            found.append((len(categories.keys), column, groups))
    return {column: groups for _, column, groups in sorted(found, key=lambda each: each[0])}


@lru_cache(maxsize=2)
def _categories(as_read: Corpus, column: str) -> Categories:
    return Categories.of(as_read.columns[column])


def _binning(as_read: Corpus, column: str) -> Binning:
    """Numbers that only name people or things are never binned."""
    if _NAMES_AN_ID.search(column) or as_read.columns[column] == as_read.speakers:
        return Binning()
    return Binning.suited_to(_categories(as_read, column))


def _require_few(columns: Sequence[str], groups: int) -> None:
    if groups > MOST_GROUPS:
        raise CorpusError(
            f"Grouping by {' and '.join(map(repr, columns))} gives {groups:,} groups or more; the limit is "
            f"{MOST_GROUPS:,}. Choose another column, or some of its values with --where."
        )


def _positions(categories: Categories) -> list[float]:
    """Place a number by itself, and `18-24` or `2024-01` by its first number. Other values come last."""
    positions = []
    for key, number in zip(categories.keys, categories.numbers.tolist(), strict=True):
        leading = _LEADING_NUMBER.match(key)
        if math.isnan(number):
            positions.append(float(leading[0]) if leading else math.inf)
        else:
            positions.append(number)
    return positions


def _is_a_scale(categories: Categories) -> bool:
    placed = sum(position < math.inf for position in _positions(categories))
    return placed >= max(2, len(categories.keys) / 2)


def _places(categories: Categories) -> Array:
    """Rank the values of a scale from low to high, and other values from the commonest down."""
    by = np.array(_positions(categories)) if _is_a_scale(categories) else -np.bincount(categories.of_row)
    return np.argsort(np.argsort(by, kind="stable"))
