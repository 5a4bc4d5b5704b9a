"""The language of a text, as py3langid tells it. In doubt, a text is English."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import regex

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
