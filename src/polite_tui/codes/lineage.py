"""Codes belong to one corpus, which is known by its place. One at a new place may be an old one, though."""

import os

from polite_tui.codes.sketch import overlap
from polite_tui.codes.store import Owner

IN_MEMORY = "memory:"
"""A corpus that has no file is known by this and a digest of its texts."""


def predecessors(owners: list[Owner], location: str, sketch: bytes) -> list[Owner]:
    """List those whose codes a corpus starts with, as a copy.

    That is the same corpus under another name, or else what format 1 would have shown it. A part of a
    corpus starts without codes, unless the whole is gone.
    """
    shared = [
        each
        for each in owners
        if each.is_shared and (each.location == location or overlap(each.sketch, sketch)[0] >= 0.5)
    ]
    if any(each.location == location for each in shared):
        return shared
    same = [
        each
        for each in owners
        if not each.is_shared and overlap(each.sketch, sketch)[not is_gone(each.location)] >= 0.5
    ]
    same.sort(key=lambda each: (is_gone(each.location), overlap(each.sketch, sketch)[1]))
    return same[-1:] or shared


def is_gone(location: str) -> bool:
    """A named corpus is always there."""
    return any(os.path.isabs(path) and not os.path.exists(path) for path in location.split("\n"))
