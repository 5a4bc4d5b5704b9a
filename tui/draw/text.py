"""Users' text becomes Rich text here, and is cut and aligned by terminal cells."""

from typing import Literal

from rich import box
from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.table import Column
from rich.table import Table as RichTable
from rich.text import Span, Text

from polite_tui.analysis.errors import QueryError
from polite_tui.present.tables import Cell, Table, around, harmless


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


def fitted(text: str | Text, width: int, align: Literal["left", "center", "right"] = "left") -> Text:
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
        Column(plain(heading), justify="right" if numeric else "left", no_wrap=numeric, overflow="fold")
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
