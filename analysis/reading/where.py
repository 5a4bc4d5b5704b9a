"""`--where`: the rows whose columns have certain values."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.cells import tidy
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import ReadingError, find_column
from polite_tui.analysis.reading.sheet import Sheet

_MOST_LISTED, _LONGEST_LISTED = 30, 60
ColumnOf = Callable[[str], tuple[str, list[str]]]
"""This finds a column by a name that the user typed, and gives its own name and its cells."""


def rows_where(sheet: Sheet, conditions: Sequence[str]) -> Array:
    """Say of each row of a file whether `--where` keeps it."""

    def column_of(name: str) -> tuple[str, list[str]]:
        column = find_column(sheet.columns, "where", name)
        assert column is not None
        return sheet.columns[column], sheet.cells_of(column)

    kept = meets(conditions, column_of, len(sheet.rows))
    if not kept.any():
        raise CorpusError(f"No row has {' and '.join(conditions)}. Leave out a --where.")
    return kept


def meets(conditions: Sequence[str], column_of: ColumnOf, rows: int) -> Array:
    """Several values for one column are alternatives, and all other conditions must hold together."""
    kept = np.ones(rows, bool)
    alternatives: defaultdict[str, list[Array]] = defaultdict(list)
    for condition in conditions:
        name, sign, value = condition.partition("=")
        if not (sign and name.strip("! ")):
            raise ReadingError(f"A condition is COLUMN=VALUE or COLUMN!=VALUE, not {condition!r}.")
        title, cells = column_of(name.removesuffix("!").strip())
        matching = _matching(title, cells, tidy(value))
        if name.endswith("!"):
            kept &= ~matching
        else:
            alternatives[title].append(matching)
    for each in alternatives.values():
        kept &= np.any(each, axis=0)
    return kept


def _matching(title: str, written: list[str], value: str) -> Array:
    """Case matters only where the column has the value as it is written."""
    cells = list(map(tidy, written))
    counts = Counter(cells)
    wanted = {value} if value in counts else {cell for cell in counts if cell.casefold() == value.casefold()}
    if not wanted:
        listed = [f"{cell[:_LONGEST_LISTED]!r} ({n:,})" for cell, n in counts.most_common(_MOST_LISTED)]
        more = f" and {len(counts) - _MOST_LISTED:,} more" if len(counts) > _MOST_LISTED else ""
        raise ReadingError(f"No row has {value!r} in column {title!r}. It has {', '.join(listed)}{more}.")
    return np.array([cell in wanted for cell in cells])
