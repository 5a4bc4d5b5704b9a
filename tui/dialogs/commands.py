"""Help and the palette, both built from the bindings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import format_key
from textual.screen import Screen
from textual.widget import Widget

from polite_tui.present.columns import CONTRAST, NODE
from polite_tui.present.wording import GLOSSARY
from polite_tui.tui.dialogs.base import FinderDialog
from polite_tui.tui.draw.text import fitted, plain
from polite_tui.tui.state import ExplorerState, NodeChosen

_WORDS_LISTED = 8
_MARKS = (
    "★ marked. ✎ has a name or a note. ✎? a note fits this node only weakly. "
    "wordˀ is too rare in the corpus to have a tree."
)
_TERMS = {
    **NODE.key("lean", "n", "purity", "gain", "chance_gain", "p", "held_out"),
    **CONTRAST.key("effect", "adjusted", "q", "there"),
    **GLOSSARY,
    "marks": _MARKS,
}


@dataclass(frozen=True)
class PaletteEntry:
    title: str
    run: Callable[[], object]
    keys: str = ""


class PaletteDialog(FinderDialog[PaletteEntry, PaletteEntry]):
    def __init__(self, find: Callable[[str], list[PaletteEntry]]) -> None:
        super().__init__("Commands, words and themes", "Type a part of its name", "Nothing is called that.")
        self._find = find

    def find(self, typed: str) -> list[PaletteEntry]:
        return self._find(typed)

    def line_of(self, choice: PaletteEntry, width: int) -> Text:
        keys = plain(f" {choice.keys}", "bold")
        return Text.assemble(fitted(plain(choice.title), width - keys.cell_len), keys)

    def take(self, choice: PaletteEntry) -> None:
        self.answer(choice)


@dataclass(frozen=True)
class Command:
    owner: type[DOMNode]
    section: str
    binding: Binding

    @property
    def name(self) -> str:
        return self.binding.tooltip or self.binding.description

    @property
    def keys(self) -> str:
        return " ".join(format_key(key) for key in self.binding.key.split(","))


def commands_of(owner: type[DOMNode], section: str) -> Iterator[Command]:
    for binding in vars(owner).get("BINDINGS", ()):
        if binding.description:
            yield Command(owner, section, binding)


def help_text(commands: Sequence[Command], focused: Widget | None) -> RenderableType:
    """The keys of the focused pane come first."""
    around = [type(node) for node in focused.ancestors_with_self[1:]] if focused else []
    table = Table.grid(padding=(0, 2))
    section = None
    for command in sorted(
        commands, key=lambda each: around.index(each.owner) if each.owner in around else 99
    ):
        if command.section != section:
            heading = f"\n{command.section}" if section else command.section
            table.add_row(Text(heading, "bold underline"))
            section = command.section
        table.add_row(Text(command.keys, "bold"), Text(command.name))
    glossary = Table.grid(padding=(0, 2))
    for term, meaning in _TERMS.items():
        glossary.add_row(Text(term if term.isupper() else term.lower(), "bold"), Text(meaning))
    return Group(table, Text("\nReading the figures", "bold underline"), glossary)


def palette_entries(
    screen: Screen[None],
    state: ExplorerState,
    commands: Sequence[tuple[Command, Callable[[], object]]],
    query: str,
) -> list[PaletteEntry]:
    """The word itself, then commands and themes, then the other words that have these letters."""
    named = [
        PaletteEntry(f"{command.section}: {command.name}", run, command.keys) for command, run in commands
    ]
    for theme in screen.app.available_themes:
        named.append(PaletteEntry(f"Theme: {theme}", partial(setattr, screen.app, "theme", theme)))
    parts = query.lower().split()
    named = [entry for entry in named if all(part in entry.title.lower() for part in parts)]
    named.sort(key=lambda entry: query.lower() not in entry.title.lower())
    numbers = state.vocabulary.find(query, "frequency")[:_WORDS_LISTED] if query else []
    words = [state.study.lexicon.words[number] for number in numbers]
    found = {
        word: PaletteEntry(f"Word: {word}", partial(screen.post_message, NodeChosen(state.root_of(word))))
        for word in words
    }
    itself = [found.pop(query.lower())] if query.lower() in found else []
    return [*itself, *named, *found.values()]
