"""The model that training gives. It can place and classify any text, and knows no corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.combined import Combined
from polite_tui.analysis.classify.linear import LinearModel
from polite_tui.analysis.clusters.routers import Routers
from polite_tui.analysis.clusters.tree import NONE
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.settings import Assign, Classifier

_NO_TREES = Routers([], np.zeros(1, int), np.zeros((0, 2), int), np.zeros((0, 2, 0)), np.zeros((0, 0)))


@dataclass(frozen=True, kw_only=True, eq=False)
class FittedModel:
    """Only `labels` and `combined` are needed. A model without trees places no word in a cluster."""

    labels: Labels
    combined: Combined
    routers: Routers = _NO_TREES
    assign: Assign = "descend"
    lean_of: Array = field(default_factory=lambda: np.zeros(0, int))
    """(nodes,) The label that each node leans to, or NO_LABEL."""
    classifiers: dict[Classifier, LinearModel] = field(default_factory=dict)
    """`context` weighs a text's mean word vector; `clusters` weighs the clusters that it has."""

    def leaves(self, lexicon: Lexicon, vectors: Sequence[Array]) -> Array:
        """Find each use's leaf, or NONE. `vectors` has an array for each of the lexicon's texts."""
        of_uses = np.concatenate(vectors)

        def vectors_of(word: int) -> tuple[Array, Array]:
            uses = lexicon.uses_of(word)
            return uses, of_uses[uses]

        return self.routers.assign(lexicon, vectors_of, self.assign)

    def context_terms(self, vectors: Array) -> Array:
        """Give what each word of one text adds to the logits of `context`, as (words, labels)."""
        weights = self.classifiers["context"].weights
        return np.asarray(vectors.astype(np.float64) @ weights / max(len(vectors), 1))

    def cluster_terms(self, leaves: Array) -> Array:
        """Give what each word of one text adds to the logits of `clusters`, as (words, labels).

        A cluster counts once, however often it occurs, so its uses share its weight.
        """
        is_placed = leaves != NONE
        _, which, repeats = np.unique(leaves[is_placed], return_inverse=True, return_counts=True)
        weights = self.classifiers["clusters"].weights[self.routers.leaves_before[leaves[is_placed]]]
        terms = np.zeros((len(leaves), len(self.labels)))
        terms[is_placed] = weights / repeats[which, None]
        return terms
