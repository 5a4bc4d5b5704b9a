"""Reading the design from the columns. The choice may see the outcome, but never the wording."""

import hashlib
import json
from dataclasses import asdict, replace
from functools import cache, partial
from itertools import combinations

import numpy as np

from polite_tui.analysis.arrays import Array, distinct
from polite_tui.analysis.corpus.cells import words_of_title
from polite_tui.analysis.corpus.column import Column, names_things
from polite_tui.analysis.corpus.corpus import LENGTH, ColumnPart, Corpus, Part, Plan
from polite_tui.analysis.corpus.pools import Pools
from polite_tui.analysis.corpus.units import (
    AT_ALL,
    NO_GROUP,
    NO_UNIT,
    SURELY,
    UnitOutcomes,
    each_alone,
    groups_of_rows,
    groups_of_units,
    is_constant_in,
    p_of_groups,
    pools_of,
)
from polite_tui.analysis.corpus.values import MOST_STEPS, periods_of
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.settings import Settings

_FEWEST_GROUPS = 5
_MOST_CHECKED = 30
_MOST_CROSSED = 8
_ANNOTATING = {
    *("label", "labels", "gold", "tag", "tags", "annotation", "prediction", "predicted", "pred", "verdict"),
    *("sentiment", "polarity", "valence", "emotion", "emotions", "mood", "tone", "stance", "intent", "act"),
    *("politeness", "polite", "impolite", "rude", "formality", "register", "toxic", "toxicity", "sarcasm"),
    *("strategy", "strategies", "rating", "score", "judgement", "judgment", "has", "contains"),
}
_JUDGEMENTS = {
    *("positive", "negative", "pos", "neg", "polite", "impolite", "rude", "formal", "informal", "friendly"),
    *("hostile", "toxic", "joy", "anger", "sadness", "fear", "surprise", "disgust", "gratitude", "thanks"),
    *("question", "request", "statement", "apology", "greeting", "command", "complaint"),
    *("direct", "indirect"),
}
_NEITHER = {"neutral", "mixed", "none", "other"}
_YES_OR_NO = ({"yes", "no"}, {"true", "false"}, {"y", "n"})
_FEWEST_TICK_BOXES = 4
"""So many columns of yes and no are a coding scheme."""


def with_plan(corpus: Corpus, settings: Settings) -> Corpus:
    plan = _Planner(corpus, settings).plan()
    doubts = [f"Column {name!r} {doubt}" for name in corpus.columns if (doubt := corpus.column(name).doubt)]
    return corpus.but(plan=plan, notices=tuple(dict.fromkeys([*corpus.notices, *doubts])))


def title_in_plan(corpus: Corpus, name: str) -> str:
    if name.strip().casefold() == LENGTH:
        return LENGTH
    return name if name == corpus.origin.conversation_column else corpus.title_of(name)


class _Planner:
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self._corpus, self._settings, origin = corpus, settings, corpus.origin
        self._groups = cache(lambda name: groups_of_rows(corpus, name))
        self._outcome = (corpus.label_of if corpus.scores is None else corpus.scores)[corpus.has_outcome]
        titled = partial(title_in_plan, corpus)
        of_format = {origin.conversation_column: "the conversations", origin.speaker_column: "the speakers"}
        self._named = {name: f"it names {what}" for name, what in of_format.items() if name}
        self._named |= dict.fromkeys(map(titled, settings.grouping), "given with --grouping")
        self._controls = list(dict.fromkeys(map(titled, settings.control)))
        self._ignored = set(map(titled, settings.ignore))
        if LENGTH in self._named:
            raise CorpusError("--grouping takes a column. Length is held constant unasked.")
        if both := self._ignored.intersection([*self._controls, *map(titled, settings.grouping)]):
            raise CorpusError(f"{min(both)!r} is both used and given with --ignore. Leave out one of them.")
        self._parts: dict[str, tuple[Part, str]] = {}
        self._spare: set[str] = set()

    def plan(self) -> Plan:
        corpus, parts = self._corpus, self._parts
        parts[LENGTH] = ("held constant", "every wording is commoner in long texts")
        parts |= {name: ("grouping", reason) for name, reason in self._named.items()}
        parts |= {
            name: ("held constant", "given with --control") for name in self._controls if name != LENGTH
        }
        parts |= dict.fromkeys(self._ignored, ("not used", "given with --ignore"))
        for name in parts.keys() & corpus.columns.keys() - self._ignored:
            corpus.column(name).require_trust()
        for name in corpus.columns:
            if name not in parts and (reason := self._why_unfit(corpus.column(name))):
                parts[name] = ("not used", reason)
        undecided = [name for name in corpus.columns if name not in parts]
        plan = Plan(self._unit(undecided), named=tuple(self._named))
        unit_columns = [name for name, (part, _) in parts.items() if part == "unit"]
        units = UnitOutcomes.of(corpus, pools_of(corpus, plan.unit, unit_columns), plan.is_pooled)
        for name in undecided:
            if name not in parts:
                parts[name] = self._part_of(corpus.column(name), units, plan)
        theirs = (name for name in corpus.columns if name != corpus.origin.originals_column)
        names = dict.fromkeys([LENGTH, *self._named, *theirs])
        described = (*corpus.origin.read_columns, *map(self._described, names))
        plan = replace(plan, units=len(units.values), parts=described)
        return replace(plan, digest=self._digest(plan))

    def _why_unfit(self, column: Column) -> str | None:
        """Some columns have no part, whatever the unit is."""
        corpus, is_missing = self._corpus, column.is_missing
        if reason := corpus.origin.set_aside.get(column.title):
            return reason
        if column.doubt and column.kind != "names":
            return f"it {column.doubt.removesuffix('.')}"
        different = len(distinct(column.spelling_of[~is_missing]))
        if different < 2 and (different == 0 or not is_missing.any()):
            return "it has one value" if different else "it is empty"
        if column.kind == "ordered" or (column.kind == "numbers" and not self._are_ids(column)):
            return "a measure may be another outcome"
        if column.kind == "dates":
            return None
        if different == np.count_nonzero(~is_missing):
            return "no value repeats"
        if self._is_annotation(column):
            return "it is another label, which would hide wording"
        return "it restates the outcome" if self._restates_outcome(column) else None

    def _are_ids(self, column: Column) -> bool:
        """The outcome follows a measure smoothly, but jumps from one numbered speaker to the next."""
        numbers = column.numbers()[self._corpus.has_outcome]
        is_known = ~np.isnan(numbers)
        values, rank_of = np.unique(numbers[is_known], return_inverse=True)
        if not _FEWEST_GROUPS <= len(values) <= len(rank_of) / 2 or (values % 1).any():
            return False
        outcome, sizes = self._outcome[is_known].astype(float), np.bincount(rank_of)
        means, ranks = np.bincount(rank_of, outcome) / sizes, np.linspace(-1, 1, len(values))
        degree = 2 if len(values) > MOST_STEPS else 1
        curve = np.polyval(np.polyfit(ranks, means, degree, w=np.sqrt(sizes)), ranks)[rank_of]
        is_erratic = (means[rank_of] - curve).var() > 2 * curve.var()
        # Any trait of a speaker jumps like that, since it is nearly an id. So known groupings go first.
        rows = np.flatnonzero(self._corpus.has_outcome)[is_known]
        is_a_trait = any(
            is_constant_in(numbers[is_known], each_alone(self._groups(name)[rows]))
            for name in self._names_that_repeat(more_than=len(values))
        )
        return is_erratic and not is_a_trait and p_of_groups((outcome - curve)[:, None], rank_of) < SURELY

    def _names_that_repeat(self, more_than: int) -> list[str]:
        corpus = self._corpus
        names = [*self._named, *(name for name in corpus.columns if corpus.column(name).kind == "names")]
        most = len(corpus.texts) / 2
        return [name for name in names if more_than < self._groups(name).max() + 1 <= most]

    def _is_annotation(self, column: Column) -> bool:
        corpus, values = self._corpus, set(column.categories.keys) - {""}
        if _names_a_judgement(column.title):
            return True
        labels = {name.casefold() for name in corpus.labels.names if corpus.scores is None}
        judged = values - _NEITHER
        if len(judged & (_JUDGEMENTS | labels)) > max(len(judged) / 3, len(judged) > 1):
            return True
        if values not in _YES_OR_NO:
            return False
        few = (corpus.column(name) for name in corpus.columns if len(corpus.column(name).spellings) < 9)
        return sum(set(each.categories.keys) - {""} in _YES_OR_NO for each in few) >= _FEWEST_TICK_BOXES

    def _restates_outcome(self, column: Column) -> bool:
        """Its few values are bands of the outcome, or each has a single one."""
        group_of = self._groups(column.title)[self._corpus.has_outcome]
        values, value_of = np.unique(group_of, return_inverse=True)
        most = _FEWEST_GROUPS - 1 if names_things(column.title) else MOST_STEPS
        if not 2 <= len(values) <= most:
            return False
        lowest, highest = (each[values != NO_GROUP] for each in Pools(value_of).bounds(self._outcome))
        are_bands = len(lowest) > 1 and (np.sort(highest)[:-1] < np.sort(lowest)[1:]).all()
        return bool(are_bands or (len(values) < _FEWEST_GROUPS and (lowest == highest).all()))

    def _unit(self, undecided: list[str]) -> str:
        """This is the largest unit within which the outcome never varies."""
        corpus, origin = self._corpus, self._corpus.origin
        if self._settings.unit or not corpus.has_outcome.any():
            return self._settings.unit or "text"
        in_use = [name for name, (part, _) in self._parts.items() if part == "grouping"]
        if origin.conversation_column in in_use:
            for unit in ("conversation", "participant")[: 1 + (origin.speaker_column in in_use)]:
                if self._has_one_outcome(pools_of(corpus, unit), exactly=True):
                    return unit
        names = sorted(
            (name for name in (*in_use, *undecided) if name in in_use or corpus.column(name).kind != "dates"),
            key=lambda name: self._groups(name).max(),
        )
        for columns in [*zip(names), *combinations(names[-_MOST_CROSSED:], 2)]:
            if self._has_one_outcome(pools_of(corpus, "group", columns), exactly=False):
                reason = f"the outcome does not vary within {' and '.join(columns)}"
                self._parts |= dict.fromkeys(columns, ("unit", reason))
                return "group"
        is_per_text = corpus.conversations is None or not self._outcome_varies_in(corpus.distinct)
        return "text" if is_per_text else "row"

    def _outcome_varies_in(self, pools: Pools) -> bool:
        outcome = np.full(len(pools.of_row), np.nan)
        outcome[self._corpus.has_outcome] = self._outcome
        return bool(pools.varies(outcome).any())

    def _has_one_outcome(self, pools: Pools, exactly: bool) -> bool:
        has_outcome = self._corpus.has_outcome
        if exactly:
            return not self._outcome_varies_in(pools) and pools.count(has_outcome).max() > 1
        pool_of = each_alone(pools.of_row[has_outcome])
        if not is_constant_in(self._outcome, pool_of):
            return False
        # A column that only numbers the copies of a text, or has a few chance repeats, makes no unit.
        texts = len(Pools(pool_of).parted_by(self._corpus.distinct.of_row[has_outcome]))
        is_sure = p_of_groups(self._outcome[:, None], pool_of) < SURELY
        return is_sure and _FEWEST_GROUPS <= pool_of.max() + 1 <= 0.8 * texts

    def _part_of(self, column: Column, units: UnitOutcomes, plan: Plan) -> tuple[Part, str]:
        name, group_of = column.title, self._groups(column.title)
        count = len(distinct(group_of[group_of != NO_GROUP]))
        period = column.kind == "dates" and periods_of(column.numbers()[~column.is_missing])[0]
        values = f"{count:,} {period}s" if period else f"{count:,} values"
        if twin := next((each for each in self._used() if _are_alike(group_of, self._groups(each))), None):
            return "not used", f"it says the same as {twin}"
        if count >= _FEWEST_GROUPS:
            self._spare.add(name)
        if len(units.values) < 2:
            return "not used", "there is no outcome for it to go with"
        if count < _FEWEST_GROUPS:
            group_of = group_of + 1  # A missing cell is one more value.
        of_unit = groups_of_units(group_of, units.unit_of, plan.is_pooled)
        if plan.is_pooled:  # A conversation may have a few speakers, but it has only one source.
            is_counted = units.unit_of != NO_UNIT
            parted = Pools(units.unit_of[is_counted]).parted_by(group_of[is_counted] + 1)
            if len(parted) / len(of_unit) > (1.5 if count < _FEWEST_GROUPS else _FEWEST_GROUPS):
                self._spare.discard(name)
                return "not used", f"it varies within a {plan.unit}"
        if of_unit.max() + 1 == len(of_unit):
            return "not used", f"no two {plan.unit}s share a value"
        if p_of_groups(units.values, of_unit) >= AT_ALL:
            return "not used", "it does not go with the outcome"
        if count >= _FEWEST_GROUPS:
            return "grouping", f"its {values} differ in the outcome"
        if sum(part == "checked" for part, _ in self._parts.values()) == _MOST_CHECKED:
            return "not used", f"only {_MOST_CHECKED} columns are checked"
        return "checked", f"its {values} differ in the outcome, but may themselves follow from the wording"

    def _used(self) -> list[str]:
        return [name for name, (part, _) in self._parts.items() if part != "not used" and name != LENGTH]

    def _described(self, name: str) -> ColumnPart:
        part, reason = self._parts[name]
        if name == LENGTH or name not in self._corpus.columns:
            return ColumnPart(name, "numbers" if name == LENGTH else "names", 0, part, reason)
        column, may_group = self._corpus.column(name), name in self._spare and part == "not used"
        kind = "names" if column.kind == "numbers" and part in ("grouping", "unit") else column.kind
        return ColumnPart(name, kind, int(column.is_missing.sum()), part, reason, may_group)

    def _digest(self, plan: Plan) -> str:
        digest = hashlib.sha256(json.dumps([asdict(plan), asdict(self._corpus.notation)]).encode())
        for name in sorted({*self._used(), *self._named}):
            digest.update(self._groups(name).tobytes())
            if name in self._corpus.columns:
                digest.update(self._corpus.column(name).numbers().tobytes())
        return digest.hexdigest()


def _names_a_judgement(title: str) -> bool:
    """`question` may hold the question that was answered, but `is_question` is an annotation."""
    words = set(words_of_title(title))
    is_a_kind_of_text = words <= {"question", "request", "statement", "complaint"}
    return bool(words & (_ANNOTATING | _JUDGEMENTS)) and not (is_a_kind_of_text or names_things(title))


def _are_alike(one: Array, other: Array) -> bool:
    counts = {len(distinct(each)) for each in (one, other)}
    return len(counts) == 1 and len(Pools(one + 1).parted_by(other + 1)) in counts
