"""Rows are chosen one at a time. Each is the wording that best explains what the rows before it leave."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.overview.wordings import Wordings
from polite_tui.analysis.statistics.mixed import MixedModel
from polite_tui.analysis.statistics.sets import TextSets, sizes_of

MOST_WORDINGS = 6
_STARTS_TRIED = 5
_LEAST_GAIN = 6
"""A wording must reduce the sum of squares by this many times the residual variance."""
_NEARLY = 0.85
_LEAST_NEW = 0.05
"""A row is passed over if the controls and the other rows leave less than this share of it unexplained."""


class Alternatives(NamedTuple):
    """The wordings that make one row."""

    start: int
    members: tuple[int, ...]
    """These candidates are joined by "or"."""


@dataclass(frozen=True, eq=False)
class Chooser:
    """The choice is among these sets of units, for one outcome."""

    sets: TextSets
    values: Array
    model: MixedModel
    confirmed_sign: Array
    """(candidates,) A row starts from a confirmed candidate, in its direction. The others have 0."""
    wordings: Wordings

    def rows(self, most: int) -> list[Alternatives]:
        rows: list[Alternatives] = []
        while len(rows) < most and (row := self._best_row(_FitSoFar(self, rows))):
            rows.append(row)
        return rows

    def _best_row(self, fit: "_FitSoFar") -> Alternatives | None:
        sign = self.confirmed_sign.copy()
        for row in fit.rows:  # One kind of wording gets one row.
            like = np.concatenate([self.wordings.like(each) for each in (row.start, *row.members)])
            sign[like[sign[like] == self.confirmed_sign[row.start]]] = 0
        starts = np.setdiff1d(np.flatnonzero(sign), fit.used)
        gains = fit.gains(self.sets[starts], sign[starts])
        gain_of = dict(zip(starts.tolist(), gains.tolist(), strict=True))
        # `walk` gives way to `walk away`, if that explains nearly as much.
        for at, (start, gain) in enumerate(gain_of.items()):
            whole = self.wordings.whole(start)
            if whole != start and gain_of.get(whole, 0) >= _NEARLY * gain:
                gains[at] = 0
        best = np.argsort(-gains, kind="stable")[:_STARTS_TRIED]
        grown = [self._grown(fit, int(starts[at]), gains[at]) for at in best if gains[at] > _LEAST_GAIN]
        return max(grown, key=lambda each: each[1])[0] if grown else None

    def _grown(self, fit: "_FitSoFar", start: int, gain: float) -> tuple[Alternatives, float]:
        """Let wordings of its kind join a start, while each explains enough more."""
        row = [start]
        like = np.setdiff1d(self.wordings.like(start), fit.used).tolist()
        near = np.array([each for each in like if self.wordings.whole(each) == each], int)
        near_sets = self.sets[near]
        while len(near) and len(row) < MOST_WORDINGS:
            has = units_with(self.sets, row)
            joined = (near_sets + sparse.csr_matrix(has)[np.zeros(len(near), int)]).sign()
            gains = fit.gains(joined, self.confirmed_sign[start])
            if gains.max() <= gain + _LEAST_GAIN:
                break
            joining, gain = int(near[gains.argmax()]), gains.max()
            # `thanks for` adds nothing once `thanks` has joined.
            shared = self.sets[row].multiply(self.sets[joining]).tocsr()
            is_apart = sizes_of(self.sets[row]) > sizes_of(shared)
            row = [*np.compress(is_apart, row).tolist(), joining]
        return Alternatives(start, tuple(row)), gain


class _FitSoFar:
    """This is the fit of the outcome on the design and on the rows so far."""

    def __init__(self, chooser: Chooser, rows: list[Alternatives]) -> None:
        self.used = np.array([candidate for row in rows for candidate in (row.start, *row.members)], int)
        self.rows = rows
        self._model = model = chooser.model
        has = indicators(chooser.sets, rows)
        left = model.residuals(has)
        whitening = np.linalg.inv(np.linalg.cholesky(has.T @ left)).T
        basis = left @ whitening
        residuals = model.residuals(chooser.values) - basis @ (basis.T @ chooser.values)
        freedom = max(len(residuals) - model.rank - len(rows), 1)
        # Rows that explain everything leave only rounding errors, which must not pass for a gain.
        self._variance = max(chooser.values @ residuals / freedom, 1e-6 * chooser.values.var(), 1e-300)
        self._columns = np.column_stack([residuals, basis])

    def gains(self, sets: TextSets, sign: Array) -> Array:
        """Say by how many residual variances each set would reduce the sum of squares, in that direction."""
        sums, alone = sets @ self._columns, self._model.left_of(sets)
        residual, left = sums[:, 0], alone - (sums[:, 1:] ** 2).sum(axis=1)
        is_new = left > _LEAST_NEW * np.maximum(alone, _LEAST_NEW * sizes_of(sets))
        is_usable = is_new & (residual * sign > 0)
        # Rounded, so that wordings with the same texts tie on every processor.
        return np.where(is_usable, residual**2 / left.clip(min=1e-9) / self._variance, 0).round(6)


def units_with(sets: TextSets, members: Sequence[int]) -> Array:
    """Give 1 for each unit that has one of these wordings, and 0 for the others."""
    has = np.zeros(sets.shape[1])
    has[sets[list(members)].indices] = 1
    return has


def indicators(sets: TextSets, rows: list[Alternatives]) -> Array:
    """Say which units have which rows, as (units, rows)."""
    return np.reshape([units_with(sets, row.members) for row in rows], (len(rows), sets.shape[1])).T
