"""The ready scorer first asks in what manner a text speaks, since a formula means less in an insult.

A request keeps its score. A plain statement loses most of it. An insult loses the credit for its
courtesies, and a warm sentence the blame for its harsh words. Each word keeps an exact part throughout.
"""

from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array

MANNERS = ("request", "plain", "warm", "blunt", "hostile")
HOSTILE = MANNERS.index("hostile")
PADDING = 2
"""A manner's evidence is divided by the number of words plus this, so that one word alone says little."""


@dataclass(frozen=True, eq=False)
class Manners:
    """A small network gives each word's evidence for each manner, from the word's vector."""

    hidden: Array
    """(size + 1, units) Its last row is the bias."""
    output: Array
    """(units + 1, manners) So is this one's."""
    effects: Array
    """(manners, 3) A manner keeps this share of the credit, this share of the blame, and adds this much."""

    def weigh(self, vectors: Array, sentences: list[range]) -> tuple[Array, Array]:
        """Give each manner's probability, and the (words, manners) evidence for it.

        One hostile sentence makes a text hostile, so only the worst sentence has evidence for that.
        """
        units = np.maximum(vectors.astype(np.float32) @ self.hidden[:-1] + self.hidden[-1], 0)
        of_words = (units @ self.output[:-1]).astype(np.float64)
        evidence = of_words / (len(vectors) + PADDING)
        of_sentences = [
            of_words[each.start : each.stop, HOSTILE] / (len(each) + PADDING) for each in sentences
        ]
        worst = int(np.argmax([each.sum() for each in of_sentences]))
        evidence[:, HOSTILE] = 0
        evidence[sentences[worst].start : sentences[worst].stop, HOSTILE] = of_sentences[worst]
        logits = evidence.sum(axis=0) + self.output[-1]
        odds = np.exp(logits - logits.max())
        return odds / odds.sum(), evidence

    def adjust(self, chances: Array, evidence: Array, parts: Array) -> tuple[Array, Array]:
        """Give the factor for each word's part of the score, and what the manners add to each word."""
        credit, blame, _ = chances @ self.effects
        # What a manner adds is shared among the words that speak for it rather than for a request.
        speaking = np.maximum(evidence - evidence[:, :1], 0) ** 2 + 1e-12
        added = speaking / speaking.sum(axis=0) @ (chances * self.effects[:, 2])
        return np.asarray(np.where(parts > 0, credit, blame)), added
