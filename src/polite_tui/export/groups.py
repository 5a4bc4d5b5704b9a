"""Groups as tables and as a record."""

from dataclasses import asdict, dataclass

from polite_tui.export.contrasts import ContrastReport
from polite_tui.export.writers.formats import Exportable, Sheet
from polite_tui.present import comparison_wording
from polite_tui.present.contrast_wording import Units
from polite_tui.present.records import Record, contrast_record
from polite_tui.present.tables import Cell, Table
from polite_tui.present.wording import percent
from polite_tui.study.corpora import ScannedCorpus
from polite_tui.study.groups import MOST_IN_PAIRS, Group, Groups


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
            "groups": list(map(asdict, self.found.groups)),
            "contrasts": list(map(contrast_record, self.found.contrasts)),
            "strategy_contrasts": list(map(contrast_record, self.found.strategy_contrasts)),
        }

    def tables(self) -> list[Table]:
        tables = [self._sizes(), self._strategies()]
        if self.found.contrasts:
            tables.append(self._in_outcomes())
        if self.found.strategy_contrasts:
            tables.append(self._in_strategies())
        return tables

    def _sizes(self) -> Table:
        corpus, found = self.scanned.corpus, self.found
        units = Units.of(corpus)
        rows: list[list[Cell]] = [
            [group.name, f"{group.n:,}", units.outcomes(group, corpus)] for group in found.groups
        ]
        notes = [] if found.contrasts else [why_no_contrast(self.scanned)]
        width = 3 if corpus.labels.names else 2
        columns = ["Group", f">{corpus.noun.capitalize()}", "Outcome"][:width]
        return Table(f"{corpus.title} by {found.column}", columns, [row[:width] for row in rows], notes)

    def _strategies(self) -> Table:
        groups = self.found.groups[:MOST_IN_PAIRS]
        rows: list[list[Cell]] = [
            [name, *(percent(group.strategies[name], 1) for group in groups)] for name in groups[0].strategies
        ]
        notes = ["The strategies are patterns of English."]
        if len(groups) < len(self.found.groups):
            notes.append(f"These are the {len(groups)} largest groups. CSV and JSON have all.")
        return Table(
            "Texts with each strategy", ["Strategy", *(f">{group.name}" for group in groups)], rows, notes
        )

    def _in_outcomes(self) -> Table:
        contrasts = self.found.contrasts
        confirmed = sum(each.confirmed for each in contrasts)
        caption = (
            f"{comparison_wording.tested_on(self.scanned)}: {confirmed} confirmed among {len(contrasts)}"
        )
        remarks = [comparison_wording.method(self.scanned, "the rows of this table")]
        return ContrastReport(self.scanned, contrasts, caption, remarks, 0).table()

    def _in_strategies(self) -> Table:
        tested = self.found.strategy_contrasts
        confirmed = [each for each in tested if each.confirmed]
        caption = f"Differences in strategies, in points: {len(confirmed)} confirmed among {len(tested)}"
        remarks = [f"q is corrected over all {len(tested)}. Longer texts have more of every strategy."]
        return ContrastReport(self.scanned, confirmed, caption, remarks, 0).table()


def why_no_contrast(scanned: ScannedCorpus) -> str:
    if not scanned.comparison.units:
        return "Without labels or scores, the groups can be compared only by their strategies."
    return "No two groups have enough labelled texts of their own to be compared."


def flat_group(group: Group) -> Record:
    shares = {f"share_{label}": share for label, share in group.shares.items()}
    return {"name": group.name, "n": group.n, "mean": group.mean, **shares, **group.strategies}
