"""Dividing a corpus that has just been read into train, dev and test."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.kinship import Blocks, Kinship, with_templates
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.pools import (
    DEV,
    SPLIT_NAMES,
    TEST,
    TRAIN,
    draw_blocks,
    draw_missing_parts,
    split_in_order,
)
from polite_tui.analysis.errors import CorpusError

_NOTABLE_LEAK = 0.05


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
        return _split_by_kinship(corpus, source)
    except CorpusError as error:
        if not source.is_optional:
            raise
        return corpus.but(untrainable=str(error))


def in_file_order(label_of: Array) -> Array:
    split_of, is_labelled = np.full(len(label_of), TRAIN), label_of != NO_LABEL
    split_of[is_labelled] = split_in_order(int(is_labelled.sum()))
    return split_of


def _split_by_kinship(corpus: Corpus, source: SplitSource) -> Corpus:
    kinship = Kinship(corpus)
    blocks, split_of, note = _strictest_split(corpus, source, kinship)
    kept = blocks.ties if blocks else ()
    notes = [note]
    if kept:
        notes.append(f"Drawn splits and folds keep each {' and each '.join(kept)} on one side.")
    return corpus.but(
        split_of=split_of,
        kin_of=kinship.kin_of(),
        block_of=blocks.of_text[corpus.distinct.of_row] if blocks else None,
        reading=(*corpus.reading, *notes),
        notices=(*corpus.notices, *_leak_warnings(kinship, kept, split_of, source)),
    )


def _strictest_split(
    corpus: Corpus, source: SplitSource, kinship: Kinship
) -> tuple[Blocks | None, Array, str]:
    for blocks in kinship.choices():
        with suppress(CorpusError):
            return blocks, *_split(corpus, source, blocks)
    return None, *_split(corpus, source, None)


def _leak_warnings(
    kinship: Kinship, kept: tuple[str, ...], split_of: Array, source: SplitSource
) -> Iterator[str]:
    for tie, share in kinship.leaks(split_of).items():
        if share < _NOTABLE_LEAK:
            continue
        if source.column is not None or source.published is not None:
            cause = "The split that comes with the corpus is kept as it is"
        elif tie in kept:
            cause = f"Some texts are shared by more than one {tie}"
        else:
            cause = f"The {tie}s are too few, or too entangled, to keep each on one side of the split"
        yield (
            f"{cause}: {share:.0%} of the held-out rows have their {tie} in training, "
            "so accuracy may look too high."
        )


def _split(corpus: Corpus, source: SplitSource, blocks: Blocks | None) -> tuple[Array, str]:
    if source.published is not None:
        _check_split(corpus, source.published)
        return source.published, "Split in file order: 20% test, 10% dev, 70% train."
    distinct, given = corpus.distinct, corpus.split_of
    before = distinct.split(given, corpus.is_labelled)
    label_of = distinct.majority(corpus.label_of)
    if blocks is None:
        after = draw_missing_parts(before, distinct.texts, label_of, source.seed)
    else:
        after = draw_blocks(before, distinct.texts, label_of, blocks.of_text, source.seed)
    was_drawn = after != before
    if source.column is None:
        note = f"Split by label with seed {source.seed}: 70% train, 10% dev, 20% test"
    else:
        note = f"Split from column {source.column!r}"
        for part in (TEST, DEV):
            if part in after[was_drawn]:
                note += f"; {SPLIT_NAMES[part]} is drawn from train"
    split_of = np.where(was_drawn[distinct.of_row], after[distinct.of_row], given)
    _check_split(corpus, split_of)
    return split_of, f"{note}."


def _check_split(corpus: Corpus, split_of: Array) -> None:
    label_of_text = corpus.distinct.majority(corpus.label_of)
    split_of_text = corpus.distinct.split(split_of, corpus.is_labelled)
    for label, name in enumerate(corpus.labels.names):
        if TRAIN not in split_of_text[label_of_text == label]:
            raise CorpusError(f"{corpus.title} has no training row for the label {name!r}. Check the split.")
    if len(np.unique(split_of_text[label_of_text != NO_LABEL])) < len(SPLIT_NAMES):
        raise CorpusError(f"{corpus.title} has too few training rows to draw a dev and a test set from.")
