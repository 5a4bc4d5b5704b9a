"""The turns around a text, and the turns of a whole conversation."""

from rich.console import Console
from rich.text import Text

from polite_tui.analysis.corpus.turns import ThreadedTurn, Turn
from polite_tui.tui.draw.text import fitted, plain

_WRAPPER = Console()
_LEAST_HEIGHT = 5
_LONGEST_NEIGHBOUR = 300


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
