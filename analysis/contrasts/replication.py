"""The first corpus's contrasts, measured again in a second."""

from dataclasses import replace

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.statistics.contrast import contrast
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.figures import Figures
from polite_tui.analysis.statistics.sets import Pairs


def matching_outcomes(ours: Corpus, own: Design, theirs: Corpus, other: Design) -> dict[int, int]:
    """Map the label of each of our outcomes to the number of the outcome that means the same there."""
    offered = [_high_end(theirs, label) for label in other.labels.tolist()]
    runs_the_other_way = _high_end(ours, NO_LABEL) == theirs.labels.names[0].casefold()
    matches = {}
    for label in own.labels.tolist():
        if _high_end(ours, label) in offered:
            matches[label] = offered.index(_high_end(ours, label))
        elif ours.labels.polar and theirs.labels.polar and not runs_the_other_way:
            matches[label] = 0
        else:
            raise CorpusError(
                f"{theirs.name} has the labels {', '.join(theirs.labels.names)}, but {ours.name} has "
                f"{', '.join(ours.labels.names)}. --cross needs the same labels."
            )
    return matches


def replicate(
    label_of: Array, pairs: Pairs, other: Design, matches: dict[int, int], own_words: Array | None = None
) -> Figures:
    """`label_of` and `pairs` have an entry for each of our rows. One with an empty side gets no figures."""
    has_both_sides = pairs.sizes.min(axis=1) > 0
    parts = []
    for label, outcome in matches.items():
        rows = np.flatnonzero(has_both_sides & (label_of == label))
        own = None if own_words is None else own_words[rows][:, [outcome]]
        parts.append(replace(contrast(pairs[rows], other.only(outcome), own), pair=rows))
    return Figures.joined(parts)


def _high_end(corpus: Corpus, label: int) -> str:
    """A score's high end is the second label."""
    return corpus.labels.names[1 if label == NO_LABEL else label].casefold()
