"""A query's rate and its effect over time, as two panels of an SVG figure."""

import math
from collections.abc import Callable, Sequence

from polite_tui.analysis.cues.query import cure_for
from polite_tui.analysis.errors import PoliteError
from polite_tui.export.figures import FAINT, INK, LINE, SIZE, SOFT, WIDTH, Canvas, round_up
from polite_tui.present.contrast_wording import Units, differing
from polite_tui.present.wording import joined, percent
from polite_tui.questions.effects import by_group, p_differs
from polite_tui.questions.search import Search

_LEFT, _HEIGHT = 26, 56
_Point = tuple[float, tuple[float, float]] | None


def trend_figure(found: Search, column: str) -> str:
    steps, whole = found.steps, found.contrast
    if not found.uses:
        raise PoliteError(f"“{found.query}” finds nothing in {steps.corpus.title}. {cure_for(found.query)}")
    groups = by_group(found, column)
    canvas, names = Canvas(f"{found.query} by {column}"), [each.value for each in groups]
    canvas.paragraph(2, WIDTH, f"Share of {steps.unit_noun} with “{found.query}”", bold=True)
    _panel(canvas, names, [(each.rate, each.rate_interval) for each in groups], percent)
    key = f"By {column}, with 95% intervals."
    if whole and any(each.contrast for each in groups):
        outcome = f"points {whole.share_of}" if whole.share_of else "mean score"
        canvas.paragraph(2, WIDTH, f"Its effect, in {outcome}", bold=True)
        effects = [
            (each.contrast.effect, each.contrast.interval) if each.contrast else None for each in groups
        ]
        _panel(canvas, names, effects, lambda value: Units.of(steps.corpus).difference(whole, value))
        if allowed := [*whole.controls, *(name for name in whole.grouped_by if name != column)]:
            key += f" The effect allows for {joined(allowed)}."
        key += f" A gap has too few {steps.unit_noun} to test." * (None in effects)
        key += f" Between them, {differing(p_differs(groups))}."
    canvas.paragraph(2, WIDTH, key, SOFT)
    return canvas.finish()


def _panel(canvas: Canvas, names: list[str], points: Sequence[_Point], write: Callable[[float], str]) -> None:
    bounds = [bound for point in points if point for bound in point[1]]
    low, high = (
        math.copysign(round_up(abs(end)), end) if end else 0.0 for end in (min(0, *bounds), max(0, *bounds))
    )
    top, step = canvas.top + 5, (WIDTH - _LEFT - 2) / len(points)

    def height(value: float) -> float:
        return top + _HEIGHT * (high - value) / (high - low)

    for tick in dict.fromkeys((0, low, high)):
        canvas.line(_LEFT, height(tick), WIDTH - 2, height(tick), FAINT if tick else SOFT)
        if not tick or abs(height(tick) - height(0)) > SIZE:
            canvas.text(_LEFT - 3, height(tick) - 4.5, write(tick) if tick else "0", SOFT, text_anchor="end")
    free: float = 0
    for number, (name, point) in enumerate(zip(names, points, strict=True)):
        x, half = _LEFT + (number + 0.5) * step, len(name) * SIZE / 3.6
        if point:
            canvas.line(x, height(point[1][0]), x, height(point[1][1]), INK, 0.8)
            canvas.add("circle", cx=x, cy=height(point[0]), r=1.5, fill=INK)
        if x - half >= free and x + half <= WIDTH:
            canvas.line(x, top + _HEIGHT, x, top + _HEIGHT + 2, SOFT)
            canvas.text(x, top + _HEIGHT + 2, name, SOFT, text_anchor="middle")
            free = x + half + 4
    canvas.top = top + _HEIGHT + LINE + 6
