"""Clusters, senses and contrasts with their examples and notes, after the paper's Tables 2 and 3."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from typing import get_args

from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.settings import TreeKind, require_at_least
from polite_tui.build.steps import Steps
from polite_tui.export.findings import ContrastReport, family_of
from polite_tui.export.formats import Exportable, Worksheet, beside
from polite_tui.export.texts import search_record
from polite_tui.present import wording
from polite_tui.present.columns import NODE, Record, as_sentences, contrast_record
from polite_tui.present.contrast_wording import Units
from polite_tui.present.records import cluster_record, note_record, sample_record
from polite_tui.present.summaries import notes_table
from polite_tui.present.tables import Cell, Table, beside_first
from polite_tui.questions.contrasts import Subject
from polite_tui.questions.search import search
from polite_tui.questions.trees import Branch, Node
from polite_tui.userdata.notes import CorpusNotes, PlacedNote

_KEY = f"n and the share count training uses. {as_sentences(NODE.key('held_out', 'q'))}"
_OF_EXAMPLES = (
    "name",
    "note",
    "kind",
    "text",
    "start",
    "end",
    "text_label",
    "text_split",
    "exception",
    "line",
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
    def steps(self) -> Steps:
        return self.notes.steps

    @property
    def _source(self) -> str:
        selections = (each for subject in self.subjects for each in subject.selections)
        return self.steps.describe(with_model=any(each.needs_trees(self.steps) for each in selections))

    def record(self) -> Record:
        return {
            "about": self._source,
            "clusters": list(map(self._record, self._in_trees())),
            "contrasts": [record for report in self._contrasts() for record in report.records()],
            "queries": list(map(self._query_record, self._asked())),
        } | (sample_record(self.steps.sample) if self._in_trees() else {})

    def sheets(self) -> list[Worksheet]:
        sheets: list[Worksheet] = [self._flat_rows()] if self._in_trees() or not self.subjects else []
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
        return self._table(f"{title} of {listed}", branches, kind, [*about, key, self._source])

    def mistakes_table(self) -> Table:
        branches = self._branches("gain") + self._branches("senses")
        return self._table("Held-out texts that the clusters get wrong", branches, "gain", [], mistakes=True)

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
                replace(ContrastReport.of(self.steps, list(its_notes), self.examples), notes=its_notes)
            )
        return reports

    def _query_record(self, subject: Subject) -> Record:
        found = replace(search(self.steps, subject.selections), contrast=subject.contrast)
        note, examples = self.notes.note_on(subject), list(map(asdict, found.uses.examples(self.examples)))
        return search_record(found) | {"name": note.name, "note": note.note, "examples": examples}

    def _untested(self) -> list[Table]:
        rows: list[list[Cell]] = []
        for subject in (each for each in self._asked() if each.contrast is None):
            found, note = search(self.steps, subject.selections), self.notes.note_on(subject)
            cells = [subject.title, str(found.n), note.name, note.note]
            rows += beside_first(cells, found.uses.examples(self.examples))
        columns = ["Query", ">Texts", "Name", "Note", "Example"]
        return [Table("Queries without a test", columns, rows, [self._source])] if rows else []

    def _all_notes(self) -> list[PlacedNote]:
        found = (placed for subject in self.subjects for placed in self.notes.on(subject))
        return list({placed.subject.note_id: placed for placed in found}.values())

    def _table(
        self, title: str, branches: list[Branch], layout: TreeKind, notes: list[str], mistakes: bool = False
    ) -> Table:
        corpus = self.steps.corpus
        keys = dict.fromkeys(
            ("name", "n", "share", *(("held_out", "q") if layout == "gain" else ("wording",)))
        )
        keys["name"] = None if layout == "gain" else "Sense"
        keys["share"] = f">% {corpus.labels.names[1]}" if len(corpus.labels) == 2 else None
        figures = NODE.table(title, keys, [branch.node for branch in branches], Units.of(corpus), notes)
        rows: list[list[Cell]] = []
        for branch, cells in zip(branches, figures.rows, strict=True):
            for example in branch.tree.examples(branch.node, self.examples, mistakes=mistakes):
                is_exception = not mistakes and _is_exception(example, branch.node)
                rows.append([*cells, example, (example.label or "") + " (exception)" * is_exception])
                cells = [""] * len(cells)
        return replace(figures, columns=[*figures.columns, "Example", "Label"], rows=rows)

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
            unplaced: Record = NODE.blank() | {
                "word": note.word,
                "confirmed": False,
                "reversal": None,
                "signature": [],
            }
            unplaced |= written | {"split": None, "examples": []}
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

    def _flat_rows(self) -> Worksheet:
        """Each example has a row, with its cluster's figures repeated, as statistics packages like it."""
        flats: list[Record] = []
        for subject in self._in_trees():
            record, own = self._record(subject), self.notes.own(subject)
            figures = _flat_node(subject.branch) if subject.branch else {"word": record["word"]}
            figures |= dict.fromkeys(_OF_EXAMPLES) | {"name": record["name"], "note": record["note"]}
            figures |= {"overlap": own.overlap if own else None, "about": self._source}
            rows = [figures | _flat_use("example", use) for use in record["examples"]]
            rows += [figures | _flat_use("mistake", use) for use in record.get("mistakes", [])]
            for note in record["notes"]:
                if note["overlap"] < 1 or note["node"] is None:
                    written = {key: note[key] for key in ("name", "note", "overlap")}
                    rows += [figures | written | _flat_use("noted", use) for use in note["sentences"]]
            flats += rows or [figures]
        others, theirs = list(self.steps.corpus.columns), [flat.pop("columns", {}) for flat in flats]
        headings, *ours = NODE.sheet(flats)
        yield beside(list(map(str, headings)), others)
        yield from ([*row, *map(cells.get, others)] for row, cells in zip(ours, theirs, strict=True))


def _is_exception(example: Example, node: Node) -> bool:
    return node.lean is not None and example.label not in (None, node.lean)


def _split_record(parent: Node | None) -> Record | None:
    if parent is None:
        return None
    record = {"gain": parent.gain, "chance_gain": parent.chance_gain, "p": parent.p_value}
    return record | contrast_record(parent.contrast) if parent.contrast else record


def _flat_node(branch: Branch) -> Record:
    node, split = branch.node, _split_record(branch.tree.parent(branch.node)) or {}
    flat = NODE.flat(node) | {
        "id": node.id or node.name,
        "signature": wording.traits(branch.tree.signature(node)),
    }
    return flat | {f"split_{key}": split.get(key) for key in ("gain", "chance_gain", "p", "effect", "q")}


def _flat_use(kind: str, use: Record) -> Record:
    cells = {key: use.get(key) for key in ("text", "start", "end", "exception", "line", "columns")}
    return cells | {"kind": kind, "text_label": use["label"], "text_split": use["split"]}
