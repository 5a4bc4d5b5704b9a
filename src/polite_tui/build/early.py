"""One word's tree can be grown ahead of the build. Its vectors are cached, so the build grows it alike."""

from dataclasses import replace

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
from polite_tui.study.sense_trees import SenseWordTree, not_embedded
from polite_tui.study.trees import WordTree, require_word


def grow_early(builder: Builder, word: str, kind: TreeKind, progress: Progress) -> WordTree:
    """Grow one word's tree now. A build that is under way waits meanwhile."""
    with builder.embedder.right_of_way:
        return _gain_tree(builder, word, progress) if kind == "gain" else _sense_tree(builder, word, progress)


def _gain_tree(builder: Builder, word: str, progress: Progress) -> GainWordTree:
    opened, sample = builder.opened, builder.opened.sample
    require_gain_tree(opened, word)
    with _spool(builder, word, sample.corpus.is_labelled) as spool:
        tree = Trainer(sample.corpus, spool, opened.settings, progress).grow_one(word, PERMUTATIONS)
    tree = replace(tree, uses=sample.uses[tree.uses])
    return GainWordTree(opened, builder.find_cues(), word, tree, evidence=None)


def _sense_tree(builder: Builder, word: str, progress: Progress) -> SenseWordTree:
    opened, sample = builder.opened, builder.opened.sample
    lexicon = sample.lexicon
    require_word(opened, word)
    with _spool(builder, word, rows_with_senses(opened)[sample.rows]) as spool:
        if not spool.chosen.any():
            raise not_embedded(opened, word)
        spool.fill(progress)
        tree = grow_sense_tree(WordVectors(word, *spool.of_word(lexicon.numbers[word])))
    grown = SenseForest.of({word: tree}, spool.chosen[lexicon.text_of])
    names = name_senses(grown, sample.corpus.texts, lexicon, builder.find_sample_cues())
    forest = grown.renumbered(sample.uses, len(opened.lexicon.word_of))
    return SenseWordTree(opened, builder.find_cues(), word, forest, names, contrast_at=None)


def _spool(builder: Builder, word: str, among: Array) -> Spool:
    """`among` has an entry for each row of the sample."""
    sample = builder.opened.sample
    lexicon, has_word = sample.lexicon, np.zeros_like(among)
    if word in lexicon.numbers:
        has_word[lexicon.text_of[lexicon.uses_of(lexicon.numbers[word])]] = True
    return Spool(sample.corpus.texts, lexicon, among & has_word, builder.embedder.of_corpus)
