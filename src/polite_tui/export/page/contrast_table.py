"""The page's table of confirmed contrasts, and the same as a CSV file that the page carries."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass

from polite_tui.export.contrasts import flat_contrast
from polite_tui.export.page.anchors import contrast_anchor
from polite_tui.export.writers.spreadsheet import spreadsheet
from polite_tui.present.records import contrast_record
from polite_tui.study.contrasts import Contrast
from polite_tui.study.findings import ContrastFilter, Findings
from polite_tui.study.folding import FoldedRow, Folding

_MOST_CONTRASTS = 1000
_CSV_COLUMNS = (
    *("kind", "word", "a", "a_n", "a_mean", "b", "b_n", "b_mean", "label", "effect", "low", "high"),
    *("adjusted", "adjusted_low", "adjusted_high", "p", "q", "unit"),
    *("controls", "raw", "raw_low", "raw_high"),
    *("a_query", "a_covers", "b_query", "b_covers"),
    *("grouped_by", "within", "varies_in", "goes_with", "inseparable_from"),
)


@dataclass(frozen=True)
class ContrastTable:
    candidates: int
    confirmed: list[Contrast]
    """The CSV file has all of these."""
    shown: list[Contrast]
    """The table has these. Some are folded under others."""
    folded_rows: list[FoldedRow]
    with_punctuation: int
    withheld: int
    """So many more are confirmed, but their wording could identify someone."""

    @classmethod
    def of(cls, findings: Findings, may_show: Callable[[Contrast], bool]) -> "ContrastTable":
        listed = findings.listed()
        confirmed = [each for each in listed if may_show(each)]
        wanted = [each for each in findings.listed(ContrastFilter()) if may_show(each)]
        shown = wanted[:_MOST_CONTRASTS]
        folded_rows = Folding(findings.scanned, shown).folded(ContrastFilter())
        withheld = len(listed) - len(confirmed)
        return cls(findings.candidates, confirmed, shown, folded_rows, len(confirmed) - len(wanted), withheld)

    def number_of(self, contrast: Contrast) -> int:
        """Give the number of the row that the contrast leads, or is folded under."""
        return next(
            number
            for number, folded in enumerate(self.folded_rows, 1)
            if any(each is contrast for each in (folded.contrast, *folded.echoes))
        )

    @property
    def too_many(self) -> int:
        return len(self.confirmed) - self.with_punctuation - len(self.shown)

    @property
    def reach(self) -> float:
        """This effect lies at the edge of a row's small plot."""
        return max((abs(bound) for each in self.shown for bound in each.interval), default=0) or 1

    @property
    def csv_address(self) -> str:
        """The address holds the file itself. Excel needs the byte order mark to read it as UTF-8."""
        anchors = set(map(contrast_anchor, self.shown))
        rows: list[list[object]] = [[*_CSV_COLUMNS, "link"]]
        for contrast in self.confirmed:
            flat, anchor = flat_contrast(contrast_record(contrast)), contrast_anchor(contrast)
            rows.append([*(flat[key] for key in _CSV_COLUMNS), f"#{anchor}" if anchor in anchors else ""])
        return f"data:text/csv;base64,{b64encode(spreadsheet(rows, 'csv').encode('utf-8-sig')).decode()}"
