"""Where a new sentence starts: after an end mark, or on a new line that does not continue the last.

sentencex judges the full stops that may be those of abbreviations. It is not given whole texts, because it
ends no sentence within quotation marks or brackets, and takes the `me.` of `Help me. Thanks` for Maine.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

import regex

from polite_tui.analysis.corpus.language import ENGLISH, language_of
from polite_tui.analysis.corpus.unspaced import UNSPACED_LETTERS

_CANDIDATE = re.compile(r"[.?!…。？！؟।\n]")
_AFTER_A_MARK = regex.compile(r"""["'”’)]?\s+(?=\S)""")
_WIDE_END = regex.compile(
    rf"""(?: [。？！] | (?<=[{UNSPACED_LETTERS}])[?!．] | [?!](?=[{UNSPACED_LETTERS}]) )
    (?: [」』）”]++(?![とっ]) )?+ (?![。？！?!．」』）”"')])""",
    regex.VERBOSE,
)
"""These marks need no space after them. In `「はい。」と言った`, the sentence goes on after the quotation."""
_LACKS_ITS_SPACE = regex.compile(
    r"[.?!](?=(?:I|\p{Lu}\p{Ll}+)(?![\w(=]|\.\w))(?<=(?<![\w./@\\-])\p{L}+\p{Ll}[?!]*.)"
)
"""This finds `late.Please`, but neither `System.Out.Write` nor `list.Add(x)`."""
_SHORTENED_IN_LOWER_CASE = (
    *("approx", "cf", "eg", "etc", "ie", "vs", "dr", "mr", "mrs"),
    *("bzw", "ca", "ggf", "usw", "pág", "núm"),
)
_MAY_BE_SHORTENED = regex.compile(
    rf"""(?<![\w'’.]) (?: (?:\p{{L}}\.)+\p{{L}} | (?!(?:I|Me|Ok)\.) \p{{Lu}}\p{{Ll}}{{0,5}}
    | {"|".join(_SHORTENED_IN_LOWER_CASE)} ) (?=\.\Z)""",
    regex.VERBOSE,
)
_NEVER_LAST = {"dr", "mr", "mrs", "ms", "prof", "sra", "mme", "e.g", "i.e", "z.b", "approx", "cf", "vs"}
_OPENER = re.compile(
    "Thanks?|Sorry|Please|Hi|Hello|Hey|Could|Would|Can|Do|Why|Cheers|Gracias|Perdón|Merci|Pardon|Danke|Bitte"
)
"""These words start a sentence even after an initial, as in `Plan B. Sorry`."""
_OTHER_LANGUAGES = ("es", "de", "fr", "it", "pt", "nl", "pl", "ru", "da")
_LONGEST_ABBREVIATION = 10
_MONTH_IN_GERMAN = re.compile(
    r" (?:Januar|Februar|März|April|Mai|Ju[nl]i|August|(?:Sept|Nov|Dez)ember|Oktober)\b"
)
_NEXT_WORD = regex.compile(r"\s*(\w{0,20})")
_LINE_START = regex.compile(r"[^\S\n]*+(?![-*•–—>]\s|\w{1,2}[.)]\s|[>•・])(?=\S)")
"""It matches neither an empty line nor an item of a list."""
_GREETING = regex.compile(r"(?i)(?:hi|hello|hey|dear|thanks|good (?:morning|afternoon|evening))\b|.*,$")
_SHORTEST_FULL_LINE = 40


def sentence_starts(text: str) -> Iterator[int]:
    """Yield places between two sentences. A mark at a line's end gives two places for one boundary."""
    for candidate in _CANDIDATE.finditer(text, 0, len(text) - 1):
        place, mark = candidate.start(), candidate[0]
        if mark == "\n":
            if not _is_wrapped(text, place):
                yield place
        elif gap := _AFTER_A_MARK.match(text, place + 1) or _LACKS_ITS_SPACE.match(text, place):
            if mark != "." or not _is_abbreviation(text, place):
                yield gap.end()
        elif wide := _WIDE_END.match(text, place):
            yield wide.end()


def _is_abbreviation(text: str, stop: int) -> bool:
    """Say whether this full stop only shortens a word, as in `Dr. Smith` but not in `etc. Could you`."""
    earliest = max(stop - _LONGEST_ABBREVIATION, 0)
    word = text[earliest:stop].rpartition(" ")[2]
    if word.isdigit() and _MONTH_IN_GERMAN.match(text, stop + 1):
        return language_of(text) == "de"
    if word.islower() and word.isalpha() and word not in _SHORTENED_IN_LOWER_CASE:
        return False  # This only saves time: most sentences end in such a word.
    before = _MAY_BE_SHORTENED.search(text, earliest, stop + 1)
    if not before:
        return False
    following = _word_at(text, stop + 1)
    if before[0] == "No":
        return following.isdigit()
    if before[0].lower() in _NEVER_LAST:
        return True
    if _OPENER.fullmatch(following):
        return False
    if _goes_on(before[0], following):
        return not (before[0] in ("etc", "usw") and following.istitle())
    # Telling the language takes long, so it is done only where that could matter.
    languages = [each for each in _OTHER_LANGUAGES if _goes_on(before[0], following, each)]
    return bool(languages) and language_of(text) in languages


def _is_wrapped(text: str, line_break: int) -> bool:
    """Say whether a line was broken only because it was full."""
    line = text[text.rfind("\n", 0, line_break) + 1 : line_break].strip()
    if not line or line.endswith((":", "：")) or not _LINE_START.match(text, line_break + 1):
        return False
    following = _word_at(text, line_break + 1)
    if len(line) < _SHORTEST_FULL_LINE:
        return following.islower() and not _GREETING.match(line)
    # As after an abbreviation, a capital may be that of a name.
    return _goes_on("etc", following)


def _word_at(text: str, place: int) -> str:
    found = _NEXT_WORD.match(text, place)
    return found[1] if found else ""


@lru_cache(maxsize=1 << 14)
def _goes_on(shortened: str, following: str, language: str = ENGLISH) -> bool:
    from sentencex import segment

    return len(segment(language, f"{shortened}. {following or '-'} x")) == 1
