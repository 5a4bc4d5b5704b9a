"""Fitting `combined`: one ridge regression on two blocks, tuned and calibrated out of fold."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.linalg import LinearOperator, cg
from sklearn.feature_extraction.text import CountVectorizer

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.combined import Combined, phrases_of, tone_of
from polite_tui.analysis.classify.fit import TrainingSet, per_label, platt_scaling
from polite_tui.analysis.classify.linear import LinearModel
from polite_tui.analysis.classify.unusual import Norms
from polite_tui.analysis.corpus.splits import deal
from polite_tui.analysis.corpus.words import split_words, word_key
from polite_tui.analysis.cues.anonymity import FEWEST_WRITERS
from polite_tui.analysis.progress import Progress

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
    return Combined(phrases, centre, _PADDING, linear, norms)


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
