"""This list draws only the rows in view. A row may take several lines."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, Self

from rich.segment import Segment
from rich.style import Style, StyleType
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from polite_tui.tui.draw.text import plain
from polite_tui.tui.widgets.base import Steady

Draw = Callable[[int, int], Sequence[Text]]
"""Such a function gives a row's lines, from its index and the width."""
Moved = Callable[[], None]
"""This is called as the cursor moves, not through a message, so that other panes change in the same frame."""
View = list[tuple[int | None, Text]]
"""A view has each line on screen, with the row that it belongs to."""
_DIM, _BLANK = Style(dim=True), Text()
_MARGINS = 2  # The cursor's mark takes a cell on the left, and the scroll thumb one on the right.


class Rows(Steady, can_focus=True):
    ALLOW_SELECT = False
    COMPONENT_CLASSES = {"rows--cursor"}
    BINDINGS = [
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("pagedown", "page(1)", "A page down", show=False),
        Binding("pageup", "page(-1)", "A page up", show=False),
        Binding("home,g", "end(-1)", "To the first row", show=False),
        Binding("end,G", "end(1)", "To the last row", show=False),
        Binding("enter", "choose", "Go deeper", show=False),
    ]

    class Chosen(Message):
        """The user pressed Enter on the cursor's row, or double-clicked it."""

    def __init__(
        self, draw: Draw, heading: Callable[[int], Text] | None = None, moved: Moved = lambda: None
    ) -> None:
        super().__init__()
        self._draw, self._heading, self._moved = draw, heading, moved
        self.count = self.cursor = self._top = 0
        self.empty, self._centre = "", False
        self._drawn: dict[int, Sequence[Text]] = {}
        self._head: Text | None = None
        self._view: View | None = None
        self._view_size = self.size
        self._frame: list[Strip] = []
        self._painter: _Painter | None = None

    def show(self, count: int, cursor: int = 0, empty: str = "") -> None:
        """Show `count` new rows. `empty` tells the user what to do when there are none."""
        before = self.count
        self.count, self.cursor, self.empty = count, max(0, min(cursor, count - 1)), empty
        is_in_view = self._top <= self.cursor < self._top + max(len(self._drawn), 1)
        self._centre = count != before or not is_in_view
        self.redraw()

    def redraw(self) -> None:
        self._drawn, self._head = {}, None
        self._repaint()

    def move_to(self, row: int) -> None:
        row = max(0, min(row, self.count - 1))
        if row != self.cursor:
            self.cursor = row
            self._repaint()
            self._moved()

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step)

    def action_page(self, step: int) -> None:
        self.action_move(step * max(len({row for row, _ in self._visible(self.size)}) - 1, 1))

    def action_end(self, side: int) -> None:
        self.action_move(side * self.count)

    def action_choose(self) -> None:
        if self.count:
            self.post_message(self.Chosen())

    def on_click(self, event: events.Click) -> None:
        view = self._visible(self.size)
        at = event.get_content_offset(self)
        if at is not None and at.y < len(view) and (row := view[at.y][0]) is not None:
            self.move_to(row)
            if event.chain == 2:
                self.action_choose()

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def refresh(self, *regions: Region, **options: Any) -> Self:
        """Textual calls this when a style may have changed, as it does with the focus."""
        self._painter = None
        return super().refresh(*regions, **options)

    def notify_style_update(self) -> None:
        self._painter = None
        super().notify_style_update()

    def draw_lines(self, crop: Region) -> list[Strip]:
        size = self.size
        view = self._visible(size)
        if self._painter is None or self._painter.width != size.width:
            self._painter = _Painter(self)
        scrolls = self.count > 1 and bool(view) and (self._top > 0 or view[-1][0] != self.count - 1)
        thumb = round(self.cursor / (self.count - 1) * (size.height - 1)) if scrolls else None
        lines = view + [(None, _BLANK)] * (size.height - len(view))
        self._frame = self._painter.paint(lines, self.cursor, thumb)
        top, right, bottom, left = self.styles.gutter
        if top or right or left or crop != size.region.grow((0, 0, bottom, 0)):
            return super().draw_lines(crop)
        # Textual is slow to pass lines through, and here it has only a lower border to add, if that.
        below = super().draw_lines(Region(0, size.height, size.width, bottom)) if bottom else []
        return self._frame + below

    def render_line(self, y: int) -> Strip:
        return self._frame[y]

    def _repaint(self) -> None:
        self._view = None
        super().refresh()

    def _visible(self, size: Size) -> View:
        if self._view_size != size:
            self._view_size, self._view = size, None
            self._drawn, self._head = {}, None
        if self._view is None:
            self._view = self._lay_out(max(size.width - _MARGINS, 1), size.height)
        return self._view

    def _lay_out(self, width: int, height: int) -> View:
        if not self.count:
            return [(None, line) for line in plain(self.empty, "dim").wrap(self.app.console, width)]
        if self._heading and self._head is None:
            self._head = self._heading(width)
        view: View = [] if self._head is None else [(None, self._head)]

        def lines(row: int) -> Sequence[Text]:
            if row not in self._drawn:
                self._drawn[row] = self._draw(row, width)
            return self._drawn[row]

        def top_for(bottom: int, highest: int, room: int) -> int:
            """Return the first row in view when `bottom` is the last, going no higher than `highest`."""
            while bottom >= highest and len(lines(bottom)) <= room:
                room -= len(lines(bottom))
                bottom -= 1
            return bottom + 1

        room = height - len(view)
        if self._centre:
            top = top_for(self.cursor, 0, room // 2 + 1)
        else:
            top = top_for(self.cursor, self._top, room)
        if top and self.count - top < room:  # Leave no empty lines below the last row.
            top = min(top, top_for(self.count - 1, 0, room))
        top = min(top, self.cursor)
        self._top = row = top
        self._centre = False
        while row < self.count and len(view) < height:
            view += [(row, line) for line in lines(row)]
            row += 1
        self._drawn = {kept: self._drawn[kept] for kept in range(top, row)}
        return view[:height]


class _Painter:
    """It turns lines into strips, for one width and style. A line that stays in view keeps its strip."""

    def __init__(self, rows: Rows) -> None:
        self.width = rows.size.width
        self._usual, self._at_cursor = rows.rich_style, rows.get_component_rich_style("rows--cursor")
        self._filters, self._background = rows.get_line_filters(), rows.background_colors[1]
        self._filtered: dict[Style | None, Style | None] = {}
        self._painted: dict[tuple[int, bool, bool], tuple[Text, Strip]] = {}
        """A line goes by its id, and is kept here so that no other line can get that id."""

    def paint(self, view: View, cursor: int, thumb: int | None) -> list[Strip]:
        before, self._painted, strips = self._painted, {}, []
        for y, (row, line) in enumerate(view):
            key = id(line), row == cursor, y == thumb
            painted = before.get(key) or self._painted.get(key) or (line, self._strip(line, *key[1:]))
            self._painted[key] = painted
            strips.append(painted[1])
        return strips

    def _strip(self, line: Text, on_cursor: bool, has_thumb: bool) -> Strip:
        style, room = self._at_cursor if on_cursor else self._usual, max(self.width - _MARGINS, 0)
        segments = [
            Segment("▌" if on_cursor else " ", style),
            *Segment.adjust_line_length(segments_of(line, style), room, style),
            Segment("▐", style + _DIM) if has_thumb else Segment(" ", style),
        ]
        shown = [Segment(text, self._filtered.get(its) or self._filter(its)) for text, its, _ in segments]
        return Strip(shown, room + _MARGINS).adjust_cell_length(self.width)

    def _filter(self, style: Style | None) -> Style | None:
        """Textual's filters change only styles, and take long to look each one up."""
        segments = [Segment("", style)]
        for line_filter in self._filters:
            segments = line_filter.apply(segments, self._background)
        self._filtered[style] = segments[0].style
        return segments[0].style


def segments_of(line: Text, base: Style) -> list[Segment]:
    """Rich's own way is slower, since it serves whole pages."""
    text, spans = line.plain, line.spans
    cuts = {0, len(text)}
    for start, end, _ in spans:
        cuts.update((start, end))
    segments: list[Segment] = []
    for left, right in pairwise(sorted(cuts)):
        style = _combined(base, line.style, *[its for start, end, its in spans if start <= left < end])
        if segments and segments[-1].style is style:
            segments[-1] = Segment(segments[-1].text + text[left:right], style)
        elif left < len(text):
            segments.append(Segment(text[left:right], style))
    return segments


@lru_cache(maxsize=1024)
def _combined(*styles: StyleType) -> Style:
    return Style.combine(Style.parse(style) if isinstance(style, str) else style for style in styles)
