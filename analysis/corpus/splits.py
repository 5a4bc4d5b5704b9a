"""Train, dev and test: 70, 10 and 20 per cent."""

from collections.abc import Sequence

import numpy as np

from polite_tui.analysis.arrays import Array

TRAIN, DEV, TEST = range(3)
SPLIT_NAMES = ("train", "dev", "test")
SPLIT_OF_NAME = {
    **dict.fromkeys(("train", "training"), TRAIN),
    **dict.fromkeys(("dev", "development", "val", "valid", "validation"), DEV),
    **dict.fromkeys(("test", "testing", "eval", "evaluation"), TEST),
}


def split_in_order(count: int) -> Array:
    """Niu and Bansal's order: test first, then dev, then train."""
    test, dev = round(0.2 * count), round(0.1 * count)
    return np.repeat([TEST, DEV, TRAIN], [test, dev, count - test - dev])


def stratified_split(texts: Sequence[str], label_of: Array, seed: int) -> Array:
    tenths = np.array([TRAIN, TEST, DEV, TRAIN, TRAIN, TRAIN, TEST, TRAIN, TRAIN, TRAIN])
    return np.take(tenths, deal(texts, label_of, len(tenths), seed))


def deal(texts: Sequence[str], label_of: Array, hands: int, seed: int) -> Array:
    """Shuffle each label's texts and deal them round into `hands`; identical texts stay together."""
    first_seen: dict[str, int] = {}
    original = np.array([first_seen.setdefault(text, row) for row, text in enumerate(texts)])
    distinct = np.random.default_rng(seed).permutation(np.unique(original))
    hand_of = np.zeros(len(texts), np.int64)
    for label in np.unique(label_of):
        rows = distinct[label_of[distinct] == label]
        hand_of[rows] = np.arange(len(rows)) % hands
    return np.take(hand_of, original)


def complete_split(given: Array, texts: Sequence[str], label_of: Array, seed: int) -> tuple[Array, list[str]]:
    """A file's own split, with a missing test or dev set drawn from train; and the names of those drawn."""
    split_of, drawn = given.copy(), []
    for part, hands in ((TEST, 5), (DEV, 8)):
        if part not in split_of and len(rows := np.flatnonzero(split_of == TRAIN)):
            hand_of = deal([texts[row] for row in rows.tolist()], label_of[rows], hands, seed)
            split_of[rows[hand_of == 1]] = part
            drawn.append(SPLIT_NAMES[part])
    return split_of, drawn
