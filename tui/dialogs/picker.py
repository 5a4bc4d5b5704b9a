"""Opening another corpus: a named one, a recent one, or a file that a typed path leads to."""

import os
from dataclasses import dataclass
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from polite_tui.analysis.files import plain_suffix
from polite_tui.analysis.reading.formats.choosing import SHEET_SUFFIXES
from polite_tui.analysis.reading.formats.convokit import CONVOKIT_FILE
from polite_tui.analysis.reading.formats.transcripts import TRANSCRIPT_SUFFIXES
from polite_tui.analysis.reading.named import NAMED_CORPORA
from polite_tui.analysis.settings import Settings
from polite_tui.study import Recipe
from polite_tui.tui.dialogs.base import FinderDialog
from polite_tui.tui.draw.text import plain
from polite_tui.userdata.history import History


@dataclass(frozen=True)
class Choice:
    name: str
    about: str
    recipe: Recipe | None
    """None for a folder to look into."""


def choices(typed: str, history: History, settings: Settings) -> list[Choice]:
    """A corpus that was open before opens as it did then; any other takes `settings`."""
    recent = {recipe.source: recipe for recipe, _ in history.recent}

    def choice(source: str, about: str) -> Choice:
        recipe = Recipe(source, settings=settings.for_other_columns())
        return Choice(source, about, recent.get(recipe.location, recipe))

    known = NAMED_CORPORA | {
        path: "recent" for path in recent if path not in NAMED_CORPORA and os.path.exists(path)
    }
    found = [choice(source, about) for source, about in known.items() if _matches(typed, source)]
    folder, start = os.path.split(typed)
    try:
        names = sorted(os.listdir(os.path.expanduser(folder or ".")), key=str.casefold)
    except (OSError, ValueError):
        names = []
    for name in names:
        path = os.path.join(folder, name)
        real = os.path.expanduser(path)
        if not name.casefold().startswith(start.casefold()) or (name.startswith(".") and not start):
            continue
        if os.path.isfile(os.path.join(real, CONVOKIT_FILE)):
            found.append(choice(path, "ConvoKit folder"))
        elif os.path.isdir(real):
            found.append(Choice(path + os.sep, "", None))
        elif name == start or plain_suffix(Path(name)) in (
            *SHEET_SUFFIXES,
            *TRANSCRIPT_SUFFIXES,
            ".txt",
            ".study",
        ):
            found.append(choice(path, "file"))
    return sorted(found, key=lambda each: (each.name != typed, each.recipe is None))


def _matches(typed: str, source: str) -> bool:
    return typed.casefold() in os.path.basename(source).casefold()


class PickerDialog(FinderDialog[Choice, Recipe]):
    def __init__(self, history: History, settings: Settings, problem: str = "") -> None:
        empty = "Nothing is called that. Type a name, or a path to a table."
        super().__init__("Open a corpus", "A name or a path", empty)
        self._history, self._settings, self._problem = history, settings, problem

    def body(self) -> ComposeResult:
        if self._problem:
            yield Static(plain(self._problem), classes="problem")
        yield from super().body()

    def find(self, typed: str) -> list[Choice]:
        return choices(typed, self._history, self._settings)

    def line_of(self, choice: Choice, width: int) -> Text:
        name = plain(f"{choice.name} ", "bold" if choice.recipe else "")
        name.pad_right(max(16 - name.cell_len, 0))
        return Text.assemble(name, (choice.about, "dim"))

    def take(self, choice: Choice) -> None:
        if choice.recipe:
            self.answer(choice.recipe)
        else:
            self.field.set(choice.name)
