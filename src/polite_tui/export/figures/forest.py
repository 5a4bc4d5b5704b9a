"""Contrasts as a forest plot: each one's difference and its 95% interval."""

import math
from collections.abc import Sequence

from polite_tui.analysis.corpus.labels import Labels
from polite_tui.export.figures.canvas import INK, LINE, SOFT, WIDTH, Canvas, fills
from polite_tui.present.contrast_wording import Units
from polite_tui.study.contrasts import Contrast

USUAL_ROWS = 12
_NAMES_END, _MIDDLE, _HALF = 118, 157, 35


def forest_plot(
    contrasts: Sequence[Contrast], labels: Labels, units: Units, grey: bool = False, more: int = 0
) -> str:
    """There must be a contrast, and all must be of the same outcome. `more` counts those left out."""
    canvas, colours = (
        Canvas("Differences with their 95% intervals"),
        {} if grey else fills(labels.names, False),
    )
    reach = _round_up(
        max(abs(bound) for each in contrasts for bound in (*each.tested.interval, each.tested.effect))
    )

    def place(value: float) -> float:
        return _MIDDLE + _HALF * value / reach

    for contrast in contrasts:
        first_line, a, b = canvas.top, contrast.a, contrast.b
        of_label = f", in {contrast.label}" if len(labels) > 2 else ""
        canvas.paragraph(2, _NAMES_END, f"{a.wording} ({a.n:,})", bold=True)
        canvas.paragraph(2, _NAMES_END, f"against {b.wording} ({b.n:,}){of_label}", SOFT)
        middle, colour = (first_line + canvas.top) / 2, colours.get(contrast.lean or "", INK)
        low, high = map(place, contrast.tested.interval)
        canvas.line(_MIDDLE, first_line - 2, _MIDDLE, canvas.top + 2, SOFT)
        canvas.line(low, middle, high, middle, colour, 1.1)
        inside = colour if contrast.confirmed else "white"
        canvas.add("circle", cx=place(contrast.tested.effect), cy=middle, r=2.1, fill=inside, stroke=colour)
        canvas.text(
            WIDTH - 2, middle - 4.5, units.difference(contrast, contrast.tested.effect), text_anchor="end"
        )
        canvas.top += 4
    _axis(canvas, contrasts[0], units, reach)
    canvas.paragraph(
        2, WIDTH, _key(contrasts, labels) + (f" {more:,} more are not shown." if more else ""), SOFT
    )
    return canvas.finish()


def _axis(canvas: Canvas, contrast: Contrast, units: Units, reach: float) -> None:
    canvas.line(_MIDDLE - _HALF, canvas.top - 2, _MIDDLE + _HALF, canvas.top - 2, SOFT)
    for side in (-1, 0, 1):
        x = _MIDDLE + side * _HALF
        canvas.line(x, canvas.top - 2, x, canvas.top + 0.5, SOFT)
        tick = units.difference(contrast, side * reach) if side else "0"
        canvas.text(x, canvas.top + 1, tick, SOFT, text_anchor="middle")
    canvas.top += LINE + 4


def _key(contrasts: Sequence[Contrast], labels: Labels) -> str:
    measure = "mean score" if contrasts[0].share_of is None else "points"
    side = f"; right of 0 is more {labels.names[1]}" if len(labels) == 2 else ""
    dots = "" if all(each.confirmed for each in contrasts) else " A hollow dot is not confirmed."
    controls = f", controlled for {', '.join(contrasts[0].controls)}" if contrasts[0].controls else ""
    counted = f"{contrasts[0].unit.capitalize()}s"
    return f"Difference in {measure}{controls}, with its 95% interval{side}. {counted} in brackets.{dots}"


def _round_up(value: float) -> float:
    step = 10.0 ** math.floor(math.log10(value or 1)) / 2
    return max(math.ceil(value / step), 1) * step
