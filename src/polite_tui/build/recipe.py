"""A recipe says which corpus to open and how. The parsed corpus is cached by its files' content."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.files import digest_of
from polite_tui.analysis.progress import report_progress
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.formats.convokit import metadata_files
from polite_tui.analysis.reading.named import (
    NAMED_CORPORA,
    STANFORD_FILE_OF,
    corpus_files,
    load_corpus,
    named_files,
)
from polite_tui.analysis.settings import DESIGN_OPTIONS, Settings, options_of, quick
from polite_tui.build import kinds
from polite_tui.cache.keys import Key
from polite_tui.cache.store import Store
from polite_tui.folders import corpora_folder

READING, SETTINGS = options_of(Reading), options_of(Settings)
OPTIONS = READING | SETTINGS


@dataclass(frozen=True)
class Recipe:
    """A recipe holds all that it takes to open a corpus again."""

    source: str = "sample"
    reading: Reading = Reading()
    settings: Settings = Settings()
    more_sources: tuple[str, ...] = ()
    """These are joined to the first source."""
    study_file: Path | None = field(default=None, compare=False)
    """The recipe came from this saved study, which also has a design, notes and codes."""

    @classmethod
    def of(cls, sources: Sequence[str], reading: Reading, settings: Settings) -> "Recipe":
        if not sources:
            raise CorpusError("The list of corpora is empty. Give a name or a path.")
        return cls(sources[0], reading, settings, tuple(sources[1:]))

    @property
    def sources(self) -> list[str]:
        return [self.source, *self.more_sources]

    @property
    def options(self) -> dict[str, Any]:
        """Give each option's value as it would be typed, by its keyword."""
        values = vars(self.reading) | vars(self.settings)
        return values | {
            "levels": ",".join(f'"{each}"' if "," in each else each for each in values["levels"])
        }

    @property
    def given(self) -> dict[str, Any]:
        """Give the options that are not left to their defaults. A model that was named is not."""
        usual = Recipe().options
        return {
            name: value
            for name, value in self.options.items()
            if value != usual[name] or type(value) is not type(usual[name])
        }

    @property
    def flags(self) -> list[str]:
        words = []
        for name, value in self.given.items():
            flag = OPTIONS[name].flag.rpartition("/")[2]
            for each in value if isinstance(value, tuple) else [value]:
                words += [flag] if isinstance(each, bool) else [flag, str(each)]
        return words

    def with_options(self, given: Mapping[str, Any]) -> "Recipe":
        reading = replace(self.reading, **{name: given[name] for name in READING.keys() & given})
        settings = replace(self.settings, **{name: given[name] for name in SETTINGS.keys() & given})
        return replace(self, reading=reading, settings=quick(settings) if given.get("quick") else settings)

    @property
    def paths(self) -> list[str]:
        """List the files and folders that the user has named."""
        sources = [source for source in self.sources if source not in NAMED_CORPORA]
        model = [self.settings.model] if os.path.isdir(os.path.expanduser(self.settings.model)) else []
        return [
            str(path)
            for path in (*sources, *self.reading.labels_file, self.reading.join, *self.settings.lists, *model)
            if path
        ]

    def with_paths(self, new: Mapping[str, str]) -> "Recipe":
        """Put other paths in place of those that `new` has."""
        how, model = self.reading, self.settings.model
        files = {
            "labels_file": [new.get(file, file) for file in how.labels_file],
            "join": how.join and new.get(str(how.join), how.join),
            "model": new.get(model, model),
            "lists": [new.get(file, file) for file in self.settings.lists],
        }
        sources = [source if source in NAMED_CORPORA else new.get(source, source) for source in self.sources]
        return Recipe.of(sources, how, self.settings).with_options(files)

    @property
    def inputs(self) -> list[Path]:
        """A build reads these files and folders, so no output may replace one of them."""
        given = [Path(os.path.expanduser(each)) for each in (*self.sources, self.settings.model) if each]
        named = [file for name in NAMED_CORPORA for file in named_files(name, corpora_folder())]
        lists = (Path(each).expanduser() for each in self.settings.lists)
        return [*given, *self._files_beside(given), *lists, *filter(Path.exists, named)]

    def _files_beside(self, files: list[Path]) -> list[Path]:
        """List what is read along with the corpus's files: labels, a joined table and ConvoKit's metadata."""
        added = [Path(file).expanduser() for file in (*self.reading.labels_file, self.reading.join) if file]
        return added + [each for file in files for each in metadata_files(file)]

    def read(self, *, as_in_paper: bool = False) -> Corpus:
        how, settings, downloads = self.reading, self.settings, corpora_folder()
        return load_corpus(self.sources, how, settings, downloads, report_progress, as_in_paper=as_in_paper)

    def read_through(self, store: Store) -> Corpus:
        files = self.files()
        key = self._key(files)
        corpus = store.get(key) if key else None
        if corpus is None:
            corpus = self.read()
            if key and key == self._key(files):  # A file may have been saved anew while it was read.
                store.put(key, corpus)
        return corpus

    def files(self) -> list[Path]:
        """List the files and folders that the corpus is read from. A named one is downloaded if need be."""
        files = list(corpus_files(self.sources, corpora_folder(), report_progress).values())
        return files + self._files_beside(files)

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
        return self.located().source

    @property
    def identity(self) -> str:
        """Codes and word lists are stored under this name, so it must never change."""
        return "\n".join(self.located().sources)

    def located(self) -> "Recipe":
        data = (path for path in self.paths if path != self.settings.model)
        return self.with_paths({path: str(Path(path).expanduser().resolve()) for path in data})

    def _key(self, files: list[Path]) -> Key[Corpus] | None:
        if not all(file.is_file() for file in files):
            return None  # A pipe can be read only once, and a folder costs as much to digest as to read.
        names = [*map(str, self.sources), *map(str, files)]
        chosen = [getattr(self.settings, name) for name in ("seed", *DESIGN_OPTIONS)]
        return kinds.CORPUS.key(names, list(map(digest_of, files)), asdict(self.reading), chosen)
