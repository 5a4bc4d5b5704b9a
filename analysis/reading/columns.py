"""Finding a column by the name that the user gave, or else by its usual names."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike

from polite_tui.analysis.corpus.cells import bare_key, column_key
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.own_words import kinds_to_strip
from polite_tui.analysis.settings import option

USUAL_NAMES = {
    "text": (
        *("text", "texts", "request", "sentence", "utterance", "message", "comment"),
        *("content", "body", "tweet", "review", "post", "document", "headline"),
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
_HEADERS = {"names the columns": False, "is a text: no header": True}
_CUTS = {
    "classes": None,
    "scores, cut at the quartiles": "quartiles",
    "scores, cut at the median": "median",
    "scores, cut by their sign": "sign",
    "zero or any other number": "zero",
}
_OUTCOMES = {"the text itself": None, "its first answer": "reply"}
_STRIPS = {
    "HTML, quotes, signature": (),
    "HTML": ("html",),
    "quotes, signature": ("replies",),
    "nothing": ("none",),
}


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read a corpus file. An option that is left out is worked out from the file."""

    encoding: str | None = option(
        None, "The file's encoding, if not UTF-8.", "NAME", label="Encoding", hint="utf-8, cp1252…"
    )
    no_header: bool = option(
        False, "The columns have no names: call them 1, 2…", label="First row", choices=_HEADERS
    )
    text_column: str | None = option(None, "The column of texts.", "NAME", label="Text")
    label_column: str | None = option(None, "The column of labels.", "NAME", label="Label")
    score_column: str | None = option(None, "A column of scores to cut into labels.", "NAME")
    cut: str | None = option(
        None,
        "quartiles (default), median, sign, zero or a threshold.",
        "CUT",
        label="It holds",
        choices=_CUTS,
    )
    label_names: str | None = option(
        None,
        "Names for the two sides of the cut, or for numbered classes.",
        "LOW,HIGH",
        label="Names",
        hint="impolite,polite",
    )
    levels: Sequence[str] = option(
        (),
        "The order of a score's worded answers, the lowest first.",
        "A,B,…",
        kind=str,
        label="Levels",
        hint="rude,plain,kind",
    )
    missing: Sequence[str] = option(
        (),
        "One more spelling of a missing cell; none takes all at their word.",
        "VALUE",
        label="Missing",
        hint="-1 refused",
    )
    outcome_of: str | None = option(
        None,
        "Each text takes the label or score of its first answer.",
        "reply",
        label="Taken from",
        choices=_OUTCOMES,
    )
    split_column: str | None = option(None, "A column of train, dev and test.", "NAME", label="Split")
    strip: Sequence[str] = option(
        (),
        "Default: leave out both markup and quoted mail with signatures.",
        "none|html|replies",
        label="Strip",
        choices=_STRIPS,
    )
    speaker_column: str | None = option(
        None, "Who wrote each text, for turns and participants.", "NAME", label="Speaker", hint="(none)"
    )
    conversation_column: str | None = option(
        None, "The conversation that each row is a turn of.", "NAME", label="Conversation", hint="(none)"
    )
    turns_column: str | None = option(
        None, "In JSON, a list of turns: each becomes a row.", "NAME", label="Turns in", hint="(none)"
    )
    id_column: str | None = option(
        None, "Each row's id, for --reply-column.", "NAME", label="Id", hint="(none)"
    )
    reply_column: str | None = option(
        None,
        "The id that each row answers. Default: by their order.",
        "NAME",
        label="Reply to",
        hint="(by order)",
    )
    where: Sequence[str] = option(
        (),
        "Only such rows; also !=, >, >=, < and <=. Repeatable.",
        "COLUMN=VALUE",
        label="Where",
        hint="team=sales age>=30",
    )
    join: str | PathLike[str] | None = option(
        None,
        "A second table, whose columns are added.",
        "FILE",
        kind=str | None,
        label="Join table",
        hint="a file of more columns",
    )
    on: str | None = option(
        None, "The columns by which --join matches rows.", "NAME,…", label="On", hint="its key: dialogue,role"
    )
    labels_file: Sequence[str] = option(
        (),
        "A label on each line; once for each file of texts.",
        "FILE",
        label="Labels in",
        hint="a parallel file",
    )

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
    keys = [bare_key(name) for name in columns]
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
