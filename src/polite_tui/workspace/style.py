"""Opening style vectors, and training them through the cache."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from polite_tui.analysis.arrays import unpack_strings
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import digest_of
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.style.formats import read_built_in, read_word2vec
from polite_tui.analysis.style.options import Training
from polite_tui.analysis.style.trainer import Trained, train_vectors
from polite_tui.analysis.style.utterances import lines_of
from polite_tui.analysis.style.vectors import StyleVectors
from polite_tui.cache.codecs import arrays_of
from polite_tui.cache.keys import key_of
from polite_tui.cache.store import Store
from polite_tui.workspace.workspace import Workspace

ENOUGH_TOKENS = 1_000_000
_CORPUS_SIZE = 200  # A labelled corpus is too small to fill the authors' 600 dimensions.
_LARGEST_CACHED = 900_000_000  # SQLite's limit on one value is a gigabyte.


@dataclass(frozen=True)
class VectorsFile:
    path: Path | None = None
    """None for the built-in English vectors."""
    style_size: int | None = None

    def open(self) -> StyleVectors:
        if self.path is None:
            words, matrix, topical = read_built_in()
            return StyleVectors("the built-in English vectors", words, matrix, self.style_size, topical)
        return StyleVectors(self.path.name, *read_word2vec(self.path.expanduser()), self.style_size)


def train_style(
    sources: Sequence[Path | Corpus],
    training: Training,
    store: Store,
    progress: Progress = silent,
    encoding: str | None = None,
) -> Trained:
    def lines() -> Iterator[str]:
        for source in sources:
            yield from lines_of(source, encoding) if isinstance(source, Path) else all_texts(source)

    key, codec = (
        key_of("style", [_digest(s) for s in sources], asdict(training), encoding),
        arrays_of(Trained),
    )
    trained = store.get(key, codec)
    if trained is None:
        trained = train_vectors(lines, training, progress)
        if trained.matrix.nbytes < _LARGEST_CACHED:
            store.put(key, codec, trained)
    return trained


def train_on_corpus(workspace: Workspace, progress: Progress) -> StyleVectors:
    training = Training(size=_CORPUS_SIZE, seed=workspace.settings.seed)
    trained = train_style([workspace.corpus], training, workspace.store, progress)
    if warning := smallness_warning(trained):
        workspace.warn(warning)
    name = f"vectors trained on {workspace.corpus.name}"
    return StyleVectors(name, unpack_strings(trained.packed_words), trained.matrix)


def smallness_warning(trained: Trained) -> str | None:
    tokens = int(trained.counts.sum())
    if tokens >= ENOUGH_TOKENS:
        return None
    return f"{tokens:,} words are too few for style vectors to mean much; {ENOUGH_TOKENS:,} is a start."


def all_texts(corpus: Corpus) -> list[str]:
    """Style needs no labels, so the texts that the cut left out count too."""
    return corpus.texts + [text for text, _ in corpus.middle]


def _digest(source: Path | Corpus) -> str:
    if isinstance(source, Corpus):
        return key_of("texts", all_texts(source))
    if source.exists() and not source.is_file():
        raise PoliteError(f"{source} is not a file. Training reads its text more than once: save it first.")
    return digest_of(source)
