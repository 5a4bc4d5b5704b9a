"""What some texts have in the way of labels or scores."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from polite_tui.analysis.arrays import Array, distinct
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.pools import Pools
from polite_tui.analysis.corpus.units import NO_UNIT
from polite_tui.analysis.statistics.design import Design


@dataclass(frozen=True, kw_only=True, eq=False)
class Summary:
    n: int
    """This counts the distinct texts, or another unit if one was chosen, with a label or without."""
    mean: float | None
    """This is the mean score, or the share of the second of two labels. It is None if there is neither."""
    shares: dict[str, float]
    """Each label has this share of the labelled texts."""


class Summariser:
    def __init__(self, as_read: Corpus, design: Design) -> None:
        self._names, self._design = as_read.labels.names, design
        self._label_of = _labels_of_pools(as_read, design.pools)

    def of(self, rows: Array) -> Summary:
        design = self._design
        label_of = self._label_of[distinct(design.pools.of_row.take(rows))]
        counts = np.bincount(label_of[label_of != NO_LABEL], minlength=len(self._names))
        shares = dict(zip(self._names, (counts / counts.sum()).tolist(), strict=True)) if counts.any() else {}
        units = distinct(design.unit_of.take(rows))
        values = design.values.take(units[units != NO_UNIT], axis=0)
        has_mean = len(values) > 0 and values.shape[1] == 1
        return Summary(n=len(label_of), mean=float(values.mean()) if has_mean else None, shares=shares)


@lru_cache(maxsize=1)
def _labels_of_pools(as_read: Corpus, pools: Pools) -> Array:
    """This is kept, since each keystroke of a query asks for it."""
    return pools.majority(as_read.label_of)
