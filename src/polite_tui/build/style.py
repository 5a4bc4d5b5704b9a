"""Style vectors are trained once for the same texts and options, and then come from the cache."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import digest_of
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.style.options import TrainedVectors, Training
from polite_tui.analysis.style.trainer import train_vectors
from polite_tui.analysis.style.utterances import lines_of
from polite_tui.analysis.style.vectors import StyleVectors
from polite_tui.build import kinds
from polite_tui.build.store import Warn, open_store
from polite_tui.cache.keys import digest_of_values
from polite_tui.study.corpora import OpenCorpus

ENOUGH_TOKENS = 1_000_000
_CORPUS_SIZE = 200  # A labelled corpus is too small to fill the authors' 600 dimensions.
_LARGEST_CACHED = 900_000_000  # SQLite's limit on one value is a gigabyte.


def train_style(
    sources: Sequence[Path | Corpus],
    training: Training,
    warn: Warn,
    progress: Progress = silent,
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
        trained = train_vectors(lines, training, progress)
        if trained.matrix.nbytes < _LARGEST_CACHED:
            store.put(key, trained)
    store.settle()
    return trained


def train_on_corpus(opened: OpenCorpus, warn: Warn, progress: Progress) -> StyleVectors:
    training = Training(size=_CORPUS_SIZE, seed=opened.settings.seed)
    trained = train_style([opened.as_read], training, warn, progress)
    if warning := smallness_warning(trained):
        warn(warning)
    return StyleVectors(f"vectors trained on {opened.corpus.name}", trained.words, trained.matrix)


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
