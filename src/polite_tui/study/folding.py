"""Contrasts that say the same of nearly the same texts, such as `thanks`, `for` and `thanks for`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from polite_tui.study.contrasts import Contrast
from polite_tui.study.corpora import ScannedCorpus
from polite_tui.study.findings import ContrastFilter
from polite_tui.study.ordering import ContrastOrder, in_order
from polite_tui.study.sides import sides_of

SAME_TEXTS = 0.5
"""Two sides are alike if they share this much of the texts that either has."""


@dataclass(frozen=True, eq=False)
class FoldedRow:
    contrast: Contrast
    echoes: list[Contrast] = field(default_factory=list)


class Folding:
    """Overlaps are found once, so that folding is quick under any filter. Only confirmed rows fold."""

    def __init__(self, scanned: ScannedCorpus, contrasts: Sequence[Contrast]) -> None:
        self.contrasts = contrasts
        """The confirmed ones come first."""
        self._like = _find_likes(scanned, [contrast for contrast in contrasts if contrast.confirmed])

    def folded(self, wanted: ContrastFilter, order: ContrastOrder = "evidence") -> list[FoldedRow]:
        """Each row joins the earliest row that it is like."""
        rows: list[FoldedRow] = []
        place_of: dict[int, int] = {}
        number_of = {id(contrast): number for number, contrast in enumerate(self.contrasts)}
        for contrast in in_order(filter(wanted.passes, self.contrasts), order):
            number = number_of[id(contrast)]
            if places := [place_of[other] for other in self._like.get(number, ()) if other in place_of]:
                rows[min(places)].echoes.append(contrast)
            else:
                place_of[number] = len(rows)
                rows.append(FoldedRow(contrast))
        return rows


def _find_likes(scanned: ScannedCorpus, contrasts: list[Contrast]) -> dict[int, set[int]]:
    from polite_tui.analysis.statistics.sets import sets_of_units, sizes_of

    if not contrasts:
        return {}
    units = [
        scanned.design.unit_of[side.rows] for contrast in contrasts for side in sides_of(scanned, contrast)
    ]
    sets = sets_of_units(units, scanned.design.units)
    firsts, seconds = sets[0::2], sets[1::2]
    like: dict[int, set[int]] = {number: set() for number in range(len(contrasts))}
    # Second sides are never compared with each other: most are just the word's remaining uses.
    for others, is_second in ((firsts, False), (seconds, True)):
        shared = (firsts @ others.T).tocoo()
        either = sizes_of(firsts)[shared.row] + sizes_of(others)[shared.col] - shared.data
        close = shared.data >= SAME_TEXTS * either
        for one, other in zip(shared.row[close].tolist(), shared.col[close].tolist(), strict=True):
            if _agree(contrasts[one], contrasts[other], is_second):
                like[one].add(other)
                like[other].add(one)
    return like


def _agree(one: Contrast, other: Contrast, other_is_second: bool) -> bool:
    """Say whether two sides with the same texts stand out in the same way."""
    if other_is_second and other.kind != "sense":
        return False
    if one.label != other.label:
        return True  # More of one label is less of another.
    same_sign = (one.effect > 0) == (other.effect > 0)
    return same_sign != other_is_second
