"""Groups as tables and as a record."""

from dataclasses import asdict, dataclass, replace

from polite_tui.export.contrasts import ContrastReport
from polite_tui.export.writers.formats import Exportable, Sheet
from polite_tui.present import design_wording
from polite_tui.present.contrast_wording import Units
from polite_tui.present.records import Record, contrast_record
from polite_tui.present.tables import Cell, Table
from polite_tui.present.wording import percent
from polite_tui.study.corpora import ScannedCorpus
from polite_tui.study.group_contrasts import MOST_IN_PAIRS
from polite_tui.study.groups import Group, Groups

_RATES = (
    "The effect is under the design, which holds length constant unless told. Raw is the plain difference."
)


@dataclass(frozen=True)
class GroupsReport(Exportable):
    scanned: ScannedCorpus
    found: Groups

    def sheets(self) -> list[Sheet]:
        rows = list(map(flat_group, self.found.groups))
        columns = list({column: None for row in rows for column in row})
        return [[columns, *([row.get(column) for column in columns] for row in rows)]]

    def record(self) -> Record:
        return {
            "column": self.found.column,
            "columns": self.found.columns,
            "groups": list(map(asdict, self.found.groups)),
            "contrasts": list(map(contrast_record, self.found.contrasts)),
            "strategy_contrasts": list(map(contrast_record, self.found.strategy_contrasts)),
            "query_contrasts": list(map(contrast_record, self.found.query_contrasts)),
            "warnings": self.found.warnings,
        }

    @property
    def shows_rows(self) -> bool:
        """Rows are worth a column only where they are not what `n` counts already."""
        return any(group.rows != group.n for group in self.found.groups)

    def tables(self) -> list[Table]:
        tables = [self._sizes()]
        if self.found.groups[0].queries:
            tables.append(self._queries())
        tables.append(self._strategies())
        if self.found.contrasts:
            tables.append(self._in_outcomes())
        if self.found.query_contrasts:
            tables.append(self._in_queries())
        if self.found.strategy_contrasts:
            tables.append(self._in_strategies())
        return tables

    @property
    def _units_heading(self) -> str:
        return self.scanned.unit_noun.capitalize()

    def _sizes(self) -> Table:
        corpus, groups = self.scanned.corpus, self.found.groups
        units = Units.of(corpus)
        columns = [
            ("Group", [group.name for group in groups]),
            (f">{self._units_heading}", [f"{group.n:,}" for group in groups]),
            ("Outcome", [units.outcomes(group, corpus) for group in groups]),
        ]
        if self.shows_rows:
            columns += [
                (">Rows", [f"{group.rows:,}" for group in groups]),
                ("Outcome of the rows", [units.outcomes(group.of_rows, corpus) for group in groups]),
            ]
        columns.append((">Length", [f"{group.length:.1f}" for group in groups]))
        headings, cells = zip(*(column for column in columns if any(column[1])), strict=True)
        notes = ["Length is the mean number of words in a text, punctuation marks included."]
        notes += self.found.warnings
        if not self.found.contrasts:
            notes.append(why_no_contrast(self.scanned))
        rows = list(map(list, zip(*cells, strict=True)))
        return Table(f"{corpus.title} by {self.found.column}", list(headings), rows, notes)

    def _queries(self) -> Table:
        groups = self.found.groups
        rows: list[list[Cell]] = [
            [group.name, *(percent(rate, 1) for rate in group.queries.values())] for group in groups
        ]
        columns = ["Group", *(f">{query}" for query in groups[0].queries)]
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

    def _in_outcomes(self) -> Table:
        contrasts = self.found.contrasts
        confirmed = sum(each.confirmed for each in contrasts)
        caption = f"{design_wording.tested_on(self.scanned)}: {confirmed} confirmed among {len(contrasts)}"
        remarks = [design_wording.method(self.scanned, "the rows of this table")]
        return ContrastReport(self.scanned, contrasts, caption, remarks, 0).table()

    def _in_queries(self) -> Table:
        tested = self.found.query_contrasts
        confirmed = sum(each.confirmed for each in tested)
        caption = f"Differences in queries, in points: {confirmed} confirmed among {len(tested)}"
        remarks = [f"q is corrected over all {len(tested)}. {_RATES}"]
        table = ContrastReport(self.scanned, tested, caption, remarks, 0).table()
        return replace(table, columns=["Query" if each == "Strategy" else each for each in table.columns])

    def _in_strategies(self) -> Table:
        tested = self.found.strategy_contrasts
        confirmed = [each for each in tested if each.confirmed]
        caption = f"Differences in strategies, in points: {len(confirmed)} confirmed among {len(tested)}"
        remarks = [f"q is corrected over all {len(tested)}. {_RATES}"]
        return ContrastReport(self.scanned, confirmed, caption, remarks, 0).table()


def why_no_contrast(scanned: ScannedCorpus) -> str:
    if not scanned.design.units:
        return "Without labels or scores, the groups can be compared only by their wording."
    return f"No two groups have enough labelled {scanned.unit_noun} of their own to be compared."


def flat_group(group: Group) -> Record:
    shares = {f"share_{label}": share for label, share in group.shares.items()}
    row = {"name": group.name, "n": group.n, "mean": group.mean, **shares, **group.strategies}
    row |= {"rows": group.rows, "row_mean": group.row_mean, "length": group.length}
    row |= {f"rate_{query}": rate for query, rate in group.queries.items()}
    return row | {f"by_{column}": value for column, value in group.values.items()}
