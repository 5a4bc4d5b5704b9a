"""LaTeX tables that fit the page, in one column or two, and need only the booktabs package."""

import math
import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress

import regex

from polite_tui.present.tables import Cell, Table, around, harmless

_REPLACEMENTS = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
    | {'"': r"\texttt{\char34}", "[": "{[}", "]": "{]}", "*": "{*}", "␛": "?", "�": "?"}
    | {"−": "$-$", "⁻": "$^{-}$", "⁺": "$^{+}$", "·": r"$\cdot$", "≤": r"$\le$", "ρ": r"$\rho$"}
    | {"★": r"$\star$", "↺": r"$\leftrightarrow$", "×": r"$\times$", "\u202f": r"\,", "\u2009": r"\,"}
)
_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_IN_THE_FONT = r"[[\x20-\x7e\xa0-\u017f]--[ĦħĸĿŀŉŦŧſ]]‘’‚“”„–—…†‡•‰‹›€™ȘșȚț₀-₉" + "".join(
    chr(code) for code in _REPLACEMENTS if code > 127
)
"""What the T1 and TS1 encodings have, and what is rewritten above."""
_NOT_IN_THE_FONT = regex.compile(rf"([^{_IN_THE_FONT}])", regex.VERSION1)
_LONG_WORD = re.compile(r"(\S{12})(?=\S{3})")
_BREAK = "\0"

FALLBACK = r"\orcode"
"""Takes a character and its code: LuaLaTeX and XeLaTeX show the one, and pdflatex the other."""
REPLACED = "Characters that the font lacks are shown by their code, such as [U+1F64F]."
_PREAMBLE = "% Needs \\usepackage{booktabs}. Beyond Latin script, use LuaLaTeX and a fitting font."
_FONT = (
    rf"\ifdefined\Umathchar\def{FALLBACK}#1#2{{#1}}"
    rf"\else\def{FALLBACK}#1#2{{#2}}\fontencoding{{T1}}\selectfont\fi"
)
_WRAPS_FROM, _WIDEST = 12, 90
_EMS_A_CHARACTER, _EMS_BETWEEN_COLUMNS = 0.55, 0.8
_EMS_A_LINE = {r"\footnotesize": 40, r"\scriptsize": 43}
"""In the narrowest usual page, a plain article's."""
_MOST_REPEATED = 3
_LINES_A_PAGE, _FLOATS_AT_ONCE = 44, 10


def escape(text: str) -> str:
    breakable = re.sub(r"\S{18,}", lambda word: _LONG_WORD.sub(rf"\1{_BREAK}", word[0]), text)
    pieces = _NOT_IN_THE_FONT.split(unicodedata.normalize("NFC", breakable))
    return "".join(_missing(piece) if place % 2 else _ordinary(piece) for place, piece in enumerate(pieces))


def _ordinary(text: str) -> str:
    escaped = re.sub("-(?=-)|,(?=,)", r"\g<0>{}", text.translate(_REPLACEMENTS))
    return re.sub("[₀-₉]+", lambda digits: f"$_{{{digits[0].translate(_DIGITS)}}}$", escaped)


def _missing(character: str) -> str:
    """No text font has emoji, so they get their code under any engine."""
    if character == _BREAK:
        return r"\allowbreak{}"
    code = f"{{[}}U+{ord(character):04X}{{]}}"
    is_writing = unicodedata.category(character)[0] in "LMNP" and character != "\ufe0f"
    return rf"{FALLBACK}{{{character if is_writing else code}}}{{{code}\allowbreak}}"


def to_latex(tables: Iterable[Table]) -> str:
    """Floats, since a two-column paper has no other way to a full-width table. A long table takes several."""
    lines = [_PREAMBLE]
    floats = (
        each
        for table in tables
        for number, panel in enumerate(_panels(table))
        for each in _floats(panel, None if number else _label(table))
    )
    for number, each in enumerate(floats):
        if number and number % _FLOATS_AT_ONCE == 0:
            lines.append(r"\clearpage")  # LaTeX keeps only so many floats waiting.
        lines += each
    return "\n".join(lines)


def _label(table: Table) -> str:
    """The checksum tells tables of one title apart. It leaves out the figures, since they may change."""
    words = re.findall("[a-z]+", table.title.lower())
    names = [list(compress(row, [not each for each in table.is_numeric])) for row in table.plain_rows]
    return "-".join([*words[:4], f"{zlib.crc32(ascii([words, names]).encode()) % 0x10000:04x}"])


def _panels(table: Table) -> Iterator[Table]:
    """Columns that do not fit go to a further table, which repeats those that name the rows."""

    def panel(columns: Sequence[int]) -> Table:
        rows = ([row[at] for at in columns] for row in table.rows)
        return Table(table.title, [table.columns[at] for at in columns], [row for row in rows if any(row)])

    naming = range(min([*table.is_numeric, True].index(True) or 1, _MOST_REPEATED))
    columns: list[int] = []
    for at in range(len(table.columns)):
        # The columns after a sentence are about it, and stay beside it.
        has_sentences = not all(isinstance(row[at], str) for row in table.rows)
        joining = range(at, len(table.columns) if has_sentences else at + 1)
        if len(columns) > len(naming) and not _Layout(panel([*columns, *joining])).fits:
            yield panel(columns)
            columns = [*naming]
        columns.append(at)
    yield replace(panel(columns), notes=table.notes)


def _floats(table: Table, label: str | None) -> Iterator[list[str]]:
    """A table without a label continues the one before it."""
    layout = _Layout(table)
    rows = [_row(row) for row in table.rows]
    notes = [*table.notes]
    if any(FALLBACK in part for part in (*rows, *map(_cell, [table.title, *table.headings, *notes]))):
        notes.append(REPLACED)
    heights = [*map(layout.height, table.rows), *(1 + len(note) // 90 for note in notes)]
    for page in _pages(heights):
        lines = [r"\begin{table*}[tp]", rf"{layout.size}\setlength{{\tabcolsep}}{{0.4em}}{_FONT}"]
        if label and page.start == 0:
            lines.append(rf"\caption[]{{{_cell(table.title)}}}\label{{tab:{label}}}")
        else:
            lines.append(rf"\noindent {_cell(table.title)} (continued)\par\smallskip")
        if page.start < len(rows) or page.start == 0:
            lines += [rf"\noindent\begin{{tabular}}{{@{{}}{layout.column_types}@{{}}}}", r"\toprule"]
            lines += [_row(table.headings), r"\midrule"]
            for number in range(page.start, min(page.stop, len(rows))):
                if number > page.start and table.rows[number][0] and not table.rows[number - 1][0]:
                    lines.append(r"\addlinespace")
                lines.append(rows[number])
            lines += [r"\bottomrule", r"\end{tabular}\par\smallskip"]
        its_notes = notes[max(page.start - len(rows), 0) : max(page.stop - len(rows), 0)]
        yield [*lines, *(rf"\noindent {_cell(note)}\par" for note in its_notes), r"\end{table*}", ""]


def _pages(heights: list[int]) -> Iterator[range]:
    start = filled = 0
    for number, height in enumerate(heights):
        if filled and filled + height > _LINES_A_PAGE:
            yield range(start, number)
            start, filled = number, 0
        filled += height
    yield range(start, len(heights))


class _Layout:
    """Short columns get the room that they need; the others wrap, and share the rest of the line."""

    def __init__(self, table: Table) -> None:
        columns = list(zip(table.headings, *table.rows, strict=True))
        widths = [max(map(_length, column)) for column in columns]
        self._weights = {
            at: min(width, _WIDEST) ** 0.7 for at, width in enumerate(widths) if width > _WRAPS_FROM
        }
        short = sum(width for width in widths if width <= _WRAPS_FROM)
        taken = _EMS_A_CHARACTER * short + _EMS_BETWEEN_COLUMNS * (len(widths) - 1)
        self._least = {at: _ems_to_wrap_in(columns[at]) for at in self._weights}
        needed = taken + sum(self._least.values())
        self.size = r"\footnotesize" if needed <= _EMS_A_LINE[r"\footnotesize"] else r"\scriptsize"
        self._spare = _EMS_A_LINE[self.size] - needed
        self.fits = self._spare >= 0
        types = ["r" if is_numeric else "l" for is_numeric in table.is_numeric]
        for at in self._weights:
            spare = rf"{self._share(at):.3f}\dimexpr\linewidth-{needed + 0.2:.1f}em\relax"
            types[at] = rf"p{{\dimexpr {self._least[at]}em+{spare}\relax}}"
        self.column_types = "".join(types)

    def height(self, row: list[Cell]) -> int:
        """In lines, with room for the breaks between words."""
        ems = {at: _EMS_A_CHARACTER * _length(row[at]) for at in self._weights}
        lines = (size / (self._least[at] + self._share(at) * self._spare) for at, size in ems.items())
        return max([1, *map(math.ceil, lines)])

    def _share(self, column: int) -> float:
        return float(self._weights[column] / sum(self._weights.values()))


def _ems_to_wrap_in(column: Sequence[Cell]) -> int:
    """A column has room for its longest word, and one of sentences for several words."""
    if not all(isinstance(cell, str) for cell in column):
        return 15
    longest = max((len(word) for cell in column for word in re.split("[ -]", str(cell))), default=0)
    return max(5, math.ceil(_EMS_A_CHARACTER * min(longest, 17)))


def _length(cell: Cell) -> int:
    text = cell if isinstance(cell, str) else cell.text
    return len(text) + sum(map(str.isupper, text)) // 2 + 9 * escape(harmless(text)).count(FALLBACK)


def _row(cells: Iterable[Cell]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return escape(harmless(cell))
    before, word, after = map(escape, around(cell))
    return rf"{before}\textbf{{{word}}}{after}" if word else before + after
