"""Contrasts as a table for a terminal or a paper, and as rows for a statistics package."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Self, get_args

from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.settings import require_at_least, require_choice
from polite_tui.export.writers.formats import Format, render_tables
from polite_tui.export.writers.spreadsheet import SEPARATORS, spreadsheet
from polite_tui.present import contrast_wording
from polite_tui.present.contrast_wording import Units
from polite_tui.present.records import Record, contrast_record, to_json
from polite_tui.present.summaries import cautions
from polite_tui.present.tables import Cell, Table
from polite_tui.present.wording import probability
from polite_tui.study.contrasts import Contrast
from polite_tui.study.corpora import ScannedCorpus
from polite_tui.study.findings import Findings
from polite_tui.study.sides import sides_of
from polite_tui.userdata.notebook import Note

_FLAT_FIGURES = ("label", "effect", "low", "high", "odds_ratio", "adjusted", "p", "q", "confirmed")
_FLAT_SIDES = ("a", "a_n", "a_mean", "b", "b_n", "b_mean")


@dataclass(frozen=True)
class ContrastReport:
    scanned: ScannedCorpus
    contrasts: Sequence[Contrast]
    caption: str
    remarks: Sequence[str]
    candidates: Mapping[str, int]
    """By kind: how many were tested."""
    examples: int = 1
    """For each side."""
    notes: Mapping[Contrast, Note] = field(default_factory=dict)

    @classmethod
    def of_findings(cls, findings: Findings, contrasts: Sequence[Contrast], examples: int = 1) -> Self:
        method = contrast_wording.method(findings.scanned, "all candidates of its kind")
        remarks = [f"{method} A capital and “…” mark a sentence's opening."]
        if message := contrast_wording.why_nothing(findings):
            remarks.insert(0, message)
        candidates: dict[str, int] = {kind: len(tested.figures) for kind, tested in findings.tested.items()}
        return cls(
            findings.scanned, contrasts, contrast_wording.caption(findings), remarks, candidates, examples
        )

    @classmethod
    def of_queries(cls, scanned: ScannedCorpus, contrasts: Sequence[Contrast], examples: int = 1) -> Self:
        caption = f"{contrast_wording.tested_on(scanned)}: queries, each a single test"
        remarks = [contrast_wording.method(scanned, None)]
        return cls(scanned, contrasts, caption, remarks, {"query": 1}, examples)

    def render(self, format: Format) -> str:
        require_choice("format", format, get_args(Format))
        require_at_least("examples", self.examples, 0)
        if format == "json":
            return to_json(self.records(), indent=2) + "\n"
        if format in SEPARATORS:
            return spreadsheet(self._flat_rows(), format)
        return render_tables([self.table()], format)

    def records(self) -> list[Record]:
        return [self._record(contrast) for contrast in self.contrasts]

    def table(self) -> Table:
        """A row for each contrast; with examples, rows for each side."""
        units = Units.of(self.scanned.corpus)
        figures = self._figure_columns()
        rows: list[list[Cell]] = []
        if self.examples:
            columns = ["Wording", ">Texts", ">Mean", *figures, "Example"]
            for contrast in self.contrasts:
                rows += self._rows_with_examples(contrast, units)
        else:
            columns = ["This", "Against", ">Texts", *figures]
            for contrast in self.contrasts:
                a, b = contrast.a, contrast.b
                rows.append([a.wording, b.wording, f"{a.n} : {b.n}", *self._figures(contrast, units)])
        notes = [
            *(_written(contrast, note) for contrast, note in self.notes.items() if note.name or note.note),
            contrast_wording.replicated(self.contrasts, self._cross_corpus) if self._cross_corpus else None,
            *self.remarks,
            *cautions(self.scanned.corpus),
            self.scanned.describe(),
        ]
        return Table(self.caption, columns, rows, [note for note in notes if note])

    @cached_property
    def _cross_corpus(self) -> str | None:
        return next((each.cross_corpus for each in self.contrasts if each.cross_corpus), None)

    @cached_property
    def _share_heading(self) -> str | None:
        """Where the rows differ in what they are shares of."""
        if any(contrast.strategy for contrast in self.contrasts):
            return "Strategy"
        return "Label" if len(self.scanned.corpus.labels) > 2 else None

    def _figure_columns(self) -> list[str]:
        columns = [">Difference", ">95%", ">Beyond", ">p" if "query" in self.candidates else ">q"]
        if self._share_heading == "Strategy":
            columns.remove(">Beyond")
        if self._cross_corpus:
            columns.append(f">In {self._cross_corpus}")
        return [self._share_heading, *columns] if self._share_heading else columns

    def _figures(self, contrast: Contrast, units: Units) -> list[str]:
        cells = [units.difference(contrast, contrast.effect), units.interval(contrast)]
        if contrast.strategy is None:
            cells.append(units.difference(contrast, contrast.adjusted))
        cells.append(probability(contrast.p if contrast.q is None else contrast.q))
        if cross := contrast.cross:
            cells.append(f"{units.difference(cross, cross.effect)} ({cross.a.n} : {cross.b.n})")
        elif self._cross_corpus:
            cells.append("–")
        return [contrast.share_of or "", *cells] if self._share_heading else cells

    def _rows_with_examples(self, contrast: Contrast, units: Units) -> Iterator[list[Cell]]:
        figures = self._figures(contrast, units)
        names = (contrast.a.wording, f"against {contrast.b.wording}")
        for name, side, examples in zip(
            names, (contrast.a, contrast.b), self._examples(contrast), strict=True
        ):
            cells = [name, str(side.n), units.mean(contrast, side.mean), *figures]
            shown: Sequence[Cell] = examples or [""]
            for example in shown:
                yield [*cells, example]
                cells = [""] * len(cells)
            figures = [""] * len(figures)

    def _examples(self, contrast: Contrast) -> list[list[Example]]:
        if not self.examples:
            return [[], []]
        return [uses.examples(self.examples) for uses in sides_of(self.scanned, contrast)]

    def _record(self, contrast: Contrast) -> Record:
        record: Record = contrast_record(contrast)
        record |= {"texts": self.scanned.outcomes.units, "candidates": self.candidates[contrast.kind]}
        if self._cross_corpus:
            record["cross"] = contrast.cross and contrast_record(contrast.cross)
        if self.examples:
            for side, examples in zip("ab", self._examples(contrast), strict=True):
                record[side]["examples"] = list(map(asdict, examples))
        if note := self.notes.get(contrast):
            record |= {"name": note.name, "note": note.note}
        return record

    def _flat_rows(self) -> Iterator[Sequence[object]]:
        """A row for each contrast."""
        figures = (*_FLAT_SIDES, *_FLAT_FIGURES)
        columns = ["kind", "word", *figures]
        if self._cross_corpus:
            columns += [f"cross_{column}" for column in figures if column not in ("a", "b", "q", "confirmed")]
        columns += [f"{side}_example_{number + 1}" for side in "ab" for number in range(self.examples)]
        columns += ["strategy"] if self._share_heading == "Strategy" else []
        columns += ["name", "note", "about"]
        yield columns
        about = f"{self.caption}. {self.scanned.describe()}"
        for record in self.records():
            row = flat_contrast(record) | {"about": about}
            if record.get("cross"):
                row |= {f"cross_{key}": value for key, value in flat_contrast(record["cross"]).items()}
            yield [row.get(column) for column in columns]


def flat_contrast(record: Record) -> Record:
    flat = record | dict(zip(("low", "high"), record["interval"], strict=True))
    for key in "ab":
        side = record[key]
        flat |= {key: side["name"], f"{key}_n": side["n"], f"{key}_mean": side["mean"]}
        for number, example in enumerate(side.get("examples", []), start=1):
            flat[f"{key}_example_{number}"] = example["text"]
    return flat


def _written(contrast: Contrast, note: Note) -> str:
    name = f", “{note.name}”" if note.name else ""
    return f"On {contrast.a.wording} against {contrast.b.wording}{name}. {note.note}".strip()
