"""The words of a corpus with their figures, found and sorted."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.words import word_key
from polite_tui.study.corpora import BuiltCorpus, OpenCorpus

Order = Literal["frequency", "share", "gain", "evidence", "alphabet"]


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

    def __init__(self, opened: OpenCorpus) -> None:
        corpus, self._lexicon = opened.corpus, opened.lexicon
        self._labels = corpus.labels
        counted = corpus.is_labelled if corpus.untrainable else corpus.in_training
        self._counts = self._lexicon.label_counts(corpus.label_of, len(corpus.labels), counted)
        self._uses = np.diff(self._lexicon.word_offsets) if corpus.untrainable else self._counts.sum(axis=1)
        self._has_tree = _uses_in_sample(opened) >= opened.settings.min_count
        self._gain = np.full(len(self._uses), np.nan)
        self._confirmed = np.zeros(len(self._uses), int)
        self._lowest_q = np.full(len(self._uses), np.inf)
        if isinstance(opened, BuiltCorpus) and opened.trained:
            routers, evidence = opened.model.routers, opened.evidence
            word_of_node = np.flatnonzero(self._has_tree)[routers.word_of]
            self._gain[self._has_tree] = opened.forest.gain[routers.node_offsets[:-1]]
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

    def find(self, query: str, order: Order) -> list[int]:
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

    def _ranked(self, order: Order) -> Array:
        shown = self._counts[:, 1] if len(self._labels) == 2 else self._counts.max(axis=1, initial=0)
        key = {
            "frequency": -self._uses,
            "share": -shown / np.maximum(self._uses, 1),
            "gain": -np.nan_to_num(self._gain),
            "evidence": self._lowest_q,
            "alphabet": np.arange(len(self._uses)),
        }[order]
        return np.lexsort((-self._uses, key))


def _uses_in_sample(opened: OpenCorpus) -> Array:
    """Count each word's uses that a tree can grow on."""
    corpus, lexicon, uses = opened.corpus, opened.lexicon, opened.sample.uses
    if not corpus.untrainable:
        uses = uses[corpus.in_training[lexicon.text_of[uses]]]
    return np.bincount(lexicon.word_of[uses], minlength=len(lexicon.words))
