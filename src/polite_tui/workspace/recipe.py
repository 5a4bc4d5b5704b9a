"""Which corpus to open and how; and the parsed corpus, cached by its file's content."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path

import numpy as np

from polite_tui.analysis.corpus.columns import Reading
from polite_tui.analysis.corpus.corpus import Corpus, Skipped
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.named import NAMED_CORPORA, corpus_file, load_corpus
from polite_tui.analysis.files import digest_of
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.settings import Settings
from polite_tui.cache.codecs import Codec
from polite_tui.cache.keys import key_of
from polite_tui.cache.store import Store
from polite_tui.workspace.folders import cache_folder, corpora_folder
from polite_tui.workspace.workspace import Warn, Workspace


@dataclass(frozen=True)
class Recipe:
    """All that it takes to open a corpus again."""

    source: str = "sample"
    reading: Reading = Reading()
    settings: Settings = Settings()

    def read(self, progress: Progress = silent) -> Corpus:
        return load_corpus(self.source, self.reading, self.settings.seed, corpora_folder(), progress)

    def open(self, warn: Warn, progress: Progress = silent) -> Workspace:
        store, file = Store(cache_folder(), warn), corpus_file(self.source, corpora_folder(), progress)
        key = self._key(file)
        corpus = store.get(key, _CORPUS) if key else None
        if corpus is None:
            corpus = self.read(progress)
            if key and key == self._key(file):  # Unless the file was saved anew in between.
                store.put(key, _CORPUS, corpus)
        return Workspace(corpus, self.settings, warn, store)

    def for_cross(self, source: str) -> "Recipe":
        """A second corpus, read as this one is, unless it has a name and this is the user's own file."""
        is_other_kind = source in NAMED_CORPORA and self.source not in NAMED_CORPORA
        return Recipe(source, Reading() if is_other_kind else self.reading, self.settings)

    @property
    def location(self) -> str:
        """The source, whichever folder the program runs in."""
        return self.source if self.source in NAMED_CORPORA else str(Path(self.source).expanduser().resolve())

    def _key(self, file: Path) -> str | None:
        """None for a pipe, which can be read only once."""
        names, how = [str(self.source), str(file)], asdict(self.reading)
        return key_of("corpus", names, digest_of(file), how, self.settings.seed) if file.is_file() else None


def _encode(corpus: Corpus) -> bytes:
    record = {field.name: getattr(corpus, field.name) for field in fields(corpus)}
    return json.dumps(
        record, default=lambda part: part.tolist() if isinstance(part, np.ndarray) else asdict(part)
    ).encode()


def _decode(data: bytes) -> Corpus:
    record = json.loads(data)
    record |= {name: np.array(record[name]) for name in ("label_of", "split_of", "scores") if record[name]}
    record["labels"] = Labels(tuple(record["labels"]["names"]), record["labels"]["polar"])
    record["middle"], record["reading"] = tuple(map(tuple, record["middle"])), tuple(record["reading"])
    record["skipped"] = tuple(Skipped(**row) for row in record["skipped"])
    return Corpus(**record)


_CORPUS = Codec(_encode, _decode)
