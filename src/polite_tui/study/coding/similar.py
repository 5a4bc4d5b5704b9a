"""Search by meaning: the corpus's texts, ranked by their likeness to a few others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.corpus.words import has_words
from polite_tui.analysis.errors import PoliteError
from polite_tui.study.coding.population import WHOLE_TEXTS, population_of
from polite_tui.study.corpora import BuiltCorpus

USUAL_COUNT = 20


@dataclass(frozen=True, eq=False)
class Ranking:
    examples: Sequence[str]
    uses: Uses
    """Each distinct text is here once, the likest first."""
    similarity: Array
    """This is each text's mean likeness to the examples. A copy of the only example has 1."""
    built: BuiltCorpus

    def first(self, count: int | None) -> "Ranking":
        return Ranking(self.examples, self.uses[:count], self.similarity[:count], self.built)


def require_examples(texts: Sequence[str]) -> None:
    if not texts or not all(map(has_words, texts)):
        raise PoliteError("A search by meaning needs one example or more, and each must have a word.")


def rank_by_likeness(built: BuiltCorpus, texts: Sequence[str]) -> Ranking:
    require_examples(texts)
    population = population_of(built, WHOLE_TEXTS)
    assert population.space
    means = np.array([each.mean(axis=0, dtype=np.float32) for each in built.vectors.of_typed(texts)])
    examples = population.space.features_of(list(texts), means)
    weights = np.full((len(texts), 1), 1 / len(texts), np.float32)
    similarity = population.features.weighted_likeness(examples, weights)[:, 0].clip(-1, 1)
    order = np.argsort(-similarity, kind="stable")
    first_copy = np.unique(population.feature_of, return_index=True)[1]
    return Ranking(texts, population.uses[first_copy[order]], similarity[order], built)
