"""CSV and TSV: the separator is the one that makes a header and even rows."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from polite_tui.analysis.corpus.columns import column_key
from polite_tui.analysis.corpus.limits import MAX_BYTES
from polite_tui.analysis.errors import CorpusError

Row = tuple[int, list[str]]
"""The line that a row starts on, and its cells."""

_WHOLE_LINES = "\x1f"
SEPARATORS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars", _WHOLE_LINES: "nothing"}
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 60, 1 << 18

csv.field_size_limit(MAX_BYTES)


def find_separator(text: str, known_names: set[str]) -> str:
    def fit(separator: str) -> tuple[int, bool, int]:
        reader = csv.reader(io.StringIO(text[:_SAMPLE_CHARACTERS], None), delimiter=separator)
        rows = [row for row in islice(reader, _SAMPLE_ROWS) if row]
        header = max(rows, key=lambda row: count_names(row, known_names), default=[])
        if names := count_names(header, known_names):
            return names, len(header) > 1, sum(len(row) == len(header) for row in rows)
        return 0, False, max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    return max(SEPARATORS, key=fit)


def count_names(cells: list[str], known_names: set[str]) -> int:
    return len({column_key(cell.strip(' "')) for cell in cells if len(cell) < 200} & known_names)


def split_rows(text: str, separator: str, name: str) -> Iterator[Row]:
    lines = io.StringIO(text, None).readlines()
    start = 0
    while start < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        first = start
        try:
            for cells in reader:
                yield start + 1, cells
                start = first + reader.line_num
        except csv.Error as error:
            # Tab-separated files are seldom quoted, so there a quotation mark is just text.
            if separator not in ("\t", _WHOLE_LINES):
                raise CorpusError(
                    f"{name}, line {start + 1}: a quoted cell does not end where it should ({error}). "
                    'Close the quotation mark, and write one inside a cell twice: "".'
                ) from error
            yield start + 1, lines[start].rstrip("\n").split(separator)
            start += 1
