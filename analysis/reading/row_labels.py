"""Each row's label, and the dropping of labels that are too rare."""

from dataclasses import dataclass, field, replace

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.column import Column, ColumnKind
from polite_tui.analysis.corpus.labels import NO_LABEL, Labels
from polite_tui.analysis.corpus.numbers import parse_number
from polite_tui.analysis.corpus.pools import DistinctTexts
from polite_tui.analysis.errors import CorpusError

FEWEST_PER_LABEL, FEWEST_TEXTS = 3, 10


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
