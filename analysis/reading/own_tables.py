"""The columns and formula guards in tables that this program writes, and how the reader knows them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

from polite_tui.analysis.corpus.cells import column_key
from polite_tui.analysis.corpus.labels import MIDDLE_NAMES
from polite_tui.analysis.reading.columns import ReadingError, find_column
from polite_tui.analysis.reading.sheet import Sheet

TEXT_COPY = "scored_text"
"""This column has the writers' own words. It leads under --strip, or if theirs has an unusual name."""
_FLAGS = ("unsure", "unusual", "lowest_score", "lowest_sentence")
_LAST = re.compile(r"lowest_sentence(_\d+)?")
CIRCULAR = "Its scores are a classifier's, so a contrast of wording in it tells only what that one learnt."
HIT_COLUMNS = ["line", "left", "hit", "right", "text", "start", "end", "label", "score"]
"""A table of a search's hits starts with these columns."""
CODE_COLUMNS = ["line", "start", "end", "text", "code", "description", "how"]
_NEGATIVE_NUMBER = re.compile(r"-[0-9]*[.,]?[0-9]+([eE][-+]?[0-9]+)?")


def added_columns(theirs: Sequence[str], text: str | None, labels: Sequence[str]) -> dict[str, str]:
    """Map each added column's name to its heading. If the user has one of the names, all get a number."""
    names = ["label", "score", *(f"p_{label}" for label in labels), *_FLAGS]
    if text is None or not _is_found(theirs, text):
        names.insert(0, TEXT_COPY)
    names = list(dict.fromkeys([*names, TEXT_COPY, "scorer"]))
    taken = set(map(column_key, theirs))
    suffixes = chain([""], (f"_{number}" for number in count(2)))
    suffix = next(each for each in suffixes if not taken & {column_key(name + each) for name in names})
    return {name: name + suffix for name in names}


@dataclass(frozen=True)
class ScoredColumns:
    """The positions of the columns that `score` added to a table, and the names of its labels."""

    text: int | None
    label: int
    score: int
    labels: tuple[str, ...]
    middle: str | None = None
    """This verdict lies between the two labels."""

    @classmethod
    def among(cls, columns: Sequence[str]) -> "ScoredColumns | None":
        """Find the added columns. If the table was scored more than once, the latest are taken."""
        for last in filter(None, map(_LAST.fullmatch, reversed(columns))):
            suffix = last[1] or ""
            if not all(name + suffix in columns for name in ("label", "score", *_FLAGS)):
                continue
            label, score, unsure = (columns.index(name + suffix) for name in ("label", "score", "unsure"))
            chances = [name for name in columns[score:unsure] if name.startswith("p_")]
            labels = tuple(name.removeprefix("p_").removesuffix(suffix) for name in chances)
            text = columns.index(TEXT_COPY + suffix) if TEXT_COPY + suffix in columns else None
            is_on_scale = len(labels) == 3 and labels[1] in MIDDLE_NAMES
            return (
                cls(text, label, score, labels[::2], labels[1])
                if is_on_scale
                else cls(text, label, score, labels)
            )
        return None


def is_added(title: str) -> bool:
    """Say whether `score` may have written a column of a table that it scored."""
    return re.sub(r"_\d+$", "", title) in (TEXT_COPY, "scorer", *_FLAGS) or title.startswith("p_")


def _is_found(columns: Sequence[str], text: str) -> bool:
    try:
        return find_column(columns, "text", None) == columns.index(text)
    except ReadingError:
        return False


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
