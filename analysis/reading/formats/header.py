"""Naming the columns of a grid of cells: by its header row, or by number."""

from collections import Counter

from polite_tui.analysis.corpus.limits import check_size
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import Reading, count_names
from polite_tui.analysis.reading.sheet import Sheet, SheetRow

HEADER_WITHIN = 30


def name_columns(rows: list[SheetRow], name: str, how: Reading, note: str) -> Sheet:
    filled = [row for row in rows if "".join(row.cells).strip()]
    if not filled:
        raise CorpusError(f"{name} is empty. It needs a header row, then a row for each text.")
    if how.no_header:
        width = Counter(len(row.cells) for row in filled).most_common(1)[0][0]
        sheet = Sheet([str(number + 1) for number in range(width)], [], [note, "No header row."])
        header = SheetRow(filled[0].line - 1, [])
    else:
        header = _find_header(filled[:HEADER_WITHIN], how)
        sheet = Sheet([cell.strip() for cell in header.cells], [], [note], has_header_row=True)
        if header is not filled[0]:
            sheet.notes.append(f"The header is on line {header.line}; what stands above it is a title.")
        if _has_row_names(header, filled[filled.index(header) + 1 :]):
            sheet.columns.insert(0, "row")
            sheet.notes.append("The first column has no heading: it holds row names, as R writes them.")
    width = len(sheet.columns)
    check_size(name, cells=width * len(rows))  # Short rows are about to be padded to this width.
    named = max(at for at, column in enumerate(sheet.columns) if column) + 1
    above, last = header.line, filled[-1].line
    for row in rows:
        if not above < row.line <= last:
            continue
        if len(row.cells) == width and row.cells != header.cells:
            sheet.rows.append(row)
            continue
        fault, extra_cells = None, row.cells[width:]
        if row.cells and row.cells == header.cells:
            fault = "repeats the header"
        elif any(map(str.strip, extra_cells)):
            fault = f"has {len(row.cells)} cells under {named} column names: is a quote missing?"
        cells = row.cells[:width] + [""] * (width - len(row.cells))
        sheet.rows.append(SheetRow(row.line, cells, fault, extra_cells=extra_cells if fault else ()))
    return sheet


def _find_header(rows: list[SheetRow], how: Reading) -> SheetRow:
    """Choose the row with the most known names. Among equals, take the first that has the usual width."""
    widths = [sum(bool(cell.strip()) for cell in row.cells) for row in rows]
    usual_width, known = Counter(widths).most_common(1)[0][0], how.known_names
    best = max(
        range(len(rows)),
        key=lambda at: (count_names(rows[at].cells, known), _spans_table(rows[at], usual_width)),
    )
    lacks_only_row_names = best == 1 and _has_row_names(rows[0], rows[1:]) and widths[0] > 1
    return rows[0] if lacks_only_row_names and not count_names(rows[1].cells, known) else rows[best]


def _spans_table(row: SheetRow, width: int) -> bool:
    """Unlike a title, a header reaches the last column and names most. pandas leaves its index unnamed."""
    filled = [at for at, cell in enumerate(row.cells) if cell.strip()]
    lacks_only_index = filled == list(range(filled[0], width)) and filled[0] <= len(filled)
    return lacks_only_index or (filled[-1] + 1 >= width and len(filled) > width / 2)


def _has_row_names(header: SheetRow, rows: list[SheetRow]) -> bool:
    """R starts each row with a name of its own, and gives that column no heading."""
    if not all(len(row.cells) == len(header.cells) + 1 for row in rows):
        return False
    are_distinct = len({row.cells[0] for row in rows}) == len(rows)
    return len(rows) > 1 and are_distinct and any(row.cells[-1].strip() for row in rows)
