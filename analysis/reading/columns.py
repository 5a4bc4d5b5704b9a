"""Finding a column by the name that the user gave, or else by its usual names."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike

from polite_tui.analysis.corpus.cells import column_key
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.own_words import kinds_to_strip

USUAL_NAMES = {
    "text": (
        *("text", "texts", "request", "sentence", "utterance", "message", "comment"),
        *("content", "body", "tweet", "review", "post", "document"),
    ),
    "label": (
        *("label", "labels", "class", "category", "target", "gold", "tag"),
        *("politeness", "sentiment", "emotion", "register"),
    ),
    "score": ("normalized score", "normalised score", "score", "politeness score", "rating", "stars"),
    "split": ("split", "partition", "subset"),
}
THREAD_ROLES = ("speaker", "conversation", "id", "reply")
"""These columns have no usual names: only an option or the format itself chooses them."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read a corpus file. An option that is left out is worked out from the file."""

    text_column: str | None = None
    label_column: str | None = None
    score_column: str | None = None
    split_column: str | None = None
    encoding: str | None = None
    cut: str | None = None
    """How scores become two labels: `quartiles`, `median`, `sign`, `zero` or a threshold."""
    label_names: str | None = None
    """The names for the two sides of the cut, the low one first: `impolite,polite`."""
    speaker_column: str | None = None
    """The column that says who wrote each text. One person's texts are then not independent."""
    no_header: bool = False
    """The first row is a text too, and the columns are called 1, 2 and so on."""
    labels_file: Sequence[str] = ()
    """Files with a label on each line, one for each file of texts."""
    where: Sequence[str] = ()
    """Conditions such as `team=support` or `age>=30`. Values for one column are alternatives."""
    conversation_column: str | None = None
    id_column: str | None = None
    reply_column: str | None = None
    """The id of the row that each row answers. Without it, that is the latest row by another speaker."""
    turns_column: str | None = None
    """In JSON, the key of a list of turns. Each turn becomes a row, and each record a conversation."""
    join: str | PathLike[str] | None = None
    """A second table, whose columns are added to the rows that have the same key."""
    on: str | None = None
    """The columns that make up that key, with commas between them."""
    outcome_of: str | None = None
    """With `reply`, each text takes the label or score of its first answer."""
    strip: Sequence[str] = ()
    """Leave out only `html`, only `replies` (quoted mail and signatures), or `none`. By default both go."""
    missing: Sequence[str] = ()
    """More spellings of a missing cell. With `none`, only empty cells are missing."""
    levels: Sequence[str] = ()
    """A score's worded answers, the lowest first: `rude,plain,kind`."""

    def __post_init__(self) -> None:
        for name in ("labels_file", "where", "missing"):
            given = getattr(self, name) or ()
            listed = [given] if isinstance(given, str | PathLike | int) else given
            object.__setattr__(self, name, tuple(map(str, listed)))
        levels = self.levels or ()
        listed = next(csv.reader([levels], skipinitialspace=True)) if isinstance(levels, str) else levels
        object.__setattr__(self, "levels", tuple(" ".join(level.split()) for level in listed))
        if levels and len({level.casefold() for level in self.levels if level}) < max(len(listed), 2):
            raise CorpusError(
                "--levels takes two or more different answers, the lowest first: rude,plain,kind."
            )
        object.__setattr__(self, "strip", kinds_to_strip(self.strip))
        if self.join:
            object.__setattr__(self, "join", str(self.join))

    def column(self, role: str) -> str | None:
        given: str | None = getattr(self, f"{role}_column")
        return given

    @property
    def known_names(self) -> set[str]:
        """The column names by which a header row is recognised."""
        given = (column_key(name) for role in (*USUAL_NAMES, *THREAD_ROLES) if (name := self.column(role)))
        return {name for names in USUAL_NAMES.values() for name in names}.union(given)


class ReadingError(CorpusError):
    """The file may be fine, but the user must say how to read it."""


def count_names(cells: Sequence[str], known_names: set[str]) -> int:
    return len({column_key(cell.strip(' "')) for cell in cells if len(cell) < 200} & known_names)


def find_column(columns: Sequence[str], role: str, given: str | None) -> int | None:
    wanted = [column_key(given)] if given else USUAL_NAMES[role]
    keys = [column_key(name.removeprefix("meta.")) for name in columns]
    found = [index for index, key in enumerate(keys) if key in wanted]
    if given and given in columns:
        found = [index for index, name in enumerate(columns) if name == given]
    if len(found) > 1:
        # The role's own name settles it: `text` beside `comment`.
        found = [index for index in found if keys[index] == role] or found
    if len(found) > 1:
        rivals = " or ".join(repr(columns[index]) for index in found)
        cure = "Rename one of them." if given else f"Choose with --{role}-column."
        raise ReadingError(f"The {role} could be in column {rivals}. {cure}")
    if given and not found:
        option = f"--{role}-column" if role in (*USUAL_NAMES, *THREAD_ROLES) else f"--{role}"
        raise ReadingError(f"There is no column {given!r} for {option}.")
    return found[0] if found else None
