"""Which wording may leave a confidential corpus: that of ordinary words, with no name or number in it."""

from functools import cache, partial

from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.words import split_words, word_key
from polite_tui.analysis.cues.lemmas import is_common_word
from polite_tui.analysis.cues.spelling import Speller

FEWEST_WRITERS = 5
"""A phrase that fewer have written could point to one of their texts."""


class Anonymity:
    def __init__(self, lexicon: Lexicon, speller: Speller, language: str) -> None:
        self._lexicon = lexicon
        self._is_ordinary = cache(partial(_is_ordinary, speller, language))

    def allows(self, wording: str) -> bool:
        """Only the corpus's own words are judged, so that the product's may stand among them."""
        words = [word_key(word) for word in split_words(wording)]
        return all(self._is_ordinary(word) for word in words if word in self._lexicon.numbers)


def _is_ordinary(speller: Speller, language: str, word: str) -> bool:
    if not any(map(str.isalnum, word)) or (len(word) == 1 and word.isalpha()):
        return True
    is_name = speller.word(word) != speller.word(word).lower() and word != "ok"
    return word.replace("'", "").isalpha() and not is_name and is_common_word(word, language)
