"""Testing on a second corpus shows how well a model carries over to other data."""

from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.splits import TEST
from polite_tui.analysis.errors import CorpusError


@dataclass(frozen=True, eq=False)
class CrossTest:
    """A second corpus's test texts, with their labels in the first corpus's numbering."""

    texts: list[str]
    label_of: Array

    @classmethod
    def of(cls, corpus: Corpus, cross: Corpus) -> "CrossTest":
        ours = [name.casefold() for name in corpus.labels.names]
        theirs = [name.casefold() for name in cross.labels.names]
        rows = cross.labelled_in(TEST)
        if set(theirs) <= set(ours):
            label_of = np.take([ours.index(name) for name in theirs], cross.label_of[rows])
        elif corpus.labels.polar and cross.labels.polar:
            label_of = cross.label_of[rows]
        else:
            raise CorpusError(
                f"{cross.name} has the labels {', '.join(theirs)}, but {corpus.name} has {', '.join(ours)}. "
                "--cross needs the same labels."
            )
        return cls(cross.texts_in(rows), label_of)
