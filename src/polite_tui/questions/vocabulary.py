"""The words of a corpus with their figures, found and sorted."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.corpus.words import word_key
from polite_tui.build.steps import Steps

WordOrder = Literal["frequency", "share", "gain", "evidence", "alphabet"]


@dataclass(frozen=True)
class WordFigures:
    word: str
    uses: int
    """In training; all, if there is no training."""
    counts: dict[str, int]
    gain: float | None
    """Of the root's split; None until the trees are built, and for a word without one."""
    confirmed: int
    has_tree: bool
    """The word has enough uses in the sample."""


class Vocabulary:
    """Usable before the build. Make a new one after it, to get gains and evidence."""

    def __init__(self, steps: Steps) -> None:
        corpus, self._lexicon = steps.corpus, steps.lexicon
        self._labels = corpus.labels
        counted = corpus.is_labelled if corpus.untrainable else corpus.in_training
        self._counts = self._lexicon.label_counts(corpus.label_of, len(corpus.labels), counted)
        self._uses = np.diff(self._lexicon.word_offsets) if corpus.untrainable else self._counts.sum(axis=1)
        self._has_tree = _uses_in_sample(steps) >= steps.settings.min_count
        self._gain = np.full(len(self._uses), np.nan)
        self._confirmed = np.zeros(len(self._uses), int)
        self._lowest_q = np.full(len(self._uses), np.inf)
        if steps.is_built and not corpus.untrainable:
            routers, evidence = steps.model.routers, steps.evidence
            word_of_node = np.flatnonzero(self._has_tree)[routers.word_of]
            self._gain[self._has_tree] = steps.forest.gain[routers.node_offsets[:-1]]
            np.add.at(self._confirmed, word_of_node[evidence.ranked(confirmed_only=True)], 1)
            np.fmin.at(self._lowest_q, word_of_node, evidence.q)

    def __getitem__(self, number: int) -> WordFigures:
        counts = dict(zip(self._labels.names, self._counts[number].tolist(), strict=True))
        gain = None if np.isnan(self._gain[number]) else float(self._gain[number])
        uses, confirmed = int(self._uses[number]), int(self._confirmed[number])
        return WordFigures(
            self._lexicon.words[number], uses, counts, gain, confirmed, bool(self._has_tree[number])
        )

    def get(self, word: str) -> WordFigures | None:
        number = self._lexicon.numbers.get(word_key(word))
        return None if number is None or not self._uses[number] else self[number]

    def find(self, query: str, order: WordOrder) -> list[int]:
        """Word numbers. The word itself comes first, then words that start so, then those that contain it.

        Words too rare for a tree are listed only in answer to a query.
        """
        ranked, query, words = self._ranked(order), word_key(query.strip()), self._lexicon.words
        if not query:
            return list(ranked[self._has_tree[ranked]].tolist())
        found = [number for number in ranked.tolist() if query in words[number]]
        return sorted(
            found, key=lambda n: (words[n] != query, not self._has_tree[n], not words[n].startswith(query))
        )

    @cached_property
    def opening_word(self) -> str:
        """Where a first visit starts."""
        ranked = [self._lexicon.words[number] for number in self.find("", "frequency")]
        return "please" if "please" in ranked else next(iter(ranked), "")

    def _ranked(self, order: WordOrder) -> Array:
        shown = self._counts[:, 1] if len(self._labels) == 2 else self._counts.max(axis=1, initial=0)
        key = {
            "frequency": -self._uses,
            "share": -shown / np.maximum(self._uses, 1),
            "gain": -np.nan_to_num(self._gain),
            "evidence": self._lowest_q,
            "alphabet": np.arange(len(self._uses)),
        }[order]
        return np.lexsort((-self._uses, key))


def _uses_in_sample(steps: Steps) -> Array:
    """Count each word's uses that a tree can grow on."""
    corpus, lexicon, uses = steps.corpus, steps.lexicon, steps.sample.uses
    if not corpus.untrainable:
        uses = uses[corpus.in_training[lexicon.text_of[uses]]]
    return np.bincount(lexicon.word_of[uses], minlength=len(lexicon.words))


def uses_of_rung(steps: Steps, rung: str) -> Uses:
    """Find a word or a phrase in every text, whether the text has a label or not."""
    lexicon, words = steps.lexicon, rung.split(" ")
    is_known = all(word in lexicon.numbers for word in words)
    first = lexicon.uses_of(lexicon.numbers[words[0]]) if is_known else np.zeros(0, int)
    for step, word in enumerate(words[1:] if is_known else [], start=1):
        first = first[lexicon.neighbours(first, step) == lexicon.numbers[word]]
    return Uses.between(steps.corpus, lexicon, first, first + len(words) - 1)


def words_beside(steps: Steps, word: str) -> list[tuple[str, str]]:
    """Give the word before and the word after, for some hundreds of a word's uses. They tell its sense."""
    lexicon = steps.lexicon
    uses = lexicon.uses_of(lexicon.numbers[word]) if word in lexicon.numbers else np.zeros(0, int)
    sides = (lexicon.neighbours(uses[:: len(uses) // 300 + 1], step).tolist() for step in (-1, 1))
    before, after = ([lexicon.words[each] if each >= 0 else "" for each in side] for side in sides)
    return list(zip(before, after, strict=True))
