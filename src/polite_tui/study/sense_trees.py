"""A word's senses: grown without labels on all embedded texts, so that each split has a contrast."""

from collections.abc import Callable, Sequence
from functools import partial
from string import ascii_lowercase
from typing import Self

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.gain import information_gain, n_log_n
from polite_tui.analysis.clusters.senses import SenseForest
from polite_tui.analysis.clusters.tree import NONE, subtree
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.names import Name
from polite_tui.analysis.errors import UnknownWordError
from polite_tui.analysis.statistics.lean import lean_of
from polite_tui.study.contrasts import Contrast
from polite_tui.study.corpora import BuiltCorpus, OpenCorpus
from polite_tui.study.node_selections import SenseNode, all_uses_of, sense_placement, split_contrast
from polite_tui.study.nodes import Node
from polite_tui.study.trees import Growth, WordTree, require_word


class SenseWordTree(WordTree):
    """Its leaves are lettered, as in a dictionary: `please·b`."""

    kind, selects = "senses", SenseNode

    def __init__(
        self,
        opened: OpenCorpus,
        cues: Cues,
        word: str,
        forest: SenseForest,
        names: Sequence[Name],
        contrast_at: Callable[[int], Contrast | None] | None,
    ) -> None:
        """`names` and `contrast_at` go by the forest's numbering of nodes."""
        self._names, self._contrast_at = names, contrast_at
        corpus, lexicon, sampled = opened.corpus, opened.lexicon, opened.sample.corpus
        placement = sense_placement(opened, forest, word)
        if not len(placement.numbers):
            raise not_embedded(opened, word)
        label_of = corpus.label_of[lexicon.text_of[placement.numbers]]
        counts = _label_counts(placement.children, placement.leaf_of, label_of, len(corpus.labels))
        leans = lean_of(counts, sampled.label_shares(sampled.is_labelled))
        self._root_in_forest = forest.routers.nodes_of(word).start if word in forest.routers else NONE
        self._gains = _gains(placement.children, counts)
        growth = Growth(np.ones(len(label_of), bool), counts, leans)
        super().__init__(opened, cues, word, placement, growth, is_early=contrast_at is None)

    @classmethod
    def of(cls, built: BuiltCorpus, word: str) -> Self:
        word, senses = word_key(word.strip()), built.senses
        require_word(built, word)
        return cls(built, built.cues, word, senses.forest, senses.names, partial(split_contrast, built))

    def centres(self, node: Node) -> list[Example]:
        """The centres are means, so the use nearest to each stands for it."""
        return [self.uses_under(child).example(0) for child in node.children]

    def _node(self, index: int, leaves: list[int], children: tuple[Node, ...]) -> Node:
        lean, first, last = self._lean(index), ascii_lowercase[leaves[0]], ascii_lowercase[leaves[-1]]
        in_forest = self._root_in_forest + index
        naming = self._names[in_forest] if index else None
        if not children:
            name = self.opened.corpus.labels.with_lean(f"{self.word}·{first}", lean)
        elif index:
            name = f"{self.word} {first}–{last}"
        else:
            name = self.word
        return Node(
            word=self.word,
            index=index,
            name=name,
            id=None if children else f"{self.word}_{first}",
            counts=self._counts(index),
            gain=float(self._gains[index]),
            children=children,
            lean=lean,
            kind=self.kind,
            wording=naming.wording if naming else None,
            query=naming.query if naming else None,
            covers=naming.covers if naming else None,
            contrast=self._contrast_at(in_forest) if children and self._contrast_at else None,
        )


def not_embedded(opened: OpenCorpus, word: str) -> UnknownWordError:
    """Say why a word of the corpus has no use with a vector."""
    if not opened.settings.use_middle and opened.corpus.in_middle[all_uses_of(opened, word).rows].all():
        return UnknownWordError(f"{word!r} occurs only in the middle, which --no-middle leaves out.")
    return UnknownWordError(
        f"{word!r} has no embedded use in {opened.sample}. Raise --budget to take in more."
    )


def sense_of(built: BuiltCorpus, word: str, vector: Array) -> tuple[str, str | None] | None:
    """Give the letter and the lean of the leaf that a new use walks down to, if the word has a tree."""
    forest, corpus, lexicon = built.senses.forest, built.corpus, built.lexicon
    if word not in lexicon.numbers:
        return None
    leaf = number = 0
    if word in forest.routers:
        router = forest.routers[word]
        (leaf,) = router.assign(vector[None], "descend")
        number = router.leaves.tolist().index(leaf)
    uses = lexicon.uses_of(lexicon.numbers[word])
    label_of = corpus.label_of[lexicon.text_of[uses[forest.leaf_of[uses] == leaf]]]
    if not len(label_of):
        return None
    counts = np.bincount(label_of[label_of != NO_LABEL], minlength=len(corpus.labels))
    sampled = built.sample.corpus
    (lean,) = lean_of(counts[None], sampled.label_shares(sampled.is_labelled))
    return ascii_lowercase[number], corpus.labels.name_of(lean)


def _label_counts(children: Array, leaf_of: Array, label_of: Array, labels: int) -> Array:
    """Count each label under each node, as (nodes, labels)."""
    labelled = label_of != NO_LABEL
    cells = leaf_of[labelled].astype(np.intp) * labels + label_of[labelled]
    of_leaves = np.bincount(cells, minlength=len(children) * labels).reshape(len(children), labels)
    return np.array([of_leaves[subtree(children, node)].sum(axis=0) for node in range(len(children))])


def _gains(children: Array, counts: Array) -> Array:
    gains = np.zeros(len(children))
    split = np.flatnonzero((children[:, 0] != NONE) & counts.any(axis=1))
    if not len(split):
        return gains
    table = n_log_n(int(counts[0].sum()))
    gains[split] = information_gain(counts[split].T, counts[children[split, 0]].T, table)
    return gains
