"""Selections as they are written in the file of notes."""

from collections.abc import Sequence
from typing import Any

import msgspec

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
    return tuple(msgspec.convert(entry, kinds[entry["kind"]]) for entry in entries)
