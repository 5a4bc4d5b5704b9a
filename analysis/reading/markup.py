"""HTML in a text: how to notice it, and the plain text that a reader would see.

People also write about tags. In doubt, a tag is one of the writer's words.
"""

import html
import re
from html.entities import html5

_BLOCKS = {"address", "article", "aside", "body", "caption", "center", "dd", "dl", "dt", "figure", "footer"}
_BLOCKS |= {"header", "html", "main", "nav", "section", "table", "tbody", "td", "tfoot", "th", "thead", "tr"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_LAYOUT = _BLOCKS | _HEADINGS | {"blockquote", "br", "div", "hr", "li", "ol", "p", "pre", "ul"}
_INLINE = {"a", "b", "big", "code", "del", "em", "font", "i", "img", "ins", "mark", "o:p", "s", "small"}
_INLINE |= {"span", "strike", "strong", "sub", "sup", "tt", "u"}
_UNSEEN = {"!doctype", "head", "link", "meta", "script", "style", "title"}
_SINGLE = {"!doctype", "br", "hr", "img", "link", "meta"}
_KNOWN = _LAYOUT | _INLINE | _UNSEEN
"""Only these count, so that `<sam@example.com>`, `List<String>` and `a<b and c>d` stay text."""
_PLAINER = {"<sup>": "^", "<sub>": "_"}
_TAG = re.compile(
    r"<(/?)(!doctype(?: [^<>]*)?|[a-z][a-z0-9:]*)(?:\s[^<>=]*=[^<>]*)?\s*/?>|<!--(?:(?!<!--).)*?-->|<",
    re.I | re.S,
)
_ENTITY = re.compile(r"`[^`]*`|&(#\w{1,7};|\w{2,31};)")
_ESCAPES = {"amp;", "lt;", "gt;", "quot;", "apos;"}


def without_html(text: str) -> str:
    """A text without markup or entities is returned as it is."""
    if "<" in text and (markup := _markup_in(text)):
        return _rendered(text, markup)
    return _ENTITY.sub(_character, text) if "&" in text else text


def _name(tag: re.Match[str]) -> str:
    return (tag[2] or "").lower().partition(" ")[0]


def _markup_in(text: str) -> set[int]:
    """Give the places of the tags that shape the text. Plain text that mentions one has none."""
    tags = list(_TAG.finditer(text))
    known = [tag for tag in tags if _name(tag) in _KNOWN]
    opened, closed = ({_name(tag) for tag in known if bool(tag[1]) == closes} for closes in (False, True))
    paired = opened & closed
    markup = [tag for tag in known if _name(tag) in paired or _breaks_a_line(tag)]
    if not markup:
        return set()
    opens_the_text = not text[: markup[0].start()].strip() and _name(markup[0]) not in ("script", "code")
    if not opens_the_text and (len(markup) < len(known) or _is_about_code(text, markup)):
        return set()
    return {tag.start() for tag in (*markup, *(tag for tag in tags if tag[0].startswith("<!--")))}


def _breaks_a_line(tag: re.Match[str]) -> bool:
    """A tag that needs no partner is still a word if it stands between words as one does."""
    before, after = tag.string[max(tag.start() - 2, 0) : tag.start()], tag.string[tag.end() : tag.end() + 2]
    is_a_word = re.fullmatch(r"|[^.!?>] |.\(", before) and re.match(r"$|[,.?!)]| [^<]|s\b", after)
    return _name(tag) in _SINGLE | _LAYOUT and not is_a_word


def _is_about_code(text: str, markup: list[re.Match[str]]) -> bool:
    """Without its tags `2<sup>8</sup>` would be another number, so it stays too."""
    outside = _TAG.sub(lambda tag: "<" * len(tag[0]), text)
    is_in_quotes = any(outside.count(mark, 0, markup[0].start()) % 2 for mark in '"`')
    is_in_code = outside[markup[0].start() - 1] in "/=({['" or "<nowiki>" in text
    return is_in_quotes or is_in_code or bool(set(map(_name, markup)) & {*_UNSEEN, "sub", "sup"})


def _character(entity: re.Match[str]) -> str:
    """`&nbsp;` between two spaces is spoken of, and so is anything in backticks."""
    name, text = entity[1] or "", entity.string
    start, end = entity.span()
    touches_a_word = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
    is_meant = name in _ESCAPES or name.startswith("#") or (name in html5 and touches_a_word)
    return html.unescape(entity[0]).replace("\xa0", " ") if is_meant else entity[0]


def _rendered(text: str, markup: set[int]) -> str:
    """A block quotation's lines get the `>` of plain mail, so that they can be told from the writer's."""
    from inscriptis import get_annotated_text
    from inscriptis.css_profiles import CSS_PROFILES
    from inscriptis.model.config import ParserConfig

    def plainer(tag: re.Match[str]) -> str:
        """A cell becomes a line, since the library would set two cells' lines side by side."""
        if tag.start() not in markup:
            return html.escape(tag[0], quote=False)
        return f"<{tag[1]}div>" if _name(tag) in _BLOCKS else _PLAINER.get(tag[0], tag[0])

    source = _TAG.sub(plainer, text)
    if not any(_name(tag) in _LAYOUT for tag in _TAG.finditer(source)):
        source = source.replace("\n", "<br>")  # Where no tag makes the lines, the writer's line breaks do.
    config = ParserConfig(css=CSS_PROFILES["strict"], annotation_rules={"blockquote": ["quoted"]})
    page = get_annotated_text(f"<div>{source}</div>", config)

    def tidied(line: re.Match[str]) -> str:
        words, middle = line[0].split(), sum(line.span()) // 2
        is_quoted = any(start <= middle < end for start, end, _ in page["label"])
        return " ".join([">", *words] if is_quoted else words)

    return re.sub(r".+", tidied, page["text"]).strip()
