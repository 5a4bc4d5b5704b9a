"""The apostrophe that keeps a spreadsheet from running a cell as a formula, and how it comes off again."""

import re

from polite_tui.analysis.reading.scorer_columns import ScoredColumns
from polite_tui.analysis.reading.sheet import Sheet

HIT_COLUMNS = ["line", "left", "hit", "right", "text", "start", "end", "label", "score"]
"""A table of a search's hits starts with these columns."""
CODE_COLUMNS = ["line", "start", "end", "text", "code", "description", "how"]
_NEGATIVE_NUMBER = re.compile(r"-[0-9]*[.,]?[0-9]+([eE][-+]?[0-9]+)?")


def guarded(text: str) -> str:
    return f"'{text}" if _needs_guard(text) else text


def remove_guards(sheet: Sheet) -> None:
    """Only a table that this program wrote has guards. In any other, an apostrophe is the writer's."""
    is_listing = any(sheet.columns[: len(ours)] == ours for ours in (HIT_COLUMNS, CODE_COLUMNS))
    if is_listing or ScoredColumns.among(sheet.columns):
        for cells in (sheet.columns, *(row.cells for row in sheet.rows)):
            cells[:] = (cell[1:] if cell.startswith("'") and _needs_guard(cell) else cell for cell in cells)


def _needs_guard(text: str) -> bool:
    """A text that only looks guarded gets a guard too, so that its own apostrophe survives."""
    bare = text.lstrip("'")
    return bare.lstrip().startswith(("=", "+", "-", "@")) and not _NEGATIVE_NUMBER.fullmatch(bare)
