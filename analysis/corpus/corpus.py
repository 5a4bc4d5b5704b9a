"""A labelled corpus, split and ready for analysis."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.splits import SPLIT_NAMES, TRAIN


@dataclass(frozen=True)
class Skipped:
    """A row of the file that is not in the corpus."""

    line: int
    reason: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Corpus:
    name: str
    texts: list[str]
    labels: Labels
    label_of: Array
    """(texts,) indices into `labels.names`."""
    split_of: Array
    """(texts,) TRAIN, DEV or TEST."""
    scores: Array | None = None
    """(texts,) the ratings that the labels were cut from, if they were."""
    middle: tuple[tuple[str, float], ...] = ()
    """The texts, with their scores, that the cut left without a label."""
    noun: str = "texts"
    credit: str = ""
    model_written: bool = False
    reading: tuple[str, ...] = ()
    """How the file was read, a sentence each."""
    skipped: tuple[Skipped, ...] = ()

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that changes a result."""
        digest = hashlib.sha256(json.dumps([self.texts, self.labels.names]).encode())
        for column in (self.label_of, self.split_of, self.scores):
            if column is not None:
                digest.update(column.astype(np.float64).tobytes())
        return digest.hexdigest()

    @cached_property
    def in_training(self) -> Array:
        return np.equal(self.split_of, TRAIN)

    @property
    def label_counts(self) -> dict[str, int]:
        return dict(zip(self.labels.names, np.bincount(self.label_of).tolist(), strict=True))

    @property
    def split_counts(self) -> dict[str, int]:
        return dict(zip(SPLIT_NAMES, np.bincount(self.split_of, minlength=3).tolist(), strict=True))
