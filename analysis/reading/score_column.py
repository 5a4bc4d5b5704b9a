"""Cutting scores into two labels."""

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.column import Column
from polite_tui.analysis.corpus.labels import NO_LABEL, Labels
from polite_tui.analysis.corpus.limits import MAX_LABELS
from polite_tui.analysis.corpus.numbers import MOST_STEPS, parse_number
from polite_tui.analysis.corpus.pools import DistinctTexts
from polite_tui.analysis.reading.columns import ReadingError
from polite_tui.analysis.reading.row_labels import FEWEST_PER_LABEL, Labelling, has_sign_last, missing_cells

BY_VERDICT = "verdict"
"""A classifier's scores are cut by their sign, even if all of them have the same sign."""
BY_ZERO = "zero"
"""This cut asks only whether a score is zero, so the amounts are not kept."""


def cut_scores(scores: Array, cut: str) -> tuple[Array, str]:
    """Return each score's side (0, 1, or NO_LABEL in the middle and for NaN), and the rule in words."""
    known = scores[~np.isnan(scores)]
    if cut == "quartiles":
        low, high = _quartiles(known)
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


def _quartiles(scores: Array) -> tuple[float, float]:
    """Where a quarter of the scores are the very highest, those are the high side. So too the lowest."""
    low, high = np.percentile(scores, [25, 75])
    values = np.unique(scores)
    if np.count_nonzero(scores > high) < FEWEST_PER_LABEL and (below := values[values < high]).size:
        high = (below[-1] + high) / 2 if np.count_nonzero(scores == high) > 1 else high
    low = min(low, high)
    if np.count_nonzero(scores < low) < FEWEST_PER_LABEL and (above := values[values > low]).size:
        low = (above[0] + low) / 2 if np.count_nonzero(scores == low) > 1 else low
    return low, max(low, high)


def looks_like_scores(column: Column, chosen_as_labels: bool) -> bool:
    """A column holds scores if most cells are numbers, with too many different ones to be classes."""
    numbers = np.unique(column.values[~np.isnan(column.values)])
    most_classes = MAX_LABELS if chosen_as_labels and not (numbers % 1).any() else MOST_STEPS
    return column.kind == "numbers" and len(numbers) > most_classes


def cut_column(column: Column, poles: Labels, cut: str | None, distinct: DistinctTexts | None) -> Labelling:
    """With `distinct`, the rows of one text are cut together, by their mean score."""
    if not column.is_measured or column.is_missing.all():
        words = [cell[:40] for cell in column.spellings if cell and parse_number(cell) is None]
        if signed := next(filter(has_sign_last, words), None):
            raise ReadingError(f"Column {column.title!r} has scores such as {signed!r}. Put each sign first.")
        examples = ", ".join(map(repr, words[:7])) or "nothing"
        raise ReadingError(
            f"Column {column.title!r} does not hold numbers, but {examples}. "
            "If those are answers on a scale, give their order with --levels, the lowest first. "
            "If they are classes, use --label-column."
        )
    scores, refusals = column.numbers(), missing_cells(column, "score")
    is_scored = ~np.isnan(scores)
    if cut == BY_ZERO:
        note = f"Labels from {column.title!r}, zero against any other number: {' and '.join(poles.names)}."
        label_of = np.where(is_scored, scores != 0, NO_LABEL)
        return Labelling(poles, label_of, None, cut, [note], refusals, kind=column.kind)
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
    if column.kind == "ordered":
        answers = zip(column.values, column.spellings, strict=True)
        steps = {value: cell for value, cell in answers if not np.isnan(value)}
        listed = (f"{value:g} for {steps[value]!r}" for value in sorted(steps))
        notes.append(f"The scores are {', '.join(listed)}.")
    if any(cell.startswith("(") for cell in column.spellings):
        notes.append("A score in brackets is negative.")
    if middle := np.count_nonzero(is_scored & (label_of == NO_LABEL)):
        notes.append(f"Rows on neither side of the cut, left without a label: {middle:,}.")
    return Labelling(poles, label_of, scores, cut, notes, refusals, kind=column.kind)
