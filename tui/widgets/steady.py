"""Textual draws every widget around a change again, frame by frame. A steady widget keeps its lines."""

from typing import Any, Self

from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget


class Steady(Widget):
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
