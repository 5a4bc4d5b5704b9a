"""What some texts have in the way of labels or scores."""

from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.statistics.comparison import Comparison
from polite_tui.analysis.statistics.units import NO_UNIT


@dataclass(frozen=True, kw_only=True, eq=False)
class Summary:
    n: int
    """This counts the distinct texts, or another unit if one was chosen, with a label or without."""
    mean: float | None
    """This is the mean score, or the share of the second of two labels. It is None if there is neither."""
    shares: dict[str, float]
    """Each label has this share of the labelled texts."""


class Summariser:
    def __init__(self, as_read: Corpus, comparison: Comparison) -> None:
        self._names, self._comparison = as_read.labels.names, comparison
        self._label_of = comparison.pools.majority(as_read.label_of)

    def of(self, rows: Array) -> Summary:
        comparison = self._comparison
        label_of = self._label_of[np.unique(comparison.pools.of_row[rows])]
        counts = np.bincount(label_of[label_of != NO_LABEL], minlength=len(self._names))
        shares = dict(zip(self._names, (counts / counts.sum()).tolist(), strict=True)) if counts.any() else {}
        values = comparison.values[np.setdiff1d(comparison.unit_of[rows], [NO_UNIT])]
        has_mean = len(values) > 0 and values.shape[1] == 1
        return Summary(n=len(label_of), mean=float(values.mean()) if has_mean else None, shares=shares)
