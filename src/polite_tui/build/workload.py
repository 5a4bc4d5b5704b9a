"""A build's work is counted before it starts, so that one which cannot fit is refused at once."""

import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.grow import memory_to_grow
from polite_tui.analysis.errors import PoliteError
from polite_tui.build.contrasts import rows_with_senses, senses_key
from polite_tui.build.embedder import Embedder, Encoding
from polite_tui.build.trainer import forest_key
from polite_tui.cache.store import Store
from polite_tui.study.corpora import OpenCorpus

LARGE_BUILD = 50_000
"""A build of fewer uses is over in a minute or two, and is simply started."""

# Each use adds this many times its vector's size to the cache. Real builds take slightly less.
_STORED_PER_VECTOR = 1.08
_STORED_PER_GAIN_USE = 0.4
_STORED_PER_SENSE_USE = 0.05
_SMALLER = "Lower --budget, or use a smaller encoder such as that of --quick"


@dataclass(frozen=True, kw_only=True)
class Workload:
    """This counts what the cache still lacks. A use is one occurrence of a word, and has one vector."""

    new_texts: list[str]
    new_lengths: list[int]
    """Each new text has this many uses."""
    gain_counts: Array
    """Each word has this many uses for its gain tree."""
    sense_uses: int
    commonest: int
    """The most frequent word that needs a tree has this many uses."""
    width: int
    """A vector has this many numbers."""
    labels: int

    @property
    def new_uses(self) -> int:
        return sum(self.new_lengths)

    @property
    def gain_uses(self) -> int:
        return int(self.gain_counts.sum())

    @property
    def is_large(self) -> bool:
        return max(self.new_uses, self.gain_uses, self.sense_uses) >= LARGE_BUILD

    @property
    def cache_bytes(self) -> int:
        trees = _STORED_PER_GAIN_USE * self.gain_uses + _STORED_PER_SENSE_USE * self.sense_uses
        return round((_STORED_PER_VECTOR * self.new_uses + trees) * self._vector_bytes)

    @property
    def temporary_bytes(self) -> int:
        """The two kinds of tree take turns to spool their vectors."""
        return max(self.gain_uses, self.sense_uses) * self._vector_bytes

    @property
    def _vector_bytes(self) -> int:
        return self.width * np.dtype(np.float16).itemsize


def workload_of(opened: OpenCorpus, embedder: Embedder, encoding: Encoding, store: Store) -> Workload:
    corpus, lexicon = opened.sample.corpus, opened.sample.lexicon
    lengths, embedded = lexicon.lengths, rows_with_senses(opened)[opened.sample.rows]
    length_of = dict(zip(corpus.texts_in(embedded), lengths[embedded].tolist(), strict=True))
    new_texts = embedder.missing(length_of)
    for_gain = corpus.is_labelled & (not corpus.untrainable and forest_key(opened, encoding.key) not in store)
    for_senses = embedded & (senses_key(opened, encoding.key) not in store)
    uses_of_word = np.bincount(lexicon.word_of[(for_gain | for_senses)[lexicon.text_of]])
    return Workload(
        new_texts=new_texts,
        new_lengths=[length_of[text] for text in new_texts],
        gain_counts=np.bincount(lexicon.word_of[for_gain[lexicon.text_of]]),
        sense_uses=int(lengths[for_senses].sum()),
        commonest=int(uses_of_word.max(initial=0)),
        width=encoding.source.width,
        labels=len(corpus.labels),
    )


def require_room(workload: Workload, cache: Path) -> None:
    temporary = Path(tempfile.gettempdir())
    needs = {temporary: workload.temporary_bytes}
    if os.path.isdir(cache):  # If it is not, the store has said that nothing is kept.
        is_one_disk = cache.stat().st_dev == temporary.stat().st_dev
        needs[cache] = workload.cache_bytes + (needs.pop(temporary) if is_one_disk else 0)
    for folder, needed in needs.items():
        if needed > (free := shutil.disk_usage(folder).free):
            variable = "POLITE_TUI_CACHE" if folder == cache else "TMPDIR"
            raise PoliteError(
                f"This build needs about {size_in_words(needed)} on the disk of {folder}, which has "
                f"{size_in_words(free)} free. {_SMALLER}. "
                f"You can also free some space, or set {variable} to a folder on another disk."
            )
    needed, installed = memory_to_grow(workload.commonest, workload.width), _installed_memory()
    if installed and needed > installed:
        raise PoliteError(
            f"The tree of the commonest word needs about {size_in_words(needed)} of memory, "
            f"and this machine has {size_in_words(installed)}. {_SMALLER}."
        )


def size_in_words(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"


def _installed_memory() -> int | None:
    """Windows does not say."""
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") if hasattr(os, "sysconf") else None
