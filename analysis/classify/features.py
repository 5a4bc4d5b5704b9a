"""Presence features: a text has a word, or a cluster, or it does not."""

from typing import Any

import numpy as np
from scipy import sparse

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.lexicon import Lexicon


def presence(lexicon: Lexicon, column_of: Array, columns: int) -> Any:
    """Sparse (texts, columns). `column_of` has a row per use, negative where the use has no feature."""
    counted = column_of >= 0
    cells = (lexicon.text_of[counted], column_of[counted].astype(np.int32))
    shape = (len(lexicon.text_offsets) - 1, columns)
    return sparse.csr_matrix((np.ones(len(cells[0])), cells), shape=shape).sign()


def side_by_side(*blocks: Any) -> Any:
    return sparse.hstack([sparse.csr_matrix(block, dtype=np.float64) for block in blocks], format="csr")
