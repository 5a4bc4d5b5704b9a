"""A text on each line: plain, or with fastText's labels."""

import re

from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.formats.delimited import is_on_every_line
from polite_tui.analysis.reading.formats.source import Source
from polite_tui.analysis.reading.sheet import Sheet, SheetRow, cell_of, limited

_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)")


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
