"""Which columns hold the texts and the outcomes, and which rows can be used."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count

from polite_tui.analysis.corpus.cells import bare_key, column_key, tidy
from polite_tui.analysis.corpus.column import SPREADSHEET_ERRORS
from polite_tui.analysis.corpus.corpus import ORIGINAL_TEXT, Skipped
from polite_tui.analysis.corpus.language import UNSPACED_LETTER
from polite_tui.analysis.corpus.limits import MAX_CHARACTERS, MAX_LABELS, check_length
from polite_tui.analysis.corpus.pools import SPLIT_OF_NAME, TEST, TRAIN
from polite_tui.analysis.corpus.values import parse_number
from polite_tui.analysis.corpus.words import has_words
from polite_tui.analysis.reading.columns import THREAD_ROLES, Reading, ReadingError, find_column
from polite_tui.analysis.reading.own_tables import CIRCULAR, ScoredColumns
from polite_tui.analysis.reading.own_words import NOTHING, Stripping
from polite_tui.analysis.reading.sheet import Sheet, SheetRow

_IF_NO_HEADER = "If the first row is a text and no header, give --no-header."
_SURELY_LABELS = {"label", "labels", "class", "target", "gold", "politeness"}
_ROWS_SAMPLED = 100
NO_OUTCOME = "has no label or score"
_ANSWERS = {"accept": None, "reject": "was rejected", "ignore": "was ignored"}
_SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|mean|average|median|count|std|sd)\s*:?", re.IGNORECASE)


@dataclass(frozen=True)
class Roles:
    text: int
    value: int | None
    """The column of labels or scores, or None for a corpus with neither."""
    holds_scores: bool
    """Whether the column is known to hold scores. A label column may still turn out to hold them."""
    split: int | None
    speaker: int | None
    conversation: int | None
    id: int | None
    reply: int | None
    scored: ScoredColumns | None = None
    """The columns that `score` added, if the labels or scores are taken from them."""

    @classmethod
    def of(cls, sheet: Sheet, how: Reading) -> "Roles":
        """Find the columns. Each guess adds a notice to the sheet."""
        text = text_column(sheet, how)
        speaker, conversation, id_, reply = _thread_columns(sheet, how)
        scored = None if how.label_column or how.score_column else ScoredColumns.among(sheet.columns)
        if scored:
            sheet.notices.append(CIRCULAR)
            split = find_column(sheet.columns, "split", how.split_column) if how.split_column else None
            is_scale = len(scored.labels) == 2
            value: int | None = scored.score if is_scale else scored.label
            return cls(text, value, is_scale, split, speaker, conversation, id_, reply, scored)
        value, holds_scores = _value_column(sheet, how, text)
        if text == value:
            raise ReadingError("The text and the label cannot be the same column.")
        split = find_column(sheet.columns, "split", how.split_column)
        return cls(text, value, holds_scores, split, speaker, conversation, id_, reply)


def _thread_columns(sheet: Sheet, how: Reading) -> list[int | None]:
    if how.reply_column and not how.id_column:
        raise ReadingError("--reply-column needs --id-column, the column of the ids that replies name.")
    if how.id_column and not (how.reply_column or how.conversation_column):
        sheet.notices.append("--id-column has no effect without --reply-column.")
    return [
        find_column(sheet.columns, role, how.column(role)) if how.column(role) else None
        for role in THREAD_ROLES
    ]


def columns_of_lists(sheet: Sheet) -> list[str]:
    """Name the columns whose cells are mostly Python's way of writing a list of turns."""

    def holds_lists(column: int) -> bool:
        cells = [row.cells[column] for row in sheet.rows[:_ROWS_SAMPLED] if row.cells[column]]
        lists = sum(cell.startswith(("[{'", "['", '["', "{'")) and cell[-1] in "]}" for cell in cells)
        return lists > len(cells) / 2

    return [title for column, title in enumerate(sheet.columns) if holds_lists(column)]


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
    lists = columns_of_lists(sheet)
    if lists and (column is None or sheet.columns[column] in lists):
        title = lists[0] if column is None else sheet.columns[column]
        raise ReadingError(
            f"Column {title!r} holds lists rather than texts. If they are the turns of a JSON file, give "
            f"--turns-column {shlex.quote(title)}. Otherwise choose a column of texts with --text-column."
        )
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
        unspaced = len(UNSPACED_LETTER.findall("".join(cells))) // 2  # A word has about two such letters.
        return sum(len(cell.split()) for cell in cells) + unspaced, sum(map(len, cells))

    return max(range(len(sheet.columns)), key=size)


def possible_labels(sheet: Sheet, text: int) -> list[int]:
    """List the columns whose values recur often enough to be labels."""
    most = min(MAX_LABELS, len(sheet.rows) // 2)
    others = [column for column in range(len(sheet.columns)) if column != text]
    return [column for column in others if 2 <= len(set(sheet.cells_of(column)) - {""}) <= most]


def _value_column(sheet: Sheet, how: Reading, text: int) -> tuple[int | None, bool]:
    if how.label_column and how.score_column:
        raise ReadingError("Give --label-column or --score-column, not both.")
    wants_scores = (how.score_column or how.cut or how.levels) and not how.label_column
    # Beside a score, a column such as `sentiment` or `category` is more likely to describe the texts.
    names_the_label = not _SURELY_LABELS.isdisjoint(map(bare_key, sheet.columns))
    label_first = how.label_column or (names_the_label and not wants_scores)
    for role in ("label", "score") if label_first else ("score", "label"):
        if (column := find_column(sheet.columns, role, how.column(role))) is not None:
            return column, role == "score" or bool(how.cut or how.levels)
    keys = list(map(column_key, sheet.columns))
    if "meta.binary" in keys:
        return keys.index("meta.binary"), False
    if how.no_header and (column := _numbered_value_column(sheet, text)) is not None:
        sheet.notices.append(f"The labels are taken from column {column + 1}; --label-column changes that.")
        return column, bool(how.cut or how.levels)
    if how.cut or how.label_names or how.levels:
        option = "--cut" if how.cut else "--levels" if how.levels else "--label-names"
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


@dataclass(slots=True)
class CheckedRow:
    row: SheetRow
    text: str
    """The row's text, or an empty string if it has none that can be trusted."""
    value: str = ""
    """The label or the score, as written; empty if the row cannot be learnt from."""
    split: int = TRAIN
    problem: str | None = None

    @property
    def skipped(self) -> Skipped:
        where = f"of {self.row.file} " if self.row.file else ""
        return Skipped(self.row.line, f"{where}{self.problem}")

    def refuse(self, problem: str) -> None:
        self.value, self.problem = "", problem


def screen(sheet: Sheet, roles: Roles, name: str) -> list[CheckedRow]:
    """Check every row of the sheet. An empty row gets neither a text nor a problem."""
    entries = [_entry(row, roles, name) for row in sheet.rows]
    if roles.value is not None:
        _refuse_summaries(entries, roles)
        _refuse_hidden_labels(entries, sheet)
        _refuse_unaccepted(entries, sheet, roles)
    return entries


def _entry(row: SheetRow, roles: Roles, name: str) -> CheckedRow:
    written = row.cells[roles.text]
    if not (row.fault or written.strip() or any(map(str.strip, row.cells))):
        return CheckedRow(row, "")
    if len(written) > MAX_CHARACTERS:
        check_length(written, f"The text on line {row.line} of {row.file or name}")
    text = tidy(written)
    if text in SPREADSHEET_ERRORS:
        return CheckedRow(row, "", problem=f"has the spreadsheet's error {text} in place of its text")
    if row.fault or not has_words(text):
        return CheckedRow(row, "", problem=row.fault or "has no text")
    split = "train" if roles.split is None else _split_named(row.cells[roles.split])
    entry = CheckedRow(row, text, "", SPLIT_OF_NAME.get(split, TRAIN))
    if roles.value is not None:
        entry.value = _value_of(row.cells[roles.value])
        if entry.value in ("", "[]"):
            entry.refuse(NO_OUTCOME)
        elif split not in SPLIT_OF_NAME:
            entry.refuse(f"has the split {split[:40]!r}, which is not train, dev or test")
    return entry


# Labels and splits recur in row after row, so each is tidied only once.
@lru_cache(maxsize=1024)
def _value_of(cell: str) -> str:
    return " ".join(tidy(cell).split())


_split_named = lru_cache(maxsize=1024)(column_key)


def _refuse_summaries(entries: list[CheckedRow], roles: Roles) -> None:
    """Leave out the totals and means that a spreadsheet has under its scores."""
    for entry in (entry for entry in reversed(entries) if entry.text):
        is_score = roles.holds_scores or "." in entry.value
        if not (_SUMMARY.fullmatch(entry.text) and is_score and parse_number(entry.value) is not None):
            return
        entry.refuse(f"is a summary row ({entry.text!r}), and no text")
        entry.text = ""


def _refuse_hidden_labels(entries: list[CheckedRow], sheet: Sheet) -> None:
    """A benchmark keeps its test labels secret by giving all one value that no other row has."""
    in_test = [entry for entry in entries if entry.value and entry.split == TEST]
    values = {entry.value for entry in in_test}
    if len(in_test) < 2 or len(values) > 1:
        return
    others = {entry.value for entry in entries if entry.value and entry.split != TEST}
    if others and values.isdisjoint(others):
        sheet.notices.append(
            f"Every test row has the label {in_test[0].value[:40]!r}, and no other row has: it is taken as "
            f"hidden. Those {len(in_test):,} texts stay without a label, and a test set is drawn from train."
        )
        for entry in in_test:
            entry.refuse("has a hidden test label")


def _refuse_unaccepted(entries: list[CheckedRow], sheet: Sheet, roles: Roles) -> None:
    """Prodigy keeps the label that it proposed, even where the answer was no."""
    if "answer" not in sheet.columns or (column := sheet.columns.index("answer")) == roles.value:
        return
    if set(sheet.cells_of(column)) - {""} <= _ANSWERS.keys():
        for entry in entries:
            if entry.text and (fate := _ANSWERS.get(entry.row.cells[column])):
                entry.refuse(f"{fate} in the labelling tool")


def strip_texts(
    sheet: Sheet, entries: list[CheckedRow], kinds: Sequence[str], as_published: bool
) -> str | None:
    """Give the title of the column for the originals, if any. A paper's file keeps its own columns."""
    stripping = Stripping(kinds)
    for entry in entries:
        if entry.text and (own := stripping.own_words(entry.text)) != entry.text:
            entry.text = own if has_words(own) else ""
            if not entry.text:
                entry.refuse("has no text once stripped")
    if as_published and not kinds:
        sheet.notes += stripping.account()
        return None
    title = _title_of_originals(sheet)
    sheet.notices += [f"{each} The column {title!r} has the originals." for each in stripping.account()]
    return title if stripping.changed or set(kinds) - {NOTHING} else None


def _title_of_originals(sheet: Sheet) -> str:
    titles = chain([ORIGINAL_TEXT], (f"{ORIGINAL_TEXT}_{number}" for number in count(2)))
    return next(title for title in titles if title not in sheet.columns)
