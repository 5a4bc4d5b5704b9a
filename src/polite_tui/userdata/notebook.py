"""The file of marks, names and notes. A note holds the uses that it was written about."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import msgspec

from polite_tui.analysis.corpus.uses import Example
from polite_tui.folders import data_folder
from polite_tui.userdata.earlier_notes import upgraded
from polite_tui.userdata.userfile import Content, UserFile

FORMAT_VERSION = 3
_TEXT_FIELDS = ("name", "note")


@dataclass(frozen=True, kw_only=True)
class Note:
    word: str
    kind: str = "gain"
    """This is the kind of its first selection."""
    selections: list[dict[str, Any]] = field(default_factory=list)
    marked: bool = False
    name: str = ""
    note: str = ""
    cluster: str = ""
    """Its first selection had this name. With `corpus` and `model`, this says where it was written."""
    against: str = ""
    """The second selection had this name, if the user chose one."""
    corpus: str = ""
    model: str = ""
    uses: str = ""
    """These are the digests of its uses, the most typical first, with spaces between."""
    sentences: tuple[Example, ...] = ()
    """A few of the uses are kept in full, to be read when the corpus no longer has them."""
    first_format: int = FORMAT_VERSION
    """The note was first written in this version of the file."""
    awaits_uses: bool = False
    """Version 1 kept only one sentence and a digest of the cluster, so the uses have yet to be found."""

    @property
    def title(self) -> str:
        return f"{self.cluster} against {self.against}" if self.against else self.cluster or self.word


class Notebook:
    def __init__(self) -> None:
        self._file = UserFile(data_folder() / "notes.json", FORMAT_VERSION, upgraded)
        self.notes: dict[str, Note] = {}
        """Each note stands under its id."""

    def load(self) -> "Notebook":
        self.notes = self._parse(self._file.read())
        return self

    def change(self, note_id: str, seen: Note, **changes: Any) -> bool:
        """Change only the given fields of the note that the user saw, which is blank if the id is new.

        If another explorer has written a name or a note meanwhile, both texts are kept, and this says so.
        """
        with self._changing() as entries:
            entry = entries.get(note_id, msgspec.to_builtins(seen))
            edited = [key for key in _TEXT_FIELDS if key in changes]
            clashing = [
                key for key in edited if entry.get(key, "") not in ("", getattr(seen, key), changes[key])
            ]
            joined = {key: " / ".join(filter(None, [entry[key], changes[key]])) for key in clashing}
            entries[note_id] = entry | changes | joined
            if not any(entries[note_id].get(key) for key in ("marked", *_TEXT_FIELDS)):
                del entries[note_id]
        return bool(clashing)

    def complete(self, found: Mapping[str, Note]) -> None:
        """Give notes that awaited their uses those of `found`. They hold even if saving fails."""
        self.notes |= found
        with self._changing() as entries:
            for note_id in found.keys() & entries.keys():
                complete = msgspec.to_builtins(found[note_id])
                entries[note_id] |= {key: complete[key] for key in ("uses", "sentences", "awaits_uses")}

    @contextmanager
    def _changing(self) -> Iterator[dict[str, Content]]:
        with self._file.changing() as content:
            self._parse(content)
            yield content.setdefault("notes", {})
        self.notes = self._parse(content)

    def _parse(self, content: Content) -> dict[str, Note]:
        if content.get("notes", {}) == {}:
            return {}
        from polite_tui.userdata.saved_selections import restored

        try:
            notes = msgspec.convert(content.get("notes", {}), dict[str, Note])
            if not all(restored(note.selections) for note in notes.values()):
                raise KeyError("selections")
        except (msgspec.ValidationError, KeyError, TypeError) as error:
            raise self._file.unreadable(error) from error
        return notes
