"""Following a span from one wording of a text to another."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from polite_tui.analysis.corpus.words import Span

_TOKEN = re.compile(r"\w+|\S")


def moved(span: Span, before: str, after: str) -> Span | None:
    """Give None if the span's words are gone. The empty span stands for the whole text, and stays."""
    start, end = span
    if not end or before == after:
        return span
    touched = [(old, new) for old, new in _pieces(before, after) if old[0] < end and start < old[1]]
    if not touched:
        return None
    (first, new_first), (last, new_last) = touched[0], touched[-1]
    # Within a word that stayed, the span keeps its place: `I` and `'ve` are two uses.
    lead = max(start - first[0], 0) * (before[slice(*first)] == after[slice(*new_first)])
    tail = max(last[1] - end, 0) * (before[slice(*last)] == after[slice(*new_last)])
    return new_first[0] + lead, new_last[1] - tail


@lru_cache(maxsize=256)
def _pieces(before: str, after: str) -> list[tuple[Span, Span]]:
    """Pair the spans of the words that stayed, and of the stretches that were replaced."""
    old, new = list(_TOKEN.finditer(before)), list(_TOKEN.finditer(after))
    matcher = SequenceMatcher(None, [each[0] for each in old], [each[0] for each in new], autojunk=False)
    pieces = []
    for change, first, stop, new_first, new_stop in matcher.get_opcodes():
        if change == "equal":
            pieces += [
                (a.span(), b.span()) for a, b in zip(old[first:stop], new[new_first:new_stop], strict=True)
            ]
        elif change == "replace":
            was = old[first].start(), old[stop - 1].end()
            pieces.append((was, (new[new_first].start(), new[new_stop - 1].end())))
    return pieces
