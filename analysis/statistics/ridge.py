"""What a unit's words predict of its outcome, by a model that never saw the unit."""

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np

from polite_tui.analysis.arrays import Array

if TYPE_CHECKING:
    from polite_tui.analysis.statistics.sets import TextSets

FOLDS = 5
_TOLERANCE = 1e-4
_FOLDS_AT_ONCE = 3
"""Each fold that is under way holds its own list of the units' words."""


def ridge_out_of_fold(sets: "TextSets", values: Array, fold_of: Array, penalty: float) -> tuple[Array, Array]:
    """Give (units, outcomes) predictions, and the (sets, outcomes) mean weights of the folds' models."""
    from scipy.sparse import csr_matrix, diags
    from scipy.sparse.linalg import LinearOperator, cg
    from threadpoolctl import threadpool_limits

    features = sets.astype(bool, copy=False).T.tocsr()
    ones = np.ones(features.nnz)  # The folds share these, which take more memory than all the rest.
    predicted = np.zeros_like(values)

    def features_of(is_chosen: Array) -> "TextSets":
        chosen = features[is_chosen]
        return csr_matrix((ones[: chosen.nnz], chosen.indices, chosen.indptr), chosen.shape)

    def fit(fold: int) -> Array:
        unseen = fold_of == fold
        seen_features = features_of(~unseen)
        words = seen_features.shape[1]

        def normal_equations(weights: Array) -> Array:
            return np.asarray(seen_features.T @ (seen_features @ weights) + penalty * weights)

        system = LinearOperator((words, words), normal_equations, dtype=float)
        # Words differ in frequency by orders of magnitude. Evening that out saves most of the solver's steps.
        evened = diags(1 / (seen_features.T @ np.ones(seen_features.shape[0]) + penalty))
        weights = np.zeros((sets.shape[0], values.shape[1]))
        for outcome, column in enumerate(values.T):
            mean = column[~unseen].mean()
            right = seen_features.T @ (column[~unseen] - mean)
            weights[:, outcome] = cg(system, right, rtol=_TOLERANCE, M=evened)[0]
            predicted[unseen, outcome] = mean + features_of(unseen) @ weights[:, outcome]
        return weights / FOLDS

    # BLAS would start threads for each short sum, which on a busy machine takes many times the work itself.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(_FOLDS_AT_ONCE) as threads:
        return predicted, sum(threads.map(fit, range(FOLDS)), np.zeros((sets.shape[0], values.shape[1])))
