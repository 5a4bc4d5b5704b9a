"""One outcome of a design, made ready once, so that a test costs only as much as its sides are large."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.units import AT_ALL, SURELY, is_constant_in, p_of_groups
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.statistics.controls import Control, Grouping
from polite_tui.analysis.statistics.mixed import (
    FEWEST_TO_MEASURE,
    NO_SPREAD,
    Levels,
    MixedModel,
    Residuals,
    fit_levels,
)
from polite_tui.analysis.statistics.permutation import coarse_levels
from polite_tui.analysis.statistics.sets import Summands, sets_of_sorted

if TYPE_CHECKING:
    from polite_tui.analysis.statistics.design import Design

_MOST_SOLVED, _MOST_HELD = 600, 2500
"""Beside the largest grouping, so many levels are solved for. A grouping with more only widens intervals."""
_STRONG = 2
"""Comparing within groups must be this many times worth the information that it gives up."""


class Fit:
    """This is what one model leaves of the outcome."""

    def __init__(self, outcome: "Outcome", model: MixedModel) -> None:
        self.model = model
        residuals, predicted = map(model.residuals, (outcome.values, outcome.predicted))
        self.residuals = Residuals(outcome.values, residuals, model, outcome.watched)
        # A label's variance follows from its chance, which differs from unit to unit only under controls.
        chance = (outcome.raw - outcome.scale * residuals).clip(0, 1)
        variance = chance * (1 - chance) * (np.ptp(chance) >= NO_SPREAD) / outcome.scale**2
        self.summands = Summands(np.column_stack([variance, predicted, predicted**2, residuals * predicted]))
        """The columns are a label's variance, and three moments of the prediction from the words."""
        self.steps, step_of = coarse_levels(residuals, outcome.is_binary)
        self.in_step = Summands(sets_of_sorted(step_of, np.arange(len(residuals) + 1), len(self.steps)))


class Outcome:
    def __init__(self, design: "Design", number: int) -> None:
        self._design, self.label = design, design.labels[number]
        self.raw = raw = design.values[:, number]
        self.is_binary = self.label != NO_LABEL and bool(((raw == 0) | (raw == 1)).all())
        self.scale, self.range = raw.std() or 1.0, np.ptp(raw)
        # Standardised, so that sums of squares lose no digits and thresholds suit any scale.
        self.values = (raw - raw.mean()) / self.scale
        self.predicted = (design.predicted[:, number] - raw.mean()) / self.scale
        self.moments = Summands(np.column_stack([raw, self.values, self.values**2]))
        p_of = {
            each: p_of_groups(raw[:, None], each.of_unit) if each.kind == "found" else 0
            for each in design.groupings
        }
        self.groupings = [each for each, p in p_of.items() if p < AT_ALL]
        in_model = _solvable(self.groupings, raw)
        self.watched = [each for each in self.groupings if p_of[each] < SURELY or each not in in_model]
        """The variance that these add is also measured for each pair, with no trust in the model."""
        self._terms_of = cache(lambda control: control.terms(design.unit_of, design.is_pooled))
        self.levels = fit_levels(self._terms(design.controls), in_model, self.values)
        self.within = [each.grouping for each in self.levels if _is_strong(each)]
        """The groups of these differ so much that a wording is compared within them where it can be."""
        self.fit = cache(self._fit)

    @cached_property
    def makes_up_length(self) -> bool:
        """In texts made from frames, having a wording may be most of what makes one longer."""
        length = [each for each in self._design.controls if each.kind == "length"]
        return bool(MixedModel(self._terms(length)).residuals(self.values).var() < self.values.var() / 2)

    def model(self, controls: Sequence[Control], *, within: bool = False, held: bool = True) -> MixedModel:
        levels = [
            Levels(grouping, 0.0 if within and grouping in self.within else penalty)
            for grouping, penalty in self.levels
            if held or grouping.kind != "held"
        ]
        return MixedModel(self._terms(controls), levels)

    def _fit(self, controls: tuple[Control, ...], within: bool) -> Fit:
        return Fit(self, self.model(controls, within=within))

    def _terms(self, controls: Sequence[Control]) -> Any:
        constant = sparse.csr_matrix(np.ones((self._design.units, 1)))
        return sparse.hstack([constant, *map(self._terms_of, controls)], format="csr")


def _solvable(groupings: list[Grouping], values: Array) -> list[Grouping]:
    """Choose the groupings that get levels. The one that is to be absorbed comes first."""
    with_levels = [each for each in groupings if _takes_levels(each, values)]
    if not with_levels:
        return []
    first = max(with_levels, key=lambda each: (each.kind == "held" and each.count > _MOST_SOLVED, each.count))
    chosen, solved = [first], 0
    for each in sorted(with_levels, key=lambda each: each.count):
        if each is not first and (each.kind == "held" or solved + each.count <= _MOST_SOLVED):
            chosen.append(each)
            solved += each.count
    if solved > _MOST_HELD:
        raise CorpusError(
            f"The controls {first.name!r} and {chosen[-1].name!r} both have thousands of values. "
            "Give one of them as --grouping instead."
        )
    return chosen


def _takes_levels(grouping: Grouping, values: Array) -> bool:
    """Where most people took part once, levels would let the few who came back decide every effect."""
    if grouping.kind not in ("named", "found"):
        return grouping.kind == "held"
    return bool(grouping.has_company.mean() >= 0.5) and not is_constant_in(values, grouping.of_unit)


def _is_strong(levels: Levels) -> bool:
    grouping = levels.grouping
    others_in_a_group = len(grouping.of_unit) / grouping.count - 1
    return others_in_a_group >= _STRONG * levels.penalty and grouping.worth >= FEWEST_TO_MEASURE
