"""Clusters, senses and contrasts with their examples and notes, after the paper's Tables 2 and 3."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from typing import Any, get_args

from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.settings import TreeKind, require_at_least
from polite_tui.export.contrasts import ContrastReport, family_of
from polite_tui.export.searches import search_record
from polite_tui.export.writers.formats import Exportable, Sheet
from polite_tui.export.writers.spreadsheet import beside
from polite_tui.present import wording
from polite_tui.present.records import (
    Record,
    cluster_record,
    contrast_record,
    note_record,
    sample_record,
    unplaced_record,
)
from polite_tui.present.summaries import notes_table
from polite_tui.present.tables import Cell, Table
from polite_tui.study.corpora import ScannedCorpus
from polite_tui.study.nodes import Node
from polite_tui.study.search import search
from polite_tui.study.subject import Subject
from polite_tui.study.trees import Branch
from polite_tui.userdata.corpus_notes import CorpusNotes
from polite_tui.userdata.placing import PlacedNote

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
class SubjectsReport(Exportable):
    subjects: Sequence[Subject]
    notes: CorpusNotes
    examples: int = 3
    mistakes: bool = False
    """This also lists the held-out texts that each cluster gets wrong."""

    def __post_init__(self) -> None:
        require_at_least("examples", self.examples, 1)

    @property
    def scanned(self) -> ScannedCorpus:
        return self.notes.scanned

    def record(self) -> Record:
        return {
            "about": self.scanned.describe(),
            "clusters": list(map(self._record, self._in_trees())),
            "contrasts": [record for report in self._contrasts() for record in report.record()],
            "queries": list(map(self._query_record, self._asked())),
        } | (sample_record(self.scanned.sample) if self._in_trees() else {})

    def sheets(self) -> list[Sheet]:
        sheets: list[Sheet] = [self._flat_rows()] if self._in_trees() or not self.subjects else []
        if len(self._in_trees()) < len(self.subjects):
            sheets += [sheet for report in self._contrasts() for sheet in report.sheets()]
        return sheets + [table.plain_rows for table in self._untested()]

    def tables(self) -> list[Table]:
        tables = [self.examples_table(kind) for kind in get_args(TreeKind) if self._without_contrast(kind)]
        tables += [report.table() for report in self._contrasts()] + self._untested()
        tables = tables or [self.examples_table("gain")]
        if self.mistakes:
            tables.append(self.mistakes_table())
        if moved := [placed for placed in self._all_notes() if placed.overlap < 1]:
            tables.append(notes_table("Notes whose uses are not exactly a node's", moved, self.examples))
        return tables

    def examples_table(self, kind: TreeKind = "gain") -> Table:
        branches = self._without_contrast(kind)
        words = list(dict.fromkeys(branch.node.word for branch in branches))
        listed = ", ".join(words) if 0 < len(words) <= _MOST_WORDS_IN_TITLE else f"{len(words)} words"
        about = [line for branch in branches if (line := self._about(branch))]
        title, key = ("Clusters", _KEY) if kind == "gain" else ("Senses", _SENSE_KEY)
        rows = self._rows(branches, kind, mistakes=False)
        return Table(
            f"{title} of {listed}", self._columns(kind), rows, [*about, key, self.scanned.describe()]
        )

    def mistakes_table(self) -> Table:
        rows = self._rows(self._branches("gain") + self._branches("senses"), "gain", mistakes=True)
        return Table("Held-out texts that the clusters get wrong", self._columns("gain"), rows)

    def _branches(self, kind: TreeKind) -> list[Branch]:
        """List each node once, though several notes may stand on it."""
        branches = (subject.branch for subject in self._in_trees() if subject.branch)
        return list({branch.address: branch for branch in branches if branch.node.kind == kind}.values())

    def _without_contrast(self, kind: TreeKind) -> list[Branch]:
        """A split that has a contrast stands in the table of contrasts instead."""
        return [branch for branch in self._branches(kind) if branch.node.contrast is None]

    def _in_trees(self) -> list[Subject]:
        """List the nodes, and the notes that fit nothing here."""
        return [each for each in self.subjects if not each.contrast and (each.branch or not each.selections)]

    def _asked(self) -> list[Subject]:
        """List the user's own questions, which have a single test or none."""
        outside_trees = (each for each in self.subjects if each.selections and not each.branch)
        return [each for each in outside_trees if each.contrast is None or each.contrast.q is None]

    def _contrasts(self) -> list[ContrastReport]:
        """Give a table for each family, of the contrasts asked for and the splits that made the senses."""
        notes = {each.contrast: self.notes.note_on(each) for each in self.subjects if each.contrast}
        for branch in self._branches("senses"):
            split = branch.node if branch.node.children else branch.tree.parent(branch.node)
            if split and split.contrast:
                notes.setdefault(split.contrast, self.notes.note_on(Branch(branch.tree, split).subject))
        reports = []
        for _, family in groupby(sorted(notes, key=family_of), family_of):
            its_notes = {contrast: notes[contrast] for contrast in family}
            reports.append(
                replace(ContrastReport.of(self.scanned, list(its_notes), self.examples), notes=its_notes)
            )
        return reports

    def _query_record(self, subject: Subject) -> Record:
        found = replace(search(self.scanned, subject.selections), contrast=subject.contrast)
        note, examples = self.notes.note_on(subject), list(map(asdict, found.uses.examples(self.examples)))
        return search_record(found) | {"name": note.name, "note": note.note, "examples": examples}

    def _untested(self) -> list[Table]:
        rows: list[list[Cell]] = []
        for subject in (each for each in self._asked() if each.contrast is None):
            found, note = search(self.scanned, subject.selections), self.notes.note_on(subject)
            cells = [subject.title, str(found.n), note.name, note.note]
            examples: Sequence[Cell] = found.uses.examples(self.examples)
            for example in examples or [""]:
                rows.append([*cells, example])
                cells = [""] * len(cells)
        columns = ["Query", ">Texts", "Name", "Note", "Example"]
        return [Table("Queries without a test", columns, rows, [self.scanned.describe()])] if rows else []

    def _all_notes(self) -> list[PlacedNote]:
        found = (placed for subject in self.subjects for placed in self.notes.on(subject))
        return list({placed.subject.note_id: placed for placed in found}.values())

    def _columns(self, kind: TreeKind) -> list[str]:
        names = self.scanned.corpus.labels.names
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
        firm = [placed.note for placed in self.notes.on(branch.subject) if not placed.is_weak]
        parts += [f"Note: {note.note}" for note in firm if note.note]
        names = "".join(f", “{note.name}”" for note in firm if note.name)
        if not (parts or names):
            return None
        noun = "Cluster" if node.kind == "gain" else "Sense"
        return " ".join([f"{noun} {node.name}{names}.", *parts])

    def _record(self, subject: Subject) -> Record:
        note = self.notes.note_on(subject)
        notes = [note_record(placed, self.examples) for placed in self.notes.on(subject)]
        written = {"name": note.name, "note": note.note, "notes": notes}
        branch = subject.branch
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
        """Each example has a row, with its cluster's figures repeated, as statistics packages like it."""
        others = list(self.scanned.corpus.columns)
        yield beside(_TSV_COLUMNS, others)
        about = self.scanned.describe()
        for subject in self._in_trees():
            record = self._record(subject)
            figures = _flat_figures(record, subject.branch) | {"about": about}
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


def _figures(node: Node, layout: TreeKind) -> list[str]:
    """Give the cells before the example. Only a cluster has held-out evidence."""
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
