"""A recipe says which corpus to open and how. The parsed corpus is cached by its files' content."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.files import digest_of
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.named import NAMED_CORPORA, corpus_files, load_corpus
from polite_tui.analysis.settings import Settings
from polite_tui.build import kinds
from polite_tui.build.builder import Builder
from polite_tui.build.store import Warn, open_store
from polite_tui.cache.keys import Key
from polite_tui.folders import corpora_folder


@dataclass(frozen=True)
class Recipe:
    """A recipe holds all that it takes to open a corpus again."""

    source: str = "sample"
    reading: Reading = Reading()
    settings: Settings = Settings()
    more_sources: tuple[str, ...] = ()
    """These are joined to the first source."""

    @classmethod
    def of(cls, sources: Sequence[str], reading: Reading, settings: Settings) -> "Recipe":
        if not sources:
            raise CorpusError("The list of corpora is empty. Give a name or a path.")
        return cls(sources[0], reading, settings, tuple(sources[1:]))

    @property
    def sources(self) -> list[str]:
        return [self.source, *self.more_sources]

    @property
    def inputs(self) -> list[Path]:
        """A build reads these files and folders, so no output may replace one of them."""
        given = (*self.sources, *self.reading.labels_file, self.settings.model)
        return [
            *(Path(each).expanduser() for each in given if each),
            *corpora_folder().glob("*.annotated.csv"),
        ]

    def read(self, progress: Progress = silent) -> Corpus:
        return load_corpus(self.sources, self.reading, self.settings.seed, corpora_folder(), progress)

    def open(self, warn: Warn, progress: Progress = silent) -> Builder:
        store = open_store(warn)
        files = list(corpus_files(self.sources, corpora_folder(), progress).values())
        files += [Path(file).expanduser() for file in self.reading.labels_file]
        key = self._key(files)
        corpus = store.get(key) if key else None
        if corpus is None:
            corpus = self.read(progress)
            if key and key == self._key(files):  # A file may have been saved anew while it was read.
                store.put(key, corpus)
        return Builder(corpus, self.settings, store, warn)

    def for_cross(self, source: str) -> "Recipe":
        """A second corpus is read as this one is, unless it has a name and this is the user's own file.

        It is read as this corpus is, less the options that pick rows or name files. But the options for a
        user's own file do not apply to a named corpus.
        """
        is_other_kind = source in NAMED_CORPORA and self.source not in NAMED_CORPORA
        reading = Reading() if is_other_kind else replace(self.reading, where=(), labels_file=())
        return Recipe(source, reading, self.settings)

    @property
    def location(self) -> str:
        """This names the source, whichever folder the program runs in."""
        return _located(self.source)

    def located(self) -> "Recipe":
        labels = [str(Path(file).expanduser().resolve()) for file in self.reading.labels_file]
        reading = replace(self.reading, labels_file=labels)
        return Recipe.of(list(map(_located, self.sources)), reading, self.settings)

    def _key(self, files: list[Path]) -> Key[Corpus] | None:
        if not all(file.is_file() for file in files):
            return None  # A pipe can be read only once, and a folder costs as much to digest as to read.
        names = [*map(str, self.sources), *map(str, files)]
        return kinds.CORPUS.key(names, list(map(digest_of, files)), asdict(self.reading), self.settings.seed)


def _located(source: str) -> str:
    return source if source in NAMED_CORPORA else str(Path(source).expanduser().resolve())
