"""Contrasts as rows: both sides in words, and the interval drawn. Wider rows say more."""

from collections.abc import Sequence

import regex
from rich.cells import cell_len
from rich.text import Text

from polite_tui.present import wording
from polite_tui.present.contrast_wording import Measured, Units, side_name
from polite_tui.study.contrasts import Contrast, Side
from polite_tui.tui.draw.palette import Palette
from polite_tui.tui.draw.text import fitted, plain, right

_WIDE_FROM = 104
_REPLICATIONS = {"holds": "✓", "leans": "=", "reverses": "≠"}
_WORD, _WIDE_WORD, _TEXTS, _FIGURE, _Q, _CROSS = 10, 13, 11, 7, 6, 8


class ContrastColumns:
    """One layout for a heading and all the rows under it. `reach` is the effect at the plot's edge."""

    def __init__(self, palette: Palette, units: Units, width: int, reach: float, has_cross: bool) -> None:
        self._palette, self._units, self._reach, self._has_cross = palette, units, reach, has_cross
        self._is_wide = width >= _WIDE_FROM
        self._plot = 19 if self._is_wide else 11
        self._label = palette.mark_width + 1 if len(palette.labels) > 2 else 0
        figures = 1 + self._plot + _FIGURE + self._label + _Q
        if self._is_wide:
            figures += _TEXTS + _FIGURE
        if has_cross:
            figures += _CROSS
        self._word = _WIDE_WORD if self._is_wide else _WORD
        figures += self._word
        self._this = max((width - figures) * 11 // 20, 1)
        self._against = max(width - figures - self._this, 1)

    def heading(self) -> Text:
        ends = plot_heading(self._palette, self._plot)
        figures = [Text(name) for name in ("n", "diff.", "beyond", "q", "there")]
        names = [Text(name) for name in ("  word", "this", "against")]
        return Text.assemble(self._row(names, ends, Text(), *figures), style="dim")

    def row(self, lead: Text, contrast: Contrast, signs: str) -> Text:
        units, palette = self._units, self._palette
        this, against = (_side_name(side, contrast.word) for side in (contrast.a, contrast.b))
        return self._row(
            [Text.assemble(lead, plain(contrast.word or "")), Text.assemble(signs, this), against],
            interval_plot(contrast, contrast.confirmed, palette, self._plot, self._reach),
            palette.mark(contrast.label),
            Text(f"{contrast.a.n:>4} : {contrast.b.n:<4}", "dim"),
            palette.tint(units.difference(contrast, contrast.effect), contrast.lean, "bold"),
            Text(units.difference(contrast, contrast.adjusted)),
            Text(short_q(contrast), "" if contrast.confirmed else "dim"),
            self._there(contrast),
        )

    def _there(self, contrast: Contrast) -> Text:
        if not (contrast.cross and contrast.replication):
            return Text("–", "dim")
        effect = self._units.difference(contrast.cross, contrast.cross.effect)
        return Text(
            f"{_REPLICATIONS[contrast.replication]} {effect}",
            "bold" if contrast.cross.is_sure else "dim",
        )

    def _row(self, names: list[Text], plot: Text, label: Text, *figures: Text) -> Text:
        texts, effect, beyond, q, there = figures
        word, this, against = names
        cells = [fitted(word, self._word - 1), Text(" "), fitted(this, self._this - 1), Text(" ")]
        cells.append(fitted(against, self._against))
        if self._is_wide:
            cells.append(fitted(texts, _TEXTS, "center"))
        cells += [Text(" "), plot, right(effect, _FIGURE), right(label, self._label)]
        if self._is_wide:
            cells.append(right(beyond, _FIGURE))
        cells.append(right(q, _Q))
        if self._has_cross:
            cells.append(right(there, _CROSS))
        return Text.assemble(*cells)


def plot_heading(palette: Palette, width: int) -> Text:
    """Name the two ends of a plot. Where the labels' names do not fit, their marks stand for them."""
    names = palette.labels.names
    low, high = names if len(names) == 2 else ("less", "more")
    if max(cell_len(low), cell_len(high)) > width // 2:
        low, high = (palette.labels.marks.get(name, name) for name in (low, high))
    return fitted(low, width // 2 + 1) + right(high, width // 2)


def interval_plot(contrast: Measured, is_confirmed: bool, palette: Palette, width: int, reach: float) -> Text:
    """Zero is the middle cell. A hollow dot is not confirmed, and an arrow runs off the scale."""
    middle = width // 2
    low, point, high = (round(middle * (1 + value / reach)) for value in _bounds_and_effect(contrast))
    cells = ["━" if low <= cell <= high else " " for cell in range(width)]
    cells[middle] = "┿" if contrast.interval[0] <= 0 <= contrast.interval[1] else "│"
    if low < 0:
        cells[0] = "◄"
    if high >= width:
        cells[-1] = "►"
    if point == middle and is_confirmed:
        point += 1 if contrast.effect > 0 else -1
    cells[min(max(point, 0), width - 1)] = "●" if is_confirmed else "○"
    plot = palette.tint("".join(cells), contrast.lean)
    plot.highlight_words(["│"], "dim default")
    return plot


def reach_of(contrasts: Sequence[Measured]) -> float:
    """All effects fit, and most intervals."""
    return 1.15 * max((abs(contrast.effect) for contrast in contrasts), default=0) or 1


def short_q(contrast: Contrast) -> str:
    if contrast.untested or contrast.q is None:
        return "–"
    return wording.probability(contrast.q).replace("0.", ".").replace("1.000", "1")


def _side_name(side: Side, word: str | None) -> Text:
    """A snippet is no name, so it is set apart."""
    name = standing_out_word(side.wording if side.selection.address else side_name(side), word)
    if side.selection.address and not side.query:
        name.stylize("dim italic")
    return name


def standing_out_word(name: str, word: str | None) -> Text:
    text = plain(name)
    if not word:
        return text
    letter_before = r"(?<!\w)" if word[0].isalnum() else ""
    for match in regex.finditer(rf"(?i){letter_before}{regex.escape(word)}(?![\w'])", text.plain):
        text.stylize("bold", *match.span())
    return text


def _bounds_and_effect(contrast: Measured) -> tuple[float, float, float]:
    return contrast.interval[0], contrast.effect, contrast.interval[1]
