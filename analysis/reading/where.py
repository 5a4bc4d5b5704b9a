"""`--where`: the rows whose columns have certain values, or lie above or below one."""

import operator
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.cells import tidy
from polite_tui.analysis.corpus.column import Column
from polite_tui.analysis.corpus.values import parse_date, parse_number
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import Reading, ReadingError, find_column
from polite_tui.analysis.reading.sheet import Sheet

_MOST_LISTED, _LONGEST_LISTED = 30, 60
_CONDITION = re.compile(r"([^=]*?)([!<>]?=)(.*)|([^<>]*)([<>])(.*)", re.DOTALL)
"""An equals sign is looked for first, so that the value in `tag=<b>` stays whole."""
_ORDERS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
ColumnOf = Callable[[str], Column]
"""This finds a column by a name that the user typed."""


def rows_where(sheet: Sheet, how: Reading) -> Array:
    """Say of each row of a file whether `--where` keeps it."""
    conditions = how.where

    def column_of(name: str) -> Column:
        column = find_column(sheet.columns, "where", name)
        assert column is not None
        return sheet.column(column, how)

    kept = meets(conditions, column_of, len(sheet.rows))
    if not kept.any():
        raise CorpusError(f"No row has {' and '.join(conditions)}. Leave out a --where.")
    return kept


def meets(conditions: Sequence[str], column_of: ColumnOf, rows: int) -> Array:
    """Several values for one column are alternatives, and all other conditions must hold together."""
    kept = np.ones(rows, bool)
    alternatives: defaultdict[str, list[Array]] = defaultdict(list)
    for condition in conditions:
        name, sign, value = parts_of(condition)
        column = column_of(name)
        if sign in _ORDERS:
            kept &= _in_order(column, sign, value)
        elif sign == "!=":
            kept &= ~_matching(column, value)
        else:
            alternatives[column.title].append(_matching(column, value))
    for each in alternatives.values():
        kept &= np.any(each, axis=0)
    return kept


def parts_of(condition: str) -> tuple[str, str, str]:
    """Give a condition's column, sign and value."""
    match = _CONDITION.fullmatch(condition)
    name, sign, value = [part for part in match.groups() if part is not None] if match else ("", "", "")
    if not name.strip("! "):
        raise ReadingError(
            f"A condition is COLUMN=VALUE or COLUMN!=VALUE, not {condition!r}. "
            "Numbers and dates also take >, >=, < and <=, which a shell needs in quotation marks."
        )
    return name.strip(), sign, tidy(value)


def _in_order(column: Column, sign: str, value: str) -> Array:
    """A cell that is missing fails the comparison."""
    values, bound = _on_its_scale(column, value)
    if bound is None and parse_number(value) is None and parse_date(value) is None:
        raise ReadingError(f"{sign} takes a number or an ISO date, such as 2024-03-31, not {value!r}.")
    if bound is None or np.isnan(values).all():
        example = next(filter(None, column.spellings), "")[:_LONGEST_LISTED]
        kind = "ISO date" if parse_number(value) is None else "number"
        raise ReadingError(
            f"Column {column.title!r} holds no {kind} to compare with {value}: it has cells such as "
            f"{example!r}. Write the value as the column does, or use = instead."
        )
    return np.asarray(_ORDERS[sign](values, bound))


def _on_its_scale(column: Column, value: str) -> tuple[Array, float | None]:
    """Give each row's number, and that of the typed value. A day without a time is compared by days."""
    numbers, categories = column.numbers(), column.categories
    if column.kind == "dates":
        typed = dict(zip(column.spellings, column.dates, strict=True)).get(value) or parse_date(value)
        if typed and ":" not in value:
            days = np.array([date and date.toordinal() for date in column.dates], float)
            return days[column.spelling_of], typed.toordinal()
        return numbers, typed.timestamp() if typed else None
    if (key := column.key_of(value)) and key in categories.keys:
        known = float(categories.numbers[categories.keys.index(key)])
        return numbers, parse_number(value, ".") if np.isnan(known) else known
    return numbers, parse_number(value, ".")


def _matching(column: Column, value: str) -> Array:
    categories, key = column.categories, column.key_of(value)
    if column.kind == "dates" and key:
        values, wanted = _on_its_scale(column, value)
        if wanted is not None and wanted in values:
            return np.equal(values, wanted)
    if key in categories.keys:
        return np.equal(categories.of_row, categories.keys.index(key))
    counts = Counter(dict(zip(categories.names, np.bincount(categories.of_row).tolist(), strict=True)))
    listed = [f"{name[:_LONGEST_LISTED]!r} ({n:,})" for name, n in counts.most_common(_MOST_LISTED)]
    more = f" and {len(counts) - _MOST_LISTED:,} more" if len(counts) > _MOST_LISTED else ""
    raise ReadingError(f"No row has {value!r} in column {column.title!r}. It has {', '.join(listed)}{more}.")
