"""Textual's widgets, mended: one that keeps its lines, a titled box, and a field that keeps a whole paste."""

from collections.abc import Callable, Sequence
from typing import Any, Self

from rich.text import Text
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input

from polite_tui.present.tables import harmless
from polite_tui.tui.draw.text import plain


class Steady(Widget):
    """Textual draws every widget around a change again, frame by frame. This one keeps its lines."""

    _kept: tuple[tuple[Size, Region], list[Strip]] | None = None

    def render_lines(self, crop: Region) -> list[Strip]:
        shape = self.outer_size, crop
        if self._kept is None or self._kept[0] != shape:
            self._kept = shape, self.draw_lines(crop)
        return self._kept[1]

    def draw_lines(self, crop: Region) -> list[Strip]:
        """This is called only after a refresh, or a change of style or size."""
        return super().render_lines(crop)

    def refresh(self, *regions: Region, **options: Any) -> Self:
        self._kept = None
        return super().refresh(*regions, **options)

    def notify_style_update(self) -> None:
        self._kept = None
        super().notify_style_update()


class Titled(Steady):
    _title, _foot = Text(), Text()
    _relabelled: Sequence[Region] = ()

    def label(self, title: str | Text, foot: str | Text = "") -> None:
        title, foot = (plain(each) if isinstance(each, str) else each for each in (title, foot))
        if _differ(title, self._title):
            self._relabelled = [self._border_line(0)]
            self._title = title
            self.border_title = title
        if _differ(foot, self._foot):
            self._relabelled = [self._border_line(self.outer_size.height - 1)]
            self._foot = foot
            self.border_subtitle = foot or None
        self._relabelled = ()

    def label_foot(self, foot: str | Text) -> None:
        self.label(self._title, foot)

    def refresh(self, *regions: Region, **options: Any) -> Self:
        """Textual would draw the whole box again for a new label."""
        return super().refresh(*(regions or self._relabelled), **options)

    def _border_line(self, y: int) -> Region:
        """Textual counts a region from the content's corner, and this line from the border's."""
        return Region(0, y, self.outer_size.width, 1).translate(-self.content_offset)


def _differ(first: Text, second: Text) -> bool:
    return first != second or first.style != second.style


class Field(Input):
    def __init__(self, value: str = "", placeholder: str = "", suggester: Suggester | None = None) -> None:
        super().__init__(
            harmless(value), placeholder, suggester=suggester, compact=True, select_on_focus=False
        )
        self.cursor_blink = False
        self.before_paste: Callable[[str], str] = str

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """Claim / and Space as text, or Textual would run their bindings. Alt keys stay commands."""
        if key.startswith("alt+"):
            return False
        return key in ("slash", "space") or super().check_consume_key(key, character)

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()  # Input would keep only the first line.
        event.stop()
        self.replace(harmless(" ".join(self.before_paste(event.text).splitlines())), *self.selection)

    def set(self, value: str) -> None:
        self.value = harmless(value)
        self.cursor_position = len(self.value)


def content(text: str) -> Content:
    """Wrap text for Textual's own widgets, which would read a plain string as markup."""
    return Content(harmless(text))
