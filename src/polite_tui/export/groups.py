"""The tables of groups: their sizes, their rates, and the contrasts between them."""

from dataclasses import dataclass, replace

from polite_tui.build.steps import Steps
from polite_tui.export.findings import ContrastReport, method
from polite_tui.export.formats import Exportable, Worksheet
from polite_tui.present import wording
from polite_tui.present.columns import (
    CONTRAST,
    GROUP,
    Record,
    as_sentences,
    contrast_record,
)
from polite_tui.present.contrast_wording import Units
from polite_tui.present.tables import Cell, Table
from polite_tui.present.wording import percent
from polite_tui.questions.contrasts import Contrast
from polite_tui.questions.groups import MOST_IN_PAIRS, Group, Groups

_RATES = f"q is corrected over all that were tested. {as_sentences(CONTRAST.key('effect', 'raw.effect'))}"


@dataclass(frozen=True)
class GroupsReport(Exportable):
    steps: Steps
    found: Groups

    def sheets(self) -> list[Worksheet]:
        return [GROUP.sheet(list(map(GROUP.flat, self.found.groups)))]

    def record(self) -> Record:
        found, families = self.found, ("contrasts", "strategy_contrasts", "query_contrasts")
        return {
            "column": found.title,
            "columns": found.columns,
            "groups": list(map(GROUP.record, found.groups)),
            **{name: list(map(contrast_record, getattr(found, name))) for name in families},
            "warnings": found.warnings,
        }

    @property
    def shows_rows(self) -> bool:
        """Rows are worth a column only where they are not what `n` counts already."""
        return any(group.rows != group.n for group in self.found.groups)

    def tables(self) -> list[Table]:
        found, tables = self.found, [self._sizes()]
        if found.groups[0].queries:
            tables.append(self._queries())
        tables.append(self._strategies())
        if found.contrasts:
            remark = method(self.steps, "the rows of this table")
            tables.append(self._tested(wording.tested_on(self.steps), found.contrasts, remark))
        if tested := found.query_contrasts:
            table = self._tested("Differences in queries, in points", tested, _RATES)
            tables.append(
                replace(table, columns=["Query" if each == "Strategy" else each for each in table.columns])
            )
        if tested := found.strategy_contrasts:
            tables.append(
                self._tested("Differences in strategies, in points", tested, _RATES, only_confirmed=True)
            )
        return tables

    @property
    def _units_heading(self) -> str:
        return self.steps.unit_noun.capitalize()

    def _sizes(self) -> Table:
        corpus, found, of_rows = (
            self.steps.corpus,
            self.found,
            ("rows", "row_outcome") if self.shows_rows else (),
        )
        keys = dict.fromkeys(("name", "n", "outcome", *of_rows, "length")) | {"n": f">{self._units_heading}"}
        notes = [
            _about_outcomes(self.steps, self.shows_rows),
            as_sentences(GROUP.key("length")),
            *found.warnings,
        ]
        if not found.contrasts:
            notes.append(_why_no_contrast(self.steps))
        return GROUP.table(
            f"{corpus.title} by {found.title}", keys, found.groups, Units.of(corpus), notes
        ).filled()

    def _queries(self) -> Table:
        groups, queries = self.found.groups, list(self.found.groups[0].queries)

        def rates(group: Group, query: str) -> list[Cell]:
            return [percent(group.queries[query], 1), f"{group.per_thousand[query]:.1f}"]

        rows = [
            [group.name, *(cell for query in queries for cell in rates(group, query))] for group in groups
        ]
        columns = ["Group", *(heading for query in queries for heading in (f">{query}", ">in 1,000 words"))]
        return Table(f"{self._units_heading} with each query", columns, rows, [])

    def _strategies(self) -> Table:
        largest = sorted(self.found.groups, key=lambda group: -group.n)[:MOST_IN_PAIRS]
        groups = [group for group in self.found.groups if group in largest]
        rows: list[list[Cell]] = [
            [name, *(percent(group.strategies[name], 1) for group in groups)] for name in groups[0].strategies
        ]
        notes = ["The strategies are patterns of English."]
        if len(groups) < len(self.found.groups):
            notes.append(f"These are the {len(groups)} largest groups. CSV and JSON have all.")
        columns = ["Strategy", *(f">{group.name}" for group in groups)]
        return Table(f"{self._units_heading} with each strategy", columns, rows, notes)

    def _tested(self, title: str, tested: list[Contrast], remark: str, only_confirmed: bool = False) -> Table:
        confirmed = [each for each in tested if each.confirmed]
        caption = f"{title}: {len(confirmed)} confirmed among {len(tested)}"
        return ContrastReport(
            self.steps, confirmed if only_confirmed else tested, caption, [remark], 0
        ).table()


def _about_outcomes(steps: Steps, with_rows: bool) -> str:
    corpus = steps.corpus
    if not corpus.has_outcome.any():
        return ""
    mean = "" if corpus.scores is None else "The group's mean score. "
    labelled = f"labelled {steps.unit_noun}"
    if corpus.in_middle.any():
        labelled += ", which leaves out those with a middling score"
    rows = " Of the rows, every copy of a text counts." if with_rows else ""
    return f"Outcome: {mean}A percentage is the label's share of the group's {labelled}.{rows}"


def _why_no_contrast(steps: Steps) -> str:
    if not steps.design.units:
        return "Without labels or scores, the groups can be compared only by their wording."
    return f"No two groups have enough labelled {steps.unit_noun} of their own to be compared."
