"""Texts that belong to no open corpus get their vectors through the same cache."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from polite_tui.analysis.clusters.spool import Spool
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.settings import Settings
from polite_tui.build.embedder import Embedder
from polite_tui.build.store import Warn, open_store
from polite_tui.cache.keys import digest_of_values


@contextmanager
def spool_of_texts(texts: list[str], settings: Settings, warn: Warn) -> Iterator[Spool]:
    """Yield a spool that already holds the vectors of all the texts."""
    store = open_store(warn)
    embedder = Embedder(settings, store)
    store.claim(digest_of_values(texts, embedder.prepare().key))
    with Spool(texts, Lexicon.of(texts), np.ones(len(texts), bool), embedder.of_corpus) as spool:
        spool.fill()
        store.settle()
        yield spool
