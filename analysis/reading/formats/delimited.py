"""CSV, TSV and a text on each line, and the header that names a grid's columns."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from polite_tui.analysis.corpus.limits import check_size
from polite_tui.analysis.corpus.values import evident_decimal_mark
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import Reading, count_names
from polite_tui.analysis.reading.formats.source import LONGEST_LINE, Source
from polite_tui.analysis.reading.own_tables import remove_guards
from polite_tui.analysis.reading.sheet import Sheet, SheetRow, cell_of, limited

HEADER_WITHIN = 30
_WHOLE_LINES = "\x1f"
_SEPARATORS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars", _WHOLE_LINES: "nothing"}
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 60, 1 << 18
_NUMBERS_WITHIN = 1000
_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)")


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


csv.field_size_limit(LONGEST_LINE)


def read_delimited(source: Source, how: Reading) -> Sheet:
    # Without a header to tell, commas in the texts could pass for separators.
    first_lines = islice(source.each_line(), _SAMPLE_ROWS)
    evident = how.no_header and evident_separator(list(first_lines), source.suffix)
    separator = evident or find_separator(source.opening, how.known_names)
    note = f"Text in {source.encoding_used}, separated by {_SEPARATORS[separator]}."
    rows = limited(split_rows(source.each_line(), separator, source.name), source.name)
    sheet = name_columns(rows, source.name, how, note)
    remove_guards(sheet)
    first_cells = (cell for row in sheet.rows[:_NUMBERS_WITHIN] for cell in row.cells)
    sheet.decimal_mark = evident_decimal_mark(first_cells)
    return sheet


def evident_separator(lines: list[str], suffix: str) -> str | None:
    """Prose has no tab on every line, nor the same number of bars. In a .csv file, bars may join tags."""
    if all("\t" in line for line in lines if line.strip()):
        return "\t"
    return "|" if suffix != ".csv" and is_on_every_line("|", lines) else None


def is_on_every_line(sign: str, lines: list[str]) -> bool:
    """Tell whether there are several lines, and each has the sign equally often."""
    counts = [line.count(sign) for line in lines if line.strip()]
    return len(counts) > 1 and min(counts) == max(counts) > 0


def find_separator(text: str, known_names: set[str]) -> str:
    def fit(separator: str) -> tuple[int, bool, int]:
        """Rank by the known names in the header, then by having several columns, then by even rows."""
        reader = csv.reader(io.StringIO(text[:_SAMPLE_CHARACTERS], None), delimiter=separator)
        rows = [row for row in islice(reader, _SAMPLE_ROWS) if row]
        header = max(rows, key=lambda row: count_names(row, known_names), default=[])
        if names := count_names(header, known_names):
            return names, len(header) > 1, sum(len(row) == len(header) for row in rows)
        return 0, False, max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    return max(_SEPARATORS, key=fit)


def split_rows(lines: Iterable[str], separator: str, name: str) -> Iterator[SheetRow]:
    unread = iter(lines)
    taken: list[str] = []  # The lines of the row that is being read.
    given_back: deque[str] = deque()

    def take() -> Iterator[str]:
        for line in chain((given_back.popleft() for _ in range(len(given_back))), unread):
            taken.append(line)
            yield line + "\n"

    number, most_tabs = 1, 0
    while True:
        try:
            for cells in csv.reader(take(), delimiter=separator, skipinitialspace=True, strict=True):
                if len(taken) == 1:
                    if len(cells) > most_tabs + 1:
                        most_tabs = len(cells) - 1
                elif separator == "\t" and _are_whole_rows(taken, most_tabs or len(cells) - 1):
                    raise csv.Error("a stray quotation mark swallows rows")
                yield SheetRow(number, cells)
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            # Files with tabs or bars are seldom quoted, so there a quotation mark is just text.
            if separator not in ("\t", "|", _WHOLE_LINES):
                raise CorpusError(
                    f"{name}, line {number}: a quoted cell does not end where it should ({error}). "
                    'Close the quotation mark, and write one inside a cell twice: "".'
                ) from error
            yield SheetRow(number, taken[0].split(separator))
            number += 1
            given_back.extendleft(reversed(taken[1:]))
            taken.clear()


def _are_whole_rows(lines: list[str], tabs_in_a_row: int) -> bool:
    """A cell that really has line breaks shares one row's tabs between its first line and its last."""
    return min(lines[0].count("\t"), lines[-1].count("\t")) >= max(tabs_in_a_row, 1)


def read_lines(source: Source, how: Reading) -> Sheet:
    lines = source.lines
    rows = (SheetRow(line, [text]) for line, text in enumerate(lines, start=1))
    sheet = Sheet(["text"], limited(rows, source.name), [f"A text on each line, in {source.encoding_used}."])
    if how.no_header and any(is_on_every_line(sign, lines) for sign in ",;"):
        sheet.notices.append(
            f"Each line of {source.name} is read as one text. If its commas or semicolons separate columns, "
            "give --text-column the number of the text's column."
        )
    return sheet


def is_fasttext(source: Source) -> bool:
    return bool(_FASTTEXT_LABEL.search(source.opening.lstrip().partition("\n")[0]))


def read_fasttext(source: Source) -> Sheet:
    rows = (
        SheetRow(line, [_FASTTEXT_LABEL.sub("", content), cell_of(_FASTTEXT_LABEL.findall(content))])
        for line, content in enumerate(source.lines, start=1)
    )
    note = f"fastText's format in {source.encoding_used}: __label__ marks a label."
    return Sheet(["text", "label"], limited(rows, source.name), [note])
