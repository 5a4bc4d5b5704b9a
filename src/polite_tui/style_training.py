"""Style vectors are trained once for the same texts, and can gain a meaning, a scale and synonyms."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.limits import in_portions
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import digest_of
from polite_tui.analysis.progress import report_progress
from polite_tui.analysis.settings import Settings
from polite_tui.analysis.style import enrich
from polite_tui.analysis.style.enrich import WordNet
from polite_tui.analysis.style.formats import FORMALITY, Extras
from polite_tui.analysis.style.options import TrainedVectors, Training
from polite_tui.analysis.style.trainer import lines_of, train_vectors
from polite_tui.analysis.style.vectors import StyleVectors
from polite_tui.build import kinds
from polite_tui.build.embedder import Embedder
from polite_tui.build.kinds import Warn, open_store
from polite_tui.cache.keys import digest_of_values
from polite_tui.study import Study

ENOUGH_TOKENS = 1_000_000
_CORPUS_SIZE = 200  # A labelled corpus is too small to fill the authors' 600 dimensions.
_LARGEST_CACHED = 900_000_000  # SQLite's limit on one value is a gigabyte.


def train_style(
    sources: Sequence[Path | Corpus],
    training: Training,
    warn: Warn,
    encoding: str | None = None,
) -> TrainedVectors:
    def lines() -> Iterator[str]:
        for source in sources:
            yield from lines_of(source, encoding) if isinstance(source, Path) else all_texts(source)

    key = kinds.STYLE.key([_digest(source) for source in sources], asdict(training), encoding)
    store = open_store(warn)
    store.claim(digest_of_values(key.name))
    trained = store.get(key)
    if trained is None:
        trained = train_vectors(lines, training, report_progress)
        if trained.matrix.nbytes < _LARGEST_CACHED:
            store.put(key, trained)
    store.settle()
    return trained


def train_on_corpus(study: Study) -> StyleVectors:
    training = Training(size=_CORPUS_SIZE, seed=study.settings.seed)
    trained = train_style([study.as_read], training, study.warn)
    if warning := smallness_warning(trained):
        study.warn(warning)
    return StyleVectors(f"vectors trained on {study.corpus.name}", trained.words, trained.matrix)


def smallness_warning(trained: TrainedVectors) -> str | None:
    tokens = int(trained.counts.sum())
    if tokens >= ENOUGH_TOKENS:
        return None
    return f"{tokens:,} words are too few for style vectors to mean much; {ENOUGH_TOKENS:,} is a start."


def all_texts(corpus: Corpus) -> list[str]:
    """Return the labelled texts and then the unlabelled ones, since style needs no labels."""
    return corpus.texts_in(corpus.is_labelled) + corpus.texts_in(~corpus.is_labelled)


def _digest(source: Path | Corpus) -> str:
    if isinstance(source, Corpus):
        return digest_of_values(all_texts(source))
    if source.exists() and not source.is_file():
        raise PoliteError(f"{source} is not a file. Training reads its text more than once: save it first.")
    return digest_of(source)


@dataclass(frozen=True, kw_only=True)
class Enrichment:
    encoders: Sequence[Settings] = ()
    seeds: list[tuple[str, str]] | None = None
    """The word pairs that define the scale. None means the built-in pairs, for formality in English."""
    ends: tuple[str, str] = FORMALITY
    wordnet: Path | None = None

    def extras(self, words: list[str], matrix: Array, warn: Warn) -> Extras:
        """Make the extras for a (words, size) matrix whose style half comes first."""
        style, syntax = np.hsplit(matrix, [matrix.shape[1] // 2])
        seeds = self._seed_rows(words, warn)
        encoded = [encode_alone(words, settings, warn) for settings in self.encoders]
        meaning = enrich.meaning_of(encoded) if encoded else None
        scale = register = synonyms = None
        if seeds is not None:
            scale = enrich.scale_of(words, style, encoded, seeds)
            register = enrich.register_of(style, syntax, meaning, scale)
        if self.wordnet and meaning is not None:
            report_progress("Reading WordNet", 0, 0)
            synonyms = enrich.synonyms_of(words, meaning, WordNet(self.wordnet, words).related)
        return Extras(
            encoders=tuple(str(settings.model) for settings in self.encoders),
            meaning=meaning,
            ends=self.ends,
            scale=scale,
            register=register,
            synonyms=synonyms,
        )

    def _seed_rows(self, words: list[str], warn: Warn) -> Array | None:
        if self.seeds is not None:
            return enrich.seed_rows(words, self.seeds, warn)
        try:
            return enrich.seed_rows(words, enrich.read_seeds(enrich.FORMALITY_SEEDS), warn)
        except PoliteError:
            warn("Too few of the English seed words occur, so there is no scale of formality. Give --seeds.")
            return None


def encode_alone(words: list[str], settings: Settings, warn: Warn) -> Array:
    """Embed each word or phrase as a text of its own, and return (words, size)."""
    embedder = Embedder(settings, open_store(warn))
    embedder.load()
    sums: list[Array] = []
    for batch in in_portions(words):
        report_progress("Embedding the words", len(sums), len(words))
        sums += [vectors.sum(axis=0, dtype=np.float32) for vectors in embedder.of_typed(batch)]
    return np.array(sums)
