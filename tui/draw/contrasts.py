"""Contrasts as rows, with both sides in words and the interval drawn, and what is said above a search."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from rich.cells import cell_len
from rich.text import Text

from polite_tui.analysis.corpus.words import unsegmented_spans, word_key
from polite_tui.present.columns import CONTRAST, Column
from polite_tui.present.contrast_wording import Measured, Units, caveats, side_name, verdict
from polite_tui.study import Contrast, Side
from polite_tui.tui.draw.text import Grid, Palette, Slot, declared, fitted, joined, plain, right

if TYPE_CHECKING:
    from polite_tui.export.texts import SearchReport

M = TypeVar("M", bound=Measured)
WIDE_FROM = 104
_REPLICATIONS = {"holds": "✓", "leans": "=", "reverses": "≠"}
_NAME_WIDTH = 9


def contrast_grid(
    palette: Palette,
    units: Units,
    width: int,
    reach: float,
    has_cross: bool,
    lead: str,
    signs: Callable[[Contrast], str],
) -> Grid[Contrast]:
    """`reach` is the effect at the plot's edge. `lead` stands before a row, and `signs` before its name."""
    is_wide, has_labels = width >= WIDE_FROM, len(palette.labels) > 2
    return Grid(
        width,
        Slot("  word", lambda row: joined(Text(lead, "dim"), plain(row.word or "")), 13 if is_wide else 10),
        Slot("this", lambda row: joined(signs(row), _side_name(row.a, row.word)), share=11),
        Slot("against", lambda row: _side_name(row.b, row.word), share=9),
        Slot("n", lambda row: Text(f"{row.a.n:>4} : {row.b.n:<4}", "dim"), 12, "center") if is_wide else None,
        plot_slot(palette, 19 if is_wide else 11, lambda _: reach),
        effect_slot(CONTRAST["effect"], palette, units),
        Slot("", lambda row: palette.mark(row.label), palette.mark_width + 1, "right")
        if has_labels
        else None,
        declared(CONTRAST["adjusted"], units, 7) if is_wide else None,
        q_slot(units),
        Slot(CONTRAST["there"].title.lower(), partial(_there, units), 8, "right") if has_cross else None,
    )


def effect_slot(column: Column[M], palette: Palette, units: Units) -> Slot[M]:
    return declared(column, units, 7, lambda row, cell: palette.tint(cell, row.lean, "bold"))


def q_slot(units: Units) -> Slot[Contrast]:
    return Slot("q", lambda row: Text(short_q(row, units), "" if row.confirmed else "dim"), 6, "right")


def plot_slot(palette: Palette, width: int, reach: Callable[[M], float]) -> Slot[M]:
    def draw(row: M) -> Text:
        return interval_plot(row, not isinstance(row, Contrast) or row.confirmed, palette, width, reach(row))

    return Slot(plot_heading(palette, width), draw, width, "right")


def _there(units: Units, contrast: Contrast) -> Text:
    if not ((there := contrast.cross) and contrast.replication):
        return Text("–", "dim")
    effect = CONTRAST["effect"].cell(there, units)
    return Text(f"{_REPLICATIONS[contrast.replication]} {effect}", "bold" if there.is_sure else "dim")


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
    low, high, point = (
        round(middle * (1 + value / reach)) for value in (*contrast.interval, contrast.effect)
    )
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


def short_q(contrast: Contrast, units: Units) -> str:
    return CONTRAST["q"].cell(contrast, units).replace("0.", ".").replace("1.000", "1")


def _side_name(side: Side, word: str | None) -> Text:
    """A snippet is no name, so it is set apart."""
    name = standing_out_word(side.wording if side.selection.address else side_name(side), word)
    if side.selection.address and not side.query:
        name.stylize("dim italic")
    return name


def standing_out_word(name: str, word: str | None) -> Text:
    text = plain(name)
    for start, end in unsegmented_spans(text.plain):
        if word_key(text.plain[start:end]) == word:
            text.stylize("bold", start, end)
    return text


def about_lines(report: "SearchReport", palette: Palette, units: Units) -> list[Text]:
    search = report.search
    if contrast := search.contrast:
        means = [f"{units.mean(contrast, side.mean)} ({side.n:,})" for side in (contrast.a, contrast.b)]
        compared = f"{means[0]} against {means[1]} for {contrast.b.wording}"
        if search.against and contrast.a.n < search.n:
            compared += f"; {search.n - contrast.a.n:,} with both or no label are left out"
        tested = " · ".join([f"{units.effect(contrast)}, {verdict(contrast)}", *caveats(contrast)])
        beyond = f" · beyond {units.estimate(contrast, contrast.beyond)}"
        lines = [
            ("means", plain(compared)),
            ("effect", palette.tint(tested, contrast.lean, "bold").append_text(plain(beyond))),
        ]
    else:
        lines = [("effect", plain(search.untested or "", "dim"))]
    lines += [(name, plain(line)) for name, line in report.about()]
    return [Text.assemble((name.ljust(_NAME_WIDTH), "dim"), line) for name, line in lines]
