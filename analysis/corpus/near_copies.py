"""Finding templates: one text that was sent many times with other names, links or numbers."""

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
from polite_tui.analysis.corpus.pools import connected
from polite_tui.analysis.corpus.unspaced import segmenter_for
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
