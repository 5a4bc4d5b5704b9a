"""Codes, suggestions, agreement and similar texts as tables and records."""

from collections.abc import Sequence
from dataclasses import dataclass

from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.reading.formula_guard import CODE_COLUMNS
from polite_tui.codes.agreement import Agreement
from polite_tui.codes.book import Given, Item
from polite_tui.export.writers.formats import Exportable, Sheet
from polite_tui.present.code_wording import code_counts
from polite_tui.present.records import Record
from polite_tui.present.tables import Cell, Table
from polite_tui.study.coding.coder import Suggestion
from polite_tui.study.coding.similar import Ranking
from polite_tui.study.corpora import OpenCorpus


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

    def sheets(self) -> list[Sheet]:
        return [[self.keys, *([record[key] for key in self.keys] for record in self.records)]]

    def tables(self) -> list[Table]:
        rows: list[list[Cell]] = []
        for record in self.records:
            use = Example(record["text"], record.get("start") or 0, record.get("end") or 0, None, "")
            cells = (_cell(record[key]) for key in self.headings)
            rows.append([_cell(record["line"]) or "gone", *cells, use])
        return [Table(self.title, [">Line", *self.headings.values(), "Text"], rows, self.notes)]


def listed_codes(opened: OpenCorpus) -> Listing:
    book, descriptions = opened.codes, opened.codes.descriptions()
    found = [(_place(opened, item), given) for item, given in sorted(book.given().items())]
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
        notes.append(f"{len(gone):,} of these are on texts that {opened.corpus.title} no longer has.")
    if not records:
        notes.append("Press C in any list of uses to start coding, or run `codes add`.")
    title = f"Your codes in {opened.corpus.title}: {len(records):,}"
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


def listed_disagreements(opened: OpenCorpus, found: Agreement) -> Listing:
    records = [
        _place(opened, item) | {"code": ours, "other_code": theirs}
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
    return Listing(title, keys, records, {"similarity": ">Likeness"}, [ranking.built.describe()])


def _place(opened: OpenCorpus, item: Item) -> Record:
    rows = opened.as_read
    return _span(int(rows.lines[item.row]), item.start, item.end, rows.texts[item.row])


def _span(line: int | None, start: int, end: int, text: str) -> Record:
    return {"line": line, "start": start if end else None, "end": end or None, "text": text}


def _cell(value: object) -> str:
    return f"{value:.2f}" if isinstance(value, float) else "" if value is None else str(value)
