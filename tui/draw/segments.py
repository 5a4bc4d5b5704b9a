"""A line of Rich text becomes segments here. Rich's own way is slower, since it serves whole pages."""

from functools import lru_cache
from itertools import pairwise

from rich.segment import Segment
from rich.style import Style, StyleType
from rich.text import Text


def segments_of(line: Text, base: Style) -> list[Segment]:
    text, spans = line.plain, line.spans
    cuts = {0, len(text)}
    for start, end, _ in spans:
        cuts.update((start, end))
    segments: list[Segment] = []
    for left, right in pairwise(sorted(cuts)):
        style = _combined(base, line.style, *[its for start, end, its in spans if start <= left < end])
        if segments and segments[-1].style is style:
            segments[-1] = Segment(segments[-1].text + text[left:right], style)
        elif left < len(text):
            segments.append(Segment(text[left:right], style))
    return segments


@lru_cache(maxsize=1024)
def _combined(*styles: StyleType) -> Style:
    return Style.combine(Style.parse(style) if isinstance(style, str) else style for style in styles)
