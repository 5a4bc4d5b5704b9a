"""What counts as a word and as a sentence: character spans of the original text, whatever the encoder.

sentencex judges the full stops that may be those of abbreviations. It is not given whole texts, because it
ends no sentence within quotation marks or brackets, and takes the `me.` of `Help me. Thanks` for Maine.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from string import punctuation

import regex

from polite_tui.analysis.corpus.language import (
    ENGLISH,
    UNSPACED_LETTER,
    UNSPACED_LETTERS,
    language_of,
    segmenter_for,
)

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
Span = tuple[int, int]

# Soft hyphens and joiners sit inside a word without being part of its spelling.
_INVISIBLE = "\u00ad\u200c\u200d\u2060"
_RUN = rf"[\p{{L}}\p{{N}}][\p{{L}}\p{{N}}\p{{M}}{_INVISIBLE}]*"
_CLITIC = r"['’](?:s|ve|re|ll|d|m)(?![\p{L}\p{N}\p{M}])"
# French and Italian drop these words' last vowel before another. `d'you` and `o'clock` are not among them.
_ELIDED = (
    r"(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu|(?:a|co|da|de|ne|su|que)ll|un|quest|anch|com|cos|dov|senz|tutt)"
    r"['’](?=[aeiouhàâäæéèêëìîïòôöœùûü]|y(?![ao]))"
)
_WIDE_MARKS = "、。，！？（）「」『』"
# Japanese may follow a link without a space, so it is part of one only where a page's name may start.
_IN_A_LINK = (
    rf"""[^\s<>"{_WIDE_MARKS}{UNSPACED_LETTERS}\p{{Cc}}\p{{Cf}}]|(?<=[/=\#_:])[{UNSPACED_LETTERS}]++"""
)
_WORD = regex.compile(
    # The first line only saves time: most words are plain ones.
    rf"""(?-i:[a-zA-Z]++(?=[ ,?!]))
    | <url>
    | (?:https?://|www\.)(?:{_IN_A_LINK})+(?<=[\p{{L}}\p{{N}}/=])
    | (?<![a-z0-9])@[a-z][a-z0-9_]*+(?=[{UNSPACED_LETTERS}])
    | &(?:[a-z][a-z0-9]{{1,30}}|\#[0-9]{{1,7}}|\#x[0-9a-f]{{1,6}});
    | (?<![\p{{L}}\p{{N}}\p{{M}}])[\#@]_*\p{{L}}[\p{{L}}\p{{N}}\p{{M}}_]*
    | (?<!\S){_CLITIC}(?!['’.-]\p{{L}}|['’])
    | (?<=[\p{{L}}\p{{N}}\p{{M}}]){_CLITIC}
    | {_ELIDED}
    | {_RUN}(?:(?!{_CLITIC})['’]{_RUN})*
    | (?![\s\p{{Cc}}\p{{Cf}}\p{{Cs}}])\X""",
    regex.VERBOSE | regex.IGNORECASE,
)
_PLAIN = str.maketrans("’", "'", _INVISIBLE)
_VARIANT = regex.compile(r"[\ufb00-\ufb06ĳĲ\uff10-\uff9f\U0001d400-\U0001d7ff]+")
"""Ligatures, wide and narrow letters, and bold or italic ones are folded. `m²` and `1º` are not."""
_TO_SEGMENT = regex.compile(rf"(?i)(?![\#@]|https?://|www\.)(?=\w).*[{UNSPACED_LETTERS}]")
_DEPENDS_ON_LANGUAGE = regex.compile(rf"(?i)[{UNSPACED_LETTERS}{_WIDE_MARKS}]|(?<![a-z]){_ELIDED}")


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
    alike = "Xyz" if following.istitle() else following  # One word stands for many, which spares the library.
    languages = [each for each in _OTHER_LANGUAGES if _goes_on(before[0], alike, each)]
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


def word_spans(text: str) -> list[Span]:
    """Punctuation marks and emoji are words. `I've` and `l'aide` are two words each.

    `don't`, `#tag` and a link stay whole. Dictionaries cut up Japanese, Chinese and Thai.
    """
    if text.isascii() and text[:-1].isalnum():  # This only saves time, where each word comes alone.
        if text[-1].isalnum():
            return [(0, len(text))]
        if text[-1] in '.,?!:;")':
            return [(0, len(text) - 1), (len(text) - 1, len(text))]
    spans = unsegmented_spans(text)
    if text.isascii() or not (word_ends := segmenter_for(text)):
        return spans
    words: list[Span] = []
    for start, end in spans:
        if _TO_SEGMENT.match(run := text[start:end]):
            words += pairwise(start + place for place in (0, *word_ends(run)))
        else:
            words.append((start, end))
    return words


def unsegmented_spans(text: str) -> list[Span]:
    """Find the words without a dictionary, so that a run of Japanese letters stays whole."""
    return [match.span() for match in _WORD.finditer(text)]


def has_language_rules(text: str) -> bool:
    """Say whether the text has an elision, or a script that is written without spaces."""
    return _DEPENDS_ON_LANGUAGE.search(text) is not None


def are_written_together(before: str, after: str) -> bool:
    """Say whether two words meet in a script that puts no space between its words."""
    return bool(UNSPACED_LETTER.match(before[-1]) or UNSPACED_LETTER.match(after[0]))


def spelling(word: str) -> str:
    """One form for words that look the same: composed accents and a straight apostrophe."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", word.translate(_PLAIN) if word[0].isalnum() or "’" in word else word)


@lru_cache(maxsize=1 << 16)
def word_key(word: str) -> str:
    """The vocabulary entry of a word as it stands in a text. `ﬁ` is `fi`, `ß` is `ss` and `Ａ` is `a`."""
    spelt = spelling(word)
    if spelt.isalnum() and not spelt.isascii():
        spelt = _VARIANT.sub(lambda letters: unicodedata.normalize("NFKC", letters[0]), spelt)
    return spelt.replace("İ", "i").lower().replace("ß", "ss")


def split_words(text: str) -> list[str]:
    """The words as they are written."""
    return _WORD.findall(text) if text.isascii() else [text[start:end] for start, end in word_spans(text)]


def is_punctuation(word: str) -> bool:
    """Emoji are not."""
    return bool(word) and all(mark in punctuation or unicodedata.category(mark)[0] == "P" for mark in word)


def has_words(text: str) -> bool:
    return text[:1].isalnum() or _WORD.search(text) is not None


def sentences(text: str, spans: list[Span]) -> list[range]:
    """Give the words of each sentence, by their places in `spans`."""
    firsts = {
        bisect_left(spans, (place,)) for place in sentence_starts(text) if not _is_in_a_word(place, spans)
    }
    return [range(*bounds) for bounds in pairwise(sorted({0, *firsts, len(spans)}))]


def _is_in_a_word(place: int, spans: list[Span]) -> bool:
    """A link may hold what looks like the end of a sentence."""
    following = bisect_left(spans, (place,))
    return following > 0 and spans[following - 1][1] > place


def opening_word(text: str, spans: list[Span], sentence: range) -> int:
    """Find a sentence's first word after any marks, emoji and @names. Without one, its first place counts."""
    for word in sentence:
        start, end = spans[word]
        if text[start].isalnum() or (any(map(str.isalnum, text[start:end])) and text[start] != "@"):
            return word
    return sentence.start
