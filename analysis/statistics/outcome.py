"""One outcome of a comparison, made ready once, so that a test costs only as much as its sides are large."""

from typing import TYPE_CHECKING

import numpy as np

from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.statistics.permutation import levels_of
from polite_tui.analysis.statistics.sets import Summands, sets_of_sorted
from polite_tui.analysis.statistics.spread import NO_SPREAD, Variable

if TYPE_CHECKING:
    from polite_tui.analysis.statistics.comparison import Comparison

_MOST_DENSE_LEVELS = 2


class Outcome:
    def __init__(self, comparison: "Comparison", number: int) -> None:
        raw = comparison.values[:, number]
        self.label = comparison.labels[number]
        self.is_binary = self.label != NO_LABEL and bool(((raw == 0) | (raw == 1)).all())
        self.scale, self.range = raw.std() or 1.0, np.ptp(raw)
        # Standardised, so that sums of squares lose no digits and thresholds suit any scale.
        values, predicted = (
            (each - raw.mean()) / self.scale for each in (raw, comparison.predicted[:, number])
        )
        self.plain = Variable(values, comparison.clusterings)
        self.tested = self.plain
        """This is what the controls leave of the outcome."""
        if comparison.controls:
            values, predicted = map(comparison.regression.residuals, (values, predicted))
            self.tested = Variable(values, comparison.clusterings)

        # A label's variance follows from its chance, which differs from unit to unit only under controls.
        chance = raw - self.scale * values
        variance = chance.clip(0, 1) * (1 - chance.clip(0, 1)) * (np.ptp(chance) >= NO_SPREAD)
        self.summands = Summands(
            np.column_stack([raw, variance, predicted, predicted**2, values * predicted])
        )
        """The columns are the outcome, a label's variance, and three moments of the prediction."""
        self.levels, level_of = levels_of(values)
        in_level = sets_of_sorted(level_of, np.arange(len(values) + 1), len(self.levels))
        self.in_level = Summands(in_level if len(self.levels) > _MOST_DENSE_LEVELS else in_level.toarray())
