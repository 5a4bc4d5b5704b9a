"""A box with a title and a foot in its border."""

from collections.abc import Sequence
from typing import Any, Self

from rich.text import Text
from textual.geometry import Region

from polite_tui.tui.draw.text import plain
from polite_tui.tui.widgets.steady import Steady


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
