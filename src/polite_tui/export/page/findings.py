"""The page's main findings and its table of contrasts. A link finds each by a name that no order changes."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.corpus.words import word_key
from polite_tui.build.steps import Steps
from polite_tui.export.figures import overview_plot
from polite_tui.export.formats import spreadsheet
from polite_tui.export.page.prose import Prose, is_told_apart, remarks
from polite_tui.present.contrast_wording import side_name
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
    confirmed: list[FoldedRow]
    """The CSV file has all of these, and the table the first of them."""
    withheld: int
    """So many more are confirmed, but their wording could identify someone."""

    @classmethod
    def of(cls, findings: Findings, may_show: Callable[[Contrast], bool]) -> "ContrastTable":
        listed = findings.listed()
        confirmed = [each for each in listed if may_show(each)]
        of_words = [each for each in confirmed if ContrastFilter().passes(each)][:_MOST_CONTRASTS]
        rows = Folding(findings.steps, of_words).folded(ContrastFilter())
        folded = set(map(id, of_words))
        rows += [FoldedRow(each) for each in confirmed if id(each) not in folded]
        rows.sort(key=lambda row: not is_told_apart(row.contrast))
        return cls(findings.candidates, rows, len(listed) - len(confirmed))

    @property
    def folded_rows(self) -> list[FoldedRow]:
        return self.confirmed[:_MOST_CONTRASTS]

    @cached_property
    def shown(self) -> list[Contrast]:
        return [each for row in self.folded_rows for each in (row.contrast, *row.echoes)]

    @property
    def count(self) -> int:
        return sum(1 + len(row.echoes) for row in self.confirmed)

    @property
    def reach(self) -> float:
        """This effect lies at the edge of a row's small plot."""
        return max((abs(bound) for each in self.shown for bound in each.interval), default=0) or 1

    def csv_address(self, prose: Prose) -> str:
        """The address holds the file itself. Excel needs the byte order mark to read it as UTF-8."""
        records = [
            {"No.": f"↳{number}" if place else number}
            | _in_a_sheet(each, prose.steps.unit_noun.capitalize())
            | {"Link": f"#{contrast_anchor(each)}" if number <= _MOST_CONTRASTS else None}
            for number, row in enumerate(self.confirmed, 1)
            for place, each in enumerate((row.contrast, *row.echoes))
        ]
        # The key has a column, since lines above or below the table would trip a statistics package.
        key = prose.key(self.shown) | {
            "Mean": "A side's plain mean score, or its share of the label in per cent.",
            "Link": "Add this to the report's address to open the row.",
        }
        lines = np.array_split([f"{title}: {meaning}" for title, meaning in key.items()], len(records))
        records = [each | {"Key": " ".join(line) or None} for each, line in zip(records, lines, strict=True)]
        names = [name for name in records[0] if any(each[name] is not None for each in records)]
        sheet = spreadsheet([names, *([each[name] for name in names] for each in records)], "csv")
        return f"data:text/csv;base64,{b64encode(sheet.encode('utf-8-sig')).decode()}"


def _in_a_sheet(contrast: Contrast, units: str) -> dict[str, object]:
    """The names and the scale are the page's, but no figure is rounded."""
    a, b, scale = contrast.a, contrast.b, 1 if contrast.label is None else 100
    record: dict[str, object] = {
        "Word": contrast.word,
        "Wording": side_name(a),
        "Wording, against": side_name(b),
        units: a.n,
        f"{units}, against": b.n,
        "Label": contrast.label,
        "Mean": scale * a.mean,
        "Mean, against": scale * b.mean,
    }
    for title, found in (("Effect", contrast), ("Beyond", contrast.beyond)):
        figures = [scale * each for each in (found.effect, *found.interval)] if found else [None] * 3
        record |= dict(zip((title, f"{title}, 95% from", f"{title}, 95% to"), figures, strict=True))
    return record | {"q": contrast.q, "Note": "; ".join(remarks(contrast)) or None}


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
        # Only a numbered row can be cited, and a word against all other texts would repeat the finding.
        leads = [each.contrast for each in table.folded_rows]
        number_of = {id(each): number for number, each in enumerate(leads, 1)}
        cited = [
            (number_of[id(each)], each)
            for each in contrasts_within(steps, row, leads)
            if id(each) in number_of and each.b.selection.words and is_told_apart(each)
        ]
        within = dict(sorted(cited[:_MOST_WITHIN]))
        wordings = list(map(steps.speller.phrase, row.phrases))
        return cls(row, wordings, found.contrast, _two_examples(row, uses), within)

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
