"""The model that training gives. It can place and classify any text, and knows no corpus."""

from dataclasses import dataclass, field

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.combined import Combined
from polite_tui.analysis.classify.linear import LinearModel
from polite_tui.analysis.clusters.routers import Routers
from polite_tui.analysis.corpus.labels import Labels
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
