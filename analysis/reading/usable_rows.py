"""Which rows have a text that can be trusted, and which of those can be learnt from."""

import re
from dataclasses import dataclass
from functools import lru_cache

from polite_tui.analysis.corpus.cells import column_key, tidy
from polite_tui.analysis.corpus.column import SPREADSHEET_ERRORS
from polite_tui.analysis.corpus.corpus import Skipped
from polite_tui.analysis.corpus.limits import MAX_CHARACTERS, check_length
from polite_tui.analysis.corpus.numbers import parse_number
from polite_tui.analysis.corpus.splits import SPLIT_OF_NAME, TEST, TRAIN
from polite_tui.analysis.corpus.words import has_words
from polite_tui.analysis.reading.roles import Roles
from polite_tui.analysis.reading.sheet import Sheet, SheetRow

NO_OUTCOME = "has no label or score"
_ANSWERS = {"accept": None, "reject": "was rejected", "ignore": "was ignored"}
_SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|mean|average|median|count|std|sd)\s*:?", re.IGNORECASE)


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
