"""What a unit's words predict of its outcome, by a model that never saw the unit."""

from typing import TYPE_CHECKING

import numpy as np

from polite_tui.analysis.arrays import Array

if TYPE_CHECKING:
    from polite_tui.analysis.statistics.sets import TextSets

FOLDS = 5


def ridge_out_of_fold(sets: "TextSets", values: Array, fold_of: Array, penalty: float) -> tuple[Array, Array]:
    """Give (units, outcomes) predictions, and the (sets, outcomes) mean weights of the folds' models."""
    from scipy.sparse.linalg import lsqr

    features = sets.T.tocsr()
    predicted, weights = np.zeros_like(values), np.zeros((sets.shape[0], values.shape[1]))
    for fold in range(FOLDS):
        unseen = fold_of == fold
        seen_features, unseen_features = features[~unseen], features[unseen]
        for outcome, column in enumerate(values.T):
            mean = column[~unseen].mean()
            fit = lsqr(seen_features, column[~unseen] - mean, penalty**0.5, atol=1e-4, btol=1e-4)[0]
            predicted[unseen, outcome] = mean + unseen_features @ fit
            weights[:, outcome] += fit / FOLDS
    return predicted, weights
