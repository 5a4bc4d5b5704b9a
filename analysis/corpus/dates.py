"""Dates and times as people write them, and the periods that they fall in."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import lru_cache

import numpy as np

from polite_tui.analysis.arrays import Array, distinct

_ISO = re.compile(r"\d{4}-\d\d-\d\d($|[Tt ]\d)")
_IN_FIGURES = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d\d)\b")
_YEAR_FIRST = re.compile(r"\d{4}([./-])\d{1,2}(\1\d{1,2}(?!\d)|(?<=-\d\d)$)")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_IN_WORDS = re.compile(
    rf"([a-z]{{3,9}},? )?(\d{{1,2}}\w{{0,2}}[ .-]+{_MONTH}[ ,-]+\d\d|{_MONTH} \d{{1,2}}\w{{0,2}},? \d\d)",
    re.IGNORECASE,
)
_TIME_AT_END = re.compile(r"(.*?),? (\d{1,2}:\d\d(:\d\d)?( ?[ap]m)?)", re.IGNORECASE)
_LONGEST = 40
_MOST_PERIODS = 72
DAY = 86_400


def looks_like_a_date(cell: str) -> bool:
    return len(cell) <= _LONGEST and any(each.match(cell) for each in (_YEAR_FIRST, _IN_FIGURES, _IN_WORDS))


def is_day_first(cells: Sequence[str]) -> bool | None:
    """Tell 31/01/2024 from 01/31/2024. None means that every cell could be read either way."""
    found = [match for cell in cells if (match := _IN_FIGURES.match(cell))]
    if any(int(match[3]) > 12 for match in found):
        return False
    is_clear = all(match[1] == match[3] for match in found)
    return True if is_clear or any(int(match[1]) > 12 or match[2] == "." for match in found) else None


def parse_date(cell: str, day_first: bool = False) -> datetime | None:
    """A time that names no zone is taken as UTC."""
    moment = None
    with suppress(ValueError, OverflowError):
        if _ISO.match(cell):
            moment = datetime.fromisoformat(cell)
    with suppress(ValueError, OverflowError):
        if moment is None and looks_like_a_date(cell):
            day_first &= bool(_IN_FIGURES.match(cell))
            # Days and times of day recur far more often than both together, and the parser is slow.
            day, clock = parts.groups()[:2] if (parts := _TIME_AT_END.fullmatch(cell)) else (cell, "")
            moment = _parsed(day, day_first)
            moment = datetime.combine(moment, _parsed(clock, False).time()) if clock else moment
    return moment and (moment if moment.tzinfo else moment.replace(tzinfo=UTC))


@lru_cache(maxsize=1 << 17)
def _parsed(written: str, day_first: bool) -> datetime:
    from dateutil.parser import parse

    return parse(written, default=datetime.combine(date(2000, 1, 1), time()), dayfirst=day_first)


def periods_of(seconds: Array) -> tuple[str, Array]:
    """Choose the shortest period that gives no more than some dozens. Name it, and give each moment's."""
    days = (seconds // DAY).astype(np.int64)
    months = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    ways = {
        "hour": (seconds // 3600).astype(np.int64),
        "day": days,
        "week": (days + 3) // 7,
        "month": months,
        "quarter": months // 3,
        "year": months // 12,
    }
    if len(distinct(days)) > 4:
        del ways["hour"]
    few = (name for name, numbers in ways.items() if len(distinct(numbers)) <= _MOST_PERIODS)
    name = next(few, "year")
    return name, ways[name]
