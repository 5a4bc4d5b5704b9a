"""The columns that `score` adds to a table, and how the reader knows them again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

from polite_tui.analysis.corpus.cells import column_key
from polite_tui.analysis.reading.columns import ReadingError, find_column

TEXT_COPY = "scored_text"
"""This column has the writers' own words. It leads under --strip, or if theirs has an unusual name."""
_FLAGS = ("unsure", "unusual", "lowest_score", "lowest_sentence")
_LAST = re.compile(r"lowest_sentence(_\d+)?")
CIRCULAR = "Its scores are a classifier's, so a contrast of wording in it tells only what that one learnt."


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
            return cls(text, label, score, labels)
        return None


def is_added(title: str) -> bool:
    """Say whether `score` may have written a column of a table that it scored."""
    return re.sub(r"_\d+$", "", title) in (TEXT_COPY, "scorer", *_FLAGS) or title.startswith("p_")


def _is_found(columns: Sequence[str], text: str) -> bool:
    try:
        return find_column(columns, "text", None) == columns.index(text)
    except ReadingError:
        return False
