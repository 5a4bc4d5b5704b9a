"""An overview is chosen on all units. Its worth is measured by choosing it again within five folds."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.contrasts.phrases import Candidates
from polite_tui.analysis.contrasts.tested import TestedPhrases
from polite_tui.analysis.overview.choosing import Alternatives, Chooser, indicators
from polite_tui.analysis.overview.chosen import Chosen, ChosenRow
from polite_tui.analysis.overview.wordings import Wordings
from polite_tui.analysis.progress import Progress
from polite_tui.analysis.statistics.contrast import contrast
from polite_tui.analysis.statistics.controls import Control
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.figures import TESTED, Figures
from polite_tui.analysis.statistics.mixed import MixedModel
from polite_tui.analysis.statistics.ridge import FOLDS, ridge_out_of_fold
from polite_tui.analysis.statistics.sets import Pairs, TextSets, sizes_of

MOST_CANDIDATES = 10_000
"""Rarer wordings than the commonest ten thousand explain too little to make a row."""
_PENALTIES = (10, 30, 100, 300, 1000)
_SAME_UNITS = 0.5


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
        seen, within = replace(candidates, sets=candidates.sets[:, is_seen]), design.within(is_seen)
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
