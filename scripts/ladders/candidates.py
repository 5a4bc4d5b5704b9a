"""A word's candidates for its ladder come from WordNet, from a paraphrase encoder and from usage."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.style.enrich import centred
from polite_tui.analysis.style.formats import NO_WORD
from polite_tui.analysis.style.vectors import is_mere_variant, unit_rows

from .thesaurus import Thesaurus
from .usage import Usage

_NEAREST, _NEAREST_IF_SPELT_OUT = 30, 300
_FEWEST_USES_IF_UNLISTED = 20
"""A rarer word that WordNet lacks is often a misspelling."""
_VERY_COMMON, _CLEARLY_CASUAL = 300, -1.3
_SAME_SLOTS = 3
_ALIKE = 0.45
_CROWD = 10
_FEWEST_USES = 10
"""A rarer word has only WordNet's candidates, since its slots say too little to check any others."""
_LARGEST_GAIN, _LARGEST_STEP = 0.15, 2.0


@dataclass(frozen=True, kw_only=True, eq=False)
class Candidates:
    terms: list[str]
    in_wordnet: Array
    """Whether WordNet relates each to the word."""
    is_full_form: Array
    """Whether each is the phrase that the word contracts, as "going to" is for "gonna"."""
    steps: Array
    """How far each lies above the word on the scale."""
    clues: Array
    """(terms, clues) the evidence that each means what the word means."""


class CandidateFinder:
    def __init__(
        self, usage: Usage, paraphrase: Array, meaning: Array, places: Array, wordnet: Thesaurus
    ) -> None:
        """`paraphrase` and `places` have a row for each term of `usage`, and `meaning` for each word."""
        self._usage, self._places, self._wordnet = usage, places, wordnet
        self._paraphrase, self._meaning = centred(paraphrase), unit_rows(meaning)
        self._rows = {term: row for row, term in enumerate(usage.terms)}

    def of(self, words: list[str]) -> list[Candidates]:
        rows, slots = [self._rows[word] for word in words], self._usage.slots
        cosines = zip(self._paraphrase[rows] @ self._paraphrase.T, slots[rows] @ slots.T, strict=True)
        return [self._of_one(row, *its_cosines) for row, its_cosines in zip(rows, cosines, strict=True)]

    def is_wrong_form(self, word: str, term: str, others: Iterable[str]) -> bool:
        """Whether another form of the term suits the word better: "children" for "kids", and not "child"."""
        suits = partial(self._wordnet.shared_forms, word)
        return any(
            self._wordnet.share_a_lemma(term, other) and suits(other) > suits(term) for other in others
        )

    def _of_one(self, row: int, paraphrase: Array, slot: Array) -> Candidates:
        """`paraphrase` and `slot` are the word's cosines to every term."""
        terms = self._usage.terms
        related = self._wordnet.related(terms[row])
        found = {self._rows[term] for term in related} | self._near(row, paraphrase, slot)
        others = sorted(other for other in found if terms[row] not in terms[other].split())
        # Where many terms are near, as among numbers or foods, being near says less.
        crowds = [np.sort(each[_nearest(each, _CROWD + 1)])[:-1].mean() for each in (paraphrase, slot)]
        clues = [
            crowds + self._clues(row, other, paraphrase, slot[other], related.get(terms[other], 0))
            for other in others
        ]
        return Candidates(
            terms=[terms[other] for other in others],
            in_wordnet=np.array([terms[other] in related for other in others], bool),
            is_full_form=np.equal(others, self._full_form(row, others, paraphrase, slot)),
            steps=self._places[others] - self._places[row],
            clues=np.array(clues),
        )

    def _near(self, row: int, paraphrase: Array, slot: Array) -> set[int]:
        """Return the terms that the encoder and usage propose."""
        if self._usage.counts[row] < _FEWEST_USES:
            return set()
        terms, both = self._usage.terms, paraphrase + slot
        word = terms[row]
        near = {other for each in (paraphrase, slot, both) for other in _nearest(each, _NEAREST)}
        near |= {
            other
            for other in _nearest(slot, _NEAREST_IF_SPELT_OUT)
            if self._spells_out(row, other) or _fuses(word, terms[other])
        }
        opposites = self._wordnet.opposites(word)
        return {
            other
            for other in near
            if terms[other] not in opposites
            and self._can_be_a_rung(other)
            and not self._are_both_basic(row, other)
            and self._wordnet.may_offer(word, terms[other])
            and not self._wordnet.are_in_one_series(word, terms[other])
            and not self._is_derived(word, terms[other])
            and (self._gain(other, both) >= 0 or self._spells_out(row, other))
        }

    def _full_form(self, row: int, others: list[int], paraphrase: Array, slot: Array) -> int:
        """Return the phrase that the word contracts, or NO_WORD."""
        terms = self._usage.terms
        if row < _VERY_COMMON or self._wordnet.lists(terms[row]):
            return NO_WORD
        fused = [other for other in others if _fuses(terms[row], terms[other])]
        best = max(fused, key=lambda other: paraphrase[other] + slot[other], default=NO_WORD)
        return best if fused and best in _nearest(slot, _SAME_SLOTS + 1) else NO_WORD

    def _clues(self, row: int, other: int, paraphrase: Array, slot: float, closeness: float) -> list[float]:
        word, term = self._usage.terms[row], self._usage.terms[other]
        is_phrase, is_listed = " " in term, self._wordnet.lists(word) and self._wordnet.lists(term)
        return [
            paraphrase[other],
            paraphrase[other] if is_phrase else self._meaning[row] @ self._meaning[other],
            slot,
            closeness,
            # WordNet knows both and does not relate them, as with "uncle" and "aunt".
            is_listed and not closeness,
            is_listed * (1 - self._wordnet.shared_forms(word, term)),
            is_phrase,
            min(self._gain(other, paraphrase), _LARGEST_GAIN),
            # Like letters show a casual spelling, such as "pls", but only if the two fill the same slots.
            slot * self._spells_out(row, other),
            slot * (is_phrase and word == _initials(term)),
            np.log1p(self._usage.counts[other]),
            min(abs(self._places[other] - self._places[row]), _LARGEST_STEP),
        ]

    def _are_both_basic(self, row: int, other: int) -> bool:
        """Two very common words, such as "they" and "them", seldom mean the same, slang aside."""
        is_casual = self._places[row] < _CLEARLY_CASUAL or self._usage.terms[row][0] == "'"
        return max(row, other) < _VERY_COMMON and not is_casual

    def _is_derived(self, word: str, term: str) -> bool:
        """Whether two words share a stem but not a part of speech, as "sudden" and "suddenly" do."""
        wordnet = self._wordnet
        differ = wordnet.lists(word) and wordnet.lists(term) and wordnet.shared_forms(word, term) < 0.5
        return differ and " " not in term and is_mere_variant(word, term)

    def _can_be_a_rung(self, other: int) -> bool:
        term = self._usage.terms[other]
        is_known = self._wordnet.lists(term) or self._usage.counts[other] >= _FEWEST_USES_IF_UNLISTED
        return is_known and not term.startswith("'")

    def _spells_out(self, row: int, other: int) -> bool:
        """Whether a commoner term has all of a word's letters in their order, as "please" has for "pls"."""
        word, term = self._usage.terms[row], self._usage.terms[other]
        letters = iter(term)
        if not all(letter in letters for letter in word.replace("'", "")):
            return False
        return self._usage.counts[other] > self._usage.counts[row] or word == _initials(term)

    def _gain(self, other: int, cosines: Array) -> float:
        """Say how much nearer a phrase is than its nearest part. "The father" adds nothing to "father"."""
        words = self._usage.terms[other].split()
        if len(words) == 1:
            return 0
        parts = {*words, " ".join(words[1:]), " ".join(words[:-1])}
        return float(cosines[other] - max(cosines[self._rows[part]] for part in parts if part in self._rows))


def _fuses(word: str, term: str) -> bool:
    """Whether a word could be a phrase said quickly, as "gonna" is "going to"."""
    is_phrase_with_same_start = " " in term and word[:2] == term[:2]
    return is_phrase_with_same_start and SequenceMatcher(None, word, term).ratio() >= _ALIKE


def _initials(term: str) -> str:
    return "".join(word[0] for word in term.split())


def _nearest(cosines: Array, count: int) -> list[int]:
    return list(np.argpartition(cosines, -min(count, len(cosines)))[-count:].tolist())
