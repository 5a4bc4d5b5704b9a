"""How the values of one column, or of several crossed, divide the rows into groups."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.column import Binning, Categories
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.errors import CorpusError
from polite_tui.build.steps import Steps
from polite_tui.questions.coding import with_code_column

MOST_GROUPS = 1000
_NUMBER = re.compile(r"\d{1,18}")
Keys = tuple[str, ...]
"""A group has a key in each column: a tidy value, a bin's bounds such as `[20, 30)`, or a period."""


@dataclass(frozen=True, eq=False)
class Partition:
    columns: tuple[str, ...]
    binnings: tuple[Binning, ...]
    values: dict[Keys, tuple[str, ...]]
    """Each group's value in each column is written so. The groups come in the order of their numbers."""
    group_of: Array
    """(rows,) the number of each row's group."""
    is_ordered: bool
    """The order of the groups has a meaning, as that of numbers, dates and crossed columns has."""

    @classmethod
    def by(cls, as_read: Corpus, names: Sequence[str]) -> "Partition":
        columns = tuple(dict.fromkeys(as_read.title_of(name) for name in names))
        if not columns:
            raise CorpusError("Groups come from a column. Name one, or two to cross them.")
        return partition(as_read, columns, tuple(_binning(as_read, column) for column in columns))

    def name_of(self, keys: Keys) -> str:
        return " · ".join(self.values.get(keys, keys))

    def rows_of(self, keys: Keys, as_read: Corpus) -> Array:
        if keys not in self.values:  # A saved key may be another spelling, such as `4,230` for 4230.
            keys = tuple(
                as_read.column(name).key_of(key) for name, key in zip(self.columns, keys, strict=True)
            )
        if keys not in self.values:
            return np.zeros(0, int)
        return np.flatnonzero(self.group_of == list(self.values).index(keys))

    def rows_of_each(self) -> dict[Keys, Array]:
        ends = np.cumsum(np.bincount(self.group_of))
        return dict(
            zip(self.values, np.split(np.argsort(self.group_of, kind="stable"), ends[:-1]), strict=True)
        )


@lru_cache(maxsize=2)
def partition(as_read: Corpus, columns: tuple[str, ...], binnings: tuple[Binning, ...]) -> Partition:
    """Crossed groups come in the order of the first column, and within that in the order of the next."""
    crossed = [
        binning.applied_to(as_read.column(column)) for column, binning in zip(columns, binnings, strict=True)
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
    return Partition(columns, binnings, values, group_of, len(crossed) > 1 or _is_a_scale(crossed[0]))


def groupable_columns(steps: Steps, *, with_codes: bool) -> dict[str, int]:
    """Count the groups of each column whose values recur. The column with the fewest values comes first."""
    as_read = with_code_column(steps) if with_codes else steps.as_read
    most, found = min(MOST_GROUPS, len(as_read.texts) - 1), []
    for column in as_read.columns:
        cells = as_read.column(column)
        if cells.doubt:
            continue
        groups = len(_binning(as_read, column).applied_to(cells).keys)
        if 2 <= groups <= most:
            found.append((len(cells.categories.keys), column, groups))
    return {column: groups for _, column, groups in sorted(found, key=lambda each: each[0])}


def _binning(as_read: Corpus, column: str) -> Binning:
    """Numbers that only name people or things are never binned."""
    are_names = any(each.column == column and each.kind == "names" for each in as_read.plan.parts)
    return Binning() if are_names else Binning.suited_to(as_read.column(column))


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
        leading = _NUMBER.match(key)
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
    if not _is_a_scale(categories):
        return np.argsort(np.argsort(-np.bincount(categories.of_row), kind="stable"))
    later_numbers = (
        list(map(int, _NUMBER.findall(key))) for key in categories.keys
    )  # 2.9 comes before 2.10.
    places = list(zip(_positions(categories), later_numbers, strict=True))
    return np.argsort(sorted(range(len(places)), key=places.__getitem__))


def rows_with(steps: Steps, columns: Sequence[str]) -> Corpus:
    """The codes are read only for a grouping that may need them."""
    return steps.as_read if set(columns) <= steps.as_read.columns.keys() else with_code_column(steps)
