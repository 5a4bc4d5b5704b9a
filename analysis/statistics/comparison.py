"""A comparison says which outcome is compared, what counts as independent, and what is controlled for."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from polite_tui.analysis.arrays import Array, distinct, groups_of, in_batches, joined_ranges, offsets_of
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.pools import Pools
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.settings import Unit
from polite_tui.analysis.statistics.controls import LENGTH, Control, Regression
from polite_tui.analysis.statistics.ridge import FOLDS, ridge_out_of_fold
from polite_tui.analysis.statistics.units import (
    NO_UNIT,
    POOLED,
    Clustering,
    clusterings_of,
    pools_of,
    usual_unit,
)

if TYPE_CHECKING:
    from polite_tui.analysis.statistics.outcome import Outcome
    from polite_tui.analysis.statistics.sets import TextSets

FILE = "file"
"""Joined files get a column of this name."""
_RIDGE_PENALTY = 10
_MOST_VALUES_KEPT = 8_000_000
"""Outcomes that were made ready are kept for the next test, unless they would take too much memory."""
_NOTABLE_SHARE, _NOTABLE_P = 0.005, 0.001
"""Length or the file is worth a warning if it explains this much of the outcome, this surely."""


@dataclass(frozen=True)
class Confound:
    """The outcome goes with something that is not controlled for."""

    name: str
    explained: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Comparison:
    """Rows that count as one are pooled. A *unit* is a pool that has a score or a label."""

    unit: Unit = "text"
    pools: Pools
    unit_of: Array
    """(rows,) NO_UNIT for a row that no contrast counts."""
    text_of: Array
    """(rows,) the lexicon's number for each row's text."""
    labels: Array
    """(outcomes,) the label whose share each outcome is; NO_LABEL for the score."""
    values: Array
    """(units, outcomes)"""
    clusterings: tuple[Clustering, ...] = ()
    controls: tuple[Control, ...] = ()
    predicted: Array
    """(units, outcomes) from the words that the unit has, by a model that never saw it."""
    word_weights: Array | None = None
    """(words, outcomes) what each of the lexicon's words adds to that prediction."""
    confounds: tuple[Confound, ...] = ()

    @classmethod
    def of(
        cls, corpus: Corpus, lexicon: Lexicon, unit: Unit | None = None, controls: Sequence[str] = ()
    ) -> "Comparison":
        """The outcome is the score if there is one. Else it is the second of two labels, or each of more."""
        unit, lengths = unit or usual_unit(corpus), lexicon.lengths[corpus.analysed_row]
        names = controls_for(unit, controls)
        chosen = {each.name: each for each in (Control.of(corpus, name, lengths) for name in names)}
        comparison = cls._unpredicted(corpus, unit, pools_of(corpus, unit), tuple(chosen.values()))
        if comparison.units < 2:
            return comparison
        comparison._check_controls(corpus, is_length_asked_for=unit not in POOLED)
        suspects = [
            Control.of(corpus, name, lengths) for name in (LENGTH, FILE) if name in (LENGTH, *corpus.columns)
        ]
        predicted, word_weights = comparison._predict(lexicon)
        confounds = tuple(filter(None, map(comparison._confound, suspects)))
        return replace(comparison, predicted=predicted, word_weights=word_weights, confounds=confounds)

    @classmethod
    def plain(cls, corpus: Corpus, unit: Unit | None) -> "Comparison":
        """Find the units and their outcomes alone, for which the texts need not be cut into words."""
        unit = unit or usual_unit(corpus)
        return cls._unpredicted(corpus, unit, pools_of(corpus, unit), ())

    @classmethod
    def _unpredicted(
        cls, corpus: Corpus, unit: Unit, pools: Pools, controls: tuple[Control, ...]
    ) -> "Comparison":
        labels, values = _outcomes(corpus, pools, unit in POOLED)
        is_unit = ~np.isnan(values).any(axis=1) & (pools.count(corpus.has_outcome) > 0)
        unit_of = np.where(is_unit, np.cumsum(is_unit) - 1, NO_UNIT)[pools.of_row]
        if unit in POOLED:  # A turn without an outcome may be the very reply that the outcome is taken from.
            unit_of[~corpus.has_outcome] = NO_UNIT
        return cls(
            unit=unit,
            pools=pools,
            unit_of=unit_of,
            text_of=corpus.analysed_row,
            labels=labels,
            values=values[is_unit],
            clusterings=clusterings_of(corpus, unit, unit_of),
            controls=controls,
            predicted=np.zeros_like(values[is_unit]),
        )

    def parted_by(self, corpus: Corpus, part_of: Array) -> "Comparison":
        """Tell apart the copies of a text that lie in different parts, so that each has its own outcome."""
        pools = self.pools.parted_by(part_of) if self.unit == "text" else self.pools
        if len(pools) == len(self.pools):
            return self
        parted = self._unpredicted(corpus, self.unit, pools, self.controls)
        predicted = np.tile(parted.values.sum(axis=0) / max(parted.units, 1), (parted.units, 1))
        in_both = (self.unit_of != NO_UNIT) & (parted.unit_of != NO_UNIT)
        predicted[parted.unit_of[in_both]] = self.predicted[self.unit_of[in_both]]
        return replace(parted, predicted=predicted, word_weights=self.word_weights)

    def of_rates(self, corpus: Corpus, has: Array) -> "Comparison":
        """Compare whether any row of a pool has each of (rows, traits). No label is needed for that."""
        values = np.column_stack([self.pools.count(column) > 0 for column in has.T]).astype(np.float64)
        return replace(
            self,
            unit_of=self.pools.of_row,
            labels=np.arange(has.shape[1]),
            values=values,
            clusterings=clusterings_of(corpus, self.unit, self.pools.of_row),
            predicted=np.zeros_like(values),
            word_weights=None,
        )

    def only(self, outcome: int) -> "Comparison":
        one = [outcome]
        return replace(
            self,
            labels=self.labels[one],
            values=self.values[:, one],
            predicted=self.predicted[:, one],
            word_weights=None if self.word_weights is None else self.word_weights[:, one],
        )

    def within(self, is_kept: Array) -> "Comparison":
        """Keep only some units, as a fold does. They are numbered anew, in the same order."""
        new_number = np.append(np.where(is_kept, np.cumsum(is_kept) - 1, NO_UNIT), NO_UNIT)
        return replace(
            self,
            unit_of=new_number[self.unit_of],
            values=self.values[is_kept],
            predicted=self.predicted[is_kept],
            clusterings=tuple(
                replace(each, of_unit=np.unique(each.of_unit[is_kept], return_inverse=True)[1])
                for each in self.clusterings
            ),
        )

    @property
    def fold_of(self) -> Array:
        """Give each unit one of five folds, at random. The units of a cluster share a fold."""
        clusters = (each.of_unit for each in self.clusterings if each.count >= FOLDS)
        cluster_of = next(clusters, np.arange(self.units))
        return np.asarray(np.random.default_rng(0).permutation(cluster_of.max() + 1)[cluster_of] % FOLDS)

    @property
    def units(self) -> int:
        return len(self.values)

    @property
    def is_pooled(self) -> bool:
        return self.unit in POOLED

    @property
    def speakers(self) -> int | None:
        """Count the speakers, if any of them has several units."""
        return next((each.count for each in self.clusterings if each.kind == "speaker"), None)

    @cached_property
    def regression(self) -> Regression:
        return Regression(self.controls, self.unit_of, self.is_pooled)

    def outcome(self, number: int) -> "Outcome":
        from polite_tui.analysis.statistics.outcome import Outcome

        outcome = self._ready.get(number) or Outcome(self, number)
        if self.values.size <= _MOST_VALUES_KEPT:
            self._ready[number] = outcome
        return outcome

    @cached_property
    def _ready(self) -> dict[int, "Outcome"]:
        return {}

    def sets_of_uses(self, lexicon: Lexicon, grouped: Iterable[tuple[Array, Array]]) -> "TextSets":
        """Give the units of each group of the lexicon's uses, as True, which takes less memory than ones.

        The groups come in batches, each with its uses and its groups' offsets among them.
        """
        from polite_tui.analysis.statistics.sets import sets_of_sorted

        units_of_texts, units_per_text = self._units_of_texts, self.units_per_text
        is_one_to_one = bool((units_per_text == 1).all())
        members, sizes = array("i"), []
        for uses, offsets in grouped:
            set_of, places = groups_of(offsets), lexicon.text_of.take(uses)
            if not is_one_to_one:
                counts = units_per_text.take(places)
                set_of, places = (
                    set_of.repeat(counts),
                    joined_ranges(units_of_texts.indptr.take(places), counts),
                )
            both = distinct((set_of << 32) + units_of_texts.indices.take(places))
            members.frombytes(both.astype(np.int32).tobytes())
            sizes.append(np.diff(np.searchsorted(both, np.arange(len(offsets)) << 32)))
        offsets = offsets_of(np.concatenate([np.zeros(0, int), *sizes]))
        return sets_of_sorted(np.frombuffer(members, np.int32), offsets, self.units, bool)

    def sets_of_texts(self, set_of: Array, text_of: Array, sets: int) -> "TextSets":
        """Give the units of each set, from which of the lexicon's texts the sets have."""
        from polite_tui.analysis.statistics.sets import text_sets

        units_of_texts = self._units_of_texts
        return (text_sets(set_of, text_of, sets, units_of_texts.shape[0]) @ units_of_texts).sign()

    @property
    def units_per_text(self) -> Array:
        return np.diff(np.asarray(self._units_of_texts.indptr))

    @cached_property
    def _units_of_texts(self) -> "TextSets":
        from polite_tui.analysis.statistics.sets import text_sets

        return text_sets(self.text_of, self.unit_of, int(self.text_of.max()) + 1, self.units)

    def _check_controls(self, corpus: Corpus, is_length_asked_for: bool) -> None:
        for control in self.controls:
            is_asked_for = is_length_asked_for or control.name != LENGTH
            if is_asked_for and Regression([control], self.unit_of, self.is_pooled).rank == 1:
                raise CorpusError(
                    f"The control {control.name!r} is the same for every {self.unit} of {corpus.title}, "
                    "so it controls nothing. Leave it out."
                )
        is_explained = self.regression.residuals(self.values).std() < 1e-6 * self.values.std(axis=0).max()
        if self.controls and is_explained:
            names = ", ".join(repr(control.name) for control in self.controls)
            raise CorpusError(
                f"The outcome follows entirely from the controls ({names}), so nothing is left "
                "for the wording to go with. Leave out a --control, or choose a smaller --unit."
            )

    def _confound(self, suspect: Control) -> Confound | None:
        """Make the F test of adding the suspect to the controls, in the outcome that it explains best."""
        from scipy.special import fdtrc

        wider = Regression([*self.controls, suspect], self.unit_of, self.is_pooled)
        added, left = wider.rank - self.regression.rank, self.units - wider.rank
        before, after = ((each.residuals(self.values) ** 2).sum(axis=0) for each in (self.regression, wider))
        if added < 1 or left < 1 or not before.all():
            return None
        explained = float((1 - after / before).max())
        p = fdtrc(added, left, explained / added * left / max(1 - explained, 1e-12))
        return Confound(suspect.name, explained) if explained >= _NOTABLE_SHARE and p <= _NOTABLE_P else None

    def _predict(self, lexicon: Lexicon) -> tuple[Array, Array]:
        words = self.sets_of_uses(lexicon, in_batches(lexicon.by_word, lexicon.word_offsets))
        return ridge_out_of_fold(words, self.values, self.fold_of, _RIDGE_PENALTY)


def controls_for(unit: Unit, asked_for: Sequence[str]) -> list[str]:
    """A larger unit has more of every wording, so pooled units are always controlled for length."""
    return list(dict.fromkeys([LENGTH, *asked_for] if unit in POOLED else asked_for))


def _outcomes(corpus: Corpus, pools: Pools, is_pooled: bool) -> tuple[Array, Array]:
    """Give the outcomes' labels, and (pools, outcomes) values, which are NaN where a pool has none."""
    if corpus.scores is not None:
        return np.array([NO_LABEL]), pools.mean(corpus.scores)[:, None]
    labels = np.array([1]) if len(corpus.labels) == 2 else np.arange(len(corpus.labels))
    if is_pooled:
        labelled = np.maximum(pools.count(corpus.is_labelled), 1)
        counts = np.array([pools.count(corpus.label_of == label) for label in labels]).reshape(-1, len(pools))
        return labels, (counts / labelled).T
    label_of = pools.majority(corpus.label_of)[:, None]
    return labels, np.where(label_of == NO_LABEL, np.nan, label_of == labels)
