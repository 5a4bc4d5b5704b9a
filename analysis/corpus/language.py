"""A text's language, and dictionaries for the scripts that put no spaces between words."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import regex

if TYPE_CHECKING:
    from sudachipy import Dictionary

UNSPACED_LETTERS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰﾞﾟ"
"""This is the inside of a character class."""
UNSPACED_LETTER = regex.compile(f"[{UNSPACED_LETTERS}]")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_SPACE_AFTER_A_WORD = regex.compile(rf"[{UNSPACED_LETTERS}] (?![a-zA-Z0-9])")
_MOST_LETTERS_A_SPACE = 4
_LONGEST_RUN = 4000
"""Sudachi refuses more than 49,149 bytes at once."""

WordEnds = Callable[[str], list[int]]
"""Such a function says where each word ends in a run of letters."""
ENGLISH = "en"
_LANGUAGES = (
    "ar bg ca cs da de el en es et fa fi fr gu he hi hr hu hy id it ja ka ko lt lv mk mn mr my nl no pl "
    "pt ro ru sk sl sq sv th tr uk ur vi zh"
)
"""The multilingual encoder knows these. With rarer ones to choose from, short texts go astray."""
_ONLY_ENGLISH = re.compile(
    r"the|you|your|and|that|this|with|what|why|how|are|be|it|if|or|not|would|could|can|please|thanks?|they|there"
    r"|from|about|been|does|did|which|should|just|our|have|my"
)
_NO_PROSE = re.compile(r"(?:https?://|www\.|[@#])\S+|<\w+>|`[^`]*`")
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_LATIN = regex.compile(r"\p{Latin}")
_SURE, _LIKELY, _ENOUGH_LETTERS = 0.95, 0.5, 600


def segmenter_for(text: str) -> WordEnds | None:
    """A text needs none if it has no such script, or if someone has already put spaces between its words."""
    letters = len(UNSPACED_LETTER.findall(text))
    if not letters or letters <= _MOST_LETTERS_A_SPACE * len(_SPACE_AFTER_A_WORD.findall(text)):
        return None
    # ICU knows no inflections, and cuts いただけます into い, た, だけ and ます.
    return _by_sudachi if _KANA.search(text) else _by_icu


def _by_icu(run: str) -> list[int]:
    from icu4py.breakers import WordBreaker

    # Its own offsets count UTF-16 units, of which a rare character has two.
    return list(accumulate(map(len, WordBreaker(run, "und"))))


def _by_sudachi(run: str) -> list[int]:
    tokenizer = _japanese_dictionary().tokenizer(mode="A")  # Threads may not share a tokenizer.
    return [
        start + morpheme.end()
        for start in range(0, len(run), _LONGEST_RUN)
        for morpheme in tokenizer.tokenize(run[start : start + _LONGEST_RUN])
        if morpheme.end() > morpheme.begin()
    ]


@cache
def _japanese_dictionary() -> "Dictionary":
    from sudachipy import Dictionary

    return Dictionary(dict="small")


def language_of(text: str) -> str:
    return _told(text) or ENGLISH


def languages_of(texts: Sequence[str]) -> list[str]:
    """A text such as `Gracias`, which is not English and too short to tell, goes with most of the others."""
    told = list(map(_told, texts))
    commonest = Counter(filter(None, told)).most_common(1)
    return [language or (commonest[0][0] if commonest else ENGLISH) for language in told]


def main_language(texts: Sequence[str]) -> str:
    """Each text has as many votes as it has characters, since short ones tell little."""
    english = sum(len(text) for text in texts if _is_plainly_english(_words_of(text)))
    if 2 * english >= sum(map(len, texts)):
        return ENGLISH
    votes = Counter[str]()
    for text, language in zip(texts, languages_of(texts), strict=True):
        votes[language] += len(text)
    return votes.most_common(1)[0][0]


@lru_cache(maxsize=64)
def _told(text: str) -> str | None:
    words = _words_of(text)
    letters = "".join(words)
    if not letters.isascii() and 2 * len(_LATIN.findall(letters)) < len(letters) > 1:
        return str(_identifier().classify(text[:_ENOUGH_LETTERS])[0])
    if _is_plainly_english(words):
        return ENGLISH
    language, chance = _identifier().classify(" ".join(words))
    if language == ENGLISH:
        return ENGLISH
    from simplemma import is_known

    english = sum(is_known(word, ENGLISH) for word in words) / len(words)
    if english == 1 or (english > 0.5 and chance < _LIKELY):
        return ENGLISH
    return language if chance >= (_SURE if english > 0.5 else _LIKELY) else None


def _words_of(text: str) -> list[str]:
    return _WORD.findall(_NO_PROSE.sub(" ", text[:_ENOUGH_LETTERS]).lower())


def _is_plainly_english(words: list[str]) -> bool:
    """This saves time: the library takes most of a second to load."""
    return 6 * sum(map(bool, map(_ONLY_ENGLISH.fullmatch, words))) >= len(words)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_LANGUAGES.split())
    return identifier
