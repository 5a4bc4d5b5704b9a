"""The writer's own words, without HTML, quoted mail or a signature. In doubt, a tag or a line stays.

People also write about tags. Mail libraries cut at any `wrote:` or `Thanks,`, and lose messages.
"""

import html
import re
from collections.abc import Iterator, Sequence
from functools import partial
from html.entities import html5
from itertools import dropwhile

from polite_tui.analysis.corpus.words import has_words
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.settings import require_choice

_BLOCKS = {"address", "article", "aside", "body", "caption", "center", "dd", "dl", "dt", "figure", "footer"}
_pattern = partial(re.compile, flags=re.IGNORECASE)
_QUOTED = re.compile(r" *>(?![\d=_.:<]|>> \S)")
"""A line that opens with `>5`, `>=`, a smiley such as `>_<` or Python's prompt is no quotation."""
_OPENS_INTRODUCTION = _pattern(r"(?:on|le|el|am|op|il|em|den|på|w dniu)\s")
_INTRODUCTION = _pattern(
    r".*\b(?:wrote|writes|a\sécrit|escribió|ha scritto|escreveu|napisała?|пишет|написала?(?:\(а\))?"
    r"|(?:schrieb|schreef|skrev)\b.*)\s*:$"
)
_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
_EXACT_DATE = re.compile(r"\d:\d\d|\d[./-]\d\d?[./-]\d|(?=.*\b\d\d?(?:\b|[a-z]{2}\b)).*\b(?:19|20)\d\d\b")
_DIVIDER = _pattern(
    r"-{2,}\s*(?:(?:original|forwarded) message|message (?:d['’]origine|transféré)"
    r"|mensaje (?:original|reenviado)"
    r"|(?:ursprüngliche|weitergeleitete) nachricht|messaggio (?:originale|inoltrato)"
    r"|mensagem (?:original|encaminhada)|(?:oorspronkelijk|doorgestuurd) bericht)\s*-{2,}$"
    r"|begin forwarded message:$"
)
_FIELD = _pattern(
    r"\*?(?:(?P<sender>from|de|von|van|da|från|fra|od|от)"
    r"|(?P<date>sent|date|envoyé|enviado(?: el)?|fecha|gesendet|datum|verzonden|inviato|data|skickat|дата)"
    r"|(?P<subject>subject|objet|asunto|betreff|onderwerp|oggetto|assunto|ämne|тема)"
    r"|to|cc|reply-to|à|para|an|aan|a|till|кому)\s*:"
)
_RULE = re.compile(r"[_-]{5,}$")
_FORMULA = _pattern(
    r"(?:(?:with )?(?:(?:best|kind|kindest|warm|warmest) )?regards|(?:best|warm) wishes|(?:yours )?sincerely"
    r"|yours (?:faithfully|truly)|(?:bien )?cordialement|atentamente|un saludo|saludos(?: cordiales)?"
    r"|mit freundlichen grüßen)[,.]?$"
)
_THANKS = _pattern(r"(?:best|all the best|cheers|(?:many )?thanks(?: (?:and|&) regards)?|thank you),$")
_DEVICE = _pattern(
    r"(?:sent from my (?:i?phone|ipad|android|blackberry|samsung|galaxy|mobile)"
    r"|get outlook for)(?: \S+){0,3}$"
)
_CONTACT = re.compile(r"\w@\w|www\.|https?://|\d[\d ().-]{7,}\d")
_OWN_WORDS = re.compile(r"(?i:^p\.? ?s\b)|\?|\b(?:I|[Mm]y)\b")
"""A signature asks nothing, says nothing of `I`, and is no postscript."""
_LONGEST_HEADER, _LONGEST_SIGNATURE, _LONGEST_NAME, _LONGEST_LINE = 8, 15, 5, 300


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


def without_replies(text: str) -> str:
    """Answers below or between quoted lines are kept. A text with nothing to leave out stays as it is."""
    if "\n" not in text:
        return text
    lines = text.replace("\r\n", "\n").strip().split("\n")
    own = _unsigned(list(_unquoted(lines)))
    return text if own == lines else "\n".join(own).strip()


def _unquoted(lines: list[str]) -> Iterator[str]:
    bare = [line.strip() for line in lines]
    if all(_QUOTED.match(line) for line in bare if line):
        yield from lines  # Nothing says that someone else wrote it.
        return
    at = 0
    while at < len(lines):
        if length := _introduction_at(bare, at):
            following = next((line for line in bare[at + length :] if line), "")
            introduction = " ".join(bare[at : at + length])
            if _QUOTED.match(following):
                at += length
                continue
            if _ADDRESS.search(introduction) or _EXACT_DATE.search(introduction):
                return
        # A mail may begin with its own header.
        if _DIVIDER.match(bare[at]) or (
            at and _is_header_at(bare, at + bool(_RULE.match(bare[at]))) and _has_body(bare[:at])
        ):
            return
        if not _QUOTED.match(lines[at]):
            yield lines[at]
        at += 1


def _introduction_at(lines: list[str], at: int) -> int:
    """Count the lines of an `On Monday, Ida wrote:`, which a mail program may have broken in two."""
    first, *second = lines[at : at + 2]
    if len(first) > _LONGEST_LINE:
        return 0
    if _INTRODUCTION.match(first):
        return int(not re.search(r"\w{4}[.?!] ", first.partition("<")[0].rpartition(",")[2]))
    is_broken = _OPENS_INTRODUCTION.match(first) and _EXACT_DATE.search(first) and first[-1] not in ".?!"
    return 2 if is_broken and _INTRODUCTION.match(" ".join([first, *second])[: 2 * _LONGEST_LINE]) else 0


def _is_header_at(lines: list[str], at: int) -> bool:
    """A booking's `From: Oslo`, `To: Rome` and `Date:` look like a mail's header, but that has more to it."""
    fields: list[str | None] = []
    for line in filter(None, lines[at : at + _LONGEST_HEADER]):
        if not (field := _FIELD.match(line)):
            break
        fields.append(field.lastgroup)
    if len(fields) < 2 or fields[0] != "sender" or not lines[at]:
        return False
    return {"date", "subject"} <= set(fields) or bool(_ADDRESS.search(lines[at]))


def _has_body(lines: list[str]) -> bool:
    return any(line and not re.match(r"[\w-]+\s*:", line) for line in lines)


def _unsigned(lines: list[str]) -> list[str]:
    filled = [at for at, line in enumerate(lines) if line.strip()]
    for place, at in list(enumerate(filled))[1:][-_LONGEST_SIGNATURE:]:
        first, *block = (lines[each].strip() for each in filled[place:])
        if lines[at] == "-- " or (_DEVICE.match(first) and not block):
            return lines[:at]
        if first == "--" and block and not any(map(_is_the_writers, block)):
            return lines[:at]
        is_closing = _FORMULA.match(first) or (_THANKS.match(first) and any(map(_CONTACT.search, block)))
        if is_closing and (not block or _is_a_name(block[0])):
            return [*lines[:at], *dropwhile(lambda line: not _is_the_writers(line), block)]
    return lines


def _is_the_writers(line: str) -> bool:
    return bool(_OWN_WORDS.search(line)) and not (_DEVICE.match(line) or _CONTACT.search(line))


def _is_a_name(line: str) -> bool:
    return len(line.split()) <= _LONGEST_NAME and line[0].isupper() and line[-1] not in ".?!:"


# HTML goes first, since a signature is known by its lines.
_STRIPPERS = {"html": without_html, "replies": without_replies}
_NAMES = {"html": "HTML markup", "replies": "quoted mail or a signature"}
NOTHING = "none"


def kinds_to_strip(given: str | Sequence[str] | None) -> tuple[str, ...]:
    """Check the user's choices, and give each once. No choice stands for all kinds."""
    kinds = [given] if isinstance(given, str) else given or ()
    for kind in kinds:
        require_choice("--strip", kind, (*_STRIPPERS, NOTHING))
    if NOTHING in kinds and set(kinds) != {NOTHING}:
        raise PoliteError("--strip none keeps everything, so give no other --strip beside it.")
    return tuple(kind for kind in (*_STRIPPERS, NOTHING) if kind in kinds)


class Stripping:
    """This strips texts and counts them, so that nothing is left out without a word."""

    def __init__(self, kinds: str | Sequence[str] | None = ()) -> None:
        self._kinds = [kind for kind in kinds_to_strip(kinds) or _STRIPPERS if kind != NOTHING]
        self._texts = self._emptied = self.changed = 0
        self._found: set[str] = set()

    def own_words(self, text: str) -> str:
        own = text
        for kind in self._kinds:
            if (shorter := _STRIPPERS[kind](own)) != own:
                own = shorter
                self._found.add(kind)
        self._texts += 1
        if own != text:
            self.changed += 1
            self._emptied += not has_words(own)
        return own

    @property
    def left_out(self) -> str:
        return " and ".join(name for kind, name in _NAMES.items() if kind in self._found)

    def account(self) -> list[str]:
        """Give one sentence, or none if no text has changed."""
        emptied = f", which left {self._emptied:,} without words" if self._emptied else ""
        counted = f"Leaving out {self.left_out} changed {self.changed:,} of {self._texts:,} texts{emptied}"
        return [f"{counted}; --strip none keeps them as written."] if self.changed else []
