"""A word's candidates for its ladder come from WordNet, from a paraphrase encoder and from usage."""

from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.style.enrich import centred
from polite_tui.analysis.style.usage import Usage
from polite_tui.analysis.style.vectors import unit_rows
from polite_tui.analysis.style.wordnet import WordNet

_NEAREST = 40
_CROWD = 10
_FEWEST_USES = 10
"""A rarer word has only WordNet's candidates, since its slots say too little to check any others."""
_LARGEST_GAIN, _LARGEST_STEP = 0.15, 2.0


@dataclass(frozen=True, eq=False)
class Candidates:
    terms: list[str]
    in_wordnet: Array
    """Whether WordNet relates each to the word."""
    clues: Array
    """(terms, clues) the evidence that each means what the word means."""


class CandidateFinder:
    def __init__(self, usage: Usage, paraphrase: Array, meaning: Array, scale: Array, wordnet: WordNet) -> None:
        """`paraphrase` has a row for each term of `usage`. `meaning` and `scale` have one for each word."""
        self._usage, self._wordnet = usage, wordnet
        self._paraphrase, self._meaning = centred(paraphrase), unit_rows(meaning)
        self._rows = {term: row for row, term in enumerate(usage.terms)}
        self._places = [np.mean([scale[self._rows[word]] for word in term.split()]) for term in usage.terms]

    def of(self, words: list[str]) -> list[Candidates]:
        rows, slots = [self._rows[word] for word in words], self._usage.slots
        cosines = zip(self._paraphrase[rows] @ self._paraphrase.T, slots[rows] @ slots.T, strict=True)
        return [self._of_one(row, *its_cosines) for row, its_cosines in zip(rows, cosines, strict=True)]

    def _of_one(self, row: int, paraphrase: Array, slot: Array) -> Candidates:
        """`paraphrase` and `slot` are the word's cosines to every term."""
        terms, wordnet = self._usage.terms, self._wordnet
        word, both = terms[row], paraphrase + slot
        related = wordnet.related(word)
        found = {self._rows[term] for term in related}
        if self._usage.counts[row] >= _FEWEST_USES:
            near = {other for each in (paraphrase, slot, both) for other in _nearest(each, _NEAREST).tolist()}
            barred = wordnet.opposites(word)
            found |= {
                other
                for other in near
                if terms[other] not in barred
                and not terms[other].startswith("'")
                and wordnet.may_offer(word, terms[other])
                and self._gain(other, both) >= 0
            }
        others = sorted(other for other in found if word not in terms[other].split())
        # Where many terms are near, as among numbers or foods, being near says less.
        crowds = [np.sort(each[_nearest(each, _CROWD + 1)])[:-1].mean() for each in (paraphrase, slot)]
        clues = [
            [*crowds, *self._clues(row, other, paraphrase, slot[other], related.get(terms[other], 0))]
            for other in others
        ]
        names = [terms[other] for other in others]
        return Candidates(names, np.array([name in related for name in names], bool), np.array(clues))

    def _clues(self, row: int, other: int, paraphrase: Array, slot: float, closeness: float) -> list[float]:
        word, term = self._usage.terms[row], self._usage.terms[other]
        is_phrase, shared_forms = " " in term, self._wordnet.shared_forms(word, term)
        is_listed = shared_forms is not None
        return [
            paraphrase[other],
            paraphrase[other] if is_phrase else self._meaning[row] @ self._meaning[other],
            slot,
            closeness,
            # WordNet knows both and does not relate them, as with "uncle" and "aunt".
            is_listed and not closeness,
            0 if shared_forms is None else 1 - shared_forms,
            is_phrase,
            min(self._gain(other, paraphrase), _LARGEST_GAIN),
            # Like letters show a casual spelling, such as "plz", but only if the two fill the same slots.
            slot * _shortens(word, term),
            slot * (not is_listed) * SequenceMatcher(None, word, term).ratio(),
            np.log1p(self._usage.counts[other]),
            min(abs(self._places[other] - self._places[row]), _LARGEST_STEP),
        ]

    def _gain(self, other: int, cosines: Array) -> float:
        """Say how much nearer a phrase is than its nearest part. "The father" adds nothing to "father"."""
        words = self._usage.terms[other].split()
        if len(words) == 1:
            return 0
        parts = {*words, " ".join(words[1:]), " ".join(words[:-1])}
        return float(cosines[other] - max(cosines[self._rows[part]] for part in parts if part in self._rows))


def _shortens(word: str, term: str) -> bool:
    """Whether the word's letters all stand in the term, in their order."""
    letters = iter(term)
    return all(letter in letters for letter in word.replace("'", ""))


def _nearest(cosines: Array, count: int) -> Array:
    return np.argpartition(cosines, -min(count, len(cosines)))[-count:]
