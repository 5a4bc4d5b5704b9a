"""Users' text becomes Rich text here: coloured by label, and cut and aligned in terminal cells."""

from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate, cycle
from typing import Generic, Literal, NamedTuple, TypeVar

from rich import box
from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.table import Column as RichColumn
from rich.table import Table as RichTable
from rich.text import Span, Text

from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.errors import QueryError
from polite_tui.present.columns import Column
from polite_tui.present.contrast_wording import Units
from polite_tui.present.tables import COLOURS, Cell, Table, around, harmless

R = TypeVar("R")
Align = Literal["left", "center", "right"]
_TEXTURES = "░█▒▓"


def plain(text: str, style: str = "") -> Text:
    return Text(harmless(text), style)


def joined(*parts: str | Text) -> Text:
    """This is a quicker `Text.assemble`, for the rows that are drawn at every move."""
    shown, spans = "", []
    for part in parts:
        if isinstance(part, str):
            shown += part
            continue
        start, shown = len(shown), shown + part.plain
        if part.style:
            spans.append(Span(start, len(shown), part.style))
        for left, right, style in part.spans:
            spans.append(Span(start + left, start + right, style))
    return Text(shown, spans=spans)


def fitted(text: str | Text, width: int, align: Align = "left") -> Text:
    """Cut or pad the text to exactly `width` cells."""
    if width < 1:
        return Text()
    shown, style, spans = (
        (harmless(text), "", []) if isinstance(text, str) else (text.plain, text.style, text.spans)
    )
    if (spare := width - cell_len(shown)) < 0:
        fit = Text(shown, style, spans=list(spans))
        fit.truncate(width, overflow="ellipsis")
        return fit
    before = {"left": 0, "center": spare // 2, "right": spare}[align]
    return Text(
        " " * before + shown + " " * (spare - before), style, spans=[span.move(before) for span in spans]
    )


def right(text: str | Text, width: int) -> Text:
    return fitted(text, width, "right")


def pointing_at(error: QueryError) -> list[Text]:
    return [plain(error.query), Text(" " * plain(error.query[: error.place]).cell_len + "^", "bold")]


def rich_table(table: Table) -> RenderableType:
    has_examples = table.columns[-2:] == ["Example", "Label"] and bool(table.rows)
    notes = [Text(), *(plain(note, "dim") for note in table.notes)] if table.notes else []
    return Group(
        plain(table.title, "bold"), Text(), _stacked(table) if has_examples else _grid(table), *notes
    )


def _grid(table: Table) -> RichTable:
    columns = [
        RichColumn(plain(heading), justify="right" if numeric else "left", no_wrap=numeric, overflow="fold")
        for heading, numeric in zip(table.headings, table.is_numeric, strict=True)
    ]
    drawn = RichTable(*columns, box=box.SIMPLE_HEAD, show_edge=False, padding=0, header_style="bold")
    for row in table.rows:
        drawn.add_row(*map(_cell, row))
    return drawn


def _stacked(table: Table) -> RichTable:
    """Draw each row's figures above its example, since a narrow screen has no room for them beside it."""
    drawn = RichTable.grid(padding=(0, 1))
    for name, *figures, example, label in table.rows:
        if name:
            named = (
                f"{heading} {figure}" for heading, figure in zip(table.headings[1:], figures, strict=False)
            )
            drawn.add_row(Text.assemble(_cell(name), style="bold"), plain(" · ".join(named), "bold"))
        drawn.add_row(Text.assemble(_cell(label), style="dim"), _cell(example))
    return drawn


def _cell(cell: Cell) -> Text:
    if isinstance(cell, str):
        return plain(cell)
    before, word, after = around(cell)
    return Text.assemble(before, (word, "bold underline"), after)


class Palette:
    """Each label has a colour, a mark and a texture, so that colour is never the only signal."""

    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.colours = dict(zip(labels.names, cycle(COLOURS)))
        self.mark_width = max(cell_len(harmless(mark)) for mark in ["·", *labels.marks.values()])
        self._textures = dict(zip(labels.names, cycle(_TEXTURES)))

    def tint(self, text: str, label: str | None, style: str = "") -> Text:
        return Text(harmless(text), f"{self.colours.get(label or '', '')} {style}".strip())

    def mark(self, label: str | None) -> Text:
        mark = self.tint(self.labels.marks[label], label, "bold") if label else Text("·", "dim")
        mark.align("left", self.mark_width)
        return mark

    def bar(self, amounts: Mapping[str, float], width: int) -> Text:
        """Draw the labels' shares.

        Of two labels the second comes first, since its share is the one quoted.
        """
        names = list(amounts)[::-1] if len(self.labels) == 2 else self.labels.names
        bar, total = Text(), sum(amounts.values()) or 1
        for name, so_far in zip(names, accumulate(amounts[name] for name in names), strict=True):
            texture = self._textures.get(name, "·")  # The middle of a scale is no label.
            bar.append(texture * (round(width * so_far / total) - len(bar)), self.colours.get(name, "dim"))
        return bar

    def legend(self) -> Text:
        return Text("  ").join(
            self.tint(f"{self._textures[name]} {name}", name) for name in self.labels.names
        )


class Slot(NamedTuple, Generic[R]):
    heading: str | Text
    draw: Callable[[R], str | Text]
    width: int = 0
    """Without a width, it takes its `share` of the room that the others leave."""
    align: Align = "left"
    share: int = 1


def declared(
    column: Column[R],
    units: Units,
    width: int,
    style: Callable[[R, str], Text] | str = "",
    align: Align = "right",
) -> Slot[R]:
    """Take the heading and the figures from a result's declared column."""

    def draw(row: R) -> Text:
        cell = column.cell(row, units)
        return plain(cell, style) if isinstance(style, str) else style(row, cell)

    return Slot(column.title.lower(), draw, width, align)


class Grid(Generic[R]):
    """Rows of cells under headings."""

    def __init__(self, width: int, *slots: Slot[R] | None) -> None:
        """A slot that is None has no room at this width."""
        self._slots = [slot for slot in slots if slot]
        room = width - sum(slot.width for slot in self._slots)
        shares = sum(slot.share for slot in self._slots if not slot.width)
        self.widths = []
        for slot in self._slots:
            self.widths.append(slot.width or max(room * slot.share // shares, 1))
            if not slot.width:
                room, shares = room - self.widths[-1], shares - slot.share

    def heading(self) -> Text:
        return Text(self._line(slot.heading for slot in self._slots).plain, "dim")

    def row(self, row: R) -> Text:
        return self._line(slot.draw(row) for slot in self._slots)

    def _line(self, cells: Iterable[str | Text]) -> Text:
        parts: list[str | Text] = []
        for cell, slot, width in zip(cells, self._slots, self.widths, strict=True):
            parts += (
                [fitted(cell, width - 1), " "] if slot.align == "left" else [fitted(cell, width, slot.align)]
            )
        return joined(*parts)
