"""A tab is a set of panes; a pane is a titled box with keys of its own."""

from collections.abc import Callable, Sequence
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.widget import Widget

from polite_tui.export.contrasts import ContrastReport
from polite_tui.export.writers.formats import Format
from polite_tui.present.tables import Table
from polite_tui.study.contrasts import Contrast
from polite_tui.study.trees import Branch
from polite_tui.tui.draw.text import plain
from polite_tui.tui.state import ExplorerState
from polite_tui.userdata.placing import PlacedNote, Subject

T = TypeVar("T")


class Region(Widget):
    HEADING: ClassVar[str] = ""
    """The region has this name in the help and the palette."""

    def __init__(self, state: ExplorerState) -> None:
        super().__init__()
        self.state = state

    @property
    def entrance(self) -> Widget:
        """The widget that takes the focus."""
        return next(widget for widget in self.query(Widget) if widget.can_focus and widget.display)

    def enter(self) -> None:
        move_focus(self.entrance)


class Pane(Region):
    ALLOW_MAXIMIZE = True

    def label(self, title: str | Text, foot: str | Text = "") -> None:
        self.border_title = plain(title) if isinstance(title, str) else title
        self.border_subtitle = (plain(foot) if isinstance(foot, str) else foot) or None


class Tab(Region):
    PANES: ClassVar[Sequence[type[Pane]]] = ()
    HAS_CLUSTERS: ClassVar[bool] = False

    @property
    def subject(self) -> Subject | None:
        """The selected thing, which marking, noting and exporting apply to."""
        return None

    @property
    def word(self) -> str | None:
        """The selected word, which a style look-up applies to."""
        subject = self.subject
        if isinstance(subject, PlacedNote):
            return subject.note.word
        if isinstance(subject, Contrast):
            return subject.word
        return subject.node.word if isinstance(subject, Branch) else None

    @property
    def listed(self) -> ContrastReport | None:
        """The contrasts in view."""
        return None

    @property
    def tables(self) -> list[Table]:
        """The tables that a tab without clusters exports."""
        return []

    @property
    def exports(self) -> dict[str, Callable[[Format], str]]:
        """The tab's other exports by name, each as a function that renders it in a format."""
        return {}

    @property
    def grouped_by(self) -> str | None:
        """The column whose groups a report from here compares."""
        return None

    def find(self) -> bool:
        """Focus the tab's own search field, and return whether it has one."""
        return False

    async def reveal(self, kind: type[Pane]) -> Pane:
        """Bring a pane into view, for a command from the palette."""
        pane = self.query_one(kind)
        pane.enter()
        return pane

    def reload(self) -> None:
        """Update the tab when it comes into view, the trees are ready, or a note has changed."""


def move_focus(widget: Widget) -> None:
    """Focus a widget at once, unlike `Widget.focus`, so that the very next key already goes there."""
    screen = widget.screen
    if screen.maximized and screen.maximized not in widget.ancestors_with_self:
        screen.maximized = None
    screen.set_focus(widget, scroll_visible=False)


def following(options: Sequence[T], current: T, step: int = 1) -> T:
    return options[(options.index(current) + step) % len(options)]
