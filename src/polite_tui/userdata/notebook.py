"""The file of marks, names and notes, and its earlier formats. A note holds the uses that it is about."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import msgspec

from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.corpus.words import word_key, word_spans
from polite_tui.analysis.cues.phrases import phrase_of
from polite_tui.folders import data_folder
from polite_tui.questions.findings import PhraseSelection
from polite_tui.questions.groups import GroupSelection
from polite_tui.questions.node_selections import GainNode, SenseNode
from polite_tui.questions.queries import QuerySelection
from polite_tui.questions.selection import Everything, Selection, Selections
from polite_tui.userdata.userfile import Content, UserFile

FORMAT_VERSION = 3
_TEXT_FIELDS = ("name", "note")
Saved = dict[str, Any]
KINDS: tuple[type[Selection], ...] = (
    Everything,
    GainNode,
    GroupSelection,
    PhraseSelection,
    QuerySelection,
    SenseNode,
)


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

    def merge(self, notes: Mapping[str, Note], source: str) -> None:
        """Add another's notes. Where both have written, both texts are kept."""
        with self._file.changing() as content:
            self._parse(content)
            entries = content.setdefault("notes", {})
            for note_id, note in notes.items():
                entry = entries.setdefault(note_id, msgspec.to_builtins(note))
                entry["marked"] = entry.get("marked", False) or note.marked
                for key in _TEXT_FIELDS:
                    parts = [*entry.get(key, "").split(" / "), *getattr(note, key).split(" / ")]
                    if getattr(note, key):
                        entry[key] = " / ".join(filter(None, dict.fromkeys(parts)))
            content["merged"] = sorted({*content.get("merged", []), source})
            self.notes = self._parse(content)

    def has_merged(self, source: str) -> bool:
        return source in self._file.read().get("merged", [])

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
        try:
            notes = msgspec.convert(content.get("notes", {}), dict[str, Note])
            if not all(restored(note.selections) for note in notes.values()):
                raise KeyError("selections")
        except (msgspec.ValidationError, KeyError, TypeError) as error:
            raise self._file.unreadable(error) from error
        return notes


def saved(selections: Sequence[Selection]) -> list[Saved]:
    return [{"kind": each.KIND, **msgspec.to_builtins(each)} for each in selections]


def restored(entries: Sequence[Saved]) -> Selections:
    kinds = {kind.KIND: kind for kind in KINDS}
    return tuple(msgspec.convert(_folded(entry), kinds[entry["kind"]]) for entry in entries)


def _folded(entry: Saved) -> Saved:
    """A note may be older than the rule that makes `straße` and `strasse` one word."""
    word = {"word": word_key(entry["word"])} if "word" in entry else {}
    phrase = (
        {"phrase": [each if each.isascii() else word_key(each) for each in entry["phrase"]]}
        if "phrase" in entry
        else {}
    )
    return entry | word | phrase


def upgraded(content: Content) -> Content:
    entries = content.get("notes", {})
    if content["version"] == 1:
        entries = {digest: _from_version_1(entry) for digest, entry in content.get("clusters", {}).items()}
    return {"notes": {note_id: _from_version_2(note_id, entry) for note_id, entry in entries.items()}}


def note_id_of(kind: str, names: str, uses: str) -> str:
    """An id comes from the content, so that two explorers that note the same uses share one note."""
    content = " ".join([kind, names, *sorted(uses.split())])
    return hashlib.sha256(content.encode(errors="surrogatepass")).hexdigest()[:24]


def _from_version_1(entry: Content) -> Content:
    """Until its cluster is grown again, a note stands on the one sentence that it kept."""
    kept = dict(entry)
    text = kept.pop("example", "")
    spans = [(start, end) for start, end in word_spans(text) if word_key(text[start:end]) == entry["word"]]
    examples = [Example(text, start, end, None, "train") for start, end in spans]
    uses = " ".join(example.digest for example in examples)
    return kept | {"uses": uses, "sentences": msgspec.to_builtins(examples[:1]), "awaits_uses": True}


def _from_version_2(note_id: str, entry: Content) -> Content:
    """Version 2 described what a note was on by its kind and its names."""
    kind, name, against = entry.get("kind", "gain"), entry.get("cluster", ""), entry.get("against", "")
    selections: list[Content]
    if kind == "query":
        selections = [{"kind": kind, "query": query} for query in (name, against) if query]
    elif kind == "phrase":
        selections = [{"kind": kind, "phrase": phrase_of(name)}]
    else:
        selections = [{"kind": kind, "word": entry["word"], "node": 0}]
    # A note that came from version 1 kept that version's id.
    is_older = kind == "gain" and note_id != note_id_of(kind, "", entry.get("uses", ""))
    return entry | {"selections": selections, "first_format": 1 if is_older else 2}
