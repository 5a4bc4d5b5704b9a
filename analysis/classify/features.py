"""Presence features: a text has a word, or a cluster, or it does not."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.routers import Routers
from polite_tui.analysis.clusters.tree import NONE
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.statistics.sets import text_sets


def cluster_features(routers: Routers, lexicon: Lexicon, leaf_of: Array) -> Any:
    """Mark the clusters that each text has, as sparse (texts, clusters). `leaf_of` has a row per use."""
    column_of = np.where(leaf_of == NONE, NONE, routers.leaves_before[leaf_of])
    return text_sets(lexicon.text_of, column_of, len(lexicon.lengths), routers.cluster_count)


def word_features(words: Sequence[str], lexicon: Lexicon) -> Any:
    """Mark which of the words each text has, as sparse (texts, words)."""
    columns = {word: column for column, word in enumerate(words)}
    column_of_word = np.array([columns.get(word, NONE) for word in lexicon.words], np.int64)
    return text_sets(lexicon.text_of, column_of_word[lexicon.word_of], len(lexicon.lengths), len(words))


def side_by_side(*blocks: Any) -> Any:
    return sparse.hstack([sparse.csr_matrix(block, dtype=np.float64) for block in blocks], format="csr")
