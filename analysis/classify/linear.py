"""Linear models whose scores are calibrated log-odds. Applying one needs only NumPy."""

from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array


@dataclass(frozen=True, eq=False)
class LinearModel:
    weights: Array
    """(features, labels)"""
    bias: Array
    """(labels,)"""

    def logits(self, features: Array) -> Array:
        """`features` is (texts, features), dense or sparse."""
        return np.asarray(features @ self.weights + self.bias)


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def score_axis(logits: Array) -> tuple[int, Array]:
    """Return the label that a positive score speaks for, and the weights that turn logits into the score.

    With two labels, the score is the log-odds of the second. With more, it is the winner's lead over the
    mean of the others.
    """
    toward = 1 if len(logits) == 2 else int(logits.argmax())
    return toward, np.where(np.arange(len(logits)) == toward, 1.0, -1 / (len(logits) - 1))
