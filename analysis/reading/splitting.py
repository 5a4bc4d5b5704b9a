"""Dividing a corpus that has just been read into train, dev and test."""

from dataclasses import dataclass, replace

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.near_copies import with_templates
from polite_tui.analysis.corpus.splits import (
    DEV,
    SPLIT_NAMES,
    TEST,
    TRAIN,
    draw_missing_parts,
    split_in_order,
)
from polite_tui.analysis.errors import CorpusError


@dataclass(frozen=True)
class SplitSource:
    seed: int
    column: str | None
    """The file gives its own split in this column."""
    published: Array | None
    """A paper's own file keeps this split of that paper's."""
    is_optional: bool
    """A narrowed or scored corpus opens even if it is too small to train on, since it can be searched."""


def with_split(corpus: Corpus, source: SplitSource) -> Corpus:
    """The corpus comes with the split that its file gave, or with every row in training."""
    corpus = with_templates(corpus)
    if corpus.untrainable:
        return corpus
    try:
        split_of, note = _split(corpus, source)
        _check_split(corpus, split_of)
    except CorpusError as error:
        if not source.is_optional:
            raise
        return replace(corpus, untrainable=str(error))
    return replace(corpus, split_of=split_of, reading=(*corpus.reading, note))


def in_file_order(label_of: Array) -> Array:
    split_of, is_labelled = np.full(len(label_of), TRAIN), label_of != NO_LABEL
    split_of[is_labelled] = split_in_order(int(is_labelled.sum()))
    return split_of


def _split(corpus: Corpus, source: SplitSource) -> tuple[Array, str]:
    if source.published is not None:
        return source.published, "Split in file order: 20% test, 10% dev, 70% train."
    distinct, given = corpus.distinct, corpus.split_of
    before = distinct.split(given, corpus.is_labelled)
    after = draw_missing_parts(before, distinct.texts, distinct.majority(corpus.label_of), source.seed)
    was_drawn = after != before
    if source.column is None:
        note = f"Split by label with seed {source.seed}: 70% train, 10% dev, 20% test"
    else:
        note = f"Split from column {source.column!r}"
        for part in (TEST, DEV):
            if part in after[was_drawn]:
                note += f"; {SPLIT_NAMES[part]} is drawn from train"
    return np.where(was_drawn[distinct.of_row], after[distinct.of_row], given), f"{note}."


def _check_split(corpus: Corpus, split_of: Array) -> None:
    label_of_text = corpus.distinct.majority(corpus.label_of)
    split_of_text = corpus.distinct.split(split_of, corpus.is_labelled)
    for label, name in enumerate(corpus.labels.names):
        if TRAIN not in split_of_text[label_of_text == label]:
            raise CorpusError(f"{corpus.title} has no training row for the label {name!r}. Check the split.")
    if len(np.unique(split_of_text[label_of_text != NO_LABEL])) < len(SPLIT_NAMES):
        raise CorpusError(f"{corpus.title} has too few training rows to draw a dev and a test set from.")
