"""A list that draws only the rows in view. A row may take several lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from polite_tui.tui.draw.text import plain

Draw = Callable[[int, int], Sequence[Text]]
"""A row's lines, given its index and the width."""
_MARGINS = 2  # The cursor's mark on the left, the scroll thumb on the right.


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

    @dataclass
    class Moved(Message):
        rows: "Rows"

    @dataclass
    class Chosen(Message):
        rows: "Rows"

    def __init__(self, draw: Draw, heading: Callable[[int], Text] | None = None) -> None:
        super().__init__()
        self._draw, self._heading = draw, heading
        self.count = self.cursor = self._top = 0
        self.empty, self._centre = "", False
        self._drawn: dict[int, list[Strip]] = {}
        self._view: list[tuple[int | None, Strip]] | None = None
        self._view_size = self.size

    def show(self, count: int, cursor: int = 0, empty: str = "") -> None:
        """New content. `empty` says what to do when there is none."""
        before = self.count
        self.count, self.cursor, self.empty = count, max(0, min(cursor, count - 1)), empty
        self._centre = not self._top <= self.cursor < self._top + max(len(self._drawn), 1) or count != before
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
            self.post_message(self.Moved(self))

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step)

    def action_page(self, step: int) -> None:
        self.action_move(step * max(len({row for row, _ in self._visible()}) - 1, 1))

    def action_end(self, side: int) -> None:
        self.action_move(side * self.count)

    def action_choose(self) -> None:
        if self.count:
            self.post_message(self.Chosen(self))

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

    def render_line(self, y: int) -> Strip:
        view, width = self._visible(), self.size.width
        row, strip = view[y] if y < len(view) else (None, Strip([]))
        on_cursor = row == self.cursor
        style = self.get_component_rich_style("rows--cursor") if on_cursor else self.rich_style
        body = strip.adjust_cell_length(max(width - _MARGINS, 0), Style())
        segments = [Segment("▌" if on_cursor else " "), *body, Segment(self._thumb(y), Style(dim=True))]
        return Strip(segments, width).apply_style(style)

    def _thumb(self, y: int) -> str:
        if self.count < 2 or (self._top == 0 and (self._visible()[-1][0] or 0) >= self.count - 1):
            return " "
        return "▐" if y == round(self.cursor / (self.count - 1) * (self.size.height - 1)) else " "

    def _visible(self) -> list[tuple[int | None, Strip]]:
        """Each line on screen, with the row that it belongs to."""
        if self._view_size != self.size:
            self._view_size, self._view = self.size, None
            self._drawn.clear()
        if self._view is None:
            self._view = self._lay_out(max(self.size.width - _MARGINS, 1), self.size.height)
        return self._view

    def _lay_out(self, width: int, height: int) -> list[tuple[int | None, Strip]]:
        if not self.count:
            return [
                (None, self._strip(line)) for line in plain(self.empty, "dim").wrap(self.app.console, width)
            ]
        view: list[tuple[int | None, Strip]] = (
            [(None, self._strip(self._heading(width)))] if self._heading else []
        )

        def lines(row: int) -> list[Strip]:
            if row not in self._drawn:
                self._drawn[row] = [self._strip(line) for line in self._draw(row, width)]
            return self._drawn[row]

        def top_for(bottom: int, highest: int, room: int) -> int:
            while bottom >= highest and (room := room - len(lines(bottom))) >= 0:
                bottom -= 1
            return bottom + 1

        room = height - len(view)
        top = (
            top_for(self.cursor, 0, room // 2 + 1) if self._centre else top_for(self.cursor, self._top, room)
        )
        if top and self.count - top < room:  # Leave no empty lines below the last row.
            top = min(top, top_for(self.count - 1, 0, room))
        self._top = row = top = min(top, self.cursor)
        self._centre = False
        while row < self.count and len(view) < height:
            view += [(row, strip) for strip in lines(row)]
            row += 1
        self._drawn = {kept: self._drawn[kept] for kept in range(top, row)}
        return view[:height]

    def _strip(self, line: Text) -> Strip:
        return Strip(Text.assemble(line).render(self.app.console))
