"""A word's rungs are split into senses, and the words beside its uses say how common each sense is."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from polite_tui.analysis.style.formats import NO_WORD
from polite_tui.analysis.style.senses import STEPS_PER_UNIT, Senses
from polite_tui.analysis.style.vectors import MOST_RUNGS

_SMOOTHING, _ROUNDS = 0.15, 30
_LEAST_SHARE = 0.03
"""Even a sense that the utterances lack can win in a sentence that clearly has it."""


def read_written(path: Path) -> dict[str, list[list[str]]]:
    """Map each word to its senses, each a list of rungs."""
    senses = defaultdict(list)
    for line in path.read_text("utf-8").splitlines()[1:]:
        words, _, further = line.partition("\t")
        terms = [*words.split(), *filter(None, further.split(", "))]
        for word in words.split():
            senses[word].append([term for term in terms if term != word][:MOST_RUNGS])
    return dict(senses)


def by_part_of_speech(word, rungs, wordnet) -> list[list[str]]:
    """A rung that WordNet does not relate came from the word's own uses, so it joins the likeliest rung."""
    parts = [wordnet.shared_part(word, term) for term in rungs]
    senses = defaultdict(list)
    for term, part in zip(rungs, parts, strict=True):
        senses[part or next(filter(None, parts), None)].append(term)
    return list(senses.values())


def with_senses(extras, senses_of, usage, places):
    """Give the extras each word's commonest sense, and return all senses too. `senses_of` has every word."""
    phrases = sorted(
        {term for its in senses_of.values() for rungs in its for term in rungs} - senses_of.keys()
    )
    numbers = {term: number for number, term in enumerate([*senses_of, *phrases])}
    rows = {term: row for row, term in enumerate(usage.terms)}
    anywhere = _shares(usage.sides[: len(senses_of)].sum(axis=0) + 1)
    synonyms, several = np.full((len(senses_of), MOST_RUNGS), NO_WORD, np.int32), []
    for row, its in enumerate(senses_of.values()):
        if not its:
            continue
        rungs = [[numbers[term] for term in each] + [NO_WORD] * (MOST_RUNGS - len(each)) for each in its]
        chances = np.array([_chances(usage.sides[[rows[term] for term in each]], anywhere) for each in its])
        shares = _mixture(chances, usage.sides[row])
        synonyms[row] = rungs[shares.argmax()]
        # Measured from its mean, the evidence fits a byte, and the choice stays the same.
        evidence = np.rint(STEPS_PER_UNIT * (np.log(chances) - np.log(chances).mean(axis=0))).clip(-127, 127)
        several += [(row, *each) for each in zip(rungs, shares, evidence, strict=True) if len(its) > 1]
    kinds = (np.int32, np.int32, np.float32, np.int8)
    arrays = [np.array(column, kind) for column, kind in zip(zip(*several, strict=True), kinds, strict=True)]
    extras = replace(extras, synonyms=synonyms, phrases={each: round(places[each], 3) for each in phrases})
    return extras, Senses(usage.beside, *arrays)


def _shares(counts):
    return counts / counts.sum(axis=-1, keepdims=True)


def _chances(of_rungs, anywhere):
    """A sense stands where its rungs do. The root keeps one very common rung from speaking for all."""
    weighed = (of_rungs / np.sqrt(of_rungs.sum(axis=2, keepdims=True) + 1)).sum(axis=0)
    return (1 - _SMOOTHING) * _shares(weighed + anywhere) + _SMOOTHING * anywhere


def _mixture(chances, seen):
    """Find the senses' shares that best explain the words beside the word, by expectation maximisation."""
    shares = np.full(len(chances), 1 / len(chances))
    for _ in range(_ROUNDS if len(chances) > 1 else 0):
        joint = shares[:, None, None] * chances
        shares = _shares((joint / joint.sum(axis=0) * seen).sum(axis=(1, 2)) + 1e-6)
    return np.maximum(shares, _LEAST_SHARE)
