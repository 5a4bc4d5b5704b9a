"""`--where`: the rows whose columns have certain values, or lie above or below one."""

import operator
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime
from typing import Any

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.cells import parse_number, tidy
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import ReadingError, find_column
from polite_tui.analysis.reading.sheet import Sheet

_MOST_LISTED, _LONGEST_LISTED = 30, 60
_CONDITION = re.compile(r"([^=]*?)([!<>]?=)(.*)|([^<>]*)([<>])(.*)", re.DOTALL)
"""An equals sign is looked for first, so that the value in `tag=<b>` stays whole."""
_ORDERS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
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
        match = _CONDITION.fullmatch(condition)
        name, sign, value = [part for part in match.groups() if part is not None] if match else ("", "", "")
        if not name.strip("! "):
            raise ReadingError(
                f"A condition is COLUMN=VALUE or COLUMN!=VALUE, not {condition!r}. "
                "Numbers and dates also take >, >=, < and <=, which a shell needs in quotation marks."
            )
        title, cells = column_of(name.strip())
        if sign in _ORDERS:
            kept &= _in_order(title, cells, sign, tidy(value))
        elif sign == "!=":
            kept &= ~_matching(title, cells, tidy(value))
        else:
            alternatives[title].append(_matching(title, cells, tidy(value)))
    for each in alternatives.values():
        kept &= np.any(each, axis=0)
    return kept


def _in_order(title: str, cells: list[str], sign: str, value: str) -> Array:
    """The value decides whether cells are read as numbers, days or times. Any other cell fails."""
    parsers: dict[str, Callable[[str], Any]] = {"number": parse_number, "ISO date": _day, "ISO time": _time}
    kind = "number" if parse_number(value) is not None else "ISO time" if ":" in value else "ISO date"
    if (bound := parsers[kind](value)) is None:
        raise ReadingError(f"{sign} takes a number or an ISO date, such as 2024-03-31, not {value!r}.")
    parsed = {cell: each for cell in set(cells) if (each := parsers[kind](tidy(cell))) is not None}
    if not parsed:
        example = next(filter(None, cells), "")[:_LONGEST_LISTED]
        raise ReadingError(
            f"Column {title!r} holds no {kind} to compare with {value}: it has cells such as {example!r}. "
            "Write the value as the column does, or use = instead."
        )
    wanted = {cell for cell, each in parsed.items() if _ORDERS[sign](each, bound)}
    return np.array([cell in wanted for cell in cells])


def _time(cell: str) -> datetime | None:
    """A time that names no zone is taken as UTC."""
    try:
        time = datetime.fromisoformat(cell)
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _day(cell: str) -> date | None:
    time = _time(cell)
    return time.date() if time else None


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
