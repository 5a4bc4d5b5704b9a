"""A corpus's sample is cached, and so are the words and cues that are found in it."""

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.sample import Sample, draw_rows
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.settings import Settings
from polite_tui.build import kinds
from polite_tui.cache.codecs import ARRAY
from polite_tui.cache.keys import Kind
from polite_tui.cache.store import Store
from polite_tui.codes.book import Codebook
from polite_tui.study.corpora import OpenCorpus

SAMPLE = Kind("sample", 1, ARRAY)


def open_for_analysis(as_read: Corpus, settings: Settings, store: Store, codes: Codebook) -> OpenCorpus:
    def lexicon_of(corpus: Corpus) -> Lexicon:
        return store.mapped(kinds.LEXICON.key(corpus.texts_digest), lambda: Lexicon.of(corpus.texts))

    def draw() -> Array:
        choices = settings.budget, settings.seed
        key = SAMPLE.key(as_read.fingerprint, corpus.texts_digest, kinds.LEXICON.version, choices)
        return store.memoise(key, lambda: draw_rows(as_read, corpus.texts, lexicon, *choices))

    corpus = as_read.for_analysis()
    lexicon = lexicon_of(corpus)
    sample = Sample(corpus, lexicon, settings.budget, draw, lexicon_of)
    return OpenCorpus(
        as_read=as_read,
        corpus=corpus,
        lexicon=lexicon,
        settings=settings,
        sample=sample,
        codes=codes,
    )


def cues_of(corpus: Corpus, lexicon: Lexicon, store: Store) -> Cues:
    return store.mapped(kinds.CUES.key(corpus.texts_digest), lambda: Cues.of(corpus.texts, lexicon))


def sample_key(opened: OpenCorpus) -> list[str]:
    """Add this to a key whose value depends on the sample. It is empty for a corpus within the budget."""
    return [] if opened.sample.is_whole else [opened.sample.corpus.fingerprint]
