"""Where the explorer was left: recent corpora, the place in each, typed sentences and the theme."""

import os
from dataclasses import asdict, dataclass, field
from typing import Any

from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.named import NAMED_CORPORA
from polite_tui.analysis.settings import ForEnglish, Settings
from polite_tui.build.recipe import Recipe
from polite_tui.folders import data_folder
from polite_tui.questions.selection import NodeAddress
from polite_tui.userdata.userfile import UserFile

FORMAT_VERSION = 4
"""Earlier versions lack some keys, which take their defaults."""
_MOST_CORPORA, _MOST_SENTENCES = 20, 100


@dataclass
class History:
    recent: list[tuple[Recipe, NodeAddress | None]] = field(default_factory=list)
    """The latest visit comes first."""
    sentences: list[str] = field(default_factory=list)
    theme: str | None = None

    @classmethod
    def load(cls) -> "History":
        return cls._of(_file().read())

    def last_recipe(self) -> Recipe:
        there = (r for r, _ in self.recent if r.source in NAMED_CORPORA or os.path.exists(r.source))
        return next(there, Recipe())

    def place_in(self, recipe: Recipe) -> NodeAddress | None:
        return next((place for known, place in self.recent if known.source == recipe.location), None)

    def remember(self, sentence: str) -> None:
        if sentence.strip():
            self.sentences = [*(known for known in self.sentences if known != sentence), sentence]

    def visit(self, recipe: Recipe, place: NodeAddress | None) -> None:
        """Put the corpus first and save, keeping what other explorers have saved meanwhile."""
        with _file().changing() as content:
            stored, latest = self._of(content), recipe.located()
            others = [visit for visit in stored.recent if visit[0].source != latest.source]
            self.recent = [(latest, place), *others][:_MOST_CORPORA]
            theirs = [sentence for sentence in stored.sentences if sentence not in self.sentences]
            content["recent"] = [_stored(*each) for each in self.recent]
            content["sentences"] = (theirs + self.sentences)[-_MOST_SENTENCES:]
            content["theme"] = self.theme

    @classmethod
    def _of(cls, content: dict[str, Any]) -> "History":
        try:
            recent = [
                (
                    Recipe.of(
                        [visit["source"], *visit.get("more_sources", [])],
                        Reading(**visit["reading"]),
                        _settings_of(visit),
                    ),
                    visit["place"] and NodeAddress(**visit["place"]),
                )
                for visit in content.get("recent", [])
            ]
            return cls(recent, list(content.get("sentences", [])), content.get("theme"))
        except (KeyError, TypeError) as error:
            raise _file().unreadable(error) from error


def _stored(recipe: Recipe, place: NodeAddress | None) -> dict[str, Any]:
    unchosen = [name for name, value in vars(recipe.settings).items() if isinstance(value, ForEnglish)]
    stored = {key: value for key, value in asdict(recipe).items() if key != "study_file"}
    return stored | {"place": place and asdict(place), "by_language": unchosen}


def _settings_of(visit: dict[str, Any]) -> Settings:
    """A visit from before version 4 keeps its encoder, and so its trees."""
    given = visit["settings"]
    unchosen = visit.get("by_language", ["language"] if given.get("language") == "en" else [])
    return Settings(**given | {name: ForEnglish(given[name]) for name in unchosen})


def _file() -> UserFile:
    return UserFile(data_folder() / "history.json", FORMAT_VERSION)
