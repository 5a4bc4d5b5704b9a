"""The overview's rows as the page's main findings, each with its examples and the contrasts within it."""

from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.corpus.words import word_key
from polite_tui.export.figures.forest import overview_plot
from polite_tui.export.page.contrast_table import ContrastTable
from polite_tui.study.contrasts import Contrast
from polite_tui.study.corpora import ScannedCorpus
from polite_tui.study.overview import Overview, OverviewRow, contrasts_within
from polite_tui.study.sides import sides_of

_SHORT_TEXT = 110
"""An example of this many characters fits one line."""
_EXAMPLES_TRIED = 20
_MOST_CONTRASTS = 3
_MOST_IN_A_SUMMARY, _MOST_SUMMARIES = 4, 5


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
    def of(cls, scanned: ScannedCorpus, row: OverviewRow, table: ContrastTable) -> "MainFinding":
        found = row.search(scanned)
        uses = sides_of(scanned, found.contrast)[0] if found.contrast else found.uses
        within: dict[int, Contrast] = {}
        for each in contrasts_within(scanned, row, table.shown):
            # A single test has no row to link to, and a word against all other texts repeats the finding.
            if each.confirmed and each.b.selection.words and len(within) < _MOST_CONTRASTS:
                within.setdefault(table.number_of(each), each)
        wordings = list(map(scanned.speller.phrase, row.phrases))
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
        FindingsOfOutcome(part, [MainFinding.of(overview.scanned, row, table) for row in part.rows])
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
