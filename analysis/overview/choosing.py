"""Rows are chosen one at a time. Each is the wording that best explains what the rows before it leave."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.statistics.controls import Regression
from polite_tui.analysis.statistics.sets import TextSets, sizes_of

MOST_WORDINGS = 6
_STARTS_TRIED = 5
_NEAR = 0.27
"""A wording may join a row if this is the least cosine between it and the row's start."""
_LEAST_GAIN = 6
"""A wording must reduce the sum of squares by this many times the residual variance."""
_LEAST_NEW = 0.05
"""A row is passed over if the controls and the other rows leave less than this share of it unexplained."""

Row = tuple[int, ...]
"""A row is some candidates, which are joined by "or". The first is its start."""


@dataclass(frozen=True, eq=False)
class Choice:
    """The choice is among these sets of units, for one outcome."""

    sets: TextSets
    values: Array
    regression: Regression
    confirmed_sign: Array
    """(candidates,) A row starts from a confirmed candidate, in its direction. The others have 0."""
    meanings: Array | None
    """(candidates, size) Without meanings, no row gets alternatives."""

    def rows(self, most: int) -> list[Row]:
        rows: list[Row] = []
        while len(rows) < most and (row := self._best_row(_Fit(self, rows))):
            rows.append(row)
        return rows

    def _best_row(self, fit: "_Fit") -> Row:
        starts = np.setdiff1d(np.flatnonzero(self.confirmed_sign), fit.used)
        gains = fit.gains(fit.totals(self.sets[starts]), self.confirmed_sign[starts])
        best = np.argsort(-gains, kind="stable")[:_STARTS_TRIED]
        grown = [self._grown(fit, int(starts[at]), gains[at]) for at in best if gains[at] > _LEAST_GAIN]
        return max(grown, key=lambda each: each[1])[0] if grown else ()

    def _grown(self, fit: "_Fit", start: int, gain: float) -> tuple[Row, float]:
        """Let wordings of like meaning join a start, while each explains enough more."""
        row = [start]
        if self.meanings is None:
            return tuple(row), gain
        near = np.setdiff1d(np.flatnonzero(self.meanings @ self.meanings[start] > _NEAR), fit.used)
        near_sets = self.sets[near]
        while len(near) and len(row) < MOST_WORDINGS:
            has = units_with(self.sets, tuple(row))
            joined = fit.totals(sparse.csr_matrix(has)) + fit.totals(near_sets @ sparse.diags(1 - has))
            gains = fit.gains(joined, self.confirmed_sign[start])
            if gains.max() <= gain + _LEAST_GAIN:
                break
            joining, gain = int(near[gains.argmax()]), gains.max()
            # `thanks for` adds nothing once `thanks` has joined.
            is_apart = sizes_of(self.sets[row]) > sizes_of(
                self.sets[row].multiply(self.sets[joining]).tocsr()
            )
            row = [*np.compress(is_apart, row).tolist(), joining]
        return tuple(row), gain


class _Fit:
    """This is the least-squares fit of the outcome on the controls and on the rows so far."""

    def __init__(self, choice: Choice, rows: list[Row]) -> None:
        self.used = np.array([candidate for row in rows for candidate in row], int)
        self._regression = regression = choice.regression
        basis = np.linalg.qr(regression.residuals(indicators(choice.sets, rows)))[0]
        residuals = regression.residuals(choice.values)
        residuals = residuals - basis @ (basis.T @ residuals)
        freedom = max(len(residuals) - regression.rank - len(rows), 1)
        # Rows that explain everything leave only rounding errors, which must not pass for a gain.
        self._variance = max(residuals @ residuals / freedom, 1e-6 * choice.values.var(), 1e-300)
        self._columns = np.column_stack([np.ones(len(residuals)), residuals, basis])

    def totals(self, sets: TextSets) -> Array:
        """Give each set's size, its sum of residuals, and its coordinates in the fit. They are additive."""
        return np.hstack([sets @ self._columns, self._regression.projections(sets)[:-1]])

    def gains(self, totals: Array, sign: Array) -> Array:
        """Say by how many residual variances each set would reduce the sum of squares, in that direction."""
        size, residual = totals[:, 0], totals[:, 1]
        left = size - (totals[:, 2:] ** 2).sum(axis=1)
        is_usable = (left > _LEAST_NEW * size) & (residual * sign > 0)
        # Rounded, so that wordings with the same texts tie on every processor.
        return np.where(is_usable, residual**2 / left.clip(min=1e-9) / self._variance, 0).round(6)


def units_with(sets: TextSets, row: Row) -> Array:
    """Give 1 for each unit that has one of the row's wordings, and 0 for the others."""
    has = np.zeros(sets.shape[1])
    has[sets[list(row)].indices] = 1
    return has


def indicators(sets: TextSets, rows: list[Row]) -> Array:
    """Say which units have which rows, as (units, rows)."""
    return np.reshape([units_with(sets, row) for row in rows], (len(rows), sets.shape[1])).T
