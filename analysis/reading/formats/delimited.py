"""CSV and TSV: the separator is the one that makes a header and even rows."""

import csv
import io
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from polite_tui.analysis.corpus.numbers import evident_decimal_mark
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import Reading, count_names
from polite_tui.analysis.reading.formats.header import name_columns
from polite_tui.analysis.reading.formats.source import LONGEST_LINE, Source
from polite_tui.analysis.reading.formula_guard import remove_guards
from polite_tui.analysis.reading.sheet import Sheet, SheetRow, limited

_WHOLE_LINES = "\x1f"
_SEPARATORS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars", _WHOLE_LINES: "nothing"}
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 60, 1 << 18
_NUMBERS_WITHIN = 1000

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
