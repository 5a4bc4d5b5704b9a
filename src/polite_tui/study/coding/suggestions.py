"""What the product suggests from the user's codes. A suggestion is worked out anew, and never stored."""

from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np
from threadpoolctl import ThreadpoolController

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.likeness import code_scores
from polite_tui.codes.book import Given, Item, uses_of
from polite_tui.study.coding.population import WHOLE_TEXTS, Population, population_of, wordings_of
from polite_tui.study.corpora import BuiltCorpus

MOST_LEARNT = 1000
"""The product learns from this many items, the latest first, so that a refit stays instant."""
_FROM_LEAVES = 20
"""Accepted leaves give a code this many examples, so that they do not drown the uses that were read."""
LEAST_FOR_A_TEXT = 0.25
"""Most texts are like none of the coded ones. Below this score, a text gets no suggestion."""
NO_CODE = -1


@dataclass(frozen=True, eq=False)
class Suggestions:
    """Each array has an entry for each of a population's uses."""

    codes: list[str]
    scores: Array
    """(uses, codes)"""
    best: Array
    """Each use is suggested for the code of this number, or for NO_CODE."""
    margin: Array
    """The best score leads the next by this much."""
    is_coded: Array
    is_read: Array
    """It has a code of its own, which did not come with a whole leaf."""

    @classmethod
    def of(cls, population: Population, given: dict[Item, Given]) -> "Suggestions":
        place_of, count = population.place_of, len(population.uses)
        coded = {place_of[item]: each for item, each in given.items() if item in place_of}
        read = [place for place, each in coded.items() if each.how != "leaf"]
        is_coded, is_read = np.zeros((2, count), bool)
        is_coded[list(coded)], is_read[read] = True, True
        learnt = read[-MOST_LEARNT:] + _from_leaves(coded)
        codes = sorted({coded[place].code for place in learnt})
        if not codes:
            return cls([], np.zeros((count, 0)), np.full(count, NO_CODE), np.zeros(count), is_coded, is_read)
        code_of = np.array([codes.index(coded[place].code) for place in learnt])
        # These products are small. A second thread would make them wait whenever its core is busy.
        with _thread_pools().limit(limits=1, user_api="blas"):
            of_features = code_scores(population.features, population.feature_of[learnt], code_of, len(codes))
        scores = of_features[population.feature_of]
        if len(codes) == 1:
            return cls(codes, scores, np.full(count, NO_CODE), scores[:, 0], is_coded, is_read)
        second, first = np.partition(scores, -2, axis=1)[:, -2:].T
        best = scores.argmax(axis=1)
        if population.wordings == WHOLE_TEXTS:
            best[first < LEAST_FOR_A_TEXT] = NO_CODE
        return cls(codes, scores, best, first - second, is_coded, is_read)

    def guess(self, place: int) -> str | None:
        """It takes two codes to guess, so before that this is None. It is empty if no code fits."""
        if len(self.codes) < 2:
            return None
        return "" if self.best[place] == NO_CODE else self.codes[self.best[place]]


def suggested_for(built: BuiltCorpus, code: str) -> list[Item]:
    """List the uncoded uses and texts that the product would give this code."""
    given = built.codes.given()
    examples = [item for item, each in given.items() if each.code == code]
    wordings = wordings_of(built, uses_of(built.as_read, examples))
    found: list[Item] = []
    for each in {wordings if item.end else WHOLE_TEXTS for item in examples}:
        population = population_of(built, each)
        suggestions = Suggestions.of(population, given)
        if code in suggestions.codes:
            is_suggested = (suggestions.best == suggestions.codes.index(code)) & ~suggestions.is_coded
            found += (population.items[place] for place in np.flatnonzero(is_suggested))
    return found


@cache
def _thread_pools() -> ThreadpoolController:
    """Finding the pools takes longer than a refit, so it is done once."""
    return ThreadpoolController()


def _from_leaves(coded: dict[int, Given]) -> list[int]:
    places = [place for place, each in coded.items() if each.how == "leaf"]
    shuffled = np.random.default_rng(0).permutation(places).tolist()
    return [
        place
        for code in sorted({coded[place].code for place in places})
        for place in islice((each for each in shuffled if coded[each].code == code), _FROM_LEAVES)
    ]
