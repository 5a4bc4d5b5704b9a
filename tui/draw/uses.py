"""One use of a word: as a short paragraph, or as a concordance line."""

import re
from itertools import accumulate

import regex
from rich.cells import cell_len, chop_cells, split_graphemes
from rich.console import Console
from rich.text import Text

from polite_tui.analysis.corpus.unspaced import UNSPACED_LETTERS
from polite_tui.analysis.corpus.uses import Example
from polite_tui.present.contrast_wording import Units
from polite_tui.present.tables import around
from polite_tui.tui.draw.palette import Palette
from polite_tui.tui.draw.text import fitted, joined, plain

_WRAPPER = Console()
_USUAL_HIT, _TAG_WIDTH = 7, 9
_ONE_CELL_EACH = re.compile("[ -~…‘’“”–—]*")
_UNSPACED_RUN = regex.compile(f"[{UNSPACED_LETTERS}]{{10}}")


def paragraph(
    example: Example, palette: Palette, width: int, most_lines: int = 3, mark: Text | None = None
) -> list[Text]:
    """A long text is cut around the word, which is always in view."""
    before, word, after = around(example)
    mark = mark or palette.mark(example.label)
    width = max(width - mark.cell_len - 1, 8)
    room = most_lines * (width - 4) - cell_len(word)
    before = _tail(before, max(room - cell_len(after[:room]) - 8, room // 3, 1))
    text = joined(before, standing_out(word, example, palette), after[: most_lines * width + 1])
    lines = _wrapped(text, width)
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [fitted(lines[most_lines - 1] + " …", width)]
    indent = " " * mark.cell_len
    return [joined(indent if row else mark, " ", line) for row, line in enumerate(lines)]


def concordance_line(example: Example, palette: Palette, width: int, mark: Text | None = None) -> Text:
    before, word, after = around(example)
    mark = mark or palette.mark(example.label)
    room = max((width - mark.cell_len - _USUAL_HIT) // 2, 1)  # The same for all, so that the hits line up.
    left = _tail(before, room)
    padding = " " * (room - cell_len(left) + 1)
    return joined(mark, padding, left, standing_out(word, example, palette), after[:width])


def outcome_mark(example: Example, palette: Palette, units: Units) -> Text | None:
    """Its score, where it has one. It then stands in place of the label's mark."""
    if example.score is None:
        return None
    return palette.tint(units.score(example.score), example.label, "" if example.label else "dim")


def tagged(example: Example, palette: Palette, units: Units | None, tag: str) -> Text:
    return with_tag((units and outcome_mark(example, palette, units)) or palette.mark(example.label), tag)


def with_tag(mark: Text, tag: str) -> Text:
    """Put a tag, such as a use's code, after its mark. A blank tag keeps the rows in line."""
    style = "dim italic" if tag == "suggested" else "italic"
    return joined(mark, " ", fitted(plain(tag, style), _TAG_WIDTH)) if tag else mark


def standing_out(word: str, example: Example, palette: Palette) -> Text:
    return palette.tint(word, example.label, "bold underline")


def _wrapped(text: Text, width: int) -> list[Text]:
    """Japanese may break anywhere. Breaking at its few spaces would waste the lines that the word needs."""
    if _ONE_CELL_EACH.fullmatch(text.plain) and (ends := _ends_of_lines(text.plain, width)):
        lines = list(text.divide(ends[:-1]))  # This only saves time: `wrap` measures each word.
        for line in lines:
            line.truncate(width)
        return lines
    if _UNSPACED_RUN.search(text.plain):
        return list(text.divide(accumulate(map(len, chop_cells(text.plain, width)[:-1]))))
    return list(text.wrap(_WRAPPER, width, overflow="fold"))


def _ends_of_lines(text: str, width: int) -> list[int]:
    """Find where Rich would end lines of one-cell characters. The list is empty if it would cut a word."""
    line, ends = re.compile(rf".{{0,{width - 1}}}[^ ](?: +|$)"), [0]
    while match := line.match(text, ends[-1]):
        ends.append(match.end())
    return ends[1:] if ends[-1] == len(text) else []


def _tail(text: str, cells: int) -> str:
    """As much of the end as fits, in whole characters."""
    if text.isascii():
        return text if len(text) <= cells else "…" + text[len(text) - cells + 1 :]
    text = text[-8 * cells :]
    spans, left = split_graphemes(text)
    if left <= cells:
        return text
    for _, end, size in spans:
        left -= size
        if left < cells:
            return "…" + text[end:]
    return "…"
