"""A tab is a set of panes; a pane is a titled box with keys of its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.widget import Widget

from polite_tui.present.tables import Table
from polite_tui.study import Subject
from polite_tui.tui.state import ExplorerState
from polite_tui.tui.widgets.base import Field, Steady, Titled
from polite_tui.tui.widgets.rows import Rows

if TYPE_CHECKING:
    from polite_tui.export.findings import ContrastReport
    from polite_tui.export.formats import Exportable
    from polite_tui.study import Overview

T = TypeVar("T")


@dataclass(frozen=True)
class ExportChoices:
    mistakes: bool = False
    most: int | None = None
    """A preview needs only this many of the things that are exported."""


Scope = Callable[[ExportChoices], "Exportable"]
"""A scope is one of the things that the export dialog offers."""


class Region(Steady):
    HEADING: ClassVar[str] = ""
    """The help and the palette call it by this name."""

    def __init__(self, state: ExplorerState) -> None:
        super().__init__()
        self.state = state

    @property
    def entrance(self) -> Widget:
        """This widget takes the focus."""
        return next(widget for widget in self.query(Widget) if widget.can_focus and widget.display)

    def enter(self) -> None:
        move_focus(self.entrance)


class Pane(Region, Titled):
    ALLOW_MAXIMIZE = True


class ListPane(Pane):
    """Its subclass makes its `rows`. With a `filter_hint`, f opens a field above them."""

    rows: Rows

    def __init__(self, state: ExplorerState, filter_hint: str = "") -> None:
        super().__init__(state)
        self.filter = Field(placeholder=filter_hint)
        self.filter.display = False

    def compose(self) -> ComposeResult:
        if self.filter.placeholder:
            yield self.filter
        yield self.rows

    @property
    def entrance(self) -> Widget:
        return self.rows

    def action_filter(self) -> None:
        self.filter.display = True
        move_focus(self.filter)

    def leave_filter(self) -> None:
        self.enter()
        self.filter.display = bool(self.filter.value)


class Tab(Region):
    PANES: ClassVar[Sequence[type[Pane]]] = ()
    HAS_SUBJECT: ClassVar[bool] = False

    @property
    def subject(self) -> Subject | None:
        """Marking, noting and exporting apply to this."""
        return None

    @property
    def word(self) -> str | None:
        """A style look-up applies to this word."""
        subject = self.subject
        return subject.word if subject else None

    @property
    def listed(self) -> "ContrastReport | None":
        """These contrasts are in view."""
        return None

    @property
    def overview(self) -> "Overview | None":
        """This overview is in view."""
        return None

    @property
    def tables(self) -> list[Table]:
        """A tab without a subject exports these."""
        return []

    @property
    def exports(self) -> dict[str, Scope]:
        """The export dialog also offers these, by name."""
        return {}

    @property
    def grouped_by(self) -> str | None:
        """A report that is written from this tab compares the groups of this column."""
        return None

    def find(self) -> bool:
        """Move to the tab's own place to type in, and say whether it has one."""
        return False

    async def reveal(self, kind: type[Pane]) -> Pane:
        """Bring a pane into view, for a command from the palette."""
        pane = self.query_one(kind)
        pane.enter()
        return pane

    def reload(self) -> None:
        """Update the tab when it comes into view, the trees are ready, or a note has changed."""


def move_focus(widget: Widget) -> None:
    """Move the focus at once, unlike `Widget.focus`, so that the very next key already goes there."""
    screen = widget.screen
    if screen.maximized and screen.maximized not in widget.ancestors_with_self:
        screen.maximized = None
    screen.set_focus(widget, scroll_visible=False)


def following(options: Sequence[T], current: T, step: int = 1) -> T:
    return options[(options.index(current) + step) % len(options)]
