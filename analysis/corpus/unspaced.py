"""Dictionaries find the words of the scripts that put no spaces between them."""

from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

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
