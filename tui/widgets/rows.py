"""This list draws only the rows in view. A row may take several lines."""

from collections.abc import Callable, Sequence

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from polite_tui.tui.draw.text import plain

Draw = Callable[[int, int], Sequence[Text]]
"""Such a function gives a row's lines, from its index and the width."""
Moved = Callable[[], None]
"""This is called as the cursor moves, not through a message, so that other panes change in the same frame."""
Line = list[Segment]
_DIM = Style(dim=True)
_MARGINS = 2  # The cursor's mark takes a cell on the left, and the scroll thumb one on the right.


class Rows(Widget, can_focus=True):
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
        self._drawn: dict[int, list[Line]] = {}
        self._view: list[tuple[int | None, Line]] | None = None
        self._view_size = self.size
        self._frame: list[Strip] = []

    def show(self, count: int, cursor: int = 0, empty: str = "") -> None:
        """Show `count` new rows. `empty` tells the user what to do when there are none."""
        before = self.count
        self.count, self.cursor, self.empty = count, max(0, min(cursor, count - 1)), empty
        is_in_view = self._top <= self.cursor < self._top + max(len(self._drawn), 1)
        self._centre = count != before or not is_in_view
        self.redraw()

    def redraw(self) -> None:
        self._drawn.clear()
        self._view = None
        self.refresh()

    def move_to(self, row: int) -> None:
        row = max(0, min(row, self.count - 1))
        if row != self.cursor:
            self.cursor, self._view = row, None
            self.refresh()
            self._moved()

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step)

    def action_page(self, step: int) -> None:
        self.action_move(step * max(len({row for row, _ in self._visible()}) - 1, 1))

    def action_end(self, side: int) -> None:
        self.action_move(side * self.count)

    def action_choose(self) -> None:
        if self.count:
            self.post_message(self.Chosen())

    def on_click(self, event: events.Click) -> None:
        view = self._visible()
        at = event.get_content_offset(self)
        if at is not None and at.y < len(view) and (row := view[at.y][0]) is not None:
            self.move_to(row)
            if event.chain == 2:
                self.action_choose()

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual works styles out anew whenever they are asked for, so they are asked for once a frame.
        usual, at_cursor = self.rich_style, self.get_component_rich_style("rows--cursor")
        view, (width, height) = self._visible(), self.size
        scrolls = self.count > 1 and bool(view) and (self._top > 0 or view[-1][0] != self.count - 1)
        thumb = round(self.cursor / (self.count - 1) * (height - 1)) if scrolls else None
        self._frame = [
            _finished(line, at_cursor if row == self.cursor else usual, row == self.cursor, y == thumb, width)
            for y, (row, line) in enumerate(view + [(None, [])] * (height - len(view)))
        ]
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._frame[y]

    def _visible(self) -> list[tuple[int | None, Line]]:
        """Return each line on screen, with the row that it belongs to."""
        if self._view_size != self.size:
            self._view_size, self._view = self.size, None
            self._drawn.clear()
        if self._view is None:
            self._view = self._lay_out(max(self.size.width - _MARGINS, 1), self.size.height)
        return self._view

    def _lay_out(self, width: int, height: int) -> list[tuple[int | None, Line]]:
        if not self.count:
            return [
                (None, self._segments(line))
                for line in plain(self.empty, "dim").wrap(self.app.console, width)
            ]
        view: list[tuple[int | None, Line]] = (
            [(None, self._segments(self._heading(width)))] if self._heading else []
        )

        def lines(row: int) -> list[Line]:
            if row not in self._drawn:
                self._drawn[row] = [self._segments(line) for line in self._draw(row, width)]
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

    def _segments(self, line: Text) -> Line:
        return list(Segment.simplify(Text.assemble(line).render(self.app.console)))


def _finished(line: Line, style: Style, on_cursor: bool, has_thumb: bool, width: int) -> Strip:
    body = Segment.adjust_line_length(line, max(width - _MARGINS, 0))
    left, right = Segment("▌" if on_cursor else " "), Segment("▐", _DIM) if has_thumb else Segment(" ")
    return Strip(Segment.apply_style([left, *body, right], style), width)
