"""Bringing a file of notes from an earlier format up to this one."""

import hashlib

import msgspec

from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.corpus.words import word_key, word_spans
from polite_tui.analysis.cues.phrases import phrase_of
from polite_tui.userdata.userfile import Content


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
