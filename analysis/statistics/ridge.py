"""What a unit's words predict of its outcome, by a model that never saw the unit."""

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np

from polite_tui.analysis.arrays import Array

if TYPE_CHECKING:
    from polite_tui.analysis.statistics.sets import TextSets

FOLDS = 5
_FOLDS_AT_ONCE = 3
"""Each fold that is under way holds its own list of the units' words."""


def ridge_out_of_fold(sets: "TextSets", values: Array, fold_of: Array, penalty: float) -> tuple[Array, Array]:
    """Give (units, outcomes) predictions, and the (sets, outcomes) mean weights of the folds' models."""
    from scipy.sparse import csr_matrix
    from scipy.sparse.linalg import LinearOperator, lsqr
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
        # Given the matrix itself, lsqr would copy it to transpose it.
        seen = LinearOperator(seen_features.shape, seen_features.dot, seen_features.T.dot, dtype=float)
        weights = np.zeros((sets.shape[0], values.shape[1]))
        for outcome, column in enumerate(values.T):
            mean = column[~unseen].mean()
            weights[:, outcome] = lsqr(seen, column[~unseen] - mean, penalty**0.5, atol=1e-4, btol=1e-4)[0]
            predicted[unseen, outcome] = mean + features_of(unseen) @ weights[:, outcome]
        return weights / FOLDS

    # BLAS would start threads for each short sum, which on a busy machine takes many times the work itself.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(_FOLDS_AT_ONCE) as threads:
        return predicted, sum(threads.map(fit, range(FOLDS)), np.zeros((sets.shape[0], values.shape[1])))
