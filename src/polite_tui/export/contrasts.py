"""Contrasts as a table for a terminal or a paper, and as rows for a statistics package."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Self

from polite_tui.analysis.corpus.uses import Example
from polite_tui.export.writers.formats import Exportable, Sheet
from polite_tui.present import contrast_wording, design_wording
from polite_tui.present.code_wording import checked_in_full
from polite_tui.present.contrast_wording import Units, side_name
from polite_tui.present.records import NO_BEYOND, Record, contrast_record, sample_record
from polite_tui.present.summaries import cautions
from polite_tui.present.tables import Cell, Table
from polite_tui.present.wording import probability
from polite_tui.study.contrasts import Contrast
from polite_tui.study.corpora import BuiltCorpus, ScannedCorpus, TestedCorpus
from polite_tui.study.findings import Findings
from polite_tui.study.sides import sides_of
from polite_tui.userdata.notebook import Note

_FLAT_FIGURES = ("label", "effect", "low", "high", "odds_ratio", "adjusted", "p", "q", "confirmed")
_FLAT_CONTROLS = (
    *("unit", "controls", "raw", "raw_low", "raw_high"),
    *("adjusted_low", "adjusted_high", "untested"),
)
_FLAT_DESIGN = ("grouped_by", "within", "varies_in", "goes_with", "inseparable_from")
_FLAT_NAMES = ("query", "covers", "precision")
_FLAT_SIDES = ("a", "a_n", "a_mean", "b", "b_n", "b_mean")


@dataclass(frozen=True)
class ContrastReport(Exportable):
    scanned: ScannedCorpus
    contrasts: Sequence[Contrast]
    caption: str
    remarks: Sequence[str]
    examples: int = 1
    """Each side is shown with this many sentences."""
    notes: Mapping[Contrast, Note] = field(default_factory=dict)

    @classmethod
    def of_findings(
        cls, findings: Findings, contrasts: Sequence[Contrast], examples: int = 1, reason: str = ""
    ) -> Self:
        """`reason` says why some confirmed contrasts may be left out."""
        method = design_wording.method(findings.scanned, "all candidates of its kind")
        remarks = [f"{method} A capital and “…” mark a sentence's opening."]
        if message := contrast_wording.why_nothing(findings):
            remarks.insert(0, message)
        elif hidden := findings.confirmed - sum(each.confirmed for each in contrasts):
            remarks.insert(0, f"Confirmed, but not in this table: {hidden:,}.{reason}")
        return cls(findings.scanned, contrasts, contrast_wording.caption(findings), remarks, examples)

    @classmethod
    def of(cls, scanned: ScannedCorpus, contrasts: Sequence[Contrast], examples: int = 1) -> Self:
        """The contrasts must have one `family_of`, and there must be at least one."""
        first, tested_on = contrasts[0], design_wording.tested_on(scanned)
        if first.q is None:
            caption, corrected_over = f"{tested_on}: queries, each a single test", None
        elif first.a.selection.CHOOSES_OTHER_SIDE and isinstance(scanned, TestedCorpus):
            return cls.of_findings(Findings(scanned), contrasts, examples)
        else:
            caption = (
                f"Differences in rates, in points, in {scanned.corpus.title}" if first.rate_of else tested_on
            )
            corrected_over = "all the contrasts that were tested beside it"
        return cls(scanned, contrasts, caption, [design_wording.method(scanned, corrected_over)], examples)

    def tables(self) -> list[Table]:
        return [self.table()]

    def sheets(self) -> list[Sheet]:
        return [self._flat_rows()]

    def record(self) -> list[Record]:
        return [self._record(contrast) for contrast in self.contrasts]

    def table(self) -> Table:
        """Each contrast has a row. With examples, each of its sides has a row for each."""
        units = Units.of(self.scanned.corpus)
        figures = self._figure_columns()
        counted = f">{self.scanned.design.unit.capitalize()}s"
        rows: list[list[Cell]] = []
        if self.examples:
            columns = ["Word", "Wording", counted, ">Mean", *figures, "Example"]
            for contrast in self.contrasts:
                rows += self._rows_with_examples(contrast, units)
        else:
            columns = ["Word", "This", "Against", counted, *figures]
            for contrast in self.contrasts:
                a, b = contrast.a, contrast.b
                names = [contrast.word or "", side_name(a), side_name(b)]
                rows.append([*names, f"{a.n} : {b.n}", *self._figures(contrast, units)])
        if not any(contrast.word for contrast in self.contrasts):
            columns, rows = columns[1:], [row[1:] for row in rows]
        notes = [
            *(_written(contrast, note) for contrast, note in self.notes.items() if note.name or note.note),
            contrast_wording.replicated(self.contrasts, self._cross_corpus) if self._cross_corpus else None,
            *self._gaps(),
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
        """A column names what each row is a share of, if the rows differ in that."""
        if any(contrast.strategy for contrast in self.contrasts):
            return "Strategy"
        return "Label" if len(self.scanned.corpus.labels) > 2 else None

    def _figure_columns(self) -> list[str]:
        columns = [">Effect", ">95%", ">Raw"]
        if self._share_heading != "Strategy":
            columns.append(">Beyond")
        columns.append(">p" if any(contrast.q is None for contrast in self.contrasts) else ">q")
        if self._cross_corpus:
            columns.append(f">In {self._cross_corpus}")
        if self._has_caveats:
            columns.append("Note")
        return [self._share_heading, *columns] if self._share_heading else columns

    @cached_property
    def _has_caveats(self) -> bool:
        return any(map(contrast_wording.caveats, self.contrasts))

    def _gaps(self) -> list[str]:
        """Explain each kind of dash and of name in the table."""
        reasons = dict.fromkeys(each.untested for each in self.contrasts if each.untested)
        lines = [f"A row without a p or a q is not tested, since {reason}." for reason in reasons]
        lines += map(
            checked_in_full, dict.fromkeys(checks for each in self.contrasts for checks in each.checks)
        )
        if any(each.kind == "sense" for each in self.contrasts):
            lines.append(contrast_wording.NAMES_OF_SENSES)
        elif any(0 < each.a.covers < 1 for each in self.contrasts):
            lines.append(
                "A fragment is named by the phrase that most of its uses are; their share is in brackets."
            )
        if any(each.beyond is None and not (each.rate_of or each.untested) for each in self.contrasts):
            lines.append(f"A row has no Beyond if {NO_BEYOND}.")
        return lines

    def _figures(self, contrast: Contrast, units: Units) -> list[str]:
        effect = [units.difference(contrast, contrast.effect), units.interval(contrast)]
        cells = [
            *(["–", "–"] if contrast.untested else effect),
            units.difference(contrast, contrast.raw.effect),
        ]
        if contrast.strategy is None:
            cells.append(units.estimate(contrast, contrast.beyond))
        cells.append(
            "–" if contrast.untested else probability(contrast.p if contrast.q is None else contrast.q)
        )
        if cross := contrast.cross:
            cells.append(f"{units.estimate(cross, cross)}, {cross.a.n} : {cross.b.n}")
        elif self._cross_corpus:
            cells.append("–")
        if self._has_caveats:
            cells.append("; ".join(contrast_wording.caveats(contrast)))
        return [contrast.share_of or "", *cells] if self._share_heading else cells

    def _rows_with_examples(self, contrast: Contrast, units: Units) -> Iterator[list[Cell]]:
        figures = self._figures(contrast, units)
        word, names = contrast.word or "", (side_name(contrast.a), f"against {side_name(contrast.b)}")
        for name, side, examples in zip(
            names, (contrast.a, contrast.b), self._examples(contrast), strict=True
        ):
            cells = [word, name, str(side.n), units.mean(contrast, side.mean), *figures]
            shown: Sequence[Cell] = examples or [""]
            for example in shown:
                yield [*cells, example]
                cells = [""] * len(cells)
            word, figures = "", [""] * len(figures)

    def _examples(self, contrast: Contrast) -> list[list[Example]]:
        if not self.examples:
            return [[], []]
        return [uses.examples(self.examples) for uses in sides_of(self.scanned, contrast)]

    def _record(self, contrast: Contrast) -> Record:
        record: Record = contrast_record(contrast)
        record |= {"texts": self.scanned.design.units, "candidates": contrast.candidates}
        if any(each.needs(self.scanned) is BuiltCorpus for each in contrast.selections):
            record |= sample_record(self.scanned.sample)
        if self._cross_corpus:
            record["cross"] = contrast.cross and contrast_record(contrast.cross)
            record["replication"] = contrast.replication
        if self.examples:
            for side, examples in zip("ab", self._examples(contrast), strict=True):
                record[side]["examples"] = list(map(asdict, examples))
        if note := self.notes.get(contrast):
            record |= {"name": note.name, "note": note.note}
        return record

    def _flat_rows(self) -> Iterator[Sequence[object]]:
        figures = (*_FLAT_SIDES, *_FLAT_FIGURES)
        columns = ["kind", "word", *figures]
        if self._cross_corpus:
            columns += [f"cross_{column}" for column in figures if column not in ("a", "b", "q", "confirmed")]
        columns += [f"{side}_example_{number + 1}" for side in "ab" for number in range(self.examples)]
        columns += ["strategy"] if self._share_heading == "Strategy" else []
        columns += ["name", "note", "about", *_FLAT_CONTROLS]
        columns += [f"{side}_{key}" for side in "ab" for key in _FLAT_NAMES]
        if self._cross_corpus:
            columns += ["replication", "cross_raw", "cross_raw_low", "cross_raw_high"]
        columns += _FLAT_DESIGN
        yield columns
        about = f"{self.caption}. {design_wording.about_design(self.scanned)} {self.scanned.describe()}"
        for record in self.record():
            row = flat_contrast(record) | {"about": about}
            if record.get("cross"):
                row |= {f"cross_{key}": value for key, value in flat_contrast(record["cross"]).items()}
            yield [row.get(column) for column in columns]


def family_of(contrast: Contrast) -> tuple[bool, bool, bool]:
    """Contrasts can share a table if they were tested in the same way, and measure the same thing."""
    return not contrast.a.selection.CHOOSES_OTHER_SIDE, contrast.q is None, contrast.rate_of is not None


def flat_contrast(record: Record) -> Record:
    lists = ("controls", "grouped_by", "goes_with", "inseparable_from")
    flat: Record = record | {key: ", ".join(record[key]) for key in lists} | {"raw": record["raw"]["effect"]}
    flat["low"], flat["high"] = record["interval"]
    flat["raw_low"], flat["raw_high"] = record["raw"]["interval"]
    flat["adjusted_low"], flat["adjusted_high"] = flat.pop("adjusted_interval") or (None, None)
    for key in "ab":
        side = record[key]
        flat |= {key: side["name"], f"{key}_n": side["n"], f"{key}_mean": side["mean"]}
        flat |= {f"{key}_{each}": side[each] for each in _FLAT_NAMES}
        for number, example in enumerate(side.get("examples", []), start=1):
            flat[f"{key}_example_{number}"] = example["text"]
    return flat


def _written(contrast: Contrast, note: Note) -> str:
    name = f", “{note.name}”" if note.name else ""
    return f"On {contrast.a.wording} against {contrast.b.wording}{name}. {note.note}".strip()
