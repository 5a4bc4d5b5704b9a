"""Growing all words' sense trees, and setting the two sides of each split against each other."""

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.grow import WordVectors
from polite_tui.analysis.clusters.parallel import grow_trees
from polite_tui.analysis.clusters.senses import FEWEST_TO_SPLIT, SenseForest, SenseTree, grow_sense_tree
from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.clusters.workers import Workers
from polite_tui.analysis.contrasts.tested import FEWEST_FOR_A_SENSE, TestedSenses
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.progress import Progress
from polite_tui.analysis.statistics.contrast import contrast
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.sets import Pairs


def grow_senses(spool: Spool, progress: Progress, workers: Workers | None = None) -> SenseForest:
    lexicon = spool.lexicon
    is_embedded = spool.chosen[lexicon.text_of]
    counts = np.bincount(lexicon.word_of[is_embedded], minlength=len(lexicon.words))
    ranked = np.argsort(-counts, kind="stable")
    # The commonest word always gets a router, so that a tiny corpus has a forest too.
    words = ranked[counts[ranked] >= min(FEWEST_TO_SPLIT, counts.max())].tolist()
    spool.fill(progress)
    trees: dict[str, SenseTree] = {}
    done, total = 0, int(counts[words].sum())
    progress("Growing sense trees", done, total)
    vectors = (WordVectors(lexicon.words[word], *spool.of_word(word)) for word in words)
    for batch in grow_trees(vectors, grow_sense_tree, workers):
        trees |= batch
        done += sum(len(tree.uses) for tree in batch.values())
        progress("Growing sense trees", done, total)
    return SenseForest.of(trees, is_embedded)


def contrast_senses(forest: SenseForest, lexicon: Lexicon, design: Design) -> TestedSenses:
    pairs = sense_pairs(forest, forest.placed(lexicon), lexicon, design)
    candidates = np.flatnonzero(pairs.sizes.min(axis=1) >= FEWEST_FOR_A_SENSE)
    figures = contrast(pairs[candidates], design).corrected()
    nodes = forest.splits[candidates[figures.pair], 0]
    return TestedSenses(figures, nodes)


def sense_pairs(forest: SenseForest, leaf_of: Array, lexicon: Lexicon, design: Design) -> Pairs:
    """Give a pair for each of the forest's splits, in any corpus whose uses have been led to their leaves."""
    nodes, uses = forest.memberships(leaf_of)
    sets = design.sets_of_texts(nodes, lexicon.text_of[uses], len(forest.routers.children))
    return Pairs.apart(sets[forest.splits[:, 1]], sets[forest.splits[:, 2]])
