"""From a column of classes or scores to each row's label."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.cells import column_key
from polite_tui.analysis.corpus.column import Column, ColumnKind
from polite_tui.analysis.corpus.labels import NO_LABEL, Labels
from polite_tui.analysis.corpus.limits import MAX_LABELS
from polite_tui.analysis.corpus.pools import DistinctTexts
from polite_tui.analysis.corpus.values import MOST_STEPS, parse_number
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import ReadingError

FEWEST_PER_LABEL, FEWEST_TEXTS = 3, 10
_CONVOKIT_CLASSES = {"-1": "impolite", "0": "", "1": "polite"}
_LIST_OF_IDS = re.compile(r"\d+(, ?\d+)+")

_LabelSet = tuple[str, ...]
"""A cell's labels, in lower case and sorted."""
BY_VERDICT = "verdict"
"""A classifier's scores are cut by their sign, even if all of them have the same sign."""
BY_ZERO = "zero"
"""This cut asks only whether a score is zero, so the amounts are not kept."""


@dataclass
class Labelling:
    labels: Labels
    label_of: Array
    scores: Array | None = None
    cut: str | None = None
    notes: list[str] = field(default_factory=list)
    refusals: dict[int, str] = field(default_factory=dict)
    """For each row whose cell gives neither a label nor a score, the reason."""
    notices: list[str] = field(default_factory=list)
    kind: ColumnKind = "names"

    def only(self, rows: Array) -> "Labelling":
        """Keep only the rows with these indices."""
        refusals = {new: self.refusals[old] for new, old in enumerate(rows.tolist()) if old in self.refusals}
        scores = None if self.scores is None else self.scores[rows]
        return replace(self, label_of=self.label_of[rows], scores=scores, refusals=refusals)


def missing_cells(column: Column, what: str) -> dict[int, str]:
    """Give the reason for each row whose cell is not empty, and yet holds no value."""
    reasons = {}
    for row in np.flatnonzero(column.is_missing).tolist():
        spelling = column.spelling_of[row]
        if cell := column.spellings[spelling]:
            why = "whose sign stands after the number" if has_sign_last(cell) else "which is not on the scale"
            why = "which marks a missing value" if column.is_gap[spelling] else why
            reasons[row] = f"has the {what} {cell[:40]!r}, {why}"
    return reasons


def has_sign_last(cell: str) -> bool:
    return cell.endswith(("-", "−", "+")) and parse_number(cell[:-1]) is not None


def drop_rare_labels(labelling: Labelling, distinct: DistinctTexts, corpus_name: str) -> None:
    """Rows whose label is too rare to split three ways lose it."""
    labels = labelling.labels
    if len(labels) == 1:
        raise CorpusError(
            f"{corpus_name} has only one label, {labels.names[0]!r}. Trees split by label, so they need "
            "two or more. Check the label column."
        )
    majority = distinct.majority(labelling.label_of)
    counts = np.bincount(majority[majority != NO_LABEL], minlength=len(labels))
    common = [name for name, count in zip(labels.names, counts, strict=True) if count >= FEWEST_PER_LABEL]
    if len(common) < 2 or counts.sum() < FEWEST_TEXTS:
        refusals = list(labelling.refusals.values())
        lost = f" Rows without a label: {len(refusals):,}, of which one {refusals[0]}." if refusals else ""
        cut = "" if labelling.scores is None else f" {labelling.notes[0]} --cut median labels more."
        raise CorpusError(
            f"{corpus_name} has too few rows to split into train, dev and test: {counts.sum()} distinct "
            f"texts. It needs {FEWEST_TEXTS}, and {FEWEST_PER_LABEL} or more for each of two labels."
            f"{lost}{cut}"
        )
    if len(common) == len(labels):
        return
    names = [labels.name_of(label) or "" for label in labelling.label_of.tolist()]
    for row, name in enumerate(names):
        if name and name not in common:
            reason = f"has the label {name[:40]!r}, which fewer than {FEWEST_PER_LABEL} texts have"
            labelling.refusals[row] = reason
    labelling.labels = Labels.of(common)
    labelling.label_of = labelling.labels.indices_of(names)


def has_lists_of_ids(column: Column) -> bool:
    """Decide whether a cell such as `0,3` lists two classes, or is a number with a decimal comma.

    It lists classes if most rows have a single number, the parts of nearly every list occur alone too, and
    the lists do not all end alike, as halves would.
    """
    counts = Counter(filter(None, column.cells()))
    single = {cell for cell in counts if cell.isdecimal()}
    lists = [_parts(cell) for cell in counts if _LIST_OF_IDS.fullmatch(cell)]
    mostly_single = sum(counts[cell] for cell in single) > counts.total() / 2
    are_classes = [parts for parts in lists if single.issuperset(parts) and len(set(parts)) == len(parts)]
    return mostly_single and len(are_classes) > 0.9 * len(lists) and len({each[-1] for each in lists}) > 1


def name_classes(column: Column, has_ids: bool) -> Labelling:
    """A set of named labels is a class of its own, unless there are too many of them."""
    spellings: defaultdict[_LabelSet, Counter[str]] = defaultdict(Counter)
    cells = column.cells()
    for cell, count in Counter(filter(None, cells)).items():
        spellings[_key(cell, has_ids)][cell] = count
    several = [key for key in spellings if len(key) > 1]
    are_ids = all(part.isdecimal() for key in several for part in key)
    refused = set(several) if are_ids or len(spellings) > MAX_LABELS else set()
    if len(spellings) - len(refused) > MAX_LABELS:
        raise ReadingError(
            f"Column {column.title!r} has {len(spellings):,} different labels; the "
            f"limit is {MAX_LABELS}. Choose another --label-column, or give numbers to --score-column."
        )
    is_convokit = column_key(column.title) == "meta.binary" and all(
        key[0] in _CONVOKIT_CLASSES for key in spellings
    )
    notes = [f"Labels from column {column.title!r}."]
    name_of: dict[str, str] = {}
    why_not: dict[str, str] = {}
    for key, counts in spellings.items():
        name = _CONVOKIT_CLASSES[key[0]] if is_convokit else _usual_spelling(key, counts)
        if key in refused:
            why_not |= {cell: f"has several labels, {cell[:40]!r}" for cell in counts}
        elif not name:
            why_not |= dict.fromkeys(counts, "is neutral")
        else:
            name_of |= dict.fromkeys(counts, name)
            if len(counts) > 1:
                notes.append(f"{' and '.join(map(repr, counts))} are one label.")
    labels = Labels.of(set(name_of.values()))
    labelling = Labelling(labels, labels.indices_of(name_of.get(cell, "") for cell in cells), notes=notes)
    labelling.refusals = {row: why_not[cell] for row, cell in enumerate(cells) if cell in why_not}
    gaps = missing_cells(column, "label")
    labelling.refusals |= {row: reason for row, reason in gaps.items() if not cells[row]}
    if has_ids:
        labelling.notices.append(
            "A cell such as 0,3 is read as two labels. If it is a score, give --score-column."
        )
    if combined := [name_of[min(spellings[key])] for key in several if key not in refused]:
        notes.append(f"A set of labels, such as {combined[0]!r}, is a class of its own, in any order.")
    return labelling


def rename_classes(labelling: Labelling, given: list[str], listed: Sequence[str]) -> None:
    """The `given` names follow the order in which the file lists its classes, or else numeric order."""
    present = labelling.labels.names
    if listed:
        ordered = list(listed)
    elif all(name.isdecimal() and int(name) < len(given) for name in present):
        ordered = [str(number) for number in range(len(given))]
    else:
        ordered = sorted((name for name in present if parse_number(name) is not None), key=float)
    if len(ordered) != len(given) or not set(present) <= set(ordered):
        labelling.notices.append(
            f"--label-names has no effect: it names {len(given)} numbered classes, lowest first, "
            f"but the labels are {', '.join(present)}."
        )
        return
    new_name = dict(zip(ordered, given, strict=True))
    names = [new_name.get(labelling.labels.name_of(label) or "", "") for label in labelling.label_of.tolist()]
    labelling.labels = Labels.of(new_name[name] for name in present)
    labelling.label_of = labelling.labels.indices_of(names)
    labelling.notes.append(f"Renamed: {', '.join(f'{name} is {new_name[name]}' for name in present)}.")


def _parts(cell: str) -> list[str]:
    """Split a cell such as `a#b` or `['a', 'b']` into its labels. `C#` stays one label."""
    if cell.startswith("[") and cell.endswith("]") and re.match(r"""\[\s*['"\d]""", cell):
        return [part.strip(" '\"") for part in cell[1:-1].split(",")]
    parts = [part.strip() for part in re.split("[#|;,]", cell)]
    return parts if all(parts) else [cell]


def _key(cell: str, has_ids: bool) -> _LabelSet:
    is_a_number = parse_number(cell) is not None and not has_ids
    return tuple(sorted({_folded(part) for part in ([cell] if is_a_number else _parts(cell))}))


def _folded(label: str) -> str:
    number = parse_number(label)
    return label.casefold() if number is None else f"{number + 0:.12g}"  # Adding 0 turns -0 into 0.


def _usual_spelling(key: _LabelSet, counts: Counter[str]) -> str:
    if len(key) == 1 and parse_number(key[0]) is not None:
        return key[0]
    usual = max(counts, key=lambda spelling: (counts[spelling], spelling))
    return "+".join(sorted(_parts(usual))) if usual.startswith("[") and _parts(usual) != [usual] else usual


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
