"""What a contrast compares: each distinct text's score, or whether it has a label."""

from dataclasses import dataclass, replace

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.lexicon import Lexicon

NO_UNIT = -1
_FOLDS = 5
_RIDGE_PENALTY = 10


@dataclass(frozen=True, eq=False)
class Comparison:
    """A *unit* is a distinct text that has a score or a label."""

    unit_of: Array
    """(rows,) NO_UNIT for a row with neither."""
    labels: Array
    """(outcomes,) the label whose share each outcome is; NO_LABEL for the score."""
    values: Array
    """(units, outcomes)"""
    predicted: Array
    """(units, outcomes) from the words that the text has, by a model that never saw it."""
    speaker_of: Array | None
    """(units,)"""

    @classmethod
    def of(cls, corpus: Corpus, lexicon: Lexicon) -> "Comparison":
        """The raw score where there is one. Else the second of two labels, or each of more."""
        distinct = corpus.distinct
        if corpus.scores is not None:
            scores = distinct.mean(corpus.scores)
            is_unit, labels, values = ~np.isnan(scores), np.array([NO_LABEL]), scores[:, None]
        else:
            label_of = distinct.majority(corpus.label_of)
            labels = np.array([1]) if len(corpus.labels) == 2 else np.arange(len(corpus.labels))
            is_unit, values = label_of != NO_LABEL, (label_of[:, None] == labels).astype(np.float64)
        unit_of = np.where(is_unit, np.cumsum(is_unit) - 1, NO_UNIT)[distinct.of_row]
        speaker_of, values = _speakers(corpus, is_unit), values[is_unit]
        predicted = _predict(values, unit_of, speaker_of, lexicon) if len(values) > 1 else values
        return cls(unit_of, labels, values, predicted, speaker_of)

    @classmethod
    def of_traits(cls, corpus: Corpus, traits: Array) -> "Comparison":
        """Whether each distinct text has each of (rows, traits), with a label or without."""
        distinct = corpus.distinct
        values = traits[distinct.first_row(np.ones(len(traits), bool))].astype(np.float64)
        speaker_of = _speakers(corpus, np.ones(len(distinct), bool))
        return cls(distinct.of_row, np.arange(traits.shape[1]), values, np.zeros_like(values), speaker_of)

    def only(self, outcome: int) -> "Comparison":
        one = [outcome]
        return replace(
            self, labels=self.labels[one], values=self.values[:, one], predicted=self.predicted[:, one]
        )

    @property
    def units(self) -> int:
        return len(self.values)

    @property
    def speakers(self) -> int | None:
        return None if self.speaker_of is None else int(self.speaker_of.max()) + 1


def _speakers(corpus: Corpus, is_unit: Array) -> Array | None:
    """A text without a speaker is taken to have one of its own."""
    if corpus.speakers is None or not is_unit.any():
        return None
    names = corpus.distinct.first_name(corpus.speakers)
    numbers: dict[str | int, int] = {}
    texts = np.flatnonzero(is_unit).tolist()
    return np.array([numbers.setdefault(names[text] or text, len(numbers)) for text in texts])


def _predict(values: Array, unit_of: Array, speaker_of: Array | None, lexicon: Lexicon) -> Array:
    """Ridge regression on the presence of words, out of fold. A speaker's texts share a fold."""
    from scipy.sparse.linalg import lsqr

    from polite_tui.analysis.statistics.sets import text_sets

    words = text_sets(lexicon.word_of, unit_of[lexicon.text_of], len(lexicon.words), len(values)).T.tocsr()
    fold_of = np.arange(len(values)) % _FOLDS
    if speaker_of is not None and speaker_of.max() + 1 >= _FOLDS:
        fold_of = speaker_of % _FOLDS
    predicted = np.zeros_like(values)
    for fold in range(_FOLDS):
        unseen = fold_of == fold
        seen_words, unseen_words = words[~unseen], words[unseen]
        for outcome, column in enumerate(values.T):
            mean = column[~unseen].mean()
            weights = lsqr(seen_words, column[~unseen] - mean, _RIDGE_PENALTY**0.5, atol=1e-4, btol=1e-4)[0]
            predicted[unseen, outcome] = mean + unseen_words @ weights
    return predicted
