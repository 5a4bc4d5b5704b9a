"""The paper's tree: grown on the training labels, and tested on the held-out ones."""

import math
from typing import Self

from polite_tui.analysis.clusters.tree import NONE, Tree
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.errors import UnknownWordError
from polite_tui.analysis.statistics.evidence import Evidence
from polite_tui.analysis.statistics.lean import lean_of
from polite_tui.study.corpora import BuiltCorpus, OpenCorpus
from polite_tui.study.node_selections import GainNode, all_uses_of, gain_placement
from polite_tui.study.nodes import Node
from polite_tui.study.trees import Growth, WordTree, require_word


class GainWordTree(WordTree):
    kind, selects = "gain", GainNode

    def __init__(
        self, opened: OpenCorpus, cues: Cues, word: str, tree: Tree, evidence: list[Evidence] | None
    ) -> None:
        """`evidence` has an entry for each node."""
        self._tree, self._evidence = tree, evidence
        corpus, sampled = opened.corpus, opened.sample.corpus
        growth = Growth(
            grew_it=corpus.in_training[opened.lexicon.text_of[tree.uses]],
            counts=tree.counts,
            lean_of=lean_of(tree.counts, sampled.label_shares(sampled.in_training)),
        )
        super().__init__(opened, cues, word, gain_placement(opened, tree), growth, is_early=evidence is None)

    @classmethod
    def of(cls, built: BuiltCorpus, word: str) -> Self:
        word = word_key(word.strip())
        require_gain_tree(built, word)
        nodes = built.model.routers.nodes_of(word)
        evidence = [built.evidence[node] for node in range(nodes.start, nodes.stop)]
        return cls(built, built.cues, word, built.forest.tree(word), evidence)

    def centres(self, node: Node) -> list[Example]:
        return [self.uses.example(place) for place in self._tree.centres[node.index] if place != NONE]

    def _node(self, index: int, leaves: list[int], children: tuple[Node, ...]) -> Node:
        tree, lean = self._tree, self._lean(index)
        if not children:
            name = self.opened.corpus.labels.cluster_name(self.word, leaves[0], lean)
        elif index:
            name = f"{self.word} {leaves[0]}–{leaves[-1]}"
        else:
            name = self.word
        tested = not math.isnan(tree.p_value[index])
        return Node(
            word=self.word,
            index=index,
            name=name,
            id=None if children else f"{self.word}_{leaves[0]}",
            counts=self._counts(index),
            gain=float(tree.gain[index]),
            chance_gain=float(tree.chance_gain[index]) if tested else None,
            p_value=float(tree.p_value[index]) if tested else None,
            evidence=self._evidence[index] if self._evidence and not children else None,
            children=children,
            lean=lean,
        )


def require_gain_trees(corpus: Corpus) -> None:
    corpus.require_training("Unlike the tree of --kind senses, a gain tree needs")


def require_gain_tree(opened: OpenCorpus, word: str) -> None:
    require_gain_trees(opened.corpus)
    require_word(opened, word)
    uses = all_uses_of(opened, word)
    count = int((uses.in_training & opened.sample.has_row[uses.rows]).sum())
    if count >= opened.settings.min_count:
        return
    cure = "Lower --min-count to give it one." if count else "It occurs only in held-out or unlabelled texts."
    cause = f"that takes {opened.settings.min_count} training uses, and it has {count}"
    if count < uses.in_training.sum():
        cause += f" in {opened.sample}"
        cure = "Raise --budget, or lower --min-count." if count else "Raise --budget to take in more."
    raise UnknownWordError(f"{word!r} has no tree: {cause}. {cure}")
