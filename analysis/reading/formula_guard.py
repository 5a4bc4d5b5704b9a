"""The apostrophe that keeps a spreadsheet from running a cell as a formula, and how it comes off again."""

import re

from polite_tui.analysis.reading.scorer_columns import ScoredColumns
from polite_tui.analysis.reading.sheet import Sheet

HIT_COLUMNS = ["line", "left", "hit", "right", "text", "start", "end", "label", "score"]
"""A table of a search's hits starts with these columns."""
_NEGATIVE_NUMBER = re.compile(r"-[0-9]*[.,]?[0-9]+([eE][-+]?[0-9]+)?")


def guarded(text: str) -> str:
    return f"'{text}" if _needs_guard(text) else text


def remove_guards(sheet: Sheet) -> None:
    """Only a table that `score` or `search` wrote has guards. In any other, an apostrophe is the writer's."""
    if ScoredColumns.among(sheet.columns) or sheet.columns[: len(HIT_COLUMNS)] == HIT_COLUMNS:
        for cells in (sheet.columns, *(row.cells for row in sheet.rows)):
            cells[:] = (cell[1:] if cell.startswith("'") and _needs_guard(cell) else cell for cell in cells)


def _needs_guard(text: str) -> bool:
    """A text that only looks guarded gets a guard too, so that its own apostrophe survives."""
    bare = text.lstrip("'")
    return bare.lstrip().startswith(("=", "+", "-", "@")) and not _NEGATIVE_NUMBER.fullmatch(bare)
