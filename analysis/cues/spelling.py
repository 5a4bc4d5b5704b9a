"""How words and phrases are written and named, and which wording may leave a confidential corpus."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache, partial

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.words import is_punctuation, spelling, split_words, word_key
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.phrases import START, Phrase, find_phrase, query_of
from polite_tui.analysis.errors import PoliteError

LEAST_COVERED, LEAST_PRECISION = 0.5, 0.8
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
_SAMPLE = 15
_OFTEN_ALONE = 0.1
"""A wording that makes up a whole clause this often, as `thanks` does, is no fragment."""
_LONGEST_NAME, _FORMS_TRIED, _SHORTEST_STEM = 5, 4, 4
FEWEST_WRITERS = 5
"""A phrase that fewer have written could point to one of their texts."""


@dataclass(frozen=True)
class Name:
    wording: str
    """The screen shows this. Without a query, it is a typical snippet in quotation marks."""
    query: str | None = None
    covers: float = 0.0
    """The query finds this share of the uses."""
    precision: float = 0.0
    """Of the query's hits among these uses and those of the other side, this share is among these."""
    phrases: list[Phrase] = field(default_factory=list, hash=False)
    """The query finds any of these phrases. A name such as `other please` has none."""


def is_true(covers: float, precision: float) -> bool:
    return covers >= LEAST_COVERED and precision >= LEAST_PRECISION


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


class Speller:
    def __init__(self, texts: list[str], lexicon: Lexicon, cues: Cues) -> None:
        self._texts, self._lexicon, self._cues = texts, lexicon, cues
        self._written: dict[str, str] = {}

    def phrase(self, phrase: Phrase) -> str:
        return self.frame([[word] for word in phrase])

    def completed(self, phrase: Phrase) -> Name:
        """Name a fragment by the longer phrase that most of its uses are: `thank you for` for `you for`."""
        first, last = find_phrase(self._lexicon, self._cues, phrase)
        total, places = len(first), [[word] for word in phrase]
        is_whole = (
            np.mean((self._word_beside(first, -1) < 0) & (self._word_beside(last, 1) < 0)) >= _OFTEN_ALONE
        )
        while not is_whole and len(places) < _LONGEST_NAME:
            sides = [(1, last)] if places[0] == [START] else [(1, last), (-1, first)]
            found = [(step, *self._usual_words(self._word_beside(uses, step))) for step, uses in sides]
            step, words, has = max(found, key=lambda each: each[2].sum())
            if has.sum() <= total / 2:
                break
            first, last = first[has] - (step < 0), last[has] + (step > 0)
            places.insert(len(places) if step > 0 else 0, words)
        query = " ".join("|".join(query_of((word,)) for word in words) for words in places)
        return Name(self.frame(places), query, len(first) / total, 1.0, [phrase])

    def leans_left(self, phrase: Phrase) -> bool:
        """`you not` hardly ever opens a clause, and one of a few words comes before most of its uses."""
        before = self._word_beside(find_phrase(self._lexicon, self._cues, phrase)[0], -1)
        counts = np.sort(np.unique(before[before >= 0], return_counts=True)[1])
        return bool(np.mean(before < 0) < 2 * _OFTEN_ALONE and counts[-_FORMS_TRIED:].sum() > len(before) / 2)

    def _word_beside(self, uses: Array, step: int) -> Array:
        """Give the word that follows each use, or comes before it. A mark or the sentence's edge is −1."""
        is_edge = self._cues.ends_at(uses) if step > 0 else self._cues.opens_sentence[uses]
        words = self._lexicon.word_of[np.where(is_edge, uses, uses + step)]
        return np.where(is_edge | self._is_mark[words], -1, words)

    @cached_property
    def _is_mark(self) -> Array:
        return np.array(list(map(is_punctuation, self._lexicon.words)))

    def _usual_words(self, beside: Array) -> tuple[list[str], Array]:
        """Give the commonest word, with any longer form such as `walking`, and say which places have one."""
        numbers, counts = np.unique(beside[beside >= 0], return_counts=True)
        common = [int(each) for each in numbers[np.argsort(-counts, kind="stable")][:_FORMS_TRIED]]
        words = self._lexicon.words
        if common and len(stem := words[common[0]]) >= _SHORTEST_STEM and counts.max() <= len(beside) / 2:
            forms = [each for each in common if words[each].startswith(stem)]
        else:
            forms = common[:1]
        return [words[each] for each in forms], np.isin(beside, forms)

    def frame(self, places: Sequence[Sequence[str]]) -> str:
        """Write phrases that differ in one place, as `could/can you`. They are spaced as the first one is."""
        first, _ = find_phrase(self._lexicon, self._cues, tuple(words[0] for words in places))
        written = ["/".join(map(self.word, words)) for words in places if words[0] != START]
        spans = self._lexicon.spans[first[0] : first[0] + len(written)].tolist()
        spelt = written[0]
        for word, (_, end), (start, _) in zip(written[1:], spans, spans[1:], strict=False):
            spelt += " " + word if start > end else word
        if places[0][0] != START:
            return spelt
        is_whole_sentence = len(written) > 1 and written[-1] in (".", "?", "!")
        return spelt[0].upper() + spelt[1:] + ("" if is_whole_sentence else " …")

    def word(self, word: str) -> str:
        """A word gets a capital only if it usually has one in mid-sentence."""
        if word not in self._written:
            uses = self._lexicon.uses_of(self._lexicon.numbers[word])
            self._written[word] = self._usual_form(uses[~self._cues.at_start[uses]]) or word
        return self._written[word]

    def _usual_form(self, uses: Array) -> str | None:
        sample = uses[np.linspace(0, len(uses), min(len(uses), _SAMPLE), endpoint=False, dtype=int)]
        found = zip(self._lexicon.text_of[sample].tolist(), self._lexicon.spans[sample].tolist(), strict=True)
        forms = Counter(spelling(self._texts[row][start:end]) for row, (start, end) in found)
        return next((form for form, count in forms.items() if count > 0.75 * len(sample)), None)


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
