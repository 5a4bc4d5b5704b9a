"""Rows that count as one observation, and how they are drawn into train, dev, test and folds."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from polite_tui.analysis.arrays import Array, distinct, first_places, is_new
from polite_tui.analysis.corpus.labels import NO_LABEL

TRAIN, DEV, TEST = range(3)
SPLIT_NAMES = ("train", "dev", "test")
SPLIT_OF_NAME = {
    **dict.fromkeys(("train", "training"), TRAIN),
    **dict.fromkeys(("dev", "development", "val", "valid", "validation"), DEV),
    **dict.fromkeys(("test", "testing", "eval", "evaluation"), TEST),
}


@dataclass(frozen=True, eq=False)
class Pools:
    """Each row belongs to one pool.

    The methods take an array with an entry for each row, and give one with an entry for each pool.
    """

    of_row: Array
    """(rows,) the number of each row's pool. No number is passed over."""

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.of_row)

    def parted_by(self, part_of: Array) -> "Pools":
        """Divide each pool, so that rows stay together only if they have the same whole number."""
        parts = int(part_of.max()) + 1
        return Pools(renumbered(self.of_row * parts + part_of))

    def count(self, chosen: Array) -> Array:
        """Count the chosen rows of each pool."""
        return np.bincount(self.of_row[chosen], minlength=len(self))

    def votes(self, label_of: Array) -> Array:
        """Count the rows that have each label, as (pools, labels)."""
        labels = range(max(int(label_of.max()), 0) + 1)
        return np.column_stack([self.count(label_of == label) for label in labels])

    def majority(self, label_of: Array) -> Array:
        """Give each pool the label that most of its rows have. A tie gives no label."""
        votes = self.votes(label_of)
        most = votes.max(axis=1)
        winners = (votes == most[:, None]).sum(axis=1)
        return np.where((most > 0) & (winners == 1), votes.argmax(axis=1), NO_LABEL)

    def bounds(self, values: Array) -> tuple[Array, Array]:
        """Give the lowest and the highest value of each pool, or NaN where no row has one."""
        lowest, highest = np.full(len(self), np.nan), np.full(len(self), np.nan)
        np.fmin.at(lowest, self.of_row, values.astype(np.float64))
        np.fmax.at(highest, self.of_row, values.astype(np.float64))
        return lowest, highest

    def varies(self, values: Array) -> Array:
        """Say whether each pool's rows have different values. NaN is no value."""
        lowest, highest = self.bounds(values)
        return np.less(lowest, highest)

    def mean(self, scores: Array) -> Array:
        """Give NaN where no row has a score. The sum is exact, so the order of the rows cannot move it."""
        means, highest = self.bounds(scores)
        # A score that all rows share is kept as it is: dividing could round it across a cut.
        varies = (means < highest)[self.of_row] & ~np.isnan(scores)
        found: dict[int, list[float]] = {}
        for pool, score in zip(self.of_row[varies].tolist(), scores[varies].tolist(), strict=True):
            found.setdefault(pool, []).append(score)
        for pool, its_scores in found.items():
            means[pool] = math.fsum(score / len(its_scores) for score in its_scores)
        return means

    def first_row(self, preferred: Array) -> Array:
        """Give each pool's first preferred row, or its first row if none is preferred."""
        order = np.concatenate([np.flatnonzero(preferred), np.flatnonzero(~preferred)])
        return np.take(order, first_places(self.of_row[order], len(self)))

    def split(self, split_of: Array, is_labelled: Array) -> Array:
        """A pool that is trained on anywhere is not held out. An unlabelled one that is held out stays so."""
        earliest = np.full(len(self), split_of.max())
        np.minimum.at(earliest, self.of_row[is_labelled], split_of[is_labelled])
        latest = np.zeros(len(self), np.int64)
        np.maximum.at(latest, self.of_row, split_of)
        return np.where(self.count(is_labelled) > 0, earliest, latest)


@dataclass(frozen=True, eq=False)
class DistinctTexts(Pools):
    """The copies of a text are a pool. Texts are numbered in sorted order, whatever the order of the rows."""

    texts_of_rows: Sequence[str]

    @classmethod
    def of(cls, texts: Sequence[str]) -> "DistinctTexts":
        order = np.array(sorted(range(len(texts)), key=texts.__getitem__), np.int64)
        of_row = np.empty_like(order)
        of_row[order] = np.cumsum(is_new(np.array(texts, object)[order])) - 1
        return cls(of_row, texts)

    @cached_property
    def texts(self) -> list[str]:
        texts = np.empty(len(self), object)
        texts[self.of_row] = np.array(self.texts_of_rows, object)
        return list(texts.tolist())


def renumbered(values: ArrayLike) -> Array:
    """Number the different values from 0, in sorted order."""
    return np.unique(values, return_inverse=True)[1]


def connected(count: int, first: Array, second: Array) -> Array:
    """Number the groups that `count` things form, when each of `first` is linked to its `second`."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(first), bool), (first, second)), shape=(count, count))
    return np.asarray(connected_components(links, directed=False)[1], np.int64)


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
