"""The one reading of a column, and the bins that its numbers or dates go into."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal
from functools import cached_property
from itertools import count
from typing import Literal

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.cells import tidy, words_of_title
from polite_tui.analysis.corpus.values import (
    DAY,
    MOST_STEPS,
    decimal_mark_of,
    is_day_first,
    looks_like_a_date,
    missing_codes,
    number_in,
    number_name,
    parse_date,
    parse_number,
    ranks_of,
)
from polite_tui.analysis.errors import CorpusError

ColumnKind = Literal["numbers", "ordered", "names", "dates", "text"]
Holds = Literal["scores", "names"]
AT_ITS_WORD = "none"
"""Given to `--missing`, this leaves only empty cells missing."""
SPREADSHEET_ERRORS = frozenset(
    {"#N/A", "#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"}
)
_MISSING = {"NA", "na", "N/A", "n/a", "NaN", "nan", "NaT", "NULL", "null", "<NA>", "\\N", *SPREADSHEET_ERRORS}
"""Case matters, since Nan and Nat are people."""
NO_VALUE = frozenset({"none", "-", "–", "—", "?", ".", "missing", "unknown", *map(str.casefold, _MISSING)})
"""Among numbers or dates these are missing too. Among names, `none` or `-` may be a class."""
_MOSTLY, _SAMPLE = 0.8, 200
EXACT_BELOW = 2**53
_NAMING = {
    *("id", "code", "key", "no", "nr", "speaker", "author", "user", "writer", "participant", "subject"),
    *("subj", "pid", "uid", "worker", "agent", "customer", "rater", "annotator", "coder", "judge"),
    *("conversation", "dialogue", "dialog", "thread", "chat", "session", "meeting", "item", "pair", "topic"),
    *("test", "batch", "site", "source", "team", "group", "condition", "school"),
    *("year", "month", "week", "version", "release"),
}
"""Under a header that ends in one of these, whole numbers only name things."""
_MEASURING = {"n", "num", "number", "count", "total", "per", "mean", "liked", "rating", "score"}
_TIMING = {"time", "timestamp", "date", "created", "sent", "utc"}
_DAYS_BEFORE_1970 = 25_569
"""A spreadsheet counts days from the end of 1899."""
_VERSION = re.compile(r"\d+\.(0|[1-9]\d*)")
_ROUNDED_ID = re.compile(r"\d([.,]\d{1,5})?E\+(1[1-9]|2\d)")
_TOKEN = re.compile(r"(?=\S*\d)(?=\S*[a-z])\S+[A-Z]\S*")
"""In an id such as `x7Qa`, case matters."""
_CUT_BETWEEN = ((0.12, 0.28), (0.32, 0.48), (0.52, 0.68), (0.72, 0.88))
"""Each cut is the roundest number between two of these quantiles, so a bin has about a fifth of the rows."""
_LONGEST_IN_DAYS, _LONGEST_IN_MONTHS = 31, 3 * 365
_CHARACTERS = {"day": len("2024-01-31"), "month": len("2024-01"), "year": len("2024")}


@dataclass(frozen=True)
class Notation:
    """This is how one file writes its cells."""

    missing: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()
    decimal_mark: str | None = None


@dataclass(frozen=True, eq=False)
class Categories:
    """Cells that differ only in case, outer spaces or the way a number is written are one category."""

    keys: list[str]
    """Each category has the same key in any corpus. The keys are sorted, and that of missing cells is ""."""
    names: list[str]
    """Each category is named by its commonest spelling, or by its number."""
    numbers: Array
    """(categories,) NaN for a category that is no number, ordered answer or date."""
    of_row: Array


@dataclass(frozen=True, eq=False)
class Column:
    title: str
    kind: ColumnKind
    spellings: list[str]
    """These are its different cells. The next two arrays have an entry for each."""
    values: Array
    """This is its number, its rank, or its date in seconds; or NaN."""
    is_gap: Array
    spelling_of: Array
    """(rows,)"""
    doubt: str | None = None
    """This says why its values cannot be trusted."""
    dates: Sequence[datetime | None] = ()
    """In a column of dates, each spelling has its date here, in the zone in which it was written."""

    @classmethod
    def of(cls, title: str, cells: Sequence[str], notation: Notation, holds: Holds | None = None) -> "Column":
        """`holds` says what the column is for, where an option or its header has told that."""
        numbers: dict[str, int] = {}
        spelling_of = np.array([numbers.setdefault(cell, len(numbers)) for cell in cells], np.int64)
        spellings, count = list(map(tidy, numbers)), len(numbers)
        is_literal = AT_ITS_WORD in notation.missing
        given = {each.strip().casefold() for each in notation.missing if each != AT_ITS_WORD}
        gaps = {""} if is_literal else {"", *_MISSING}
        gaps |= {each for each in spellings if each.casefold() in given} if given else set()
        is_gap = np.array([each in gaps for each in spellings], bool)
        column = cls(title, "names", spellings, np.full(count, np.nan), is_gap, spelling_of)
        if is_gap.all():
            return column
        column = (None if holds else column._as_dates()) or column._as_numbers(notation, holds)
        if holds == "names" and not column.doubt:
            column = replace(column, kind="names")
        is_gap = is_gap | np.isin(column.values, np.array(list(map(parse_number, given)), float))
        if column.kind in ("numbers", "ordered") and not is_literal:
            is_gap |= missing_codes(np.where(is_gap, np.nan, column.values), column._counts)
        if column.is_measured:
            is_gap |= np.isnan(column.values) & [each.casefold() in NO_VALUE for each in spellings]
        return replace(column, values=np.where(is_gap, np.nan, column.values), is_gap=is_gap)

    @property
    def is_measured(self) -> bool:
        return self.kind in ("numbers", "ordered", "dates")

    @property
    def is_missing(self) -> Array:
        """(rows,) Among numbers or dates, any other text is missing too."""
        return np.take(np.isnan(self.values) if self.is_measured else self.is_gap, self.spelling_of)

    def numbers(self) -> Array:
        """(rows,) NaN where there is none."""
        self.require_trust()
        return np.take(self.values, self.spelling_of)

    def require_trust(self) -> None:
        if self.doubt:
            raise CorpusError(f"Column {self.title!r} {self.doubt}")

    @cached_property
    def categories(self) -> Categories:
        keys = sorted(set(self._keys))
        index_of = {key: index for index, key in enumerate(keys)}
        of_spelling = np.array([index_of[key] for key in self._keys], np.int64)
        names, numbers, counts = list(keys), np.full(len(keys), np.nan), self._counts.tolist()
        numbers[of_spelling] = self.values
        # The commonest spelling is written last.
        for _, spelling, key in sorted(zip(counts, self.spellings, self._keys, strict=True)):
            if key and (self.kind != "numbers" or key == spelling.casefold()):
                names[index_of[key]] = spelling.removesuffix(".0") if key.isdecimal() else spelling
        return Categories(keys, names, numbers, of_spelling[self.spelling_of])

    def cells(self) -> list[str]:
        """Give each row's cell, which is empty if it marks a missing value."""
        spellings = [
            "" if gap else cell for cell, gap in zip(self.spellings, self.is_gap.tolist(), strict=True)
        ]
        return [spellings[spelling] for spelling in self.spelling_of.tolist()]

    def keys(self) -> list[str]:
        """Give each row's key, by which it is matched with other columns and files."""
        return [self._keys[spelling] for spelling in self.spelling_of.tolist()]

    def key_of(self, typed: str) -> str:
        """Give the key of a value, whether or not the column has it in this spelling."""
        typed = tidy(typed)
        if (key := self._key_of_spelling.get(_folded(typed))) is not None:
            return key
        number = parse_number(typed, ".")
        return _folded(typed) if number is None or abs(number) >= EXACT_BELOW else number_name(number)

    @cached_property
    def _counts(self) -> Array:
        return np.bincount(self.spelling_of, minlength=len(self.spellings))

    @cached_property
    def _keys(self) -> list[str]:
        """A long id stays text, since rounding would merge it with its neighbours."""
        by_number = (np.abs(self.values) < EXACT_BELOW) & (self.kind != "dates" and not self.doubt)
        if self.kind == "names":
            by_number &= self.values % 1 == 0
        found = zip(
            self.spellings, self.values.tolist(), by_number.tolist(), self.is_gap.tolist(), strict=True
        )
        return [
            "" if gap else number_name(value) if exact else _folded(cell) for cell, value, exact, gap in found
        ]

    @cached_property
    def _key_of_spelling(self) -> dict[str, str]:
        return dict(zip(map(_folded, self.spellings), self._keys, strict=True))

    def _is_mostly(self, has_value: Array, share: float = _MOSTLY) -> bool:
        others = np.flatnonzero(~has_value & ~self.is_gap).tolist()
        strays = sum(self._counts[at] for at in others if self.spellings[at].casefold() not in NO_VALUE)
        found = self._counts[has_value & ~self.is_gap].sum()
        return bool(found > 0 and found >= share * (found + strays))

    def _as_dates(self) -> "Column | None":
        if not any(map(looks_like_a_date, self.spellings[:_SAMPLE])):
            return None
        day_first = is_day_first(self.spellings)
        column = self._with_dates([parse_date(each, bool(day_first)) for each in self.spellings])
        if not self._is_mostly(~np.isnan(column.values)):
            return None
        if day_first is None:
            example = next(filter(looks_like_a_date, self.spellings))
            doubt = f"has dates such as {example}, in which the day could come first or the month. "
            return replace(self, doubt=f"{doubt}Save them as 2024-03-31.")
        return column

    def _with_dates(self, dates: list[datetime | None]) -> "Column":
        seconds = np.array([each and each.timestamp() for each in dates], float)
        return replace(self, kind="dates", values=seconds, dates=dates)

    def _as_numbers(self, notation: Notation, holds: Holds | None) -> "Column":
        is_score = holds == "scores"
        if not is_score and sum(each.count(" ") > 3 for each in self.spellings[:_SAMPLE]) > _SAMPLE / 2:
            return replace(self, kind="text")
        mark, doubtful = decimal_mark_of(self.spellings, notation.decimal_mark)
        values = np.array([parse_number(each, mark) for each in self.spellings], float)
        is_few = len({each.casefold() for each in self.spellings[:_SAMPLE]}) <= 2 * MOST_STEPS
        if is_few and holds != "names" and (answers := self._as_answers(values, notation, is_score)):
            return answers
        column = replace(self, values=values)
        if not self._is_mostly(~np.isnan(values), 0.5 if is_score else _MOSTLY):
            is_wordy = sum(each.count(" ") > 3 for each in self.spellings) > len(self.spellings) / 2
            return replace(column, kind="text" if is_wordy and not is_few else "names")
        if doubtful and holds != "names":
            doubt = f"has {doubtful}, in which the {'comma' if ',' in doubtful else 'point'} could mark "
            doubt += "decimals or thousands. Save the numbers without thousands separators."
            return replace(column, kind="numbers", doubt=doubt)
        return replace(column, kind="numbers") if is_score else column._by_what_numbers_mean()

    def _as_answers(self, values: Array, notation: Notation, is_score: bool) -> "Column | None":
        answers = [" ".join(each.casefold().split()) for each in self.spellings]
        ranks = ranks_of(answers, notation.levels)
        ranked = np.array([ranks.get(each) for each in answers], float)
        if self._is_mostly(~np.isnan(ranked), 0.5 if is_score else _MOSTLY):
            return replace(self, kind="ordered", values=ranked)
        numbered = np.array(list(map(number_in, answers)), float)
        # `1 - Billing` and `2 - Shipping` are names, unless bare numbers show that they lie on a scale.
        is_scale = not np.isnan(numbered).all() and (is_score or not np.isnan(values).all())
        both = np.where(np.isnan(values), numbered, values)
        if is_scale and self._is_mostly(~np.isnan(both)):
            return replace(self, kind="ordered", values=both)
        return None

    def _by_what_numbers_mean(self) -> "Column":
        """Numbers may be ids, versions or dates as a program counts them."""
        are_names, known = names_things(self.title), self.values[~np.isnan(self.values)]
        if rounded := next(filter(_ROUNDED_ID.fullmatch, self.spellings), None):
            doubt = f"has ids such as {rounded}: a spreadsheet has rounded them, which destroyed them. "
            return replace(self, doubt=f"{doubt}Export the data again, and import that column as text.")
        if _TIMING.intersection(words_of_title(self.title)):
            seconds = self.values / (1000 if known.min() > 1e11 else 1)
            if known.min() > 30_000 and known.max() < 60_000 and "time" not in words_of_title(self.title):
                seconds = (self.values - _DAYS_BEFORE_1970) * DAY
            if 1e8 < np.nanmin(seconds) <= np.nanmax(seconds) < 1e10:
                return self._with_dates(
                    [None if np.isnan(each) else datetime.fromtimestamp(each, UTC) for each in seconds]
                )
        if not (known % 1).any():
            return self if are_names or known.max() >= EXACT_BELOW else replace(self, kind="numbers")
        versions = Counter(self.values[[bool(_VERSION.fullmatch(each)) for each in self.spellings]].tolist())
        are_versions = versions.total() == len(known) and (are_names or max(versions.values()) > 1)
        return replace(self, values=self.values * np.nan) if are_versions else replace(self, kind="numbers")


def names_things(title: str) -> bool:
    """`site_id` and `rater` do. `rater2` may hold that rater's ratings, and `n_per_item` is a count."""
    *others, last = ["", *words_of_title(title)]
    return last in _NAMING and not title[-1].isdigit() and _MEASURING.isdisjoint(others)


def _folded(cell: str) -> str:
    folded = cell.casefold()
    return cell if folded != cell and _TOKEN.fullmatch(cell) else folded


@dataclass(frozen=True)
class Binning:
    """This is plain data, so that a note can save it. With neither field, each value stays as it is."""

    cuts: tuple[float, ...] = ()
    """Each cut is the lowest number of a bin."""
    period: Literal["day", "month", "quarter", "year"] | None = None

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
                quarter = f"{date.year} Q{(date.month + 2) // 3}"
                period = quarter if self.period == "quarter" else date.isoformat()[: _CHARACTERS[self.period]]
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
