"""A comparison says which outcome is compared, and what counts as one independent observation."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.pools import Pools
from polite_tui.analysis.settings import Unit

if TYPE_CHECKING:
    from polite_tui.analysis.statistics.sets import TextSets

NO_UNIT = -1
_FOLDS = 5
_RIDGE_PENALTY = 10


@dataclass(frozen=True, eq=False)
class Comparison:
    """Rows that count as one are pooled. A *unit* is a pool that has a score or a label."""

    pools: Pools
    unit_of: Array
    """(rows,) NO_UNIT for a row whose pool has neither."""
    text_of: Array
    """(rows,) the lexicon's number for each row's text."""
    labels: Array
    """(outcomes,) the label whose share each outcome is; NO_LABEL for the score."""
    values: Array
    """(units, outcomes)"""
    predicted: Array
    """(units, outcomes) from the words that the unit has, by a model that never saw it."""
    speaker_of: Array | None
    """(units,)"""

    @classmethod
    def of(cls, corpus: Corpus, lexicon: Lexicon, unit: Unit = "text") -> "Comparison":
        """The outcome is the score if there is one. Else it is the second of two labels, or each of more."""
        pools = Pools(corpus.distinct.of_row if unit == "text" else np.arange(len(corpus.texts)))
        comparison = cls._unpredicted(corpus, pools)
        return replace(comparison, predicted=comparison._predict(lexicon))

    @classmethod
    def _unpredicted(cls, corpus: Corpus, pools: Pools) -> "Comparison":
        if corpus.scores is not None:
            scores = pools.mean(corpus.scores)
            is_unit, labels, values = ~np.isnan(scores), np.array([NO_LABEL]), scores[:, None]
        else:
            label_of = pools.majority(corpus.label_of)
            labels = np.array([1]) if len(corpus.labels) == 2 else np.arange(len(corpus.labels))
            is_unit, values = label_of != NO_LABEL, (label_of[:, None] == labels).astype(np.float64)
        unit_of = np.where(is_unit, np.cumsum(is_unit) - 1, NO_UNIT)[pools.of_row]
        values, speaker_of = values[is_unit], _speakers(corpus, pools, is_unit)
        return cls(pools, unit_of, corpus.analysed_row, labels, values, np.zeros_like(values), speaker_of)

    def parted_by(self, corpus: Corpus, part_of: Array) -> "Comparison":
        """Tell apart the copies of a text that lie in different parts, so that each has its own outcome."""
        pools = self.pools.parted_by(part_of)
        if len(pools) == len(self.pools):
            return self
        parted = self._unpredicted(corpus, pools)
        predicted = np.tile(parted.values.sum(axis=0) / max(parted.units, 1), (parted.units, 1))
        in_both = (self.unit_of != NO_UNIT) & (parted.unit_of != NO_UNIT)
        predicted[parted.unit_of[in_both]] = self.predicted[self.unit_of[in_both]]
        return replace(parted, predicted=predicted)

    def of_rates(self, corpus: Corpus, has: Array) -> "Comparison":
        """Compare whether any row of a pool has each of (rows, traits). No label is needed for that."""
        values = np.column_stack([self.pools.count(column) > 0 for column in has.T]).astype(np.float64)
        return replace(
            self,
            unit_of=self.pools.of_row,
            labels=np.arange(has.shape[1]),
            values=values,
            predicted=np.zeros_like(values),
            speaker_of=_speakers(corpus, self.pools, np.ones(len(self.pools), bool)),
        )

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

    def sets_of_texts(self, set_of: Array, text_of: Array, sets: int) -> "TextSets":
        """Give the units of each set, from which of the lexicon's texts the sets have."""
        from polite_tui.analysis.statistics.sets import text_sets

        units_of_texts = self._units_of_texts
        return (text_sets(set_of, text_of, sets, units_of_texts.shape[0]) @ units_of_texts).sign()

    @cached_property
    def _units_of_texts(self) -> "TextSets":
        from polite_tui.analysis.statistics.sets import text_sets

        return text_sets(self.text_of, self.unit_of, int(self.text_of.max()) + 1, self.units)

    def _predict(self, lexicon: Lexicon) -> Array:
        """Fit a ridge regression on the presence of words, out of fold. A speaker's texts share a fold."""
        from scipy.sparse.linalg import lsqr

        if self.units < 2:
            return self.values
        words = self.sets_of_texts(lexicon.word_of, lexicon.text_of, len(lexicon.words)).T.tocsr()
        fold_of = np.arange(self.units) % _FOLDS
        if self.speaker_of is not None and self.speaker_of.max() + 1 >= _FOLDS:
            fold_of = self.speaker_of % _FOLDS
        predicted = np.zeros_like(self.values)
        for fold in range(_FOLDS):
            unseen = fold_of == fold
            seen_words, unseen_words = words[~unseen], words[unseen]
            for outcome, column in enumerate(self.values.T):
                mean = column[~unseen].mean()
                fit = lsqr(seen_words, column[~unseen] - mean, _RIDGE_PENALTY**0.5, atol=1e-4, btol=1e-4)
                predicted[unseen, outcome] = mean + unseen_words @ fit[0]
        return predicted


def _speakers(corpus: Corpus, pools: Pools, is_unit: Array) -> Array | None:
    """A unit that nobody is named for, or that several people wrote, stands alone."""
    if corpus.speakers is None or not is_unit.any():
        return None
    names, name_of = np.unique(corpus.speakers, return_inverse=True)
    lowest, highest = pools.bounds(np.where(names[name_of] == "", np.nan, name_of))
    who = np.where(lowest == highest, lowest, len(names) + np.arange(len(pools)))[is_unit]
    return np.unique(who, return_inverse=True)[1]
