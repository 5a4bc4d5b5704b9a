"""Selections as they are written in the file of notes."""

from collections.abc import Sequence
from typing import Any

import msgspec

from polite_tui.analysis.corpus.words import word_key
from polite_tui.study.groups import GroupSelection
from polite_tui.study.hits import QuerySelection
from polite_tui.study.node_selections import GainNode, SenseNode
from polite_tui.study.phrase_selection import PhraseSelection
from polite_tui.study.selection import Everything, Selection, Selections

Saved = dict[str, Any]
KINDS: tuple[type[Selection], ...] = (
    Everything,
    GainNode,
    GroupSelection,
    PhraseSelection,
    QuerySelection,
    SenseNode,
)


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
