"""One word's tree can be grown ahead of the build. Its vectors are cached, so the build grows it alike."""

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.training import Trainer
from polite_tui.analysis.clusters.grow import PERMUTATIONS, WordVectors
from polite_tui.analysis.clusters.senses import SenseForest, grow_sense_tree
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.contrasts.naming import name_senses
from polite_tui.analysis.progress import Progress
from polite_tui.analysis.settings import TreeKind
from polite_tui.build.builder import Builder
from polite_tui.build.contrasts import rows_with_senses
from polite_tui.study.gain_trees import GainWordTree, require_gain_tree
from polite_tui.study.node_selections import all_uses_of
from polite_tui.study.sense_trees import SenseWordTree, only_in_the_middle
from polite_tui.study.trees import WordTree, require_word


def grow_early(builder: Builder, word: str, kind: TreeKind, progress: Progress) -> WordTree:
    """Grow one word's tree now. A build that is under way waits meanwhile."""
    with builder.embedder.right_of_way:
        return _gain_tree(builder, word, progress) if kind == "gain" else _sense_tree(builder, word, progress)


def _gain_tree(builder: Builder, word: str, progress: Progress) -> GainWordTree:
    opened = builder.opened
    require_gain_tree(opened, word)
    with _spool(builder, word, opened.corpus.is_labelled) as spool:
        tree = Trainer(opened.corpus, spool, opened.settings, progress).grow_one(word, PERMUTATIONS)
    return GainWordTree(opened, builder.find_cues(), word, tree, evidence=None)


def _sense_tree(builder: Builder, word: str, progress: Progress) -> SenseWordTree:
    opened, lexicon = builder.opened, builder.opened.lexicon
    require_word(opened, word)
    with _spool(builder, word, rows_with_senses(opened)) as spool:
        if not spool.chosen.any():
            raise only_in_the_middle(word)
        spool.fill(progress)
        tree = grow_sense_tree(WordVectors(word, *spool.of_word(lexicon.numbers[word])))
    forest, cues = SenseForest.of({word: tree}, spool.chosen[lexicon.text_of]), builder.find_cues()
    names = name_senses(forest, opened.corpus.texts, lexicon, cues)
    return SenseWordTree(opened, cues, word, forest, names, contrast_at=None)


def _spool(builder: Builder, word: str, among: Array) -> Spool:
    opened = builder.opened
    has_word = np.zeros_like(among)
    has_word[all_uses_of(opened, word).rows] = True
    return Spool(opened.corpus.texts, opened.lexicon, among & has_word, builder.embedder.of_corpus)
