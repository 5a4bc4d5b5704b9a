"""A word's rungs are the likeliest of its candidates, less those that contradict it."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.style.vectors import MOST_RUNGS

from .candidates import CandidateFinder, Candidates

Chances = Callable[[Array], Array]
"""Such a function takes the clues of candidates, and gives each one's chance of being a good rung."""
Contradict = Callable[[Sequence[tuple[str, str]]], Array]

_LEAST_CHANCE_IN_WORDNET, _LEAST_CHANCE = 0.15, 0.25
"""No rung is better than a wrong one. An encoder's mistakes are other words, and so mislead more."""
_LEAST_SHARE_OF_BEST = 0.35
"""Beside a likely rung, a doubtful one from the encoder is mostly wrong: "didn't" beside "does not"."""
_LONG_STEP = 1.5
"""A rung this far above its word is what a writer looks for, so likelier ones do not crowd it out."""
_CHANCE_OF_A_FULL_FORM = 0.4
"""The encoder does not know most contractions, and the examples have too few to learn from."""
_COMMON = 100
_WORDS_PER_BATCH = 500


def read_examples(path: Path) -> dict[str, list[str]]:
    """Read a word and its good rungs, which may be none, from each line."""
    lines = (line.split("\t") for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
    return {word: rungs for word, *rungs in lines}


def fit_chances(finder: CandidateFinder, examples: Mapping[str, list[str]]) -> Chances:
    """Learn what each clue is worth. The clues name no word, so no example can be learnt by heart."""
    from sklearn.linear_model import LogisticRegression

    found = dict(zip(examples, finder.of(list(examples)), strict=True))
    clues = np.vstack([each.clues for each in found.values() if each.terms])
    is_good = [term in examples[word] for word, each in found.items() for term in each.terms]
    model = LogisticRegression(C=30, solver="newton-cholesky").fit(clues, is_good)
    return lambda clues: np.asarray(model.predict_proba(clues)[:, 1])


def rungs_of(
    words: list[str], finder: CandidateFinder, chances: Chances, contradict: Contradict
) -> dict[str, list[str]]:
    """Return each word's rungs, the likeliest first."""
    likely: dict[str, dict[str, bool]] = {}
    for start in range(0, len(words), _WORDS_PER_BATCH):
        batch = words[start : start + _WORDS_PER_BATCH]
        likely |= {word: _likely(each, chances) for word, each in zip(batch, finder.of(batch), strict=True)}
    common = set(words[:_COMMON])
    for word, terms in likely.items():
        likely[word] = {
            term: is_trusted
            for term, is_trusted in terms.items()
            if is_trusted
            or not (finder.is_wrong_form(word, term, terms) or _is_chance_match(word, term, common))
        }
    doubtful = sorted(
        {_pair(word, term) for word in words for term, is_trusted in likely[word].items() if not is_trusted}
    )
    opposed = {pair for pair, is_opposed in zip(doubtful, contradict(doubtful), strict=True) if is_opposed}
    return {word: [term for term in likely[word] if _pair(word, term) not in opposed] for word in words}


def _likely(found: Candidates, chances: Chances) -> dict[str, bool]:
    """Map the likeliest candidates to whether they are trusted not to contradict the word."""
    if not found.terms:
        return {}
    chance = np.maximum(chances(found.clues), _CHANCE_OF_A_FULL_FORM * found.is_full_form)
    otherwise = np.maximum(_LEAST_CHANCE, _LEAST_SHARE_OF_BEST * chance.max() * (found.steps < _LONG_STEP))
    least = np.where(found.in_wordnet, _LEAST_CHANCE_IN_WORDNET, otherwise)
    best = [place for place in np.argsort(-chance) if chance[place] >= least[place]]
    is_trusted = found.in_wordnet | found.is_full_form
    return {found.terms[place]: is_trusted[place] for place in best[:MOST_RUNGS]}


def _is_chance_match(word: str, term: str, common: set[str]) -> bool:
    """A single letter is near all that starts with it, but stands only for a common word: "u" for "you"."""
    return len(word) == 1 and not (word in term and term in common)


def _pair(word: str, term: str) -> tuple[str, str]:
    """Order two terms, so that a pair is judged once whichever of them has the ladder."""
    return min(word, term), max(word, term)
