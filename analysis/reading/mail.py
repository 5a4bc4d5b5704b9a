"""The parts of a mail that its writer did not write for it: quoted messages and the signature.

In doubt, a line stays. Mail libraries cut at any `wrote:` or `Thanks,`, and lose messages.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import dropwhile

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
