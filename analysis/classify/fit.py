"""Fitting the paper's SVM and our context model, and calibrating on held-out texts."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax
from sklearn.linear_model import RidgeCV
from sklearn.svm import LinearSVC

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.linear import LinearModel

SVM_C = 0.02
"""This value was chosen by cross-validation on Wikipedia's train and dev sets."""
_RIDGE_PENALTIES = (10, 30, 100, 300, 1000, 3000, 10_000)
_WEAKEST_FACTOR = 0.01
"""Where a model is no better than chance, its calibration may silence it but never turn it round."""


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The texts that a regression learns from. The labelled ones come first, then those with only a score."""

    texts: list[str]
    means: Array
    """(texts, size) The mean of each text's word vectors."""
    lengths: Array
    """(texts,) The number of words in each text."""
    label_of: Array
    scores: Array | None
    """If there are scores, they are learnt instead of the labels."""
    block_of: Array | None = None
    """Texts that share a number stay in one fold."""

    def targets(self) -> Array:
        """Give the values to learn: a column for each label, or a single one for two labels or for scores."""
        if self.scores is None:
            labels = int(self.label_of.max()) + 1
            learnt = [1] if labels == 2 else range(labels)
            return np.where(self.label_of[:, None] == np.array(learnt), 1.0, -1.0)
        # Zero lies halfway between the two labels, so that the sign stays the verdict.
        labelled = self.scores[: len(self.label_of)]
        border = (labelled[self.label_of == 0].max() + labelled[self.label_of == 1].min()) / 2
        return np.asarray(self.scores - border)[:, None]


def fit_svm(features: Array, label_of: Array) -> LinearModel:
    if not features.shape[1]:
        counts = np.bincount(label_of)
        return LinearModel(np.zeros((0, len(counts))), np.log(counts))
    svm = LinearSVC(C=SVM_C, random_state=0).fit(features, label_of)
    return LinearModel(per_label(svm.coef_.T), per_label(svm.intercept_))


def fit_context(training_set: TrainingSet) -> LinearModel:
    """Fit a ridge regression on each text's mean word vector, choosing its penalty by leave-one-out."""
    means = training_set.means
    centre, spread = means.mean(axis=0, dtype=np.float64), means.std(axis=0, dtype=np.float64) + 1e-6
    ridge = RidgeCV(alphas=_RIDGE_PENALTIES).fit((means - centre) / spread, training_set.targets())
    weights = np.atleast_2d(ridge.coef_).T / spread[:, None]
    return LinearModel(per_label(weights), per_label(np.atleast_1d(ridge.intercept_) - centre @ weights))


def calibrated(model: LinearModel, features: Array, label_of: Array) -> LinearModel:
    """Apply temperature scaling on held-out texts. It changes no verdict, and keeps the score a sum."""
    logits = model.logits(features)
    targets = _smoothed(label_of, logits.shape[1])

    def loss(log_factor: float) -> float:
        return float(-(targets * log_softmax(logits * np.exp(log_factor), axis=1)).sum())

    factor = float(np.exp(minimize_scalar(loss, bounds=(-4, 4), method="bounded").x))
    return LinearModel(model.weights * factor, model.bias * factor)


def platt_scaling(logits: Array, label_of: Array) -> tuple[float, Array]:
    """Find the factor and the (labels,) bias that turn held-out (texts, labels) scores into log-odds."""
    targets = _smoothed(label_of, logits.shape[1])

    def loss(values: Array) -> tuple[float, Array]:
        logs = log_softmax(values[0] * logits + values[1:], axis=1)
        errors = np.exp(logs) - targets
        return -(targets * logs).sum(), np.array([(errors * logits).sum(), *errors.sum(axis=0)])

    labels = logits.shape[1]
    bounds = [(_WEAKEST_FACTOR, None), *[(None, None)] * labels]
    values = minimize(loss, np.array([1.0, *[0] * labels]), jac=True, bounds=bounds).x
    return float(values[0]), values[1:]


def per_label(columns: Array) -> Array:
    """A two-label model has one column; here each label gets its own."""
    return columns * np.array([-0.5, 0.5]) if columns.shape[-1] == 1 else columns


def _smoothed(label_of: Array, labels: int) -> Array:
    """Smooth the one-hot labels as Platt does, so that a few texts without errors give no certainty."""
    texts = len(label_of)
    return np.asarray((np.eye(labels)[label_of] * texts + 1) / (texts + labels))
