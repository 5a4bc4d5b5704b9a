"""A design says which outcome is compared, what counts as independent, and what is held constant."""

from array import array
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from polite_tui.analysis.arrays import Array, distinct, groups_of, in_batches, joined_ranges, offsets_of
from polite_tui.analysis.corpus.corpus import LENGTH, NO_TEMPLATE, ColumnPart, Corpus, Part, Plan
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.pools import Pools
from polite_tui.analysis.corpus.units import (
    NO_GROUP,
    NO_UNIT,
    UnitOutcomes,
    each_alone,
    groups_of_rows,
    groups_of_units,
    pools_of,
)
from polite_tui.analysis.corpus.values import MOST_STEPS
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.statistics.controls import Control, Grouping, GroupingKind

if TYPE_CHECKING:
    from polite_tui.analysis.statistics.outcome import Outcome
    from polite_tui.analysis.statistics.sets import TextSets

FOLDS = 5
_TOLERANCE = 1e-4
_FOLDS_AT_ONCE = 3
"""Each fold that is under way holds its own list of the units' words."""
_RIDGE_PENALTY = 10
_MOST_VALUES_KEPT = 2_000_000
"""Outcomes that were made ready are kept for the next test, unless they would take too much memory."""
_FEWEST_IN_FOLDS = 20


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


@dataclass(frozen=True, kw_only=True, eq=False)
class Design:
    """Rows that count as one are pooled. A *unit* is a pool that has a score or a label."""

    unit: str = "text"
    pools: Pools
    unit_of: Array
    """(rows,) NO_UNIT for a row that no contrast counts."""
    text_of: Array
    """(rows,) the lexicon's number for each row's text."""
    labels: Array
    """(outcomes,) the label whose share each outcome is; NO_LABEL for the score."""
    values: Array
    """(units, outcomes)"""
    groupings: tuple[Grouping, ...] = ()
    controls: tuple[Control, ...] = ()
    checked: tuple[Control, ...] = ()
    """Each contrast is tested with these and without, and the weaker result stands."""
    checks_all: bool = True
    """Checking only weakens a result. Whoever asks just what is confirmed can spare it for the others."""
    grouped_by: tuple[str, ...] = ()
    """These columns make up the unit and the groupings."""
    let_go: tuple[str, ...] = ()
    """These columns of the plan are what the question is about, and so no part of its design."""
    is_of_rates: bool = False
    """The outcomes say whether a unit has a wording."""
    predicted: Array
    """(units, outcomes) from the words that the unit has, by a model that never saw it."""
    word_weights: Array | None = None
    """(words, outcomes) what each of the lexicon's words adds to that prediction."""

    @classmethod
    def of(cls, corpus: Corpus, lexicon: Lexicon) -> "Design":
        design = cls.unpredicted(corpus, lexicon)
        if design.units < 2:
            return design
        words = design.sets_of_uses(lexicon, in_batches(lexicon.by_word, lexicon.word_offsets))
        predicted, word_weights = ridge_out_of_fold(words, design.values, design.fold_of, _RIDGE_PENALTY)
        return replace(design, predicted=predicted, word_weights=word_weights)

    @classmethod
    def unpredicted(cls, corpus: Corpus, lexicon: Lexicon) -> "Design":
        """Carry out the corpus's plan, or refuse it."""
        plan, lengths = corpus.plan, lexicon.lengths[corpus.analysed_row]
        pools = pools_of(corpus, plan.unit, plan.columns("unit"))
        units = UnitOutcomes.of(corpus, pools, plan.is_pooled)
        design = cls(
            unit=plan.unit,
            pools=pools,
            text_of=corpus.analysed_row,
            predicted=np.zeros_like(units.values),
            **units._asdict(),
        )._with_controls(corpus, lengths)
        design = design._with_groupings(corpus)
        if design.units > 1:
            design._check_controls(corpus)
        return design

    @classmethod
    def of_held_out(cls, corpus: Corpus, lengths: Array) -> "Design":
        """Give the design of an analysed corpus's held-out texts, with an outcome for each label."""
        rows, is_unit, labels = np.arange(len(lengths)), corpus.held_out, np.arange(len(corpus.labels))
        values = (corpus.label_of[is_unit, None] == labels).astype(float)
        kin_of = () if corpus.kin_of is None else corpus.kin_of
        ties: list[tuple[Array, GroupingKind]] = [(each, "found") for each in kin_of]
        if corpus.template_of is not None and not corpus.as_published:
            ties.append((corpus.template_of, "template"))
        groupings = (Grouping(kind, each_alone(of_row[is_unit]), kind) for of_row, kind in ties)
        return cls(
            pools=Pools(rows),
            unit_of=np.where(is_unit, np.cumsum(is_unit) - 1, NO_UNIT),
            text_of=rows,
            labels=labels,
            values=values,
            predicted=np.zeros_like(values),
            groupings=tuple(each for each in groupings if len(each.shared)),
        )._with_controls(corpus, lengths)

    def _with_controls(self, corpus: Corpus, lengths: Array) -> "Design":
        def controls(part: Part) -> list[Control]:
            names = (name for name in corpus.plan.columns(part) if name in (LENGTH, *corpus.columns))
            return [Control.of(corpus, name, lengths) for name in names]

        held, checked = controls("held constant"), controls("checked")
        # As a grouping with fixed levels, a control with many values is quicker, and gets a robust variance.
        many = [each for each in held if each.kind == "terms" and each.of_row.max() >= MOST_STEPS]
        groupings = (Grouping(each.name, self._of_units(each.of_row), "held") for each in many if self.units)
        few = tuple(each for each in held if each not in many)
        return replace(self, controls=few, checked=tuple(checked), groupings=(*self.groupings, *groupings))

    def _with_groupings(self, corpus: Corpus, with_spare: bool = False) -> "Design":
        """A grouping that joins no two units is left out."""
        if not self.units:
            return replace(self, groupings=())
        plan, groupings = corpus.plan, []
        for part in plan.parts:
            if part.column not in self.let_go and (kind := self._kind_of(part, corpus, with_spare)):
                group_of = groups_of_rows(corpus, part.column) + (kind == "held")
                groupings.append(Grouping(part.column, self._of_units(group_of), kind, part.kind != "dates"))
        if corpus.template_of is not None and not self.is_pooled:
            of_row = np.where(corpus.template_of == NO_TEMPLATE, NO_GROUP, corpus.template_of)
            groupings.append(Grouping("template", self._of_units(of_row), "template"))
        if self.unit == "text" and len(self.pools) > len(corpus.distinct):  # Each group counts its own copy.
            groupings.append(Grouping("text", self._of_units(corpus.distinct.of_row), "text"))
        return replace(
            self,
            groupings=tuple(each for each in groupings if len(each.shared) or each.kind == "held"),
            grouped_by=tuple(name for name in plan.columns("unit", "grouping") if name not in self.let_go),
        )

    def _kind_of(self, part: ColumnPart, corpus: Corpus, with_spare: bool) -> GroupingKind | None:
        if any(each.name == part.column and each.kind == "held" for each in self.groupings):
            return "held"
        is_conversation = self.is_pooled and part.column == corpus.origin.conversation_column
        if part.part == "unit" or (part.part == "grouping" and is_conversation):
            return "partners"
        if part.part == "grouping" or (with_spare and part.may_group):
            return "named" if part.column in corpus.plan.named else "found"
        return None

    def _of_units(self, group_of: Array) -> Array:
        return groups_of_units(group_of, self.unit_of, self.is_pooled)

    def about(self, corpus: Corpus, columns: Sequence[str]) -> "Design":
        """Let go of the columns that a question compares, and of those that follow from them.

        What the user holds constant stays.
        """
        names = tuple(each for each in columns if each in corpus.columns)
        if not names or not (self.checked or self.groupings):
            return self
        if names not in self._about:
            asked = pools_of(corpus, "group", names)

            def follows(name: str) -> bool:
                return len(asked.parted_by(groups_of_rows(corpus, name) + 1)) == len(asked)

            spare = [each.column for each in corpus.plan.parts if each.may_group]
            free = corpus.plan.columns("grouping", "checked") + spare
            is_few = len(asked) <= self.units / 2
            let_go = tuple(name for name in free if name in names or (is_few and follows(name)))
            self._about[names] = replace(
                self,
                groupings=tuple(each for each in self.groupings if each.name not in let_go),
                checked=tuple(each for each in self.checked if each.name not in let_go),
                grouped_by=tuple(name for name in self.grouped_by if name not in let_go),
                let_go=let_go,
            )
        return self._about[names]

    @cached_property
    def _about(self) -> dict[tuple[str, ...], "Design"]:
        return {}

    def parted_by(self, corpus: Corpus, part_of: Array) -> "Design":
        """Tell apart the copies of a text that lie in different parts, so that each has its own outcome."""
        latest = self._latest_parting  # Each contrast between groups asks for the same one.
        if (parted := latest.get(key := part_of.tobytes())) is None:
            latest.clear()
            parted = latest[key] = self._parted_by(corpus, part_of)
        return parted

    @cached_property
    def _latest_parting(self) -> dict[bytes, "Design"]:
        return {}

    def _parted_by(self, corpus: Corpus, part_of: Array) -> "Design":
        pools = self.pools.parted_by(part_of) if self.unit == "text" else self.pools
        if len(pools) == len(self.pools):
            return self
        units = UnitOutcomes.of(corpus, pools, self.is_pooled)
        count = len(units.values)
        predicted = np.tile(units.values.sum(axis=0) / max(count, 1), (count, 1))
        in_both = (self.unit_of != NO_UNIT) & (units.unit_of != NO_UNIT)
        predicted[units.unit_of[in_both]] = self.predicted[self.unit_of[in_both]]
        return replace(self, pools=pools, predicted=predicted, **units._asdict())._with_groupings(corpus)

    def of_rates(self, corpus: Corpus, has: Array) -> "Design":
        """Compare whether any row of a pool has each of (rows, traits). No label is needed for that."""
        values = np.column_stack([self.pools.count(column) > 0 for column in has.T]).astype(np.float64)
        return replace(
            self,
            is_of_rates=True,
            unit_of=self.pools.of_row,
            labels=np.arange(has.shape[1]),
            values=values,
            predicted=np.zeros_like(values),
            word_weights=None,
        )._with_groupings(corpus, with_spare=True)

    def only(self, outcome: int) -> "Design":
        one = [outcome]
        return replace(
            self,
            labels=self.labels[one],
            values=self.values[:, one],
            predicted=self.predicted[:, one],
            word_weights=None if self.word_weights is None else self.word_weights[:, one],
        )

    def within(self, is_kept: Array) -> "Design":
        """Keep only some units, as a fold does. They are numbered anew, in the same order."""
        new_number = np.append(np.where(is_kept, np.cumsum(is_kept) - 1, NO_UNIT), NO_UNIT)
        return replace(
            self,
            unit_of=new_number[self.unit_of],
            values=self.values[is_kept],
            predicted=self.predicted[is_kept],
            groupings=tuple(
                replace(each, of_unit=each_alone(each.of_unit[is_kept])) for each in self.groupings
            ),
        )

    @property
    def fold_of(self) -> Array:
        """Give each unit one of five folds, at random. Large groups share a fold, if they are many."""
        suited = [
            each
            for each in self.groupings
            if each.worth >= (_FEWEST_IN_FOLDS if each.kind in ("found", "held") else FOLDS)
        ]
        group_of = min(suited, key=lambda each: each.count).of_unit if suited else np.arange(self.units)
        return np.asarray(np.random.default_rng(0).permutation(group_of.max() + 1)[group_of] % FOLDS)

    @property
    def units(self) -> int:
        return len(self.values)

    @property
    def is_pooled(self) -> bool:
        return Plan(self.unit).is_pooled

    @property
    def held_constant(self) -> list[str]:
        as_groupings = [each.name for each in self.groupings if each.kind == "held"]
        return [each.name for each in self.controls] + as_groupings

    @property
    def suspects(self) -> list[str]:
        """Nobody asked for these to be held constant, so each gives way where it coincides with the sides."""
        return [LENGTH, *(each.name for each in self.checked)]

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
                set_of = set_of.repeat(counts)
                places = joined_ranges(units_of_texts.indptr.take(places), counts)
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

    def _check_controls(self, corpus: Corpus) -> None:
        if not (asked := [name for name in self.held_constant if name != LENGTH]):
            return
        outcome, controls = self.outcome(0), [each for each in self.controls if each.name != LENGTH]
        for control in controls:
            if outcome.model([control], held=False).rank == 1:
                raise CorpusError(
                    f"The control {control.name!r} is the same for every {self.unit} of {corpus.title}, "
                    "so it controls nothing. Leave it out."
                )
        if outcome.model(controls).residuals(self.values).std() < 1e-6 * self.values.std(axis=0).max():
            raise CorpusError(
                f"The outcome follows entirely from the controls ({', '.join(map(repr, asked))}), so nothing "
                "is left for the wording to go with. Leave out a --control, or choose a smaller --unit."
            )
