"""The page's main findings and its table of contrasts. A link finds each by a name that no order changes."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.corpus.words import word_key
from polite_tui.build.steps import Steps
from polite_tui.export.figures import overview_plot
from polite_tui.export.formats import spreadsheet
from polite_tui.present.columns import CONTRAST, flat_contrast
from polite_tui.questions.contrasts import Contrast, Subject
from polite_tui.questions.findings import ContrastFilter, Findings, FoldedRow, Folding
from polite_tui.questions.overview import Overview, OverviewRow, contrasts_within
from polite_tui.questions.search import sides_of

_MOST_CONTRASTS = 1000
_SHORT_TEXT = 110
"""An example of this many characters fits one line."""
_EXAMPLES_TRIED = 20
_MOST_WITHIN = 3
_MOST_IN_A_SUMMARY, _MOST_SUMMARIES = 4, 5


def finding_anchor(row: OverviewRow) -> str:
    return f"finding-{_digest(row.query, row.label)}"


def contrast_anchor(contrast: Contrast) -> str:
    return f"row-{_digest(contrast.kind, contrast.word, contrast.a.name, contrast.b.name, contrast.label)}"


def note_anchor(subject: Subject) -> str:
    return f"note-{_digest(subject.note_id)}"


def _digest(*names: str | None) -> str:
    return hashlib.blake2b(json.dumps(names).encode(), digest_size=5).hexdigest()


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
        folded_rows = Folding(findings.steps, shown).folded(ContrastFilter())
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
        flats = [
            flat_contrast(each) | {"link": f"#{anchor}" if anchor in anchors else ""}
            for each, anchor in zip(self.confirmed, map(contrast_anchor, self.confirmed), strict=True)
        ]
        rows = CONTRAST.sheet(flats)
        return f"data:text/csv;base64,{b64encode(spreadsheet(rows, 'csv').encode('utf-8-sig')).decode()}"


@dataclass(frozen=True)
class MainFinding:
    row: OverviewRow
    wordings: list[str]
    plain: Contrast | None
    """This sets the row's hits against all other units, whatever other rows they have."""
    examples: list[Example]
    within: dict[int, Contrast]
    """These contrasts are about the same wording. Each key is the number of its row in the page's table."""

    @classmethod
    def of(cls, steps: Steps, row: OverviewRow, table: ContrastTable) -> "MainFinding":
        found = row.search(steps)
        uses = sides_of(steps, found.contrast)[0] if found.contrast else found.uses
        within: dict[int, Contrast] = {}
        for each in contrasts_within(steps, row, table.shown):
            # A single test has no row to link to, and a word against all other texts repeats the finding.
            if each.confirmed and each.b.selection.words and len(within) < _MOST_WITHIN:
                within.setdefault(table.number_of(each), each)
        wordings = list(map(steps.speller.phrase, row.phrases))
        return cls(row, wordings, found.contrast, _two_examples(row, uses), dict(sorted(within.items())))

    @property
    def is_steady(self) -> bool:
        """Most of the five folds chose a row like it."""
        return self.row.stability > 0.5

    @property
    def is_reversed_alone(self) -> bool:
        """The plain means differ the other way, so the finding is true only beside the other rows."""
        return self.plain is not None and self.plain.raw.effect * self.row.effect < 0


@dataclass(frozen=True)
class FindingsOfOutcome:
    """These are the findings about the score, about two labels, or about one of three labels or more."""

    overview: Overview
    findings: list[MainFinding]

    @property
    def reach(self) -> float:
        """This effect lies at the edge of a finding's small plot."""
        return max((abs(bound) for row in self.overview.rows for bound in row.interval), default=0) or 1

    @property
    def plot(self) -> str:
        return overview_plot(self.overview)

    def leading(self, *, rising: bool) -> list[MainFinding]:
        """List the first findings of one direction that can be stated without a condition."""
        stated = (each for each in self.findings if each.is_steady and not each.is_reversed_alone)
        return [each for each in stated if (each.row.effect > 0) == rising][:_MOST_IN_A_SUMMARY]


def main_findings(overview: Overview, table: ContrastTable) -> list[FindingsOfOutcome]:
    return [
        FindingsOfOutcome(part, [MainFinding.of(overview.steps, row, table) for row in part.rows])
        for part in overview.parts
    ]


def summaries(outcomes: list[FindingsOfOutcome]) -> list[list[MainFinding]]:
    """Give the findings of each opening sentence: one for each direction, or one for each of many labels."""
    if len(outcomes) == 1:
        groups = [outcomes[0].leading(rising=True), outcomes[0].leading(rising=False)]
    else:
        clearest_first = sorted(outcomes, key=lambda each: -each.overview.explained)
        groups = [each.leading(rising=True) or each.leading(rising=False) for each in clearest_first]
    return [group for group in groups if group][:_MOST_SUMMARIES]


def _two_examples(row: OverviewRow, uses: Uses) -> list[Example]:
    """Prefer short texts whose outcome agrees with the finding, and a second with another of its wordings."""
    corpus, is_rising = uses.corpus, row.effect > 0
    if corpus.scores is not None:
        scores = corpus.scores if is_rising else -corpus.scores
        agrees = scores[uses.rows] > np.nanmean(scores)
        is_clear = scores[uses.rows] >= np.nanpercentile(scores, 75)
    else:
        agrees = is_clear = (uses.label_of == corpus.labels.names.index(row.label or "")) == is_rising
    is_long = np.array([len(text) > _SHORT_TEXT for text in uses.texts])
    best_first = uses[np.lexsort((~is_clear, is_long, ~agrees))]
    first, *others = best_first[: agrees.sum() or len(uses)].examples(_EXAMPLES_TRIED)
    others = others or [each for each in uses.examples(2) if each.text != first.text]
    return [first, *sorted(others, key=lambda other: _hit(other) == _hit(first))[:1]]


def _hit(example: Example) -> str:
    return word_key(example.text[example.start : example.end])
