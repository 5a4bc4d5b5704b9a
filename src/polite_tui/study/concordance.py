"""Any set of uses as concordance lines: filtered, then sorted."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.splits import SPLIT_OF_NAME
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.corpus.words import word_key

Order = Literal["typicality", "left context", "right context", "label"]
_CONTEXT_WORDS = 4


@dataclass(frozen=True)
class UsesFilter:
    order: Order = "typicality"
    """Uses come with the most typical first, so this order leaves them as they are."""
    containing: str = ""
    label: str | None = None
    split: str | None = "train"


def select(uses: Uses, wanted: UsesFilter, lexicon: Lexicon) -> Uses:
    if wanted.split and not uses.corpus.untrainable:
        uses = uses[uses.split_of == SPLIT_OF_NAME[wanted.split]]
    if wanted.label:
        uses = uses[uses.label_of == uses.corpus.labels.names.index(wanted.label)]
    if part := word_key(wanted.containing):
        uses = uses[np.array([part in text.lower().replace("’", "'") for text in uses.texts], bool)]
    return _sorted(uses, wanted.order, lexicon)


def _sorted(uses: Uses, order: Order, lexicon: Lexicon) -> Uses:
    if order == "typicality":
        return uses
    if order == "label":
        return uses[np.argsort(uses.label_of, kind="stable")]
    first, last = uses.runs_in(lexicon)
    numbers, side = (first, -1) if order == "left context" else (last, 1)
    numbers = numbers.clip(0, len(lexicon.word_of) - 1)  # A hit of only spaces has no word.
    # Words are numbered alphabetically, so their numbers sort as they do. The last key counts most.
    keys = [lexicon.neighbours(numbers, side * step) for step in range(_CONTEXT_WORDS, 0, -1)]
    return uses[np.lexsort(keys)]
