"""The results that list texts: a search's hits, codes, suggestions, similar texts and scored texts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import starmap
from pathlib import Path
from typing import IO, Literal

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.explain import Verdict
from polite_tui.analysis.classify.scorer import Scored
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.cues.signature import Collocate
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.progress import report_progress
from polite_tui.analysis.reading.own_tables import CODE_COLUMNS, HIT_COLUMNS, TEXT_COPY, added_columns
from polite_tui.analysis.reading.texts_to_score import TextRow, TextsToScore
from polite_tui.build.steps import Steps
from polite_tui.codes.book import Agreement, Given, Item
from polite_tui.export.findings import ContrastReport
from polite_tui.export.formats import Exportable, Worksheet, beside, spreadsheet
from polite_tui.present.columns import VERDICT, Record, contrast_record
from polite_tui.present.contrast_wording import Units
from polite_tui.present.records import classification_record, sample_record, to_json
from polite_tui.present.tables import Cell, Table
from polite_tui.present.wording import checked_briefly, code_counts
from polite_tui.questions.coder import Suggestion
from polite_tui.questions.coding import Ranking, coded_so, touches
from polite_tui.questions.queries import LeafCount, collocates_of, forms_found
from polite_tui.questions.search import Search

_HITS_BETWEEN_REPORTS = 1000
LeafCounts = tuple[list[LeafCount], list[LeafCount]]
ScoredRows = Iterable[tuple[Scored, TextRow]]
ScoresFormat = Literal["text", "csv", "tsv", "jsonl", "xlsx"]
_FORMATS: dict[str, ScoresFormat] = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".jsonl": "jsonl",
    ".json": "jsonl",
    ".xlsx": "xlsx",
}


@dataclass(frozen=True)
class SearchReport(Exportable):
    JSON_INDENT = None

    search: Search
    hits: Uses
    """They are listed in this order."""
    leaf_counts: LeafCounts | None = None

    def sheets(self) -> list[Worksheet]:
        return [self._flat_rows()]

    def record(self) -> Record:
        search = self.search
        before, after = collocates_of(search.steps, search.uses)
        record = search_record(search) | {
            "before": list(map(asdict, before)),
            "after": list(map(asdict, after)),
        }
        for key, leaf_counts in zip(("clusters", "senses"), self.leaf_counts or (), strict=False):
            record[key] = [
                {"id": each.node.id, "wording": each.node.wording, "count": each.count}
                for each in leaf_counts
            ]
        if self._needs_trees:
            record |= sample_record(search.steps.sample)
        hits = [_hit_record(hit) | self._origin(index) for index, hit in enumerate(self._examples())]
        return record | {"hint": search.hint, "hits": hits}

    def about(self) -> list[tuple[str, str]]:
        """Say what stands around the hits, in lines that each have a name."""
        before, after = collocates_of(self.search.steps, self.search.uses)
        lines = [("codes", self._coded_and_suggested()), ("forms", self._forms())]
        lines += [("before", listed_collocates(before)), ("after", listed_collocates(after))]
        for name, leaf_counts in zip(("clusters", "senses"), self.leaf_counts or (), strict=False):
            lines.append((name, " · ".join(map(_leaf_count, leaf_counts))))
        return [(name, line) for name, line in lines if line]

    def tables(self) -> list[Table]:
        search, units = self.search, Units.of(self.search.steps.corpus)
        rows: list[list[Cell]] = [
            [
                str(hit.line),
                hit.label or "",
                "" if hit.score is None else units.score(hit.score),
                self.origin_of(index),
                hit.shortened(),
            ]
            for index, hit in enumerate(self._examples())
        ]
        columns = [">Line", "Label", ">Score", "Code is", "Text"]
        notes = [*(f"{name.capitalize()}: {line}" for name, line in self.about())]
        notes.append(search.steps.describe(with_model=self._needs_trees))
        hits = Table(f"{search.query}: {headline(search)}", columns, rows, notes).filled()
        if search.contrast is None:
            return [hits]
        return [ContrastReport.of(search.steps, [search.contrast], 0).table(), hits]

    def origin_of(self, index: int) -> str:
        """In a search for suggestions, say whether a hit is `coded` by the user or only `suggested`."""
        if self._is_own is None:
            return ""
        return "coded" if self._is_own[index] else "suggested"

    @property
    def _needs_trees(self) -> bool:
        return bool(self.leaf_counts) or self.search.needs_trees

    @cached_property
    def _is_own(self) -> Array | None:
        if not (checks := self.search.selections[0].checks(self.search.steps)):
            return None
        coded = (coded_so(self.search.steps, each.code, with_suggestions=False) for each in checks)
        return np.asarray(np.any([touches(self.hits, uses) for uses in coded], axis=0))

    def _origin(self, index: int) -> Record:
        return {} if self._is_own is None else {"origin": self.origin_of(index)}

    def _coded_and_suggested(self) -> str:
        if self._is_own is None:
            return ""
        suggested = " and ".join(map(checked_briefly, self.search.checks))
        return f"{self._is_own.sum():,} coded, and {(~self._is_own).sum():,} {suggested}"

    def _forms(self) -> str:
        steps = self.search.steps
        if not (forms := forms_found(steps, self.search.selections[0])):
            return ""
        return f"{code_counts(forms)} (by --language {steps.settings.language})"

    def _examples(self) -> Iterator[Example]:
        for index in range(len(self.hits)):
            if index and index % _HITS_BETWEEN_REPORTS == 0:
                report_progress("Writing the hits", index, len(self.hits))
            yield self.hits.example(index)

    def _flat_rows(self) -> Iterator[Sequence[object]]:
        turns = ["previous_turn", "next_turn"] if self.hits.corpus.conversations else []
        origin = [] if self._is_own is None else ["origin"]
        yield beside([*HIT_COLUMNS, *turns, *origin], self.hits.corpus.columns)
        for index, hit in enumerate(self._examples()):
            parts = hit.text[: hit.start], hit.text[hit.start : hit.end], hit.text[hit.end :]
            yield [
                hit.line,
                *parts,
                hit.text,
                hit.start,
                hit.end,
                hit.label,
                hit.score,
                *(getattr(hit, name) for name in turns),
                *self._origin(index).values(),
                *hit.columns.values(),
            ]


def _hit_record(hit: Example) -> Record:
    shown = hit.shortened()
    return vars(shown) | ({"offset": hit.start - shown.start} if shown.text != hit.text else {})


def search_record(search: Search) -> Record:
    return {
        "query": search.query,
        "against": search.against,
        "n": search.n,
        "mean": search.mean,
        "shares": search.shares,
        "contrast": search.contrast and contrast_record(search.contrast),
    }


def headline(search: Search) -> str:
    """Write a line such as `104 of 4,338 requests · mean −0.42 · 14% polite`."""
    corpus = search.steps.corpus
    size = f"{search.n:,} of {len(search.steps.design.pools):,} {search.steps.unit_noun}"
    if search.needs_trees and not search.steps.sample.is_whole:
        size = f"{search.n:,} in {search.steps.sample}"
    return " · ".join(filter(None, [size, Units.of(corpus).outcomes(search)]))


def listed_collocates(found: Sequence[Collocate]) -> str:
    return " · ".join(f"{each.word} {each.count} (×{_ratio(each.ratio)})" for each in found)


def _ratio(ratio: float) -> str:
    return f"{ratio:.1f}" if ratio < 10 else f"{ratio:.0f}"


def _leaf_count(leaf_count: LeafCount) -> str:
    """A sense that has only a snippet for a name goes by its letter."""
    node = leaf_count.node
    return (
        f"{node.name} “{node.wording}” {leaf_count.count}"
        if node.query
        else f"{node.name} {leaf_count.count}"
    )


@dataclass(frozen=True)
class Listing(Exportable):
    """A listing is flat records that each have a text. It shows no label, so it can go to a second coder."""

    title: str
    keys: Sequence[str]
    records: list[Record]
    headings: dict[str, str]
    """People read these keys, beside the line and the text."""
    notes: list[str]

    def record(self) -> list[Record]:
        return self.records

    def sheets(self) -> list[Worksheet]:
        return [[self.keys, *([record[key] for key in self.keys] for record in self.records)]]

    def tables(self) -> list[Table]:
        rows: list[list[Cell]] = []
        for record in self.records:
            use = Example(record["text"], record.get("start") or 0, record.get("end") or 0, None, "")
            cells = (_cell(record[key]) for key in self.headings)
            rows.append([_cell(record["line"]) or "gone", *cells, use])
        return [Table(self.title, [">Line", *self.headings.values(), "Text"], rows, self.notes)]


def listed_codes(steps: Steps) -> Listing:
    book, descriptions = steps.codebook, steps.codebook.descriptions()
    found = [(_place(steps, item), given) for item, given in sorted(book.given().items())]
    gone = [
        (_span(None, each.start, each.end, each.text), Given(each.code, each.how)) for each in book.gone()
    ]
    records = [
        place | {"code": each.code, "description": descriptions.get(each.code, ""), "how": each.how}
        for place, each in (*found, *gone)
    ]
    notes = [code_counts(dict(book.counts().most_common()))]
    notes += [f"{code}: {description}" for code, description in descriptions.items() if description]
    if gone:
        notes.append(f"{len(gone):,} of these are on texts that {steps.corpus.title} no longer has.")
    if not records:
        notes.append("Press C in any list of uses to start coding, or run `codes add`.")
    title = f"Your codes in {steps.corpus.title}: {len(records):,}"
    return Listing(title, CODE_COLUMNS, records, {"code": "Code"}, list(filter(None, notes)))


def listed_suggestions(word: str, suggestions: list[Suggestion], can_guess: bool) -> Listing:
    records = [
        _span(each.use.line, each.use.start, each.use.end, each.use.text)
        | {"code": each.code, "confidence": each.confidence}
        for each in suggestions
    ]
    note = (
        "These are the product's suggestions, not your codes. Confidence is the lead over the next code."
        if can_guess
        else "Nothing is suggested until you have given two different codes to uses of this word."
    )
    headings = {"code": "Suggested", "confidence": ">Confidence"} if can_guess else {}
    title = f"Uncoded uses of {word}, the most useful to code first: {len(records):,}"
    return Listing(title, ["line", "start", "end", "text", "code", "confidence"], records, headings, [note])


def listed_disagreements(steps: Steps, found: Agreement) -> Listing:
    records = [
        _place(steps, item) | {"code": ours, "other_code": theirs}
        for item, ours, theirs in found.disagreements
    ]
    kappa = "is undefined, since both used one code alone" if found.kappa is None else f"{found.kappa:.2f}"
    title = f"{found.n:,} items coded by both: {found.agreement:.0%} agreement, Cohen's κ {kappa}"
    keys = ["line", "start", "end", "text", "code", "other_code"]
    return Listing(title, keys, records, {"code": "Yours", "other_code": "Theirs"}, [])


def listed_likeness(ranking: Ranking) -> Listing:
    lines = ranking.uses.corpus.lines[ranking.uses.rows].tolist()
    records: list[Record] = [
        {"line": line, "text": text, "similarity": similarity}
        for line, text, similarity in zip(lines, ranking.uses.texts, ranking.similarity.tolist(), strict=True)
    ]
    title = f"Texts like {', '.join(f'“{each}”' for each in ranking.examples)}"
    keys = ["line", "text", "similarity"]
    return Listing(
        title, keys, records, {"similarity": ">Likeness"}, [ranking.steps.describe(with_model=True)]
    )


def _place(steps: Steps, item: Item) -> Record:
    rows = steps.as_read
    return _span(int(rows.lines[item.row]), item.start, item.end, rows.texts[item.row])


def _span(line: int | None, start: int, end: int, text: str) -> Record:
    return {"line": line, "start": start if end else None, "end": end or None, "text": text}


def _cell(value: object) -> str:
    return f"{value:.2f}" if isinstance(value, float) else "" if value is None else str(value)


def scores_format_of(path: Path) -> ScoresFormat:
    if path.suffix.lower() not in _FORMATS:
        raise PoliteError(
            f"Scores cannot be written to {path.name}. Name a .csv, .tsv, .xlsx or .jsonl file."
        )
    return _FORMATS[path.suffix.lower()]


class ScoreLines:
    def __init__(
        self, source: TextsToScore, labels: Sequence[str], format: ScoresFormat, is_stripped: bool
    ) -> None:
        self._source, self._labels, self._format = source, labels, format
        self.added = added_columns(source.columns, None if is_stripped else source.text_column, labels)

    def rows(self, results: ScoredRows) -> Iterator[list[object]]:
        """The headings come first."""
        yield [*self._source.columns, *self.added.values()]
        for result, row in results:
            yield [*row.cells.values(), *map(_cells(result).get, self.added)]

    def lines(self, results: ScoredRows) -> Iterator[str]:
        if self._format == "jsonl":
            return starmap(self._json, results)
        return (spreadsheet([row], self._format, keep_lines=True) for row in self.rows(results))

    def save(self, results: ScoredRows, file: IO[bytes]) -> None:
        if self._format == "xlsx":
            from polite_tui.export.workbook import write_workbook

            write_workbook(file, self.rows(results))
        else:
            file.writelines(line.encode() for line in self.lines(results))

    def _json(self, result: Scored, row: TextRow) -> str:
        record = classification_record(result) | {
            "text": row.cells[self._source.text_column],
            "score": VERDICT["score"].value(result),
            "labels": self._labels,
            "sentences": list(map(vars, result.sentences)),
            "columns": self._source.other_cells(row),
        }
        return to_json(record) + "\n"


def verdict_cells(verdict: Verdict) -> Record:
    """A text without words has no figures."""
    flat = VERDICT.flat(verdict) if verdict.label else {}
    return {key: round(value, 4) if isinstance(value, float) else value for key, value in flat.items()}


def _cells(result: Scored) -> dict[str, object]:
    always: dict[str, object] = {
        TEXT_COPY: result.scored_text,
        "unusual": result.unusual,
        "scorer": result.scorer,
    }
    if result.label is None:
        return always
    lowest = result.lowest
    return (
        always
        | verdict_cells(result)
        | {
            "unsure": "yes" if result.unsure else "no",
            "lowest_score": lowest and round(lowest.score, 4),
            "lowest_sentence": lowest and lowest.text,
        }
    )
