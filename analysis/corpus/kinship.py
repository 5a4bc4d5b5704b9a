"""Texts are kin if they share a grouping or a template, and a split keeps them on one side."""

import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any
from zlib import crc32

import numpy as np

from polite_tui.analysis.arrays import Array, batches, distinct, is_new, offsets_of, stable_order
from polite_tui.analysis.corpus.corpus import NO_TEMPLATE, Corpus
from polite_tui.analysis.corpus.language import segmenter_for
from polite_tui.analysis.corpus.pools import TRAIN, Pools, connected, renumbered
from polite_tui.analysis.corpus.units import each_alone, groups_of_rows
from polite_tui.analysis.corpus.words import split_words

_FEWEST_WORDS = 8
"""People write the same short sentence without copying each other."""
_SHARED = 0.6
"""Near copies share this part of the longer one's pairs of neighbouring words."""
_LONGEST_FRAME = 15
_BANDS = 20
_AT_ONCE = 50_000

_LINK = re.compile(r"https?://\S+|www\.\S+")
_MARKS = string.punctuation.replace("'", "").encode()
_MARKS_TO_SPACES = bytes.maketrans(_MARKS, b" " * len(_MARKS))
_MIXER = np.uint32(0x9E3779B1)
_SPEAKER, _CONVERSATION, _TEMPLATE = "speaker", "conversation", "template"
_FEWEST_BLOCKS, _FEWEST_FOUND_BLOCKS = 5, 20
"""Nobody asked to be tested on one topic in five, so a grouping that was found needs more values."""


@dataclass(frozen=True)
class Template:
    n: int
    """This many rows are near copies of each other."""
    example: str


def with_templates(corpus: Corpus) -> Corpus:
    """Find the corpus's near copies, and warn if there are enough to sway a result."""
    template_of = _templates_of(corpus.distinct.texts)
    corpus = corpus.but(template_of=template_of[corpus.distinct.of_row])
    sizes, total = np.bincount(template_of[template_of != NO_TEMPLATE]), len(template_of)
    if not (sizes.max(initial=0) >= max(5, total / 200) or sizes.sum() >= max(10, total / 20)):
        return corpus
    notice = (
        f"{sizes.sum():,} texts are near copies of others, as from a template, so each group of them counts "
        "as one piece of evidence. `polite-tui info` lists the groups."
    )
    return corpus.but(notices=(*corpus.notices, notice))


def list_templates(corpus: Corpus) -> list[Template]:
    """The largest comes first."""
    if corpus.template_of is None:
        return []
    rows = np.flatnonzero(corpus.template_of != NO_TEMPLATE)
    rows = rows[np.argsort(corpus.distinct.of_row[rows])]
    _, first, sizes = np.unique(corpus.template_of[rows], return_index=True, return_counts=True)
    found = [Template(int(n), corpus.texts[row]) for n, row in zip(sizes, rows[first], strict=True)]
    return sorted(found, key=lambda template: -template.n)


def _templates_of(texts: Sequence[str]) -> Array:
    """Number the groups of near copies among distinct texts. Any other text has NO_TEMPLATE."""
    template_of = np.full(len(texts), NO_TEMPLATE)
    words, lengths = _hashed_words(texts)
    is_long = lengths >= _FEWEST_WORDS
    if is_long.sum() < 2:
        return template_of
    words, lengths = words[np.repeat(is_long, lengths)], lengths[is_long]
    pairs = _word_pairs(words, lengths)
    group_of = connected(len(lengths), *_alike(pairs, *_candidates(pairs)))
    is_template = (np.bincount(group_of) > 1) & ~_frames(group_of, lengths, len(texts))
    template_of[is_long] = np.where(is_template, np.cumsum(is_template) - 1, NO_TEMPLATE)[group_of]
    return template_of


def _hashed_words(texts: Sequence[str]) -> tuple[Array, Array]:
    """Give all words in a row, and how many each text has. The lexicon's words would take far longer."""
    lengths = []

    def of_each_text() -> Iterator[list[bytes]]:
        for text in texts:
            plain = _LINK.sub("url", text) if "://" in text or "www." in text else text
            if not plain.isascii() and segmenter_for(plain):
                plain = " ".join(split_words(plain))
            found = plain.lower().encode(errors="replace").translate(_MARKS_TO_SPACES).split()
            lengths.append(len(found))
            yield found

    hashes = np.fromiter(map(crc32, chain.from_iterable(of_each_text())), np.uint32)
    return hashes, np.array(lengths, np.int64)


def _word_pairs(words: Array, lengths: Array) -> Any:
    """Mark each text's pairs of neighbouring words, as sparse (texts, hashes). Its end counts as a word."""
    from scipy.sparse import csr_array

    offsets = offsets_of(lengths).astype(np.int32)
    following = np.roll(words, -1)
    following[offsets[1:] - 1] = 0
    hashes = (words * _MIXER + following) >> 2
    pairs = csr_array(
        (np.ones(len(words), bool), hashes.view(np.int32), offsets), shape=(len(lengths), 1 << 30)
    )
    pairs.sum_duplicates()
    return pairs


def _candidates(pairs: Any) -> tuple[Array, Array]:
    """Propose texts to compare, by MinHash: texts with many pairs in common tend to share the lowest hash."""
    hashes, count = pairs.indices.astype(np.uint32), pairs.shape[0]
    factors = np.array(
        [[crc32(bytes([band, half])) | 1 for half in range(2)] for band in range(_BANDS)], np.uint32
    )
    band_keys = np.empty((_BANDS, count), np.uint32)
    for texts, entries in batches(pairs.indptr):
        starts = (pairs.indptr[texts] - entries.start).astype(np.intp)
        for band, both in enumerate(factors):
            first, second = (np.minimum.reduceat(hashes[entries] * factor, starts) for factor in both)
            band_keys[band, texts] = first * _MIXER + second
    proposed = []
    for key in band_keys:
        order = stable_order(key)
        # Only neighbours under one key are compared, so that a large template costs no more than its size.
        later = np.flatnonzero(~is_new(key[order]))
        proposed.append(order[later - 1] * count + order[later])
    return np.divmod(distinct(np.concatenate(proposed)), count)


def _alike(pairs: Any, first: Array, second: Array) -> tuple[Array, Array]:
    sizes, shared = np.diff(pairs.indptr), np.zeros(len(first), np.int64)
    for start in range(0, len(first), _AT_ONCE):
        some = slice(start, start + _AT_ONCE)
        shared[some] = np.diff(pairs[first[some]].multiply(pairs[second[some]]).indptr)
    is_alike = shared >= _SHARED * np.maximum(sizes[first], sizes[second])
    return first[is_alike], second[is_alike]


def _frames(group_of: Array, lengths: Array, total: int) -> Array:
    """Mark the few short sentence frames that most of an experiment's texts are made from, if there are any.

    They are the corpus's design. As templates, they would leave nothing to test or to train on.
    """
    sizes = np.bincount(group_of)
    is_frame = (sizes > total / 10) & (np.bincount(group_of, lengths) <= _LONGEST_FRAME * sizes)
    return np.asarray(is_frame & (sizes[is_frame].sum() > total / 2))


@dataclass(frozen=True, eq=False)
class Blocks:
    """The texts of a block stay on one side of a split."""

    of_text: Array
    ties: tuple[str, ...]
    """A block holds all the texts of a speaker, a template and so on, if that is named here."""


class Kinship:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._text_of = corpus, corpus.distinct.of_row
        plan, origin = corpus.plan, corpus.origin
        tie_of = {name: f"value of {name!r}" for name in plan.columns("grouping", "unit")}
        of_format = {origin.speaker_column: _SPEAKER, origin.conversation_column: _CONVERSATION}
        tie_of = {name: tie for name, tie in of_format.items() if name and name in tie_of} | {
            name: tie for name, tie in tie_of.items() if name not in of_format
        }
        self._found = {tie_of[name] for name in plan.columns("grouping") if name not in plan.named}
        groups = {tie: each_alone(groups_of_rows(corpus, name)) for name, tie in tie_of.items()}
        # A Stanford file's few near copies are left alone, so that its figures stay the paper's.
        if corpus.template_of is not None and not corpus.as_published:
            is_alone = corpus.template_of == NO_TEMPLATE
            groups[_TEMPLATE] = renumbered(np.where(is_alone, -1 - self._text_of, corpus.template_of))
        self._group_of = {tie: group_of for tie, group_of in groups.items() if self._joins_texts(group_of)}
        self.ties = tuple(self._group_of)

    def kin_of(self) -> Array | None:
        """Give each row's group in each grouping, as (groupings, rows). The copies of a text get the same."""
        groups = [self._owners(self._group_of[tie], self._text_of) for tie in self.ties if tie != _TEMPLATE]
        return np.array(groups)[:, self._text_of] if groups else None

    def choices(self) -> Iterator[Blocks]:
        """Yield the ways to form blocks that leave enough to split, the strictest first."""
        is_counted = self._corpus.distinct.count(self._corpus.is_labelled) > 0
        for blocks, may_be_a_lump in self._every_choice():
            sizes = np.bincount(blocks.of_text[is_counted])
            is_one_lump = may_be_a_lump and sizes.max() > sizes.sum() / 2
            fewest = _FEWEST_FOUND_BLOCKS if self._found.intersection(blocks.ties) else _FEWEST_BLOCKS
            if np.count_nonzero(sizes) >= fewest and not is_one_lump:
                yield blocks

    def leaks(self, split_of: Array) -> dict[str, float]:
        """For each tie, give the share of held-out rows that have another text of their kin in training."""
        corpus = self._corpus
        in_training = corpus.is_labelled & (split_of == TRAIN)
        held_out = corpus.is_labelled & (corpus.distinct.count(in_training) == 0)[self._text_of]
        return {
            tie: float(np.isin(group_of[held_out], group_of[in_training]).mean())
            for tie, group_of in self._group_of.items()
            if tie in (_SPEAKER, _CONVERSATION, _TEMPLATE)
        }

    def _joins_texts(self, group_of: Array) -> bool:
        return bool(Pools(group_of).varies(self._text_of).any())

    def _every_choice(self) -> Iterator[tuple[Blocks, bool]]:
        template = (_TEMPLATE,) if _TEMPLATE in self.ties else ()
        groupings = tuple(tie for tie in self.ties if tie != _TEMPLATE)
        named = tuple(tie for tie in groupings if tie not in self._found)
        alone = sorted(groupings, key=lambda tie: (tie != _CONVERSATION, tie in self._found))
        for wanted in filter(None, dict.fromkeys([groupings, named, *zip(alone)])):
            may_be_a_lump = len(wanted) > 1 or wanted[0] in self._found
            if template:
                chained = self._chained(wanted + template)
                yield Blocks(self._owners(chained, self._text_of), wanted + template), True
            # A template that would chain too much together is treated like a text that many share.
            whole_of = self._group_of.get(_TEMPLATE, self._text_of)
            yield Blocks(self._owners(self._chained(wanted), whole_of), wanted + template), may_be_a_lump
        if template:
            yield Blocks(self._owners(self._group_of[_TEMPLATE], self._text_of), template), False

    def _chained(self, ties: tuple[str, ...]) -> Array:
        """Group the rows that any chain of these ties connects."""
        rows = np.arange(len(self._text_of))
        firsts = [np.unique(self._group_of[tie], return_index=True)[1][self._group_of[tie]] for tie in ties]
        return connected(len(rows), np.tile(rows, len(ties)), np.concatenate(firsts))

    def _owners(self, group_of: Array, whole_of: Array) -> Array:
        """Give each distinct text one group. Rows with the same `whole_of` go to the same one.

        So a "Thanks!" that forty speakers share goes with one of them, and does not join them. Which one,
        and the groups' numbers, depend on the texts and not on the order of the rows.
        """
        rng = np.random.default_rng(0)
        lot_of_text = rng.integers(1 << 63, size=len(self._corpus.distinct), dtype=np.uint64)
        lot_of_group = np.zeros(group_of.max() + 1, np.uint64)
        np.add.at(lot_of_group, group_of, lot_of_text[self._text_of])
        winning = np.zeros(whole_of.max() + 1, np.uint64)
        np.maximum.at(winning, whole_of, lot_of_group[group_of])
        lot_of_text[self._text_of] = winning[whole_of]
        return renumbered(lot_of_text)
