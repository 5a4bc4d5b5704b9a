"""How a report was made, in enough detail to make it again, and without the author's folders."""

import os
import shlex
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Self

from markupsafe import escape

from polite_tui.analysis.reading.named import NAMED_CORPORA, names_of
from polite_tui.analysis.settings import Settings
from polite_tui.build.embedder import Encoding
from polite_tui.build.recipe import Recipe
from polite_tui.build.steps import Steps

RELEASE_YEAR = 2026
"""A test compares this with CITATION.cff, which the wheel does not have."""
_REPEATED_PAGE = "repeated.html"
"""The command is run beside the page, so it must write another file."""


@dataclass(frozen=True)
class Provenance:
    version: str
    year: int
    encoding: Encoding
    settings: Settings
    """They have the number format that `auto` came to, and only the name of a model's folder."""
    command: str | None
    """A corpus that came from no file has no command."""
    files: list[str]
    """The command needs these files and folders where it is run."""

    @classmethod
    def of(cls, steps: Steps, arguments: list[str]) -> Self:
        settings = replace(steps.settings, precision=steps.encoding.precision)
        recipe = replace(steps.recipe or Recipe(), settings=settings)
        names = _short_names(recipe.paths)
        recipe = recipe.with_paths(names)
        corpora = [word for source in recipe.sources for word in ("-c", source)]
        words = ["polite-tui", "report", *corpora, *recipe.flags, *arguments, "-o", _REPEATED_PAGE]
        command = shlex.join(words) if steps.recipe else None
        return cls(
            version("polite-tui"), RELEASE_YEAR, steps.encoding, recipe.settings, command, [*names.values()]
        )


def without_folders(page: str, recipe: Recipe) -> str:
    """The corpus tells files of one name apart by their folders, in its title and in its `file` column."""
    short = _short_names(recipe.paths)
    named = zip(names_of(recipe.sources), recipe.sources, strict=True)
    for name, source in sorted(named, key=lambda each: -len(each[0])):
        if os.sep in name:
            page = page.replace(escape(name), escape(short[str(source)]))
    return page


def _short_names(paths: list[str]) -> dict[str, str]:
    """Map each path to its file's name. Files of the same name are numbered."""
    full = {path: os.path.abspath(os.path.expanduser(path)) for path in paths}
    names = {}
    for path, whole in full.items():
        name = os.path.basename(whole)
        alike = [each for each in dict.fromkeys(full.values()) if os.path.basename(each) == name]
        name = f"{alike.index(whole) + 1}-{name}" if len(alike) > 1 else name
        names[path] = os.path.join(os.curdir, name) if name in NAMED_CORPORA else name
    return names
