"""A column's cells as tidy categories, or as numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.cells import parse_number, tidy

_NO_NUMBER = {"", "na", "n/a", "nan", "null", "none", "-", "–", "?", "."}
_AMBIGUOUS_COMMA = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_EXACT_BELOW = 2**53


@dataclass(frozen=True, eq=False)
class Categories:
    """Cells that differ only in case, outer spaces or the way a number is written are one category."""

    keys: list[str]
    """Each category has the same key in any corpus. The keys are sorted, and that of empty cells is ""."""
    names: list[str]
    """Each category is named by its commonest spelling, or by its number."""
    numbers: Array
    """(categories,) NaN for a category that is no number."""
    of_row: Array
    """(rows,) the index of each row's category."""

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Categories":
        counts = Counter(cells)
        number_of = _numbers_in(counts)
        key_of = {
            cell: number_name(number_of[cell]) if cell in number_of else tidy(cell).casefold()
            for cell in counts
        }
        keys = sorted(set(key_of.values()))
        index_of = {key: index for index, key in enumerate(keys)}
        names, numbers = list(keys), np.full(len(keys), np.nan)
        for cell in sorted(counts, key=lambda cell: (counts[cell], cell)):  # The commonest is written last.
            if cell in number_of:
                numbers[index_of[key_of[cell]]] = number_of[cell]
            else:
                names[index_of[key_of[cell]]] = tidy(cell)
        return cls(keys, names, numbers, np.array([index_of[key_of[cell]] for cell in cells], np.int64))


def numbers_of(cells: Sequence[str]) -> Array | None:
    """Give each row's number, with NaN for an empty cell or `NA`. A column with other text gives None."""
    categories = Categories.of(cells)
    others = {categories.keys[index] for index in np.flatnonzero(np.isnan(categories.numbers)).tolist()}
    if len(others) == len(categories.keys) or not others <= _NO_NUMBER:
        return None
    return np.asarray(categories.numbers[categories.of_row])


def number_name(number: float) -> str:
    return repr(number + 0.0).removesuffix(".0")  # Adding 0 turns -0 into 0.


def _numbers_in(cells: Counter[str]) -> dict[str, float]:
    """A long id stays text, since rounding would merge it with its neighbours. So does a doubtful `1,234`."""
    parsed = {cell: parse_number(tidy(cell)) for cell in cells}
    numbers = {cell: each for cell, each in parsed.items() if each is not None and abs(each) < _EXACT_BELOW}
    if all(_AMBIGUOUS_COMMA.fullmatch(tidy(cell)) for cell in numbers if "," in cell):
        return {cell: number for cell, number in numbers.items() if "," not in cell}
    return numbers
