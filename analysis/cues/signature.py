"""What sets some uses of a word apart from its others: log-odds with an informative prior.

The method is Monroe, Colaresi and Quinn's, on the words either side, the position and the strategies.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.cues.cues import POSITIONS, Cues
from polite_tui.analysis.cues.strategies import STRATEGIES, query_for

TraitKind = Literal["before", "after", "position", "strategy"]
_STRATEGY_NAMES = [strategy.name for strategy in STRATEGIES]
_PRIOR_USES = 10
_LOWEST_Z = 1.5
_FEWEST_USES = 2
_LOWEST_SHARE = 0.08
_COLLOCATE_Z, _FEWEST_FOR_A_COLLOCATE = 3, 3
_MOST_TRAITS, _MOST_COLLOCATES = 5, 8


@dataclass(frozen=True)
class Trait:
    kind: TraitKind
    value: str
    share: float
    """Of the cluster's training uses."""
    other_share: float
    z: float

    def __str__(self) -> str:
        """Words and strategies as a query writes them, so that the one is not taken for the other."""
        if self.kind == "strategy":
            return query_for(self.value)
        return {"before": f"{self.value} _", "after": f"_ {self.value}"}.get(self.kind, self.value)


class TraitCounts:
    """How often each trait occurs in each group of a word's uses. Counted once, it serves every node."""

    def __init__(self, lexicon: Lexicon, cues: Cues, uses: Array, group_of: Array, groups: int) -> None:
        self._sizes = np.bincount(group_of, minlength=groups)
        self._names: list[tuple[TraitKind, Sequence[str], int]] = []
        rows, strategies = np.nonzero(cues.strategies[lexicon.text_of[uses]])
        found: dict[TraitKind, tuple[Sequence[str], Array, Array]] = {
            "before": (lexicon.words, lexicon.neighbours(uses, -1), group_of),
            "after": (lexicon.words, lexicon.neighbours(uses, 1), group_of),
            "position": (POSITIONS, cues.position_of[uses], group_of),
            "strategy": (_STRATEGY_NAMES, strategies, group_of[rows]),
        }
        blocks = []
        for kind, (names, values, group) in found.items():
            # Shifted by one, so that "no neighbour" has a place, which is never kept.
            kept = np.bincount(values + 1) >= _FEWEST_USES
            kept[:1] = False
            counted, width = kept[values + 1], int(kept.sum())
            cells = group[counted].astype(np.intp) * width + (np.cumsum(kept) - 1)[values[counted] + 1]
            blocks.append(np.bincount(cells, minlength=groups * width).reshape(groups, width))
            self._names += [(kind, names, value) for value in (np.flatnonzero(kept) - 1).tolist()]
        self._counts = np.hstack(blocks)

    def signature(self, inside: range, within: range) -> list[Trait]:
        """The traits more common in the groups `inside` than in the rest of `within`, the clearest first."""
        size, ours = self._sizes[inside].sum(), self._counts[inside.start : inside.stop].sum(axis=0)
        if not (other_size := self._sizes[within].sum() - size):
            return []
        common = np.flatnonzero(ours >= max(_FEWEST_USES, _LOWEST_SHARE * size))
        ours = ours[common]
        theirs = self._counts[within.start : within.stop, common].sum(axis=0) - ours
        scores = _z_scores(ours, size, theirs, other_size)
        traits = []
        for best in np.argsort(-scores, kind="stable")[:_MOST_TRAITS]:
            if scores[best] >= _LOWEST_Z:
                kind, names, value = self._names[common[best]]
                figures = ours[best] / size, theirs[best] / other_size, scores[best]
                traits.append(Trait(kind, names[value], *map(float, figures)))
        return traits


@dataclass(frozen=True)
class Collocate:
    word: str
    count: int
    ratio: float
    """How many times as often as chance would have it."""


def collocates(lexicon: Lexicon, neighbours: Array) -> list[Collocate]:
    """The words that are commoner among these uses than in the whole corpus, the clearest first."""
    counts = np.bincount(lexicon.word_of.take(neighbours))
    words = np.flatnonzero(counts)
    ours = counts[words]
    everywhere, size, total = np.diff(lexicon.word_offsets)[words], len(neighbours), len(lexicon.word_of)
    scores = _z_scores(ours, size, everywhere, total)
    ranked = np.argsort(-scores, kind="stable")
    clear = ranked[(scores[ranked] >= _COLLOCATE_Z) & (ours[ranked] >= _FEWEST_FOR_A_COLLOCATE)]
    return [
        Collocate(lexicon.words[words[at]], int(ours[at]), float(ours[at] / size / (everywhere[at] / total)))
        for at in clear[:_MOST_COLLOCATES].tolist()
    ]


def _z_scores(ours: Array, our_total: int, theirs: Array, their_total: int) -> Array:
    rate = (ours + theirs + 0.5) / (our_total + their_total + 1)
    has = np.array([ours, theirs]) + _PRIOR_USES * rate
    lacks = np.array([our_total - ours, their_total - theirs]) + _PRIOR_USES * (1 - rate)
    log_odds = np.log(has / lacks)
    return np.asarray((log_odds[0] - log_odds[1]) / np.sqrt((1 / has + 1 / lacks).sum(axis=0)))
