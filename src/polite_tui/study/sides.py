"""Who is on each side of a contrast. Its figures and its sentences both come from here."""

from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.statistics.comparison import Comparison
from polite_tui.analysis.statistics.units import NO_UNIT
from polite_tui.study.contrasts import Contrast
from polite_tui.study.corpora import BuiltCorpus, ScannedCorpus
from polite_tui.study.selection import Selection


@dataclass(frozen=True, eq=False)
class Sides:
    comparison: Comparison
    """It tells apart the copies of a text that the selections tell apart."""
    found: tuple[Uses, Uses]
    """These are all the uses of each selection."""
    counted: tuple[Uses, Uses]
    """Each side has one use for each unit that counts on it."""

    @classmethod
    def between(
        cls, scanned: ScannedCorpus, first: Selection, second: Selection, *, needs_outcome: bool = True
    ) -> "Sides":
        """A unit on both sides is left out, unless one side lies within the other, and so keeps its units."""
        comparison, found = scanned.comparison, (first.uses(scanned), second.uses(scanned))
        if BuiltCorpus in (first.needs(scanned), second.needs(scanned)):  # Trees place only the sample.
            found = scanned.sample.keep(found[0]), scanned.sample.keep(found[1])
        for selection, uses in zip((first, second), found, strict=True):
            if (part_of := selection.parts(scanned, uses)) is not None:
                comparison = comparison.parted_by(scanned.as_read, part_of)
        unit_of = comparison.unit_of if needs_outcome else comparison.pools.of_row
        ours, theirs = found
        if comparison.is_pooled:  # Or each participant would be shown by their greeting.
            ours, theirs = _to_read(ours, first), _to_read(theirs, second)
        ours, theirs = _once_a_unit(ours, unit_of), _once_a_unit(theirs, unit_of)
        only_ours = ours[~np.isin(unit_of[ours.rows], unit_of[theirs.rows])]
        only_theirs = theirs[~np.isin(unit_of[theirs.rows], unit_of[ours.rows])]
        counted = (only_ours, only_theirs or theirs) if only_ours else (ours, only_theirs)
        return cls(comparison, found, counted)


def sides_of(scanned: ScannedCorpus, contrast: Contrast) -> tuple[Uses, Uses]:
    """Give each side's sentences. Of a contrast in a rate, these are the ones that have what is counted."""
    first, second, rate_of = contrast.a.selection, contrast.b.selection, contrast.rate_of
    sides = Sides.between(scanned, first, second, needs_outcome=rate_of is None)
    ours, theirs = sides.counted
    if rate_of:
        hits, pool_of = rate_of.uses(scanned), sides.comparison.pools.of_row
        ours, theirs = (
            _once_a_unit(hits[np.isin(pool_of[hits.rows], pool_of[side.rows])], pool_of)
            for side in sides.counted
        )
    return _to_read(ours, first), _to_read(theirs, second)


def _once_a_unit(uses: Uses, unit_of: Array) -> Uses:
    units, first = np.unique(unit_of[uses.rows], return_index=True)
    return uses[np.sort(first[units != NO_UNIT])]


def _to_read(uses: Uses, selection: Selection) -> Uses:
    if selection.IS_RANKED:
        return uses
    # Sorted by text first, so that the sample does not depend on the order of the file.
    by_text = np.argsort(uses.analysed_rows, kind="stable")
    return uses[np.random.default_rng(0).permutation(by_text)]
