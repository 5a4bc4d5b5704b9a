"""What is shown while coding. None of it has a label's mark or colour."""

from dataclasses import replace

from rich.text import Text

from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.study.coding.coder import Coder
from polite_tui.tui.draw.palette import Palette
from polite_tui.tui.draw.text import fitted
from polite_tui.tui.draw.turns import who_speaks
from polite_tui.tui.draw.uses import concordance_line, paragraph

_NO_LABELS = Palette(Labels(()))
_LINES_BEFORE, _SAMPLE, _SAMPLE_WIDTH = 2, 6, 68


def item_lines(coder: Coder, width: int, height: int) -> list[Text]:
    """The turn before is shown, but not the turn after, which may give the outcome away."""
    assert coder.place is not None
    uses, lines = coder.population.uses, list[Text]()
    use, turn = replace(uses.example(coder.place), label=None), uses.turn(coder.place, uses.corpus)
    if turn and turn.previous:
        mark = Text.assemble("↑ ", who_speaks(turn.previous, width // 4))
        before = paragraph(
            replace(use, text=turn.previous.text, start=0, end=0), _NO_LABELS, width, _LINES_BEFORE, mark
        )
        lines += [*(Text.assemble(line, style="dim") for line in before), Text()]
    return lines + paragraph(use, _NO_LABELS, width, max(height - len(lines), 1), Text(" "))


def leaf_question(leaf: Uses, code: str) -> tuple[str, list[Text]]:
    """Ask, and show uses from the leaf's most typical to its least."""
    spread = range(0, len(leaf), max(-(-len(leaf) // _SAMPLE), 1))
    uses = (replace(leaf.example(index), label=None) for index in spread)
    lines = [
        fitted(concordance_line(use, _NO_LABELS, _SAMPLE_WIDTH, Text(" ")), _SAMPLE_WIDTH) for use in uses
    ]
    about = f"This use's leaf of the sense tree has {len(leaf):,} uncoded uses like these."
    return f"{about} Code them all as {code}?", lines
