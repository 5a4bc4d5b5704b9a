"""Contrasts or an overview as a forest plot: each one's difference and its 95% interval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from polite_tui.analysis.corpus.labels import Labels
from polite_tui.export.figures.canvas import INK, LINE, SOFT, WIDTH, Canvas, fills
from polite_tui.present.contrast_wording import Measured, Units
from polite_tui.present.overview_wording import headline
from polite_tui.study.contrasts import Contrast
from polite_tui.study.overview import Overview

USUAL_ROWS = 12
_NAMES_END, _MIDDLE, _HALF = 118, 157, 35


@dataclass(frozen=True)
class _Line:
    title: str
    subtitle: str
    measured: Measured
    is_filled: bool = True


def forest_plot(
    contrasts: Sequence[Contrast], labels: Labels, units: Units, grey: bool = False, more: int = 0
) -> str:
    """There must be a contrast, and all must be of the same outcome. `more` counts those left out."""
    lines = []
    for each in contrasts:
        of_label = f", in {each.label}" if len(labels) > 2 else ""
        against = f"against {each.b.wording} ({each.b.n:,}){of_label}"
        lines.append(_Line(f"{each.a.wording} ({each.a.n:,})", against, each, each.confirmed))
    key = _key(contrasts[0], contrasts[0].unit, contrasts[0].controls + contrasts[0].grouped_by, labels)
    if not all(each.confirmed for each in contrasts):
        key += " A hollow dot is not confirmed."
    if more:
        key += f" {more:,} more are not shown."
    return _plot(lines, key, labels, units, grey)


def overview_plot(overview: Overview, grey: bool = False) -> str:
    """The overview must have a row."""
    corpus, design = overview.scanned.corpus, overview.scanned.design
    has_many_labels = corpus.scores is None and len(corpus.labels) > 2
    lines = [
        _Line(f"{row.wording} ({row.n:,})", f"in {row.label}" if has_many_labels else "", row)
        for row in overview.rows
    ]
    controls = ["the other rows", *design.held_constant, *design.grouped_by]
    key = _key(overview.rows[0], design.unit, controls, corpus.labels)
    key += f" The intervals ignore how the rows were chosen. {headline(overview)}."
    return _plot(lines, key, corpus.labels, Units.of(corpus), grey)


def _plot(lines: list[_Line], key: str, labels: Labels, units: Units, grey: bool) -> str:
    canvas, colours = (
        Canvas("Differences with their 95% intervals"),
        {} if grey else fills(labels.names, False),
    )
    estimates = [line.measured for line in lines]
    reach = _round_up(max(abs(bound) for each in estimates for bound in (*each.interval, each.effect)))

    def place(value: float) -> float:
        return _MIDDLE + _HALF * value / reach

    for line, estimate in zip(lines, estimates, strict=True):
        first_line = canvas.top
        canvas.paragraph(2, _NAMES_END, line.title, bold=True)
        if line.subtitle:
            canvas.paragraph(2, _NAMES_END, line.subtitle, SOFT)
        middle, colour = (first_line + canvas.top) / 2, colours.get(line.measured.lean or "", INK)
        low, high = map(place, estimate.interval)
        canvas.line(_MIDDLE, first_line - 2, _MIDDLE, canvas.top + 2, SOFT)
        canvas.line(low, middle, high, middle, colour, 1.1)
        inside = colour if line.is_filled else "white"
        canvas.add("circle", cx=place(estimate.effect), cy=middle, r=2.1, fill=inside, stroke=colour)
        canvas.text(
            WIDTH - 2, middle - 4.5, units.difference(line.measured, estimate.effect), text_anchor="end"
        )
        canvas.top += 4
    _axis(canvas, lines[0].measured, units, reach)
    canvas.paragraph(2, WIDTH, key, SOFT)
    return canvas.finish()


def _axis(canvas: Canvas, contrast: Measured, units: Units, reach: float) -> None:
    canvas.line(_MIDDLE - _HALF, canvas.top - 2, _MIDDLE + _HALF, canvas.top - 2, SOFT)
    for side in (-1, 0, 1):
        x = _MIDDLE + side * _HALF
        canvas.line(x, canvas.top - 2, x, canvas.top + 0.5, SOFT)
        tick = units.difference(contrast, side * reach) if side else "0"
        canvas.text(x, canvas.top + 1, tick, SOFT, text_anchor="middle")
    canvas.top += LINE + 4


def _key(first: Measured, unit: str, controls: Sequence[str], labels: Labels) -> str:
    measure = "mean score" if first.share_of is None else "points"
    is_named = len(labels) == 2 and (first.share_of is not None or labels.is_politeness)
    side = f"; right of 0 is more {labels.names[1]}" if is_named else ""
    given = f", allowing for {', '.join(controls)}" if controls else ""
    return f"Difference in {measure}{given}, with its 95% interval{side}. {unit.capitalize()}s in brackets."


def _round_up(value: float) -> float:
    step = 10.0 ** math.floor(math.log10(value or 1)) / 2
    return max(math.ceil(value / step), 1) * step
