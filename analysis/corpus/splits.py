"""Train, dev and test: 70, 10 and 20 per cent."""

import hashlib
from collections.abc import Iterator, Sequence

import numpy as np

from polite_tui.analysis.arrays import Array, distinct
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.pools import Pools, renumbered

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


def draw_missing_parts(given: Array, texts: Sequence[str], label_of: Array, seed: int) -> Array:
    """The split of distinct texts, with a missing test or dev set drawn from each label's training texts.

    Texts are drawn in an order that their content and the seed decide. So the order of the rows changes
    nothing, and one text more or less moves only the few at the borders between the parts.
    """
    present = set(given[label_of != NO_LABEL].tolist())
    split_of = given.copy()
    for queue in _queues(texts, np.where(given == TRAIN, label_of, NO_LABEL), seed):
        # A fifth, then an eighth of the rest, rounded so that three texts give one to each part.
        test = 0 if TEST in present else (len(queue) + 3) // 5
        dev = 0 if DEV in present else (len(queue) - test + 6) // 8
        split_of[queue[:test]] = TEST
        split_of[queue[test : test + dev]] = DEV
    return split_of


def draw_blocks(given: Array, texts: Sequence[str], label_of: Array, block_of: Array, seed: int) -> Array:
    """Draw the missing parts in whole blocks, each as if it were one text with its commonest label."""
    blocks = Pools(block_of).parted_by(given)
    first, votes = blocks.first_row(label_of != NO_LABEL), blocks.votes(label_of)
    sizes = votes.sum(axis=1)
    # One block that would fill the test set alone stays in training.
    is_huge = (given[first] == TRAIN) & (sizes > sizes.sum() * max(0.2, 2 / np.count_nonzero(sizes)))
    label_of_block = np.where((sizes == 0) | is_huge, NO_LABEL, votes.argmax(axis=1))
    drawn = draw_missing_parts(given[first], [texts[row] for row in first.tolist()], label_of_block, seed)
    return np.take(drawn, blocks.of_row)


def deal(
    texts: Sequence[str], label_of: Array, folds: int, seed: int, block_of: Array | None = None
) -> Array:
    """Shuffle each label's texts and deal them round into `folds`. Copies stay together, and so do blocks."""
    if block_of is not None:
        return _deal_blocks(Pools(renumbered(block_of)), label_of, folds, seed)
    first_seen: dict[str, int] = {}
    original = np.array([first_seen.setdefault(text, row) for row, text in enumerate(texts)])
    shuffled = np.random.default_rng(seed).permutation(np.unique(original))
    fold_of = np.zeros(len(texts), np.int64)
    for label in np.unique(label_of):
        rows = shuffled[label_of[shuffled] == label]
        fold_of[rows] = np.arange(len(rows)) % folds
    return np.take(fold_of, original)


def _deal_blocks(blocks: Pools, label_of: Array, folds: int, seed: int) -> Array:
    """Blocks are dealt by their commonest label, and then by size, so that the folds come out alike."""
    lots = np.random.default_rng(seed).random(len(blocks))
    order = np.lexsort((lots, -blocks.sizes, blocks.votes(label_of).argmax(axis=1)))
    return np.take(np.argsort(order) % folds, blocks.of_row)


def _queues(texts: Sequence[str], label_of: Array, seed: int) -> Iterator[Array]:
    """For each label, its texts in the order in which they are drawn."""
    for label in distinct(label_of[label_of != NO_LABEL]):
        numbers = np.flatnonzero(label_of == label)
        spelt = (f"{seed} {texts[number]}".encode(errors="surrogatepass") for number in numbers.tolist())
        lots = np.frombuffer(b"".join([hashlib.sha256(each).digest() for each in spelt]), ">u8")[::4]
        yield numbers[np.argsort(lots.astype(np.uint64), kind="stable")]
