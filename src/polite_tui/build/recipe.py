"""A recipe says which corpus to open and how. The parsed corpus is cached by its files' content."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.files import digest_of
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.formats.convokit import metadata_files
from polite_tui.analysis.reading.named import (
    NAMED_CORPORA,
    STANFORD_FILE_OF,
    corpus_files,
    load_corpus,
    named_files,
)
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
        given = [Path(os.path.expanduser(each)) for each in (*self.sources, self.settings.model) if each]
        named = [file for name in NAMED_CORPORA for file in named_files(name, corpora_folder())]
        return [*given, *self._files_beside(given), *filter(Path.exists, named)]

    def _files_beside(self, files: list[Path]) -> list[Path]:
        """List what is read along with the corpus's files: labels, a joined table and ConvoKit's metadata."""
        added = [Path(file).expanduser() for file in (*self.reading.labels_file, self.reading.join) if file]
        return added + [each for file in files for each in metadata_files(file)]

    def read(self, progress: Progress = silent, *, as_in_paper: bool = False) -> Corpus:
        how, settings = self.reading, self.settings
        return load_corpus(self.sources, how, settings, corpora_folder(), progress, as_in_paper=as_in_paper)

    def open(self, warn: Warn, progress: Progress = silent) -> Builder:
        store = open_store(warn)
        files = list(corpus_files(self.sources, corpora_folder(), progress).values())
        files += self._files_beside(files)
        key = self._key(files)
        corpus = store.get(key) if key else None
        if corpus is None:
            corpus = self.read(progress)
            if key and key == self._key(files):  # A file may have been saved anew while it was read.
                store.put(key, corpus)
        return Builder(corpus, self.settings, store, warn, "\n".join(map(_located, self.sources)))

    def for_cross(self, source: str) -> "Recipe":
        """A second corpus is read as this one is, less the options that pick rows or give their labels.

        A joined table stays, since it finds its rows by key. A named corpus takes no options that were
        meant for other columns than its own.
        """
        are_both_stanfords = {source, self.source} <= {"sample", *STANFORD_FILE_OF}
        if source in NAMED_CORPORA and source != self.source and not are_both_stanfords:
            return Recipe(source, Reading(), self.settings.for_other_columns())
        return Recipe(source, replace(self.reading, where=(), labels_file=()), self.settings)

    @property
    def location(self) -> str:
        """This names the source, whichever folder the program runs in."""
        return _located(self.source)

    def located(self) -> "Recipe":
        labels = [str(Path(file).expanduser().resolve()) for file in self.reading.labels_file]
        join = self.reading.join and Path(self.reading.join).expanduser().resolve()
        reading = replace(self.reading, labels_file=labels, join=join)
        return Recipe.of(list(map(_located, self.sources)), reading, self.settings)

    def _key(self, files: list[Path]) -> Key[Corpus] | None:
        if not all(file.is_file() for file in files):
            return None  # A pipe can be read only once, and a folder costs as much to digest as to read.
        names = [*map(str, self.sources), *map(str, files)]
        chosen = [getattr(self.settings, name) for name in ("seed", "unit", "control", "grouping", "ignore")]
        return kinds.CORPUS.key(names, list(map(digest_of, files)), asdict(self.reading), chosen)


def _located(source: str) -> str:
    return source if source in NAMED_CORPORA else str(Path(source).expanduser().resolve())
