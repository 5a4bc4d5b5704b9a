"""What sets some uses of a word apart from its others: log-odds with an informative prior.

The method is Monroe, Colaresi and Quinn's, on the words either side, the position and the strategies.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.cues import POSITIONS, Cues
from polite_tui.analysis.classify.strategies import STRATEGIES
from polite_tui.analysis.corpus.lexicon import Lexicon

Kind = Literal["before", "after", "position", "strategy"]
_PRIOR_USES = 10
_LOWEST_Z = 1.5
_FEWEST_USES = 2
_LOWEST_SHARE = 0.08


@dataclass(frozen=True)
class Trait:
    kind: Kind
    value: str
    share: float
    """Of the cluster's training uses."""
    other_share: float
    z: float

    def __str__(self) -> str:
        return {"before": f"{self.value} _", "after": f"_ {self.value}"}.get(self.kind, self.value)


def signature(lexicon: Lexicon, cues: Cues, inside: Array, outside: Array, most: int = 5) -> list[Trait]:
    """The traits that are more common among the uses `inside` than `outside`, the clearest first."""
    if not len(outside):
        return []

    def beside(step: int) -> Callable[[Array], Array]:
        return lambda uses: np.bincount(lexicon.neighbours(uses, step) + 1, minlength=len(lexicon.words) + 1)[
            1:
        ]

    counters: dict[Kind, tuple[Callable[[Array], Array], Callable[[int], str]]] = {
        "before": (beside(-1), lexicon.words.__getitem__),
        "after": (beside(1), lexicon.words.__getitem__),
        "position": (lambda uses: np.bincount(cues.position_of[uses], minlength=4), POSITIONS.__getitem__),
        "strategy": (
            lambda uses: cues.strategies[lexicon.text_of[uses]].sum(0),
            lambda i: STRATEGIES[i].name,
        ),
    }
    traits = []
    for kind, (count, name) in counters.items():
        ours, theirs = count(inside), count(outside)
        common = np.flatnonzero(ours >= max(_FEWEST_USES, _LOWEST_SHARE * len(inside)))
        scores = _z_scores(ours[common], len(inside), theirs[common], len(outside))
        for index, z in zip(common.tolist(), scores.tolist(), strict=True):
            if z >= _LOWEST_Z:
                shares = float(ours[index] / len(inside)), float(theirs[index] / len(outside))
                traits.append(Trait(kind, name(index), *shares, z))
    return sorted(traits, key=lambda trait: -trait.z)[:most]


def _z_scores(ours: Array, our_total: int, theirs: Array, their_total: int) -> Array:
    rate = (ours + theirs + 0.5) / (our_total + their_total + 1)
    has = np.array([ours, theirs]) + _PRIOR_USES * rate
    lacks = np.array([our_total - ours, their_total - theirs]) + _PRIOR_USES * (1 - rate)
    log_odds = np.log(has / lacks)
    return np.asarray((log_odds[0] - log_odds[1]) / np.sqrt((1 / has + 1 / lacks).sum(axis=0)))
