"""`--where`: the rows whose columns have certain values."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.cells import tidy
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import ReadingError, find_column
from polite_tui.analysis.reading.sheet import Sheet

_MOST_LISTED, _LONGEST_LISTED = 30, 60


def rows_where(sheet: Sheet, conditions: Sequence[str]) -> Array:
    """(rows,) Several values for one column are alternatives; all else must hold together."""
    kept = np.ones(len(sheet.rows), bool)
    alternatives: defaultdict[int, list[Array]] = defaultdict(list)
    for condition in conditions:
        name, sign, value = condition.partition("=")
        if not (sign and name.strip("! ")):
            raise ReadingError(f"--where takes COLUMN=VALUE or COLUMN!=VALUE, not {condition!r}.")
        column = find_column(sheet.columns, "where", name.removesuffix("!").strip())
        assert column is not None
        matching = _matching(sheet, column, tidy(value))
        if name.endswith("!"):
            kept &= ~matching
        else:
            alternatives[column].append(matching)
    for each in alternatives.values():
        kept &= np.any(each, axis=0)
    if not kept.any():
        raise CorpusError(f"No row has {' and '.join(conditions)}. Leave out a --where.")
    return kept


def _matching(sheet: Sheet, column: int, value: str) -> Array:
    """Case matters only where the column has the value as it is written."""
    cells = list(map(tidy, sheet.cells_of(column)))
    counts = Counter(cells)
    wanted = {value} if value in counts else {cell for cell in counts if cell.casefold() == value.casefold()}
    if not wanted:
        listed = [f"{cell[:_LONGEST_LISTED]!r} ({n:,})" for cell, n in counts.most_common(_MOST_LISTED)]
        more = f" and {len(counts) - _MOST_LISTED:,} more" if len(counts) > _MOST_LISTED else ""
        title = sheet.columns[column]
        raise ReadingError(f"No row has {value!r} in column {title!r}. It has {', '.join(listed)}{more}.")
    return np.array([cell in wanted for cell in cells])
