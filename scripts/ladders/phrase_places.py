"""A phrase gets its place on the scale from the words that are placed already."""

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.style.enrich import centred

from .usage import Usage

_FEWEST_USES = 40
_WEIGHT_OF_ITS_WORDS = 0.25


def places_of(usage: Usage, paraphrase: Array, scale: Array) -> Array:
    """Extend the words' `scale` to all terms, by a regression on their vectors and lengths.

    The mean of a phrase's words would not do alone: it puts "do not" below "don't".
    """
    from sklearn.linear_model import Ridge

    words, phrases = usage.terms[: len(scale)], usage.terms[len(scale) :]
    clues = np.column_stack(
        [centred(paraphrase), np.log([len(term) for term in usage.terms], dtype=np.float32)]
    )
    common = np.flatnonzero(usage.counts[: len(words)] >= _FEWEST_USES)
    as_wholes = Ridge().fit(clues[common], scale[common]).predict(clues)[len(words) :]
    place_of = dict(zip(words, scale.tolist(), strict=True))
    means = np.array([np.mean([place_of[word] for word in phrase.split()]) for phrase in phrases])
    return np.concatenate([scale, as_wholes + _WEIGHT_OF_ITS_WORDS * (means - as_wholes)])
