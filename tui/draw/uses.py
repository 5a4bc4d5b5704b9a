"""One use of a word, as a short paragraph or a concordance line, and the turns around it."""

import re
from itertools import accumulate

import regex
from rich.cells import cell_len, chop_cells, split_graphemes
from rich.console import Console
from rich.text import Text

from polite_tui.analysis.corpus.conversations import ThreadedTurn, Turn
from polite_tui.analysis.corpus.language import UNSPACED_LETTERS
from polite_tui.analysis.corpus.uses import Example
from polite_tui.present.contrast_wording import Units
from polite_tui.present.tables import around
from polite_tui.tui.draw.text import Palette, fitted, joined, plain

_WRAPPER = Console()
_LEAST_HEIGHT = 5
_LONGEST_NEIGHBOUR = 300
_USUAL_HIT, _TAG_WIDTH = 7, 9
_ONE_CELL_EACH = re.compile("[ -~…‘’“”–—]*")
_UNSPACED_RUN = regex.compile(f"[{UNSPACED_LETTERS}]{{10}}")


def between_turns(lines: list[Text], turn: Turn | None, width: int, height: int) -> list[Text]:
    """Put a text's lines between its neighbouring turns, if the list is high enough to show them."""
    if turn is None or height < _LEAST_HEIGHT:
        return lines
    before, after = ([fitted(line, width) for line in each] for each in neighbours(turn, width // 4))
    return [*before, *lines, *after, Text()]


def neighbours(turn: Turn, name_width: int) -> tuple[list[Text], list[Text]]:
    """Give a dim line for the turn before, and one for the turn after, where there are such turns."""

    def line(arrow: str, other: Turn | None) -> list[Text]:
        if other is None:
            return []
        text = other.text[:_LONGEST_NEIGHBOUR] + ("…" if len(other.text) > _LONGEST_NEIGHBOUR else "")
        return [Text.assemble(arrow, who_speaks(other, name_width), plain(text), style="dim")]

    return line("↑ ", turn.previous), line("↓ ", turn.next)


def who_speaks(turn: Turn, most: int, style: str = "italic") -> Text:
    """A long name loses its start, since ids such as `participant_12` differ at their end."""
    name = turn.speaker if len(turn.speaker) <= most else "…" + turn.speaker[-max(most - 1, 1) :]
    return plain(f"{name}: " if name else "", style)


def threaded_lines(threaded: ThreadedTurn, text: Text, width: int, most_lines: int) -> list[Text]:
    """Each branch stands behind one more bar, and opens by quoting the turn that it answers."""
    turn, deepest = threaded.turn, max(width // 6, 1)
    margin = Text("│ " * min(threaded.depth, deepest), "dim")
    width = max(width - margin.cell_len, 8)
    lines = []
    if threaded.starts_branch and (answered := turn.previous):
        quoted = Text.assemble(
            "├ answers ", who_speaks(answered, width // 3), plain(answered.text), style="dim"
        )
        lines.append(Text.assemble(margin[:-2], fitted(quoted, width + 2)))
    said = Text.assemble(who_speaks(turn, width // 3, "bold"), text).wrap(
        _WRAPPER, width - 2, overflow="fold"
    )
    lines += (Text.assemble(margin, "  " if number else "", line) for number, line in enumerate(said))
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [Text.assemble(margin, ("  … Enter shows the rest.", "dim"))]
    return lines


def paragraph(
    example: Example, palette: Palette, width: int, most_lines: int = 3, mark: Text | None = None
) -> list[Text]:
    """A long text is cut around the word, which is always in view."""
    before, word, after = around(example)
    mark = mark or palette.mark(example.label)
    width = max(width - mark.cell_len - 1, 8)
    room = most_lines * (width - 4) - cell_len(word)
    before = _tail(before, max(room - cell_len(after[:room]) - 8, room // 3, 1))
    most = most_lines * (width + 1) + 1  # This only saves time: no more can be shown.
    lines = _wrapped(joined(before, standing_out(word, example, palette), after[:most]), width)
    if len(lines) > most_lines or len(after) > most:
        lines = lines[:most_lines]
        lines[-1] = fitted(lines[-1] + " …", width)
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
