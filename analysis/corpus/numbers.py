"""Numbers as people write them, and the codes by which a survey marks a missing answer."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np

from polite_tui.analysis.arrays import Array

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
