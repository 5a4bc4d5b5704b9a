"""Which candidates are a way of wording on their own, and which of those are of one kind."""

from functools import cache

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.contrasts.phrases import Candidates
from polite_tui.analysis.corpus.words import is_punctuation
from polite_tui.analysis.cues.phrases import START, phrase_of
from polite_tui.analysis.cues.spelling import Speller

_NEAR, _NEAR_WITH_A_SHARED_WORD = 0.27, 0.45
"""These are the least cosines. A shared `you` makes any two phrases look alike."""
_SHARE_OF_NEAREST = 0.7
"""`thanks` has `thank` so near that `sorry` is far."""
_NEARLY_ALL = 0.75


class Wordings:
    def __init__(self, candidates: Candidates, speller: Speller, meanings: Array | None) -> None:
        """`meanings` is (candidates, size). Without them, no two candidates are of one kind."""
        self._speller, self._meanings = speller, meanings
        self.phrases = list(map(candidates.phrase, range(len(candidates.numbers))))
        self.number_of = {phrase: number for number, phrase in enumerate(self.phrases)}
        self.whole, self.like = cache(self._whole), cache(self._like)

    def _whole(self, candidate: int) -> int | None:
        """Give the candidate, or the phrase that nearly all its uses are. A fragment or a comma has none."""
        phrase = self.phrases[candidate]
        words = [word for word in phrase if word != START]
        if not words or (len(words) == 1 and is_punctuation(words[0]) and words[0] not in "?!"):
            return None
        name = self._speller.completed(phrase)
        if name.covers >= _NEARLY_ALL:
            candidate = self.number_of.get(phrase_of(name.query or ""), candidate)
        is_itself = self.phrases[candidate] == phrase
        return None if is_itself and len(phrase) > 1 and self._speller.leans_left(phrase) else candidate

    def _like(self, candidate: int) -> Array:
        if self._meanings is None:
            return np.zeros(0, int)
        cosines, words = self._meanings @ self._meanings[candidate], set(self.phrases[candidate]) - {START}
        near = np.flatnonzero(cosines > _NEAR)
        shares = np.array([not words.isdisjoint(self.phrases[each]) for each in near.tolist()], bool)
        least = _SHARE_OF_NEAREST * cosines[near[~shares]].max(initial=0)
        return np.asarray(near[cosines[near] > np.where(shares, _NEAR_WITH_A_SHARED_WORD, least)])
