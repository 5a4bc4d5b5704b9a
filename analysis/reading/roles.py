"""Which column of a sheet holds the texts, the labels or scores, the split and the speakers."""

from dataclasses import dataclass

from polite_tui.analysis.corpus.cells import column_key
from polite_tui.analysis.corpus.limits import MAX_LABELS
from polite_tui.analysis.reading.columns import Reading, ReadingError, find_column
from polite_tui.analysis.reading.scorer_columns import CIRCULAR, ScoredColumns
from polite_tui.analysis.reading.sheet import Sheet

_IF_NO_HEADER = "If the first row is a text and no header, give --no-header."


@dataclass(frozen=True)
class Roles:
    text: int
    value: int | None
    """The column of labels or scores, or None for a corpus with neither."""
    holds_scores: bool
    """Whether the column is known to hold scores. A label column may still turn out to hold them."""
    split: int | None
    speaker: int | None
    scored: ScoredColumns | None = None
    """The columns that `score` added, if the labels or scores are taken from them."""

    @classmethod
    def of(cls, sheet: Sheet, how: Reading) -> "Roles":
        """Find the columns. Each guess adds a notice to the sheet."""
        text = text_column(sheet, how)
        speaker = find_column(sheet.columns, "speaker", how.speaker_column) if how.speaker_column else None
        scored = None if how.label_column or how.score_column else ScoredColumns.among(sheet.columns)
        if scored:
            sheet.notices.append(CIRCULAR)
            split = find_column(sheet.columns, "split", how.split_column) if how.split_column else None
            is_scale = len(scored.labels) == 2
            return cls(text, scored.score if is_scale else scored.label, is_scale, split, speaker, scored)
        value, holds_scores = _value_column(sheet, how, text)
        if text == value:
            raise ReadingError("The text and the label cannot be the same column.")
        return cls(text, value, holds_scores, find_column(sheet.columns, "split", how.split_column), speaker)


def text_column(sheet: Sheet, how: Reading) -> int:
    scored = None if how.text_column else ScoredColumns.among(sheet.columns)
    if scored and scored.text is not None:
        return scored.text
    hint = f" {_IF_NO_HEADER}" if sheet.has_header_row else ""
    try:
        column = find_column(sheet.columns, "text", how.text_column)
    except ReadingError as error:
        raise ReadingError(f"{error}{hint}") from None
    if column is None and how.no_header:
        column = longest_column(sheet)
        if len(sheet.columns) > 1:
            sheet.notices.append(f"The texts are taken from column {column + 1}; --text-column changes that.")
    if column is None:
        raise ReadingError(f"No column has a usual name for the text. Choose one with --text-column.{hint}")
    title = sheet.columns[column]
    copies = sum(row.cells[column] == title and not row.fault for row in sheet.rows)
    if sheet.has_header_row and copies > max(1, len(sheet.rows) / MAX_LABELS):
        raise ReadingError(f"{title!r} heads a column, but stands in {copies:,} of its rows too.{hint}")
    return column


def longest_column(sheet: Sheet) -> int:
    """Length is counted in words first, so that long identifiers are not taken for texts."""

    def size(column: int) -> tuple[int, int]:
        cells = set(sheet.cells_of(column))
        return sum(len(cell.split()) for cell in cells), sum(map(len, cells))

    return max(range(len(sheet.columns)), key=size)


def possible_labels(sheet: Sheet, text: int) -> list[int]:
    """List the columns whose values recur often enough to be labels."""
    most = min(MAX_LABELS, len(sheet.rows) // 2)
    others = [column for column in range(len(sheet.columns)) if column != text]
    return [column for column in others if 2 <= len(set(sheet.cells_of(column)) - {""}) <= most]


def _value_column(sheet: Sheet, how: Reading, text: int) -> tuple[int | None, bool]:
    if how.label_column and how.score_column:
        raise ReadingError("Give --label-column or --score-column, not both.")
    wants_scores = (how.score_column or how.cut) and not how.label_column
    for role in ("score", "label") if wants_scores else ("label", "score"):
        if (column := find_column(sheet.columns, role, how.column(role))) is not None:
            return column, role == "score" or bool(how.cut)
    keys = list(map(column_key, sheet.columns))
    if "meta.binary" in keys:
        return keys.index("meta.binary"), False
    if how.no_header and (column := _numbered_value_column(sheet, text)) is not None:
        sheet.notices.append(f"The labels are taken from column {column + 1}; --label-column changes that.")
        return column, bool(how.cut)
    if how.cut or how.label_names:
        option = "--cut" if how.cut else "--label-names"
        raise ReadingError(f"{option} needs a --score-column or a --label-column, and none has a usual name.")
    others = ", ".join(repr(name) for column, name in enumerate(sheet.columns) if column != text and name)
    cure = f" To use one of {others}, give --label-column or --score-column." if others else ""
    sheet.notices.append(f"No column has a usual name for a label or a score, so it opens without.{cure}")
    return None, False


def _numbered_value_column(sheet: Sheet, text: int) -> int | None:
    """Find the labels of a file without a header. Its own columns are the ones named by a number."""
    others = [column for column, name in enumerate(sheet.columns) if name.isdecimal() and column != text]
    if len(others) > 1:
        others = [column for column in possible_labels(sheet, text) if column in others]
    if len(others) > 1:
        rivals = " or ".join(sheet.columns[column] for column in others)
        raise ReadingError(f"The label could be in column {rivals}. Choose with --label-column.")
    return others[0] if others else None
