"""Which candidates are a way of wording on their own, and which of those are near in meaning."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import islice

import numpy as np
from scipy import sparse

from polite_tui.analysis.arrays import Array, groups_of, joined_ranges, stable_order
from polite_tui.analysis.contrasts.phrases import Candidates
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.words import is_punctuation
from polite_tui.analysis.cues.phrases import START, phrase_of
from polite_tui.analysis.cues.spelling import Speller

_SAMPLE = 20
"""A candidate's meaning is the mean of up to this many of its occurrences."""
_TEXTS_AT_ONCE = 256
_NEAR, _NEAR_WITH_A_SHARED_WORD = 0.27, 0.45
"""These are the least cosines. A shared `you` makes any two phrases look alike."""
_SHARE_OF_NEAREST = 0.7
"""`thanks` has `thank` so near that `sorry` is far."""
_NEARLY_ALL = 0.75


def meanings_of(
    candidates: Candidates,
    lexicon: Lexicon,
    is_embedded: Array,
    texts: Sequence[str],
    embed: Callable[[Sequence[str]], Iterable[Array]],
) -> Array:
    """Give each candidate a vector of unit length, or zeros if it has punctuation or no embedded text."""
    candidate_of, uses = _sample(candidates, lexicon, is_embedded)
    if not len(uses):
        return np.zeros((len(candidates.numbers), 1))
    shape = (len(candidates.numbers), len(lexicon.word_of))
    counts = np.bincount(candidate_of, minlength=shape[0])
    weights = sparse.csc_matrix((1 / counts[candidate_of], (candidate_of, uses)), shape, np.float32)
    needed = np.unique(lexicon.text_of[uses])
    vectors, means = iter(embed([texts[text] for text in needed])), np.zeros((shape[0], 1), np.float32)
    for start in range(0, len(needed), _TEXTS_AT_ONCE):
        batch = needed[start : start + _TEXTS_AT_ONCE]
        its_uses = joined_ranges(lexicon.text_offsets[batch], lexicon.lengths[batch])
        its_vectors = np.concatenate(list(islice(vectors, len(batch))), dtype=np.float32)
        means = means + weights[:, its_uses] @ its_vectors
    means[counts > 0] = _half_whitened(means[counts > 0])
    is_mark = np.array([[is_punctuation(word)] for word in lexicon.words], float)
    means[candidates.phrases.sum_over_words(candidates.numbers, is_mark)[:, 0] > 0] = 0
    return np.asarray(means / np.linalg.norm(means, axis=1, keepdims=True).clip(min=1e-9))


def _half_whitened(vectors: Array) -> Array:
    """The main axes mostly tell where in a sentence a word stands, so they are made to weigh less."""
    centred = vectors - vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    return np.asarray(centred @ axes / variances.clip(min=1e-6 * variances.max() + 1e-20) ** 0.25)


def _sample(candidates: Candidates, lexicon: Lexicon, is_embedded: Array) -> tuple[Array, Array]:
    """Pair each candidate with the uses of its words in the sampled occurrences."""
    phrases, numbers = candidates.phrases, candidates.numbers
    words = phrases.length[numbers] - phrases.has_start[numbers]
    # All candidates go through the texts in one random order, so that few texts have to be read.
    rank_of_text = np.random.default_rng(0).permutation(len(is_embedded))
    paired, uses, done = [np.zeros(0, int)], [np.zeros(0, int)], 0
    for first_uses, offsets in phrases.occurrences(numbers):
        is_usable = is_embedded[lexicon.text_of[first_uses]]
        first_uses, found = first_uses[is_usable], groups_of(offsets)[is_usable]
        order = stable_order(found * len(is_embedded) + rank_of_text[lexicon.text_of[first_uses]])
        chosen = order[np.arange(len(order)) - np.searchsorted(found, found) < _SAMPLE]
        candidate_of = found[chosen] + done
        paired.append(candidate_of.repeat(words[candidate_of]))
        uses.append(joined_ranges(first_uses[chosen], words[candidate_of]))
        done += len(offsets) - 1
    return np.concatenate(paired), np.concatenate(uses)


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
