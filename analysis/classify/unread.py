"""The parts of a text that a scorer cannot read: links, emoji codes, and words that it does not know."""

import re
from collections.abc import Callable, Container

from polite_tui.analysis.corpus.words import Span, word_key, word_spans

_LINK = re.compile(r"https?://|www\.", re.IGNORECASE)
_EMOJI_CODES = re.compile(r"(?<![\w:])(?::(?:[a-z][a-z0-9_-]+|[+-]1):)+(?![\w:])")
_MOST_NAMED, _LONGEST_NAMED = 5, 30


def find_unread(text: str, learnt: Container[str], is_unknown: Callable[[str], bool]) -> list[Span]:
    """`is_unknown` asks the encoder. A word that has a weight of its own in `learnt` is always read."""
    spans = [match.span() for match in _EMOJI_CODES.finditer(text)]
    for start, end in word_spans(blanked(text, spans)):
        word = text[start:end]
        if word_key(word) not in learnt and (_LINK.match(word) or is_unknown(word)):
            spans.append((start, end))
    return sorted(spans)


def without_links_and_codes(text: str) -> str:
    """Unknown words stay, since they tell that a text is in another language."""
    return blanked(text, find_unread(text, (), lambda _: False))


def blanked(text: str, spans: list[Span]) -> str:
    """Write spaces over the spans, so that every other word keeps its place."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def name_unread(text: str, spans: list[Span]) -> str | None:
    if not spans:
        return None
    words = (text[start:end] for start, end in spans)
    names = list(dict.fromkeys("a link" if _LINK.match(word) else word[:_LONGEST_NAMED] for word in words))
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return f"the scorer leaves out what it cannot read: {', '.join(names[:_MOST_NAMED])}{more}"
