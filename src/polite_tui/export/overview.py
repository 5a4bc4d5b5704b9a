"""An overview as a table for a terminal or a paper, and as rows for a statistics package."""

from dataclasses import dataclass

from polite_tui.export.writers.formats import Exportable, Sheet
from polite_tui.present import design_wording, overview_wording
from polite_tui.present.contrast_wording import Units
from polite_tui.present.records import Record
from polite_tui.present.summaries import cautions
from polite_tui.present.tables import Cell, Table
from polite_tui.study.overview import Overview, OverviewRow

_FLAT = ("label", "query", "wording", "n", "effect", "low", "high", "stability", "lean")


@dataclass(frozen=True)
class OverviewReport(Exportable):
    overview: Overview

    def tables(self) -> list[Table]:
        scanned = self.overview.scanned
        *others, last = map(self._table, self.overview.parts)
        last.notes.extend(
            [
                f"{design_wording.tested_on(scanned)}. {overview_wording.METHOD}",
                design_wording.about_design(scanned),
                *cautions(scanned.corpus),
                scanned.describe(),
            ]
        )
        return [*others, last]

    def sheets(self) -> list[Sheet]:
        scanned = self.overview.scanned
        about = f"{design_wording.tested_on(scanned)}. {scanned.describe()}"
        rows: list[list[object]] = [[*_FLAT, "explained", "explained_by_all_words", "about"]]
        for part in self.overview.parts:
            for flat in map(flat_overview_row, part.rows):
                rows.append(
                    [*(flat[key] for key in _FLAT), part.explained, part.explained_by_all_words, about]
                )
        return [rows]

    def record(self) -> Record:
        design = self.overview.scanned.design
        return _record(self.overview) | {
            "by_label": {label: _record(each) for label, each in self.overview.by_label.items()},
            "unit": design.unit,
            "units": design.units,
            "controls": design.held_constant,
            "grouped_by": design.grouped_by,
        }

    def _table(self, overview: Overview) -> Table:
        scanned = overview.scanned
        units, counted = Units.of(scanned.corpus), f">{scanned.design.unit.capitalize()}s"
        effect = ">Effect" if scanned.corpus.scores is not None else ">Effect, points"
        rows: list[list[Cell]] = [
            [
                row.wording,
                f"{row.n:,}",
                units.difference(row, row.effect),
                units.interval(row),
                row.lean or (f"not {row.label}" if row.label else "–"),
                f"{row.stability:.0%}",
                row.query,
            ]
            for row in overview.rows
        ]
        reason = overview_wording.why_no_rows(overview)
        columns = ["Wording", counted, effect, ">95%", "Goes with", ">Stability", "Query"]
        return Table(overview_wording.headline(overview), columns, rows, [reason] if reason else [])


def flat_overview_row(row: OverviewRow) -> Record:
    record = _row_record(row)
    record["low"], record["high"] = record.pop("interval")
    return record


def _record(overview: Overview) -> Record:
    return {
        "label": overview.label,
        "rows": list(map(_row_record, overview.rows)),
        "explained": overview.explained,
        "explained_by_all_words": overview.explained_by_all_words,
        "reason": overview_wording.why_no_rows(overview),
    }


def _row_record(row: OverviewRow) -> Record:
    return {key: value for key, value in vars(row).items() if key != "phrases"}
