"""Clusters, senses and contrasts with their examples and notes, after the paper's Tables 2 and 3."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, get_args

from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.settings import TreeKind, require_at_least, require_choice
from polite_tui.export.contrasts import ContrastReport
from polite_tui.export.searches import search_record
from polite_tui.export.writers.formats import Format, render_tables
from polite_tui.export.writers.spreadsheet import SEPARATORS, beside, spreadsheet
from polite_tui.present import wording
from polite_tui.present.records import (
    Record,
    cluster_record,
    contrast_record,
    note_record,
    to_json,
    unplaced_record,
)
from polite_tui.present.summaries import notes_table
from polite_tui.present.tables import Cell, Table
from polite_tui.study.contrasts import Contrast
from polite_tui.study.corpora import BuiltCorpus
from polite_tui.study.findings import Findings
from polite_tui.study.nodes import Node
from polite_tui.study.search import Search
from polite_tui.study.trees import Branch
from polite_tui.userdata.notebook import Note
from polite_tui.userdata.placing import CorpusNotes, PlacedNote, Subject, branch_of

_TSV_FIGURES = ("word", "n", "label", "purity", "held_out_n", "held_out_accuracy", "q", "verdict")
_TSV_COLUMNS = (
    *("id", *_TSV_FIGURES, "held_out_low", "held_out_high", "split_gain", "split_chance_gain", "split_p"),
    *("signature", "name", "note", "kind", "text", "start", "end", "text_label", "text_split", "about"),
    *("lean", "exception", "overlap", "wording", "split_effect", "split_q", "line"),
)
_KEY = (
    "n and the share count training uses. Held out: the dev and test texts in the cluster that have the "
    "label it leans to, with a 95% Wilson interval; q is corrected by Benjamini–Hochberg."
)
_SENSE_KEY = "Senses are found without the labels. n and the share count all their labelled uses."
_MOST_WORDS_IN_TITLE = 6


@dataclass(frozen=True)
class SubjectsReport:
    built: BuiltCorpus
    subjects: Sequence[Subject]
    notes: CorpusNotes
    examples: int = 3
    mistakes: bool = False
    """Also list the held-out texts that each cluster gets wrong."""

    def render(self, format: Format) -> str:
        require_choice("format", format, get_args(Format))
        require_at_least("examples", self.examples, 1)
        contrasts, queries = self._contrasts(), self._query_contrasts()
        if format == "json":
            content = {"about": self.built.describe(), "clusters": list(map(self._record, self._in_trees()))}
            asked = {"contrasts": contrasts.records() + queries.records(), "queries": self._query_records()}
            return to_json(content | asked, indent=2) + "\n"
        if format not in SEPARATORS:
            return render_tables(self.tables(), format)
        blocks = []
        if self._in_trees() or not self.subjects:
            blocks.append(spreadsheet(self._flat_rows(), format))
        if len(self._in_trees()) < len(self.subjects):
            blocks += [report.render(format) for report in (contrasts, queries) if report.contrasts]
        if untested := self._untested_queries():
            blocks.append(render_tables([untested], format))
        return "\n".join(blocks)

    def tables(self) -> list[Table]:
        tables = [self.examples_table(kind) for kind in get_args(TreeKind) if self._without_contrast(kind)]
        tables += [
            report.table() for report in (self._contrasts(), self._query_contrasts()) if report.contrasts
        ]
        if untested := self._untested_queries():
            tables.append(untested)
        tables = tables or [self.examples_table("gain")]
        if self.mistakes:
            tables.append(self.mistakes_table())
        if moved := [placed for placed in self._all_notes() if placed.overlap < 1 or _has_no_row(placed)]:
            tables.append(notes_table("Notes whose uses are not exactly a node's", moved, self.examples))
        return tables

    def examples_table(self, kind: TreeKind = "gain") -> Table:
        branches = self._without_contrast(kind)
        words = list(dict.fromkeys(branch.node.word for branch in branches))
        listed = ", ".join(words) if 0 < len(words) <= _MOST_WORDS_IN_TITLE else f"{len(words)} words"
        about = [line for branch in branches if (line := self._about(branch))]
        title, key = ("Clusters", _KEY) if kind == "gain" else ("Senses", _SENSE_KEY)
        rows = self._rows(branches, kind, mistakes=False)
        return Table(f"{title} of {listed}", self._columns(kind), rows, [*about, key, self.built.describe()])

    def mistakes_table(self) -> Table:
        rows = self._rows(self._branches("gain") + self._branches("senses"), "gain", mistakes=True)
        return Table("Held-out texts that the clusters get wrong", self._columns("gain"), rows)

    def _branches(self, kind: TreeKind) -> list[Branch]:
        """Each once, though several notes may stand on it."""
        branches = filter(None, map(branch_of, self.subjects))
        return list({branch.address: branch for branch in branches if branch.node.kind == kind}.values())

    def _without_contrast(self, kind: TreeKind) -> list[Branch]:
        """A split that has a contrast stands in the table of contrasts instead."""
        return [branch for branch in self._branches(kind) if branch.node.contrast is None]

    def _in_trees(self) -> list[Branch | PlacedNote]:
        """The subjects that are no contrast or search, nor a note on one."""
        others = (subject for subject in self.subjects if isinstance(subject, Branch | PlacedNote))
        return [each for each in others if isinstance(each, Branch) or not (each.contrast or each.search)]

    def _contrasts(self) -> ContrastReport:
        """Those asked for, and the splits that made the senses."""
        found = [subject for subject in self.subjects if isinstance(subject, Contrast)]
        found += [each.contrast for each in self.subjects if isinstance(each, PlacedNote) and each.contrast]
        for branch in self._branches("senses"):
            split = branch.node if branch.node.children else branch.tree.parent(branch.node)
            if split and split.contrast:
                found.append(split.contrast)
        notes = {contrast: self.notes.note_on(contrast) for contrast in found}
        return replace(
            ContrastReport.of_findings(Findings(self.built), list(notes), self.examples), notes=notes
        )

    def _searches(self) -> dict[Search, Note]:
        found = (each.search if isinstance(each, PlacedNote) else each for each in self.subjects)
        return {each: self.notes.note_on(each) for each in found if isinstance(each, Search)}

    def _query_contrasts(self) -> ContrastReport:
        notes = {search.contrast: note for search, note in self._searches().items() if search.contrast}
        return replace(ContrastReport.of_queries(self.built, list(notes), self.examples), notes=notes)

    def _query_records(self) -> list[Record]:
        return [
            search_record(search)
            | {
                "name": note.name,
                "note": note.note,
                "examples": list(map(asdict, search.uses.examples(self.examples))),
            }
            for search, note in self._searches().items()
        ]

    def _untested_queries(self) -> Table | None:
        rows: list[list[Cell]] = []
        for search, note in self._searches().items():
            if search.contrast is None:
                cells = [search.title, str(search.n), note.name, note.note]
                examples: Sequence[Cell] = search.uses.examples(self.examples)
                for example in examples or [""]:
                    rows.append([*cells, example])
                    cells = [""] * len(cells)
        columns = ["Query", ">Texts", "Name", "Note", "Example"]
        return Table("Queries without a test", columns, rows, [self.built.describe()]) if rows else None

    def _notes_of(self, subject: Subject) -> list[PlacedNote]:
        return [subject] if isinstance(subject, PlacedNote) else self.notes.on(subject)

    def _all_notes(self) -> list[PlacedNote]:
        found = (placed for subject in self.subjects for placed in self._notes_of(subject))
        return list({placed.id: placed for placed in found}.values())

    def _columns(self, kind: TreeKind) -> list[str]:
        names = self.built.corpus.labels.names
        share = f">% {names[1]}" if len(names) == 2 else "Share"
        if kind == "senses":
            return ["Sense", ">n", share, "Wording", "Example", "Label"]
        return ["Cluster", ">n", share, "Held out", "q", "Example", "Label"]

    def _rows(self, branches: list[Branch], layout: TreeKind, mistakes: bool) -> list[list[Cell]]:
        rows: list[list[Cell]] = []
        for branch in branches:
            figures = _figures(branch.node, layout)
            for example in branch.tree.examples(branch.node, self.examples, mistakes=mistakes):
                label = example.label or ""
                if not mistakes and _is_exception(example, branch.node):
                    label += " (exception)"
                rows.append([*figures, example, label])
                figures = [""] * len(figures)
        return rows

    def _about(self, branch: Branch) -> str | None:
        tree, node = branch.tree, branch.node
        parts = []
        if signature := tree.signature(node):
            parts.append(f"Signature: {wording.traits(signature)}.")
        if node.counts and node.children:
            parts.append(f"It splits with {wording.split_test(node)}.")
        elif node.counts and (parent := tree.parent(node)):
            parts.append(f"Its split: {wording.split_test(parent)}.")
        firm = [placed.note for placed in self.notes.on(branch) if not placed.is_weak]
        parts += [f"Note: {note.note}" for note in firm if note.note]
        names = "".join(f", “{note.name}”" for note in firm if note.name)
        if not (parts or names):
            return None
        noun = "Cluster" if node.kind == "gain" else "Sense"
        return " ".join([f"{noun} {node.name}{names}.", *parts])

    def _record(self, subject: Branch | PlacedNote) -> Record:
        note = self.notes.note_on(subject)
        notes = [note_record(placed, self.examples) for placed in self._notes_of(subject)]
        written = {"name": note.name, "note": note.note, "notes": notes}
        branch = branch_of(subject)
        if branch is None:
            unplaced: Record = unplaced_record(note.word) | written | {"split": None, "examples": []}
            return unplaced | {"mistakes": []} if self.mistakes else unplaced
        tree, node = branch.tree, branch.node
        record = cluster_record(branch) | written | {"split": _split_record(tree.parent(node))}
        record["examples"] = [
            asdict(example) | {"exception": _is_exception(example, node)}
            for example in tree.examples(node, self.examples)
        ]
        if self.mistakes:
            record["mistakes"] = list(map(asdict, tree.examples(node, self.examples, mistakes=True)))
        return record

    def _flat_rows(self) -> Iterator[Sequence[object]]:
        """A row for each example, with its cluster's figures repeated, as statistics packages like it."""
        others = list(self.built.corpus.columns)
        yield beside(_TSV_COLUMNS, others)
        about = self.built.describe()
        for subject in self._in_trees():
            record = self._record(subject)
            figures = _flat_figures(record, branch_of(subject)) | {"about": about}
            own = self.notes.own(subject)
            figures["overlap"] = own.overlap if own else None
            rows = [figures | _flat_use("example", use) for use in record["examples"]]
            rows += [figures | _flat_use("mistake", use) for use in record.get("mistakes", [])]
            for note in record["notes"]:
                if note["overlap"] < 1 or note["node"] is None:
                    written = {key: note[key] for key in ("name", "note", "overlap")}
                    rows += [figures | written | _flat_use("noted", use) for use in note["sentences"]]
            for row in rows or [figures]:
                cells: Any = row.get("columns", {})
                yield [*map(row.get, _TSV_COLUMNS), *map(cells.get, others)]


def _has_no_row(placed: PlacedNote) -> bool:
    return not (placed.branch or placed.contrast or placed.search)


def _figures(node: Node, layout: TreeKind) -> list[str]:
    """The cells before the example. Only a cluster has held-out evidence."""
    if len(node.counts) == 2:
        share = wording.percent(wording.quoted_share(node.counts)[1])
    else:
        share = wording.share(node.counts)
    if layout == "senses":
        return [node.name, str(node.n), share if node.n else "–", node.wording or "–"]
    held_out = q = "–"
    if evidence := node.evidence:
        if evidence.n:
            held_out = f"{wording.record(evidence)} ({wording.interval(evidence.interval)})"
        q = (
            evidence.verdict
            if evidence.q is None
            else f"{wording.probability(evidence.q)} {evidence.verdict}"
        )
    return [node.name, str(node.n), share, held_out, q]


def _is_exception(example: Example, node: Node) -> bool:
    return node.lean is not None and example.label not in (None, node.lean)


def _split_record(parent: Node | None) -> Record | None:
    if parent is None:
        return None
    record = {"gain": parent.gain, "chance_gain": parent.chance_gain, "p": parent.p_value}
    return record | contrast_record(parent.contrast) if parent.contrast else record


def _flat_figures(record: Record, branch: Branch | None) -> Record:
    figures = {key: record.get(key) for key in (*_TSV_FIGURES, "name", "note", "lean", "wording")}
    figures["held_out_low"], figures["held_out_high"] = record.get("held_out_interval") or (None, None)
    figures |= {f"split_{key}": value for key, value in (record["split"] or {}).items()}
    if branch:
        figures["id"] = branch.node.id or branch.node.name
        figures["signature"] = wording.traits(branch.tree.signature(branch.node))
    return figures


def _flat_use(kind: str, use: Record) -> Record:
    cells = {key: use.get(key) for key in ("text", "start", "end", "exception", "line", "columns")}
    return cells | {"kind": kind, "text_label": use["label"], "text_split": use["split"]}
