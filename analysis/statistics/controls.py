"""Controls: what the outcome is adjusted for, such as the length of a text or the age of its speaker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.cells import parse_number, tidy
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.other_columns import column_named
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.statistics.units import NO_UNIT

LENGTH = "length"
MOST_CATEGORIES = 2500
_EMPTY = ("", "na", "n/a", "nan")


@dataclass(frozen=True, eq=False)
class Control:
    name: str
    kind: Literal["length", "number", "category"]
    of_row: Array
    """Each row has its number of words, its value (NaN for an empty cell), or its category's number."""

    @classmethod
    def of(cls, corpus: Corpus, name: str, lengths: Array) -> "Control":
        """`lengths` counts the words of each row."""
        if name.strip().casefold() == LENGTH:
            return cls(LENGTH, "length", lengths)
        title = column_named(corpus, name)
        values, value_of = np.unique(
            [tidy(cell).casefold() for cell in corpus.columns[title]], return_inverse=True
        )
        numbers = [np.nan if value in _EMPTY else parse_number(value) for value in values]
        if None not in numbers:
            return cls(title, "number", np.array(numbers)[value_of])
        if len(values) > MOST_CATEGORIES:
            raise CorpusError(
                f"Column {title!r} has {len(values):,} different values, and a control may have "
                f"{MOST_CATEGORIES:,}. If it names people, give it as --speaker-column instead."
            )
        return cls(title, "category", value_of)

    def columns(self, unit_of: Array, is_pooled: bool) -> Any:
        """Give its predictors, as a sparse (units, columns) matrix. A unit has the mean of its rows."""
        from scipy import sparse

        rows = np.flatnonzero(unit_of != NO_UNIT)
        units, values = unit_of[rows], self.of_row[rows]
        sizes = np.bincount(units)
        if self.kind == "category":
            return sparse.csr_matrix((1 / sizes[units], (units, values)))
        if self.kind == "length":
            words = np.bincount(units, values)
            logarithm = _standardised(np.log(words if is_pooled else words / sizes))
            return sparse.csr_matrix(np.column_stack([logarithm, logarithm**2]))
        # An empty cell gets a predictor of its own, so that its row still counts.
        is_empty = np.isnan(values)
        filled = np.zeros(len(rows))
        filled[~is_empty] = _standardised(values[~is_empty])
        return sparse.csr_matrix(
            np.column_stack([np.bincount(units, each) / sizes for each in (filled, is_empty)])
        )


class Regression:
    """One least-squares fit on the controls serves every outcome and every pair of sides."""

    def __init__(self, controls: Sequence[Control], unit_of: Array, is_pooled: bool) -> None:
        from scipy import sparse

        from polite_tui.analysis.statistics.sets import Summands

        self.units = int(unit_of.max()) + 1
        blocks = [np.ones((self.units, 1)), *(control.columns(unit_of, is_pooled) for control in controls)]
        self._predictors = sparse.hstack(list(map(sparse.csr_matrix, blocks)), format="csr")
        self._summands = Summands(self._predictors)
        sizes, axes = np.linalg.eigh((self._predictors.T @ self._predictors).toarray())
        independent = sizes > 1e-9 * sizes.max()
        # The predictors times this matrix are orthonormal, like the Q of a QR factorisation.
        self._whitening = axes[:, independent] / np.sqrt(sizes[independent])
        self.rank = int(independent.sum())

    def residuals(self, values: Array) -> Array:
        weights = self._whitening @ (self._whitening.T @ (self._predictors.T @ values))
        return np.asarray(values - self._predictors @ weights)

    def projections(self, sets: Any) -> Array:
        """Give the part of each set's indicator that the controls explain, as (sets, rank) coordinates.

        A last row is that of the set of all units.
        """
        return np.asarray(self._summands.over(sets) @ self._whitening)


def _standardised(values: Array) -> Array:
    if not len(values) or np.ptp(values) == 0:
        return np.zeros(len(values))
    return np.asarray((values - values.mean()) / values.std())
