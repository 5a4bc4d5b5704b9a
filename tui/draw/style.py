"""Formality is drawn as a word's place on the scale, or as a line for a whole text."""

from rich.text import Text

from polite_tui.analysis.style.vectors import Formality
from polite_tui.present.style import place_on_scale
from polite_tui.tui.draw.text import plain

_REACH = 3
"""A drawn scale reaches this many standard deviations to each side."""


def scale(place: float, width: int, is_own: bool = False) -> Text:
    middle = (width - 1) // 2
    at = max(0, min(round(middle * (1 + place / _REACH)), width - 1))
    line = "".join("┼" if cell == middle else "─" for cell in range(width))
    return Text.assemble((line[:at], "dim"), ("◆" if is_own else "●", "bold"), (line[at + 1 :], "dim"))


def formality_line(found: Formality, telling: int | None = None) -> Text:
    """Draw a text's formality, then each word's.

    With `telling`, only that many words are drawn: those furthest from the middle.
    """
    low, high = found.scale
    if found.formality is None:
        return plain(f"No word of it has a place from {low} to {high}.", "dim")
    words = found.words
    if telling:
        known = {word.text.casefold(): word for word in words if word.formality is not None}
        words = sorted(known.values(), key=lambda word: -abs(word.formality or 0))[:telling]
    figures = [
        Text.assemble(
            plain(word.text), " ", ("?" if word.formality is None else place_on_scale(word.formality), "dim")
        )
        for word in words
    ]
    ends = Text.assemble(plain(f"{low} ", "dim"), scale(found.formality, 9), plain(f" {high} ", "dim"))
    return Text.assemble(ends, (place_on_scale(found.formality), "bold"), "  ", Text(" · ").join(figures))
