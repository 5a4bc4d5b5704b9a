"""Fitting and calibrating the classifiers: the paper's SVM, `context` and `combined`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize, minimize_scalar
from scipy.sparse import csr_matrix
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit, log_softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import RidgeCV
from sklearn.svm import LinearSVC

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.model import Combined, LinearModel, Middle, Norms, phrases_of, tone_of
from polite_tui.analysis.clusters.tree import NONE, Routers
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.pools import deal
from polite_tui.analysis.corpus.words import split_words, word_key
from polite_tui.analysis.cues.spelling import FEWEST_WRITERS
from polite_tui.analysis.progress import Progress
from polite_tui.analysis.statistics.sets import text_sets

SVM_C = 0.02
"""This value was chosen by cross-validation on Wikipedia's train and dev sets."""
_RIDGE_PENALTIES = (10, 30, 100, 300, 1000, 3000, 10_000)
_WEAKEST_FACTOR = 0.01
"""Where a model is no better than chance, its calibration may silence it but never turn it round."""
# These four were chosen by leave-one-out on Wikipedia, and on Stack Exchange, outside their test sets.
_PADDING = 20
_TONE_WEIGHT = 30
"""A text's tone weighs as much as this many phrases."""
_FEWEST_TEXTS = 2
_CLIPPED = 0.1
"""This share of the scores at each end is clipped, so that extreme ratings do not dominate."""

_COMMONEST = 0.9
"""A phrase in more than this share of the texts, like `?` among requests, would only mimic the bias."""
_MOST_PHRASES = 100_000
_PENALTIES = (300, 100, 30, 10)
_FOLDS = 5


def cluster_features(routers: Routers, lexicon: Lexicon, leaf_of: Array) -> Any:
    """Mark the clusters that each text has, as sparse (texts, clusters). `leaf_of` has a row per use."""
    column_of = np.where(leaf_of == NONE, NONE, routers.leaves_before[leaf_of])
    return text_sets(lexicon.text_of, column_of, len(lexicon.lengths), routers.cluster_count)


def word_features(words: Sequence[str], lexicon: Lexicon) -> Any:
    """Mark which of the words each text has, as sparse (texts, words)."""
    columns = {word: column for column, word in enumerate(words)}
    column_of_word = np.array([columns.get(word, NONE) for word in lexicon.words], np.int64)
    return text_sets(lexicon.text_of, column_of_word[lexicon.word_of], len(lexicon.lengths), len(words))


def side_by_side(*blocks: Any) -> Any:
    return sparse.hstack([sparse.csr_matrix(block, dtype=np.float64) for block in blocks], format="csr")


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


def fit_middle(scores: Array, level_of: Array) -> Middle:
    """Fit an ordered logit to held-out scores. The levels are 0, 1 and 2, for low, middle and high."""
    targets = _smoothed(level_of, 3)

    def loss(values: Array) -> float:
        slope, low, width = values
        below, above = expit(slope * (low - scores)), expit(slope * (scores - low - width))
        return float(-(targets * np.log(np.column_stack([below, 1 - below - above, above]) + 1e-12)).sum())

    bounds = [(_WEAKEST_FACTOR, None), (None, None), (1e-3, None)]
    slope, low, width = minimize(loss, np.array([0.5, -2, 4]), bounds=bounds).x.tolist()
    # A score's sign is the verdict between the two labels, so zero must lie in the middle.
    return Middle(slope, min(low, 0), max(low + width, 0))


def per_label(columns: Array) -> Array:
    """A two-label model has one column; here each label gets its own."""
    return columns * np.array([-0.5, 0.5]) if columns.shape[-1] == 1 else columns


def _smoothed(label_of: Array, labels: int) -> Array:
    """Smooth the one-hot labels as Platt does, so that a few texts without errors give no certainty."""
    texts = len(label_of)
    return np.asarray((np.eye(labels)[label_of] * texts + 1) / (texts + labels))


@dataclass(frozen=True, eq=False)
class _Blocks:
    wording: Any
    """(texts, phrases) A sparse matrix of which phrases each text has."""
    tone: Array

    def __getitem__(self, rows: Array) -> "_Blocks":
        return _Blocks(self.wording[rows], self.tone[rows])

    def times(self, weights: Array) -> Array:
        phrases = self.wording.shape[1]
        return np.asarray(self.wording @ weights[:phrases] + self.tone @ weights[phrases:])

    def transposed_times(self, columns: Array) -> Array:
        return np.concatenate([self.wording.T @ columns, self.tone.T @ columns])


def fit_combined(training_set: TrainingSet, seed: int, progress: Progress) -> Combined:
    return _fit(_common_phrases(training_set.texts), training_set, seed, progress)


def fit_anonymous(
    training_set: TrainingSet, allows: Callable[[str], bool], seed: int, progress: Progress
) -> Combined:
    """Fit `combined` with only the phrases that are allowed, and that several people have written."""
    texts, block_of = training_set.texts, training_set.block_of
    written: dict[object, set[str]] = defaultdict(set)
    for writer, text in zip(texts if block_of is None else block_of.tolist(), texts, strict=True):
        written[writer].update(phrases_of(text))
    writers = Counter(phrase for phrases in written.values() for phrase in phrases)
    shared = [each for each in _common_phrases(texts) if writers[each] >= FEWEST_WRITERS and allows(each)]
    return _fit(shared, training_set, seed, progress)


def _fit(phrases: list[str], training_set: TrainingSet, seed: int, progress: Progress) -> Combined:
    centre = np.average(training_set.means, axis=0, weights=training_set.lengths).astype(np.float32)
    tone = tone_of(training_set.means, training_set.lengths, centre, _PADDING)
    scale = float(np.sqrt(_TONE_WEIGHT / (np.square(tone).sum(axis=1).mean() + 1e-12)))
    wording = presence(phrases, training_set.texts)
    blocks = _Blocks(wording.multiply(wording.mean(axis=0) <= _COMMONEST).tocsr(), tone * scale)
    targets = training_set.targets()
    if training_set.scores is not None:
        targets = np.clip(targets, *np.quantile(targets, [_CLIPPED, 1 - _CLIPPED]))
    # With no intercept, a text that tells nothing gets the corpus's mean.
    targets = (targets - targets.mean(axis=0)).astype(np.float32)
    penalty, out_of_fold = _tune(blocks, targets, _folds(training_set, seed), progress)
    weights = _ridge(blocks, targets, penalty)
    weights[len(phrases) :] *= scale
    factor, bias = platt_scaling(per_label(out_of_fold[: len(training_set.label_of)]), training_set.label_of)
    linear = LinearModel((per_label(weights) * factor).astype(np.float32), bias)
    norms = Norms.of(([*map(word_key, split_words(text))] for text in training_set.texts), set(phrases))
    middle = None
    if training_set.scores is not None:
        level_of = np.pad(
            2 * training_set.label_of, (0, len(targets) - len(training_set.label_of)), constant_values=1
        )
        middle = fit_middle(out_of_fold[:, 0] * factor + bias[1] - bias[0], level_of)
    return Combined(phrases, centre, _PADDING, linear, norms, middle)


def presence(phrases: list[str], texts: list[str]) -> Any:
    """Mark which of the phrases each text has, as sparse (texts, phrases)."""
    if not phrases:
        return csr_matrix((len(texts), 0), dtype=np.float32)
    counter = CountVectorizer(analyzer=phrases_of, vocabulary=phrases, binary=True, dtype=np.float32)
    return counter.transform(texts)


def _common_phrases(texts: list[str]) -> list[str]:
    counts = Counter(phrase for text in dict.fromkeys(texts) for phrase in dict.fromkeys(phrases_of(text)))
    commonest = counts.most_common(_MOST_PHRASES)
    fewest = min(_FEWEST_TEXTS, commonest[0][1])
    return sorted(phrase for phrase, count in commonest if count >= fewest)


def _folds(training_set: TrainingSet, seed: int) -> Array:
    """Assign each text to a fold. The texts without a label are spread as if they shared one."""
    unlabelled = len(training_set.texts) - len(training_set.label_of)
    label_of = np.pad(training_set.label_of, (0, unlabelled), constant_values=-1)
    return deal(training_set.texts, label_of, _FOLDS, seed, training_set.block_of)


def _tune(blocks: _Blocks, targets: Array, fold_of: Array, progress: Progress) -> tuple[int, Array]:
    """Lower the penalty for as long as that helps. Return the best, and its predictions out of fold."""
    best_error, best = np.inf, (_PENALTIES[0], np.zeros_like(targets))
    for step, penalty in enumerate(_PENALTIES):
        predicted = np.zeros_like(targets)
        for fold in range(_FOLDS):
            progress("Fitting the classifiers", step * _FOLDS + fold, len(_PENALTIES) * _FOLDS)
            held = fold_of == fold
            predicted[held] = blocks[held].times(_ridge(blocks[~held], targets[~held], penalty))
        error = np.square(predicted - targets).mean()
        if error >= best_error:
            break
        best_error, best = error, (penalty, predicted)
    return best


def _ridge(blocks: _Blocks, targets: Array, penalty: int) -> Array:
    """Solve for the (features, targets) weights by conjugate gradients.

    scikit-learn's ridge regression would need the dense block to be stored as a sparse one.
    """
    right = blocks.transposed_times(targets)

    def normal_matrix_times(flat: Array) -> Array:
        weights = flat.reshape(right.shape)
        return np.ravel(blocks.transposed_times(blocks.times(weights)) + penalty * weights)

    operator = LinearOperator((right.size, right.size), normal_matrix_times, dtype=np.float32)
    return np.reshape(cg(operator, right.ravel(), rtol=1e-4)[0], right.shape)
