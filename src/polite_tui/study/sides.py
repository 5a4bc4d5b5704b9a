"""Who is on each side of a contrast. Its figures and its sentences both come from here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array, first_places, marked, stable_order
from polite_tui.analysis.corpus.units import NO_UNIT
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.statistics.design import Design
from polite_tui.study.contrasts import Contrast
from polite_tui.study.corpora import BuiltCorpus, ScannedCorpus
from polite_tui.study.selection import Everything, Selection


@dataclass(frozen=True, eq=False)
class Sides:
    design: Design
    """It tells apart the copies of a text that the selections tell apart."""
    found: tuple[Uses, Uses]
    """These are all the uses of each selection."""
    selections: tuple[Selection, Selection]
    unit_of: Array
    has_use: tuple[Array, Array]
    """These say of each unit whether each selection has a use in it."""

    @classmethod
    def between(
        cls, scanned: ScannedCorpus, first: Selection, second: Selection, *, needs_outcome: bool = True
    ) -> "Sides":
        found = first.uses(scanned), second.uses(scanned)
        design = scanned.design.about(
            scanned.as_read, sorted({*first.about(scanned), *second.about(scanned)})
        )
        if BuiltCorpus in (first.needs(scanned), second.needs(scanned)):  # Trees place only the sample.
            found = scanned.sample.keep(found[0]), scanned.sample.keep(found[1])
        for selection, uses in zip((first, second), found, strict=True):
            if (part_of := selection.parts(scanned, uses)) is not None:
                design = design.parted_by(scanned.as_read, part_of)
        unit_of, units = design.unit_of, design.units
        if not needs_outcome:
            unit_of, units = design.pools.of_row, len(design.pools)

        def has_use(selection: Selection, uses: Uses) -> Array:
            if selection == Everything() and len(uses) == len(unit_of):
                return np.ones(units, bool)
            return marked(unit_of.take(uses.rows), units)

        return cls(
            design, found, (first, second), unit_of, (has_use(first, found[0]), has_use(second, found[1]))
        )

    @cached_property
    def is_counted(self) -> tuple[Array, Array]:
        """Say of each unit whether it counts on each side.

        A unit on both sides is left out, unless one side lies within the other, and so keeps its units.
        """
        ours, theirs = self.has_use
        only_ours, only_theirs = ours & ~theirs, theirs & ~ours
        if not only_ours.any():
            return ours, only_theirs
        return only_ours, only_theirs if only_theirs.any() else theirs

    def counted(self, side: int) -> Uses:
        """Give one use for each unit that counts on a side."""
        uses = self.found[side]
        if self.design.is_pooled:  # Or each participant would be shown by their greeting.
            uses = _to_read(uses, self.selections[side])
        uses = _once_a_unit(uses, self.unit_of)
        return uses[self.is_counted[side][self.unit_of[uses.rows]]]


def sides_of(scanned: ScannedCorpus, contrast: Contrast) -> tuple[Uses, Uses]:
    """Give each side's sentences. Of a contrast in a rate, these are the ones that have what is counted."""
    first, second, rate_of = contrast.a.selection, contrast.b.selection, contrast.rate_of
    sides = Sides.between(scanned, first, second, needs_outcome=rate_of is None)
    if rate_of is None:
        ours, theirs = sides.counted(0), sides.counted(1)
    else:
        hits, pool_of = rate_of.uses(scanned), sides.design.pools.of_row
        ours, theirs = (_once_a_unit(hits[side[pool_of[hits.rows]]], pool_of) for side in sides.is_counted)
    return _to_read(ours, first), _to_read(theirs, second)


def _once_a_unit(uses: Uses, unit_of: Array) -> Uses:
    units = unit_of[uses.rows]
    is_first = first_places(units, len(unit_of) + 1)[units] == np.arange(len(units))
    return uses[is_first & (units != NO_UNIT)]


def _to_read(uses: Uses, selection: Selection) -> Uses:
    if selection.IS_RANKED:
        return uses
    # Sorted by text first, so that the sample does not depend on the order of the file.
    by_text = stable_order(uses.analysed_rows)
    return uses[np.random.default_rng(0).permutation(by_text)]
