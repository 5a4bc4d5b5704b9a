"""Whether a cluster's lean holds on texts that its tree never saw. It never feeds a classifier."""

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.statistics.contrast import contrast
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.evidence import FEWEST_TO_TEST, HeldOut
from polite_tui.analysis.statistics.figures import corrected
from polite_tui.analysis.statistics.lean import expected_label
from polite_tui.analysis.statistics.sets import Pairs, sizes_of, text_sets


def weigh_evidence(corpus: Corpus, row_of: Array, node_of: Array, counts: Array, lean_of: Array) -> HeldOut:
    """Set each cluster's held-out texts against all other held-out texts, in the share of its lean.

    `row_of` and `node_of` have an entry for each use, the latter negative where it is in no cluster.
    `counts` and `lean_of` are the nodes' own, from training.
    """
    design = Design.of_held_out(corpus, np.bincount(row_of, minlength=len(corpus.texts)))
    sets = text_sets(node_of, design.unit_of[row_of], len(counts), design.units)
    n, expected = sizes_of(sets), expected_label(counts, lean_of)
    right = np.take_along_axis(sets @ design.values, expected[:, None], axis=1)[:, 0].astype(int)
    # A cluster without a lean makes no claim, so there is nothing to confirm.
    p, design_effect, is_tested = np.ones(len(counts)), np.ones(len(counts)), n >= FEWEST_TO_TEST
    for label in np.unique(lean_of[lean_of != NO_LABEL]).tolist():
        nodes = np.flatnonzero(is_tested & (lean_of == label) & (n < design.units))
        figures = contrast(Pairs.each_against_the_rest(sets[nodes]), design.only(label))
        p[nodes] = np.where(figures.effect > 0, figures.p / (2 - (figures.p == 1)), 1.0)
        design_effect[nodes] = np.maximum(figures.design_effect, 1)
    q = np.full(len(counts), np.nan)
    q[is_tested] = corrected(p[is_tested])
    return HeldOut(n, right, q, design_effect)
