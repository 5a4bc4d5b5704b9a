"""Seeded designs with no true difference, which the tests and the calibration benchmark share."""

from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.pools import Pools
from polite_tui.analysis.statistics.contrast import contrast
from polite_tui.analysis.statistics.controls import Control, Grouping
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.sets import Pairs, sets_of_units


@dataclass
class Draw:
    values: np.ndarray
    on_first: np.ndarray
    speaker_of: np.ndarray | None = None
    control: Control | None = None
    label: int = NO_LABEL

    def tested(self, effect=0.0):
        rows, values = np.arange(len(self.values)), (self.values + effect * self.on_first)[:, None]
        design = Design(
            pools=Pools(rows),
            unit_of=rows,
            text_of=rows,
            labels=np.array([self.label]),
            values=values,
            predicted=np.zeros_like(values),
            groupings=() if self.speaker_of is None else (Grouping("speaker", self.speaker_of),),
            controls=() if self.control is None else (self.control,),
        )
        sets = sets_of_units([rows[self.on_first], rows[~self.on_first]], len(rows))
        return contrast(Pairs.apart(sets[0], sets[1]), design)


def speakers(first, second, mixed=False):
    """Each side has (speakers, texts by each), and speakers explain 30% of the variance."""

    def draw(rng):
        speaker_of = np.repeat(
            np.arange(first[0] + second[0]), [first[1]] * first[0] + [second[1]] * second[0]
        )
        levels = rng.normal(0, 0.3**0.5, first[0] + second[0])
        values = levels[speaker_of] + rng.normal(0, 0.7**0.5, len(speaker_of))
        on_first = rng.random(len(values)) < 0.3 if mixed else speaker_of < first[0]
        return Draw(values, on_first, speaker_of)

    return draw


def unequal_spread(rng):
    on_first = np.arange(3030) < 30
    return Draw(rng.normal(size=3030) * (1 + on_first), on_first)


def goes_with_length(rng):
    """Longer texts score higher (r = 0.3), and are likelier to have the wording."""
    lengths = np.ceil(rng.lognormal(2.8, 0.5, 2000))
    values = 0.3 * (lengths - lengths.mean()) / lengths.std() + rng.normal(0, 0.91**0.5, 2000)
    return Draw(values, rng.random(2000) < lengths / 150, control=Control("length", "length", lengths))


def goes_with_file(rng, as_labels=False):
    file_of = np.arange(2000) % 2
    values = (rng.random(2000) < 0.05 + 0.4 * file_of) * 1.0 if as_labels else rng.normal(0.6 * file_of)
    on_first = rng.random(2000) < 0.01 + 0.08 * file_of
    return Draw(
        values, on_first, control=Control("file", "terms", file_of), label=1 if as_labels else NO_LABEL
    )


DESIGNS = {
    "100 speakers × 2 texts against 1 × 600": speakers((100, 2), (1, 600)),
    "30 × 2 against 2 × 400": speakers((30, 2), (2, 400)),
    "30 × 2 against 8 × 100": speakers((30, 2), (8, 100)),
    "6 × 30 against 6 × 30": speakers((6, 30), (6, 30)),
    "40 × 20, each speaker on both sides": speakers((20, 20), (20, 20), mixed=True),
    "30 texts with twice the spread against 3,000": unequal_spread,
    "The score goes with length, which is controlled": goes_with_length,
    "The score goes with the file, which is controlled": goes_with_file,
    "The label goes with the file, which is controlled": lambda rng: goes_with_file(rng, as_labels=True),
}


def rates(design, runs, effect=0.0):
    """Give the share of runs with p ≤ 0.05, and the share whose 95% interval covers the true effect."""
    rng, found, covered = np.random.default_rng(0), 0, 0
    for _ in range(runs):
        draw = design(rng)
        figures = draw.tested(effect)
        low, high = figures.interval[0]
        found += figures.p[0] <= 0.05
        covered += low <= effect <= high
    return found / runs, covered / runs
