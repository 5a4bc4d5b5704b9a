"""The orders in which contrasts can be listed."""

import math
from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import Literal

from polite_tui.study.contrasts import Contrast

ContrastOrder = Literal["evidence", "effect", "texts", "word"]

# Figures are rounded, so that rows that differ only by the processor's rounding keep their order.
_KEYS: dict[ContrastOrder, Callable[[Contrast], float | str]] = {
    "effect": lambda contrast: -round(abs(contrast.effect), 6),
    "texts": lambda contrast: -min(contrast.a.n, contrast.b.n),
    "word": lambda contrast: contrast.word or "",
}


def in_order(contrasts: Iterable[Contrast], order: ContrastOrder) -> list[Contrast]:
    """The confirmed come first in any order, and ties go by the evidence."""
    surest_first = sorted(contrasts, key=lambda contrast: round(math.log(contrast.p + 1e-300), 3))
    confirmed = _true_names_first([contrast for contrast in surest_first if contrast.confirmed])
    others = [contrast for contrast in surest_first if not contrast.confirmed]
    if order == "evidence":
        return confirmed + others
    return sorted(confirmed, key=_KEYS[order]) + sorted(others, key=_KEYS[order])


def _true_names_first(contrasts: list[Contrast]) -> list[Contrast]:
    """Single words take every third place. They have the most texts, and would crowd out the rest."""
    words = [each for each in contrasts if not each.b.selection.words]
    by_unnamed_sides: list[list[Contrast]] = [[], [], []]
    for each in contrasts:
        if each.b.selection.words:
            by_unnamed_sides[(each.a.query is None) + (each.b.query is None)].append(each)
    named, half_named, unnamed = by_unnamed_sides
    in_turn = [each for three in zip_longest(named[0::2], words, named[1::2]) for each in three if each]
    return in_turn + half_named + unnamed
