"""Reading numbers as people write them, and cutting scores into two labels."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.cells import parse_number
from polite_tui.analysis.corpus.labels import NO_LABEL, Labels
from polite_tui.analysis.corpus.limits import MAX_LABELS
from polite_tui.analysis.corpus.pools import DistinctTexts
from polite_tui.analysis.reading.columns import ReadingError
from polite_tui.analysis.reading.row_labels import Column, Labelling

BY_VERDICT = "verdict"
"""A classifier's scores are cut by their sign, even if all of them have the same sign."""
BY_ZERO = "zero"
"""This cut asks only whether a score is zero, so the amounts are not kept."""
_MOST_NUMBERED_CLASSES = 12
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def parse_score(cell: str) -> float | None:
    """A score in brackets is negative, as accountants write it: `(3.5)` is −3.5."""
    is_bracketed = cell.startswith("(") and cell.endswith(")")
    return parse_number(f"-{cell[1:-1].strip()}" if is_bracketed else cell)


def check_commas(cells: Sequence[tuple[int, str]]) -> None:
    """Refuse `1,234` as ambiguous, unless another cell shows that the column's commas mark decimals."""
    with_comma = [(line, cell) for line, cell in cells if "," in cell and parse_score(cell) is not None]
    if with_comma and all(_GROUPED.fullmatch(cell) for _, cell in with_comma):
        line, cell = with_comma[0]
        raise ReadingError(
            f"Line {line}: the comma in the score {cell} could mark decimals or thousands. "
            "Save the scores without thousands separators, and with a decimal point."
        )


def cut_scores(scores: Array, cut: str) -> tuple[Array, str]:
    """Return each score's side (0, 1, or NO_LABEL in the middle and for NaN), and the rule in words."""
    known = scores[~np.isnan(scores)]
    if cut == "quartiles":
        low, high = np.percentile(known, [25, 75])
        rule = f"cut at the quartiles, below {low:.3g} and above {high:.3g}"
    else:
        named = {"median": float(np.median(known)), "sign": 0.0, BY_VERDICT: 0.0}
        threshold = named.get(cut, parse_number(cut))
        if threshold is None:
            raise ReadingError(f"--cut cannot be {cut!r}. Give quartiles, median, sign, zero or a number.")
        low = high = threshold
        rule = f"cut at {'the median, ' if cut == 'median' else ''}{threshold:.3g}"
    sides = np.select([scores < low, scores > high], [0, 1], NO_LABEL)
    if cut != BY_VERDICT and not (0 in sides and 1 in sides):
        raise ReadingError(
            f"The scores run from {known.min():g} to {known.max():g}; {rule}, they leave one side empty. "
            "Give --cut a threshold between two scores, or read them as classes with --label-column."
            + (" --cut zero sets zero against any other score." if known.min() == 0 else "")
        )
    return sides, rule


def looks_like_scores(column: Column, chosen_as_labels: bool) -> bool:
    """A column holds scores if most cells are numbers, with too many different ones to be classes."""
    counts = Counter(filter(None, column.cells))
    numbers = {cell: number for cell in counts if (number := parse_score(cell)) is not None}
    are_whole = all(number.is_integer() for number in numbers.values())
    most_classes = MAX_LABELS if are_whole and chosen_as_labels else _MOST_NUMBERED_CLASSES
    numeric_rows = sum(counts[cell] for cell in numbers)
    return len(set(numbers.values())) > most_classes and numeric_rows > counts.total() / 2


def _why_no_number(cell: str) -> str:
    has_sign_last = cell.endswith(("-", "−", "+")) and parse_number(cell[:-1]) is not None
    return "whose sign stands after the number" if has_sign_last else "not a number"


def cut_column(column: Column, poles: Labels, cut: str | None, distinct: DistinctTexts | None) -> Labelling:
    """With `distinct`, the rows of one text are cut together, by their mean score."""
    check_commas(list(zip(column.lines, column.cells, strict=True)))
    scores = np.array([parse_score(cell) for cell in column.cells], np.float64)
    is_scored = ~np.isnan(scores)
    refusals = {
        row: f"has the score {cell[:40]!r}, {_why_no_number(cell)}"
        for row, cell in enumerate(column.cells)
        if cell and not is_scored[row]
    }
    if is_scored.sum() <= len(refusals):
        first = next((f": line {column.lines[row]} {why}" for row, why in refusals.items()), "")
        raise ReadingError(
            f"Column {column.title!r} does not hold numbers{first}. "
            "Write each score like -0.5, or, if those are classes, use --label-column."
        )
    if cut == BY_ZERO:
        note = f"Labels from {column.title!r}, zero against any other number: {' and '.join(poles.names)}."
        return Labelling(poles, np.where(is_scored, scores != 0, NO_LABEL), None, cut, [note], refusals)
    if not cut:
        values = np.unique(scores[is_scored])
        # Two values need no quartiles: they are the two sides already.
        cut = str(values.mean()) if len(values) == 2 else "quartiles"
    if distinct is None:
        label_of, rule = cut_scores(scores, cut)
    else:
        side_of_text, rule = cut_scores(distinct.mean(scores), cut)
        label_of = np.where(is_scored, side_of_text[distinct.of_row], NO_LABEL)
    notes = [f"Labels from the scores in {column.title!r}, {rule}: {' and '.join(poles.names)}."]
    if any(cell.startswith("(") for cell in column.cells):
        notes.append("A score in brackets is negative.")
    if middle := np.count_nonzero(is_scored & (label_of == NO_LABEL)):
        notes.append(f"Rows on neither side of the cut, left without a label: {middle:,}.")
    return Labelling(poles, label_of, scores, cut, notes, refusals)
