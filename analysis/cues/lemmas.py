"""The forms of a lemma in a corpus, by the dictionaries of simplemma."""

from collections import defaultdict
from functools import lru_cache

from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.errors import PoliteError

_CORRECTED = {
    (language, form): lemma
    for language, lemma, forms in (
        ("en", "thank", ["thanks"]),
        ("en", "can", ["can't", "cannot"]),
        ("en", "will", ["won't"]),
        ("es", "usted", ["usted", "ustedes", "ud", "uds"]),
        ("es", "vosotros", ["vosotros", "vosotras"]),
    )
    for form in forms
}
"""The dictionaries split some verbs, and join the polite and the familiar `you`."""


def forms_of(lemma: str, lexicon: Lexicon, language: str) -> list[str]:
    """A form such as `asked`, which is no lemma of any word here, stands for its own lemma."""
    forms = _forms(lexicon, language)
    return sorted({lemma, *(forms.get(lemma) or forms.get(_lemma_of(lemma, language), []))})


def is_common_word(word: str, language: str) -> bool:
    """The dictionary has it, and not as a name. Without a dictionary, nothing speaks against it."""
    from simplemma import is_known, lemmatize
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if language not in SUPPORTED_LANGUAGES:
        return True
    lemma = lemmatize(word, language)
    return is_known(word, language) and (lemma == "I" or not lemma[0].isupper())


@lru_cache(maxsize=2)
def _forms(lexicon: Lexicon, language: str) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for word in lexicon.words:
        forms[_lemma_of(word, language)].append(word)
    return dict(forms)


def _lemma_of(word: str, language: str) -> str:
    from simplemma import lemmatize
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if language not in SUPPORTED_LANGUAGES:
        raise PoliteError(
            f"There are no lemmas for the language {language!r}. "
            f"Give --language one of: {', '.join(sorted(SUPPORTED_LANGUAGES))}."
        )
    return _CORRECTED.get((language, word)) or word_key(lemmatize(word, language))
