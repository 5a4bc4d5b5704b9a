"""Contrasts, coordination and overviews: tables for people, and rows for a statistics package."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import zip_longest
from typing import Self

from polite_tui.analysis.classify.explain import Classification
from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.errors import PoliteError
from polite_tui.build.steps import Steps
from polite_tui.export.formats import Exportable, Worksheet, beside
from polite_tui.present import contrast_wording, wording
from polite_tui.present.columns import (
    CONTRAST,
    COORDINATION,
    GROUP,
    IN_GROUP,
    NODE,
    OVERVIEW_ROW,
    VERDICT,
    Record,
    as_sentences,
    contrast_record,
    flat_contrast,
)
from polite_tui.present.contrast_wording import Units, side_name
from polite_tui.present.records import sample_record
from polite_tui.present.summaries import cautions
from polite_tui.present.tables import Cell, Table, beside_first
from polite_tui.present.wording import checked_in_full
from polite_tui.questions.contrasts import Contrast, InGroup
from polite_tui.questions.coordination import FEWEST_REPLIES, Coordination
from polite_tui.questions.findings import Findings
from polite_tui.questions.groups import Group, Groups
from polite_tui.questions.overview import Overview, OverviewRow
from polite_tui.questions.search import Search, sides_of
from polite_tui.questions.trees import Node
from polite_tui.userdata.notebook import Note

_DECODING = "A capital and “…” mark a sentence's opening."


@dataclass(frozen=True)
class ContrastReport(Exportable):
    steps: Steps
    contrasts: Sequence[Contrast]
    caption: str
    remarks: Sequence[str]
    examples: int = 1
    """Each side is shown with this many sentences."""
    notes: Mapping[Contrast, Note] = field(default_factory=dict)
    with_model: bool = False
    """The caption counts senses, so the foot names the model even if no row needs it."""

    @classmethod
    def of_findings(
        cls, findings: Findings, contrasts: Sequence[Contrast], examples: int = 1, reason: str = ""
    ) -> Self:
        """`reason` says why some confirmed contrasts may be left out."""
        remarks = [f"{method(findings.steps, 'all candidates of its kind')} {_DECODING}"]
        if message := contrast_wording.why_nothing(findings) or left_out(findings, contrasts, reason):
            remarks.insert(0, message)
        caption = contrast_wording.caption(findings)
        return cls(
            findings.steps, contrasts, caption, remarks, examples, with_model="sense" in findings.tested
        )

    @classmethod
    def of(cls, steps: Steps, contrasts: Sequence[Contrast], examples: int = 1) -> Self:
        """The contrasts must have one `family_of`, and there must be at least one."""
        first, tested_on = contrasts[0], wording.tested_on(steps)
        if first.q is None:
            caption, corrected_over = f"{tested_on}: queries, each a single test", None
        elif first.a.selection.CHOOSES_OTHER_SIDE:
            has_senses = any(each.kind == "sense" for each in contrasts)
            return cls.of_findings(Findings(steps, None if has_senses else "phrase"), contrasts, examples)
        else:
            caption = (
                f"Differences in rates, in points, in {steps.corpus.title}" if first.rate_of else tested_on
            )
            corrected_over = "all the contrasts that were tested beside it"
        return cls(steps, contrasts, caption, [method(steps, corrected_over)], examples)

    def tables(self) -> list[Table]:
        return [self.table()]

    def sheets(self) -> list[Worksheet]:
        about = f"{self.caption}. {wording.about_design(self.steps)} {self._source}"
        flats = []
        for contrast in self.contrasts:
            flat, note = flat_contrast(contrast), self.notes.get(contrast)
            for side, examples in zip("ab", self._examples(contrast), strict=True):
                texts = zip_longest(range(self.examples), (each.text for each in examples))
                flat |= {f"{side}_example_{number + 1}": text for number, text in texts}
            flats.append(flat | {"name": note and note.name, "note": note and note.note, "about": about})
        return [CONTRAST.sheet(flats)]

    def record(self) -> object:
        return self.records()

    def records(self) -> list[Record]:
        return list(map(self._record, self.contrasts))

    def table(self) -> Table:
        """Each contrast has a row. With examples, each of its sides has a row for each."""
        steps, contrasts, units = self.steps, self.contrasts, Units.of(self.steps.corpus)
        cross = next((each.cross_corpus for each in contrasts if each.cross_corpus), None)
        are_rates, counted = any(each.strategy for each in contrasts), f">{steps.design.unit.capitalize()}s"
        is_shown = {
            "strategy": are_rates,
            "label": len(steps.corpus.labels) > 2,
            **dict.fromkeys(("effect", "interval", "raw.effect"), True),
            "beyond": not are_rates,
            "p" if any(each.q is None for each in contrasts) else "q": True,
            "there": cross,
            "caveats": True,
        }
        keys = {key: f">In {cross}" if key == "there" else None for key in is_shown if is_shown[key]}
        notes = [
            *(_written(contrast, note) for contrast, note in self.notes.items() if note.name or note.note),
            cross and contrast_wording.replicated(contrasts, cross),
            *self._gaps(),
            *self.remarks,
            *cautions(steps.corpus),
            self._source,
        ]
        if not self.examples:
            keys = {"word": None, "a.wording": None, "b.wording": None, "sizes": counted} | keys
            return CONTRAST.table(self.caption, keys, contrasts, units, notes).filled()
        figures = CONTRAST.table(self.caption, keys, contrasts, units, notes)
        rows = [
            row for each in zip(contrasts, figures.rows, strict=True) for row in self._sides(*each, units)
        ]
        columns = ["Word", "Wording", counted, ">Mean", *figures.columns, "Example"]
        return replace(figures, columns=columns, rows=rows).filled()

    @property
    def _source(self) -> str:
        return self.steps.describe(with_model=self.with_model or any(map(self._needs_trees, self.contrasts)))

    def _needs_trees(self, contrast: Contrast) -> bool:
        return any(each.needs_trees(self.steps) for each in contrast.selections)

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
            lines.append("A row has no Beyond if the other words alone tell its sides apart.")
        return lines

    def _sides(self, contrast: Contrast, figures: list[Cell], units: Units) -> list[list[Cell]]:
        (a, b), (ours, theirs) = (contrast.a, contrast.b), self._examples(contrast)
        first = [contrast.word or "", side_name(a), str(a.n), units.mean(contrast, a.mean), *figures]
        second = ["", f"against {side_name(b)}", str(b.n), units.mean(contrast, b.mean), *[""] * len(figures)]
        return beside_first(first, ours) + beside_first(second, theirs)

    def _examples(self, contrast: Contrast) -> list[list[Example]]:
        if not self.examples:
            return [[], []]
        return [uses.examples(self.examples) for uses in sides_of(self.steps, contrast)]

    def _record(self, contrast: Contrast) -> Record:
        record: Record = contrast_record(contrast)
        record |= {"texts": self.steps.design.units, "candidates": contrast.candidates}
        if self._needs_trees(contrast):
            record |= sample_record(self.steps.sample)
        if self.examples:
            for side, examples in zip("ab", self._examples(contrast), strict=True):
                record[side]["examples"] = list(map(asdict, examples))
        if note := self.notes.get(contrast):
            record |= {"name": note.name, "note": note.note}
        return record


class OneContrast(ContrastReport):
    """Its JSON is the contrast itself, and no list."""

    def record(self) -> object:
        return self.records()[0]

    def tables(self) -> list[Table]:
        (whole,) = self.contrasts
        if not whole.by_column:
            return [self.table()]
        keys = dict.fromkeys(("value", "n", "rate", "effect", "interval", "p")) | {"value": whole.by_column}
        title = f"Within each {whole.by_column}: {contrast_wording.differing(whole.p_differs)}"
        note = "Each group is tested on its own. A dash means that it has too little on one side."
        return [self.table(), IN_GROUP.table(title, keys, whole.by, Units.of(self.steps.corpus), [note])]

    def sheets(self) -> list[Worksheet]:
        """With groups, each has a row, which repeats the figures of the whole."""
        (whole,) = self.contrasts
        beside_each = {f"whole_{key}": value for key, value in flat_contrast(whole).items()}
        flats = [IN_GROUP.flat(each) | {"p_differs": whole.p_differs} | beside_each for each in whole.by]
        return [IN_GROUP.sheet(flats)] if flats else super().sheets()


@dataclass(frozen=True)
class CoordinationReport(Exportable):
    steps: Steps
    rows: Sequence[Coordination]

    def tables(self) -> list[Table]:
        keys = dict.fromkeys(
            ("replier", "addressee", "marker", "n", "effect", "interval", "above_usual", "q")
        )
        confirmed, corpus = sum(each.confirmed for each in self.rows), self.steps.corpus
        title = f"Coordination in {corpus.title}: {confirmed} confirmed among {len(self.rows)}"
        notes = [
            as_sentences(COORDINATION.key("effect", "above_usual", "q")),
            f"“all” is the mean of a pair's markers. A pair with under {FEWEST_REPLIES} replies is left out, "
            "and so is a marker that is too rare or too common to test.",
            self.steps.describe(with_model=False),
        ]
        return [COORDINATION.table(title, keys, self.rows, Units.of(corpus), notes)]

    def sheets(self) -> list[Worksheet]:
        return [COORDINATION.sheet(list(map(COORDINATION.flat, self.rows)))]

    def record(self) -> list[Record]:
        return list(map(COORDINATION.record, self.rows))


def method(steps: Steps, corrected_over: str | None) -> str:
    key = as_sentences(
        CONTRAST.key("effect", "interval", "raw.effect", "adjusted", "q" if corrected_over else "p")
    )
    correction = f" The correction is Benjamini–Hochberg's, over {corrected_over}." if corrected_over else ""
    return f"{wording.about_design(steps)} {key}{correction}"


def left_out(findings: Findings, listed: Sequence[Contrast], reason: str) -> str | None:
    hidden = findings.confirmed - sum(each.confirmed for each in listed)
    return f"Confirmed, but not in this table: {hidden:,}.{reason}" if hidden else None


def family_of(contrast: Contrast) -> tuple[bool, bool, bool]:
    """Contrasts can share a table if they were tested in the same way, and measure the same thing."""
    return not contrast.a.selection.CHOOSES_OTHER_SIDE, contrast.q is None, contrast.rate_of is not None


def _written(contrast: Contrast, note: Note) -> str:
    name = f", “{note.name}”" if note.name else ""
    return f"On {contrast.a.wording} against {contrast.b.wording}{name}. {note.note}".strip()


@dataclass(frozen=True)
class OverviewReport(Exportable):
    overview: Overview

    def tables(self) -> list[Table]:
        steps, key = self.overview.steps, as_sentences(OVERVIEW_ROW.key("effect", "interval", "stability"))
        *others, last = map(self._table, self.overview.parts)
        last.notes.append(f"{wording.tested_on(steps)}. {contrast_wording.OVERVIEW_METHOD} {key}")
        last.notes.extend([wording.about_design(steps), *cautions(steps.corpus), self._source])
        return [*others, last]

    def sheets(self) -> list[Worksheet]:
        about = f"{wording.tested_on(self.overview.steps)}. {self._source}"
        flats = [
            OVERVIEW_ROW.flat(row) | _explained(part) | {"about": about}
            for part in self.overview.parts
            for row in part.rows
        ]
        return [OVERVIEW_ROW.sheet(flats)]

    def record(self) -> Record:
        design = self.overview.steps.design
        return _overview_record(self.overview) | {
            "by_label": {label: _overview_record(each) for label, each in self.overview.by_label.items()},
            "unit": design.unit,
            "units": design.units,
            "controls": design.held_constant,
            "grouped_by": design.grouped_by,
        }

    @property
    def _source(self) -> str:
        return self.overview.steps.describe(with_model=self.overview.has_alternatives)

    def _table(self, overview: Overview) -> Table:
        steps, keys = (
            overview.steps,
            dict.fromkeys(("wording", "n", "effect", "interval", "lean", "stability", "query")),
        )
        keys["n"] = f">{steps.design.unit.capitalize()}s"
        keys["effect"] = ">Effect, points" if steps.corpus.scores is None else None
        title, reason = contrast_wording.overview_headline(overview), contrast_wording.why_no_rows(overview)
        return OVERVIEW_ROW.table(title, keys, overview.rows, Units.of(steps.corpus), [reason])


def _overview_record(overview: Overview) -> Record:
    rows, reason = list(map(OVERVIEW_ROW.record, overview.rows)), contrast_wording.why_no_rows(overview)
    return {"label": overview.label, "rows": rows, **_explained(overview), "reason": reason}


def _explained(overview: Overview) -> Record:
    return {"explained": overview.explained, "explained_by_all_words": overview.explained_by_all_words}


def to_table(results: object) -> list[Record]:
    """Flat rows, as `pandas.DataFrame`, `polars.DataFrame` and `Dataset.from_list` take them.

    It takes an overview, a search, groups, or a list of contrasts, examples, nodes, classifications
    or rows of coordination.
    """
    if isinstance(results, Search):
        results = results.hits
    elif isinstance(results, Groups):
        results = results.groups
    elif isinstance(results, Overview):
        results = results.rows
    rows = list(map(_flat, results if isinstance(results, Iterable) else [results]))
    blank = {key: None for row in rows for key in row}
    return [blank | row for row in rows]


def _flat(result: object) -> Record:
    match result:
        case Example():
            own = {key: value for key, value in vars(result).items() if key != "columns"}
            names = beside(list(own), result.columns)
            return dict(zip(names, [*own.values(), *result.columns.values()], strict=True))
        case Contrast():
            return flat_contrast(result)
        case OverviewRow():
            return OVERVIEW_ROW.flat(result)
        case Group():
            return GROUP.flat(result)
        case InGroup():
            return IN_GROUP.flat(result)
        case Coordination():
            return COORDINATION.flat(result)
        case Node():
            return NODE.flat(result)
        case Classification():
            return VERDICT.flat(result) | {"unsure": result.unsure, "unusual": result.unusual}
    raise PoliteError(f"A {type(result).__name__} is no result of a study, so it has no table.")
