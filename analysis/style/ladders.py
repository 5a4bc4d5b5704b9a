"""Without a thesaurus, these rules say which of a word's neighbours in meaning may be synonyms."""

from difflib import SequenceMatcher

MOST_RUNGS = 10
WEAKEST_COSINE = 0.45
_NEGATIONS = ("un", "in", "im", "ir", "il", "dis", "non", "anti", "de", "mis")
_STEM_LETTERS = 3
_ALIKE = 0.66


def is_mere_variant(word: str, other: str) -> bool:
    """Whether one word inflects, negates or looks like the other.

    An encoder finds such words close by their letters alone.
    """
    shorter, longer = sorted((word, other), key=len)
    shares_stem = longer.startswith(shorter[: max(_STEM_LETTERS, len(shorter) - 2)])
    is_negation = longer.removesuffix(shorter) in _NEGATIONS
    return shares_stem or is_negation or SequenceMatcher(None, word, other).ratio() >= _ALIKE
