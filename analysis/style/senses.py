"""A word with several senses has a ladder for each. The words on either side of a use choose among them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array

Beside = Sequence[tuple[str, str]]
"""The word before and the word after, for each use. A text's edge is an empty string."""
STEPS_PER_UNIT = 16


@dataclass(frozen=True, eq=False)
class Senses:
    beside: list[str]
    """The common words that have a column in `evidence`. All others share its last column."""
    word_of: Array
    """(senses,) the row of each one's word."""
    rungs: Array
    shares: Array
    """(senses,) of the word's uses in the utterances."""
    evidence: Array
    """(senses, 2, columns) the log chance of the word before and the word after, in STEPS_PER_UNIT."""

    def rungs_for(self, row: int, uses: Beside) -> Array | None:
        """Give the rungs of the sense that most uses have, or None if the word has only one."""
        its = np.flatnonzero(self.word_of == row)
        if not (len(its) and uses):
            return None
        columns = {word: column for column, word in enumerate(self.beside)}
        columns |= dict.fromkeys(".?!", columns[""])
        before = [columns.get(word, -1) for word, _ in uses]
        after = [self.beside.index(word) if word in columns else -1 for _, word in uses]
        evidence = self.evidence[its] / STEPS_PER_UNIT
        # A sentence that is still being typed has not ended, so its edge says nothing.
        follows = np.array([bool(word) for _, word in uses])
        scores = np.log(self.shares[its, None]) + evidence[:, 0, before] + follows * evidence[:, 1, after]
        return np.asarray(self.rungs[its[np.bincount(scores.argmax(axis=0)).argmax()]])
