"""HTML in a text: how to notice it, and the plain text that a reader would see."""

import html
import re
from html.entities import html5

_LAYOUT = "blockquote|body|br|div|h[1-6]|hr|html|li|ol|p|pre|table|td|th|tr|ul"
_INLINE = "a|b|code|em|font|i|img|o:p|s|script|small|span|strong|style|sub|sup|u"
# Only known names count, so that `<sam@example.com>`, `<url>` and `a<b and c>d` stay text.
_REST_OF_TAG = r"(?:\s[^<>=]*=[^<>]*)?\s*/?>"
_LAYOUT_TAG = re.compile(rf"</?(?:{_LAYOUT}){_REST_OF_TAG}", re.IGNORECASE)
_TAG = re.compile(rf"</?(?:{_LAYOUT}|{_INLINE}){_REST_OF_TAG}", re.IGNORECASE)
_ENTITY = re.compile(r"&(#\w{1,7};|\w{2,31};)")


def without_html(text: str) -> str:
    """A text without tags or entities is returned as it is."""
    if not _TAG.search(text):
        return _ENTITY.sub(_character, text)
    if not _LAYOUT_TAG.search(text):
        text = text.replace("\n", "<br>")  # Where no tag makes the lines, the writer's line breaks do.
    return _rendered(text)


def _character(entity: re.Match[str]) -> str:
    is_known = entity[1].startswith("#") or entity[1] in html5
    return html.unescape(entity[0]).replace("\xa0", " ") if is_known else entity[0]


def _rendered(markup: str) -> str:
    """A block quotation's lines get the `>` of plain mail, so that they can be told from the writer's."""
    from inscriptis import get_annotated_text
    from inscriptis.css_profiles import CSS_PROFILES
    from inscriptis.model.config import ParserConfig

    config = ParserConfig(css=CSS_PROFILES["strict"], annotation_rules={"blockquote": ["quoted"]})
    page = get_annotated_text(markup, config)

    def tidied(line: re.Match[str]) -> str:
        words, middle = line[0].split(), sum(line.span()) // 2
        is_quoted = any(start <= middle < end for start, end, _ in page["label"])
        return " ".join([">", *words] if is_quoted else words)

    return re.sub(r".+", tidied, page["text"]).strip()
