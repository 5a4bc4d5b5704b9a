"""An overview's rows are chosen one at a time, and their worth is measured by choosing again in folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.contrasts.phrases import Candidates
from polite_tui.analysis.contrasts.tested import TestedPhrases
from polite_tui.analysis.overview.chosen import Chosen, ChosenRow
from polite_tui.analysis.overview.wordings import Wordings
from polite_tui.analysis.progress import Progress
from polite_tui.analysis.statistics.contrast import contrast
from polite_tui.analysis.statistics.controls import Control
from polite_tui.analysis.statistics.design import FOLDS, Design, ridge_out_of_fold
from polite_tui.analysis.statistics.figures import TESTED, Figures
from polite_tui.analysis.statistics.mixed import MixedModel
from polite_tui.analysis.statistics.sets import Pairs, TextSets, sizes_of

MOST_WORDINGS = 6
_STARTS_TRIED = 5
_LEAST_GAIN = 6
"""A wording must reduce the sum of squares by this many times the residual variance."""
_NEARLY = 0.85
_LEAST_NEW = 0.05
"""A row is passed over if the controls and the other rows leave less than this share of it unexplained."""
MOST_CANDIDATES = 10_000
"""Rarer wordings than the commonest ten thousand explain too little to make a row."""
_PENALTIES = (10, 30, 100, 300, 1000)
_SAME_UNITS = 0.5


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


def choose_overviews(
    candidates: Candidates,
    tested: TestedPhrases,
    design: Design,
    wordings: Wordings,
    most_rows: int,
    progress: Progress,
) -> list[Chosen]:
    """Give an overview of each of the design's outcomes."""

    def choose(
        sets: TextSets, within: Design, figures: Figures, candidate_of: Array
    ) -> list[list[Alternatives]]:
        signs = _confirmed_signs(figures, candidate_of, within.labels, wordings)
        choosers = (
            Chooser(sets, within.values[:, outcome], _model_of(within, outcome), sign, wordings)
            for outcome, sign in enumerate(signs)
        )
        return [chooser.rows(most_rows) for chooser in choosers]

    def choose_without(fold: int) -> list[list[Alternatives]]:
        progress("Choosing the overview", fold, FOLDS)
        is_seen = design.fold_of != fold
        seen = replace(candidates, sets=candidates.sets[:, is_seen])
        within = replace(design.within(is_seen), checks_all=False)
        figures, sides = seen.tested(within)
        return choose(seen.sets, within, figures, sides[:, 0])

    candidate_of = np.array([wordings.number_of.get(phrase, -1) for phrase in tested.phrases], int)
    chosen = choose(candidates.sets, design, tested.figures, candidate_of)
    in_folds = list(map(choose_without, range(FOLDS)))
    return [
        _measured(candidates, design.only(outcome), rows, [each[outcome] for each in in_folds])
        for outcome, rows in enumerate(chosen)
    ]


def _model_of(design: Design, outcome: int) -> MixedModel:
    return design.outcome(outcome).model(design.controls, within=True)


def _confirmed_signs(figures: Figures, candidate_of: Array, labels: Array, wordings: Wordings) -> Array:
    """Give the sign of each confirmed effect, as (outcomes, candidates). A fragment's whole shares it."""
    signs = np.zeros((len(labels), len(wordings.number_of)))
    for row in np.flatnonzero(figures.confirmed & (candidate_of >= 0)).tolist():
        if (whole := wordings.whole(int(candidate_of[row]))) is not None:
            is_word = len(wordings.phrases[candidate_of[row]]) == 1
            starts = [whole, candidate_of[row]] if is_word else [whole]
            signs[np.searchsorted(labels, figures.label[row]), starts] = np.sign(figures.effect[row])
    return signs


def _measured(
    candidates: Candidates, design: Design, rows: list[Alternatives], in_folds: list[list[Alternatives]]
) -> Chosen:
    sets, fold_of, model = candidates.sets, design.fold_of, _model_of(design, 0)
    left = model.residuals(design.values[:, 0])
    has, fold_has = indicators(sets, rows), [indicators(sets, each).astype(bool) for each in in_folds]
    measured = []
    for number, row in enumerate(rows):
        figures = _beside_the_others(design, has, number)
        low, high = figures.interval[0]
        if figures.untested[0] != TESTED:
            continue  # Later rows have come to cover it.
        again = [_is_among(row, has[:, number], *each) for each in zip(in_folds, fold_has, strict=True)]
        commonest_first = sorted(row.members, key=lambda candidate: -sizes_of(sets)[candidate])
        measured.append(
            ChosenRow(
                phrases=list(map(candidates.phrase, commonest_first)),
                n=int(figures.n[0, 0]),
                effect=float(figures.effect[0]),
                interval=(float(low), float(high)),
                stability=float(np.mean(again)),
            )
        )
    predicted = np.zeros(len(left))
    for fold, its_rows in enumerate(fold_has):
        is_seen = fold_of != fold
        predictors = np.column_stack([np.ones(len(left)), model.residuals(its_rows)])
        predicted[~is_seen] = predictors[~is_seen] @ np.linalg.lstsq(predictors[is_seen], left[is_seen])[0]
    by_all = (ridge_out_of_fold(sets, left[:, None], fold_of, penalty)[0][:, 0] for penalty in _PENALTIES)
    return Chosen(
        label=int(design.labels[0]),
        rows=measured,
        variance=float(left.var()),
        explained=_explained(left, predicted) if measured else 0.0,
        explained_by_all_words=max(_explained(left, each) for each in by_all),
    )


def _beside_the_others(design: Design, has: Array, row: int) -> Figures:
    """A row's effect is its contrast with all other units, with the other rows among the controls."""
    others = (
        Control("row", "terms", each[design.unit_of].astype(int)) for each in np.delete(has, row, axis=1).T
    )
    controlled = replace(design, controls=(*design.controls, *others))
    return contrast(Pairs.each_against_the_rest(sparse.csr_matrix(has[:, row])), controlled)


def _is_among(row: Alternatives, has: Array, others: list[Alternatives], others_have: Array) -> bool:
    shared = has @ others_have
    shares_units = shared >= _SAME_UNITS * (has.sum() + others_have.sum(axis=0) - shared)
    return bool(shares_units.any()) or any(set(row.members) & set(other.members) for other in others)


def _explained(values: Array, predicted: Array) -> float:
    """Give R², which is below zero if the predictions do worse than the mean."""
    return float(1 - np.mean((values - predicted) ** 2) / values.var()) if values.var() else 0.0
