"""Numbers, dates and ordered answers as people write them."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import lru_cache

import numpy as np

from polite_tui.analysis.arrays import Array, distinct

MOST_STEPS = 12
"""A column with no more different numbers than this may be a rating scale."""
_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_DRESSING = re.compile(r"^([-+]?)\s*[$€£¥]\s*|\s*[%$€£¥]$")
_SPACED = re.compile(r"[-+]?\d{1,3}([ \u00a0\u202f'’]\d{3})+([.,]\d+)?")
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_OTHER = {".": ",", ",": "."}
_CODES = (-9999, -999, -99, -98, -88, -77, -9, -1, 9, 77, 88, 97, 98, 99, 888, 998, 999, 9999, 99999)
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
_LADDERS = (
    "never, almost never, very rarely, rarely, seldom, occasionally, sometimes, often, frequently, "
    "very often, usually, almost always, always",
    "terrible, very poor, very bad, poor, bad, below average, fair, ok, okay, average, above average, good, "
    "very good, great, excellent",
    "none, very low, low, medium, moderate, high, very high",
)
_DEGREES = (
    *("not at all", "not very", "slightly", "a little", "a bit", "somewhat", "mildly"),
    *("moderately", "fairly", "rather", "quite", "mostly", ""),
    *("very", "strongly", "highly", "definitely", "extremely", "completely", "totally"),
)
_DEGREE = re.compile(rf"({'|'.join(filter(None, _DEGREES))})?\b ?(.*?)(?: (strongly|somewhat|slightly))?")
_NEGATED = re.compile(r"(?:dis|un|im|in|not )(.+)")
_OPPOSITES = {"rude": "polite", "negative": "positive", "bad": "good", "difficult": "easy", "cold": "warm"}
_MIDDLE = re.compile(r"neutral|undecided|neither\b.*")
_NUMBERED = re.compile(r"([-+]?\d+) ?(?:[-–=:.)(] ?[^\W\d].*|stars?|(?:/|out of) ?\d+)|\D+\(([-+]?\d+)\)")


def parse_number(cell: str, decimal_mark: str | None = None) -> float | None:
    """`decimal_mark` settles a cell such as `1,500`. Without it, that cell's own mark is the decimal one."""
    if cell[:1].isalpha():
        return None
    if not _PLAIN.fullmatch(cell) or decimal_mark == ",":
        cell = _undressed(cell)
        mark = (decimal_mark or cell[-4]) if _EITHER_WAY.fullmatch(cell) else _evident_mark(cell) or "."
        if _GROUPED[mark].fullmatch(cell):
            cell = cell.replace(_OTHER[mark], "")
        if not _PLAIN.fullmatch(cell := cell.replace(",", ".")):
            return None
    return number if math.isfinite(number := float(cell)) else None


def number_name(number: float) -> str:
    return repr(number + 0.0).removesuffix(".0")  # Adding 0 turns -0 into 0.


def evident_decimal_mark(cells: Iterable[str]) -> str | None:
    """Give the decimal mark that all cells agree on, leaving aside those that could be read either way."""
    numbers = (_undressed(cell) for cell in cells if ("." in cell or "," in cell) and len(cell) < 40)
    marks = {
        _evident_mark(cell)
        for cell in numbers
        if not _EITHER_WAY.fullmatch(cell) and parse_number(cell) is not None
    }
    return marks.pop() if len(marks) == 1 else None


def decimal_mark_of(cells: Sequence[str], in_file: str | None) -> tuple[str | None, str | None]:
    """Give a column's decimal mark, or else a cell that could be read either way.

    `in_file` is the mark that the file's format or its other columns show.
    """
    marked = (cell for cell in cells if "." in cell[-8:] or "," in cell[-8:])
    doubtful = next((cell for cell in map(_undressed, marked) if _EITHER_WAY.fullmatch(cell)), None)
    if doubtful is None:
        return None, None
    if mark := evident_decimal_mark(cells) or in_file:
        return mark, None
    # Beside 448, 1,028 is a thousand and 1.028 may be one. Means such as 2.667 stand beside small numbers.
    digits = max((len(cell) for cell in map(_undressed, cells) if cell.isdecimal()), default=0)
    is_clear = digits in (2, 3) if "," in doubtful else digits != 3
    return (".", None) if is_clear else (None, doubtful)


def missing_codes(numbers: Array, counts: Array) -> Array:
    """Say which of a column's numbers are codes such as −99, far outside the scale of all the others."""
    is_code = np.zeros(len(numbers), bool)
    is_suspect = np.isin(numbers, _CODES)
    scale = np.unique(numbers[~is_suspect & ~np.isnan(numbers)])
    if len(scale) < 2:
        return is_code
    low, high = scale[0], scale[-1]
    is_rating = len(scale) <= MOST_STEPS and not (scale % 1).any()
    # The nearest come first, since a 9 that belongs to the scale makes a 99 less far from it.
    for code in sorted(set(numbers[is_suspect].tolist()), key=abs):
        gap = max(low - code, code - high)
        repeats = counts[numbers == code].sum() > 1
        is_far = gap >= (high - low) * (0.8 if is_rating or repeats else 3) and gap > 1
        if code == -1:  # It is also the low end of many scales.
            is_far = low >= 1 and len(scale) > 2
        if is_far or (code < -1 and low >= 0):
            is_code |= numbers == code
        else:
            low, high = min(low, code), max(high, code)
    return is_code


def _undressed(cell: str) -> str:
    """Drop a per cent sign, a currency and spaces between thousands. Accountants write −3.5 as (3.5)."""
    cell = cell.strip().replace("−", "-")
    if cell.startswith("(") and cell.endswith(")"):
        cell = f"-{cell[1:-1].strip()}"
    cell = _DRESSING.sub(r"\1", cell)
    return re.sub(r"[^-\d.,]", "", cell) if _SPACED.fullmatch(cell) else cell


def _evident_mark(cell: str) -> str | None:
    """The last mark in a number is the decimal one, unless it occurs twice."""
    last = max(cell.rfind("."), cell.rfind(","))
    if last < 0:
        return None
    return cell[last] if cell.count(cell[last]) == 1 else _OTHER[cell[last]]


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


def number_in(answer: str) -> float | None:
    """Read `1 - Very rude`, `Very rude (1)` or `4 stars`."""
    match = _NUMBERED.fullmatch(answer.replace("−", "-"))
    return float(match[1] or match[2]) if match else None


def ranks_of(answers: Sequence[str], levels: Sequence[str] = ()) -> dict[str, int]:
    """Rank, from 1, as many of these lower-case answers as the user's levels or one usual scale has."""
    given = {level.casefold(): rank for rank, level in enumerate(levels, start=1)}
    if len(found := {answer: given[answer] for answer in answers if answer in given}) >= 2:
        return found
    scales = [_on_ladder(answers, ladder.split(", ")) for ladder in _LADDERS] + _by_degrees(answers)
    best = max(scales, key=len)
    return best if len(best) >= 3 else {}


def _on_ladder(answers: Sequence[str], ladder: list[str]) -> dict[str, int]:
    return {step: rank for rank, step in enumerate(filter(answers.__contains__, ladder), start=1)}


def _by_degrees(answers: Sequence[str]) -> list[dict[str, int]]:
    """Give a scale for each quality, such as `satisfied`, that the answers grade or deny."""
    places: dict[str, dict[str, int]] = {}
    for answer in answers:
        if (match := _DEGREE.fullmatch(answer)) and not _MIDDLE.fullmatch(answer):
            quality, place = match[2], _DEGREES.index(match[1] or match[3] or "") + 1
            places.setdefault(quality, {})[answer] = place
            negated = _NEGATED.fullmatch(quality)
            if opposite := _OPPOSITES.get(quality) or (negated and negated[1]):
                places.setdefault(opposite, {})[answer] = -place
    scales = []
    for place_of in places.values():
        steps = set(place_of.values())
        if min(steps) < 0 < max(steps):  # It has two poles, and keeps a step that nobody happened to choose.
            place_of |= dict.fromkeys(filter(_MIDDLE.fullmatch, answers), 0)
            steps = {sign * place for place in place_of.values() for sign in (-1, 1)}
        if min(steps) >= 0 or max(steps) > 0:
            scales.append({answer: sorted(steps).index(place) + 1 for answer, place in place_of.items()})
    return scales
