"""Clusters with their examples, evidence and notes, in the manner of the paper's Tables 2 and 3."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Literal, get_args

from polite_tui.analysis.files import writing
from polite_tui.analysis.settings import require_at_least, require_choice
from polite_tui.export import wording
from polite_tui.export.latex import to_latex
from polite_tui.export.markdown import to_markdown
from polite_tui.export.records import Record, cluster_record, to_json
from polite_tui.export.spreadsheet import spreadsheet_row
from polite_tui.export.tables import Cell, Table
from polite_tui.workspace.notebook import Notebook
from polite_tui.workspace.trees import Cluster, Example
from polite_tui.workspace.workspace import Workspace

Format = Literal["md", "latex", "tsv", "json"]
SUFFIXES: dict[Format, str] = {"md": ".md", "latex": ".tex", "tsv": ".tsv", "json": ".json"}
_TSV_FIGURES = ("word", "n", "label", "purity", "held_out_n", "held_out_accuracy", "q", "verdict")
_KEY = (
    "n and the share count training uses. Held out: the dev and test texts in the cluster that have its "
    "label, with a 95% Wilson interval; q is corrected by Benjamini–Hochberg."
)


def format_of(path: Path | None) -> Format:
    return next((name for name, suffix in SUFFIXES.items() if path and path.suffix.lower() == suffix), "md")


def save_text(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text.encode())


def render_tables(tables: Sequence[Table], format: Format) -> str:
    if format == "tsv":
        return "\n".join("".join(spreadsheet_row(row, "\t") for row in table.plain_rows) for table in tables)
    if format == "json":
        records = [{"title": table.title, "rows": table.plain_rows, "notes": table.notes} for table in tables]
        return to_json(records, indent=2) + "\n"
    return (to_markdown if format == "md" else to_latex)(tables)


@dataclass(frozen=True)
class Report:
    workspace: Workspace
    clusters: Sequence[Cluster]
    notebook: Notebook
    examples: int = 3
    mistakes: bool = False
    """Also list the held-out texts that each cluster gets wrong."""

    def render(self, format: Format) -> str:
        require_choice("format", format, get_args(Format))
        require_at_least("examples", self.examples, 1)
        if format == "json":
            clusters = [self._record(cluster) for cluster in self.clusters]
            return to_json({"about": self.workspace.describe(), "clusters": clusters}, indent=2) + "\n"
        if format == "tsv":
            return "".join(spreadsheet_row(row, "\t") for row in self._flat_rows())
        return render_tables(self.tables(), format)

    def tables(self) -> list[Table]:
        words = list(dict.fromkeys(cluster.node.word for cluster in self.clusters))
        title = f"Clusters of {', '.join(words) if 0 < len(words) <= 6 else f'{len(words)} words'}"
        about = [line for cluster in self.clusters if (line := self._about(cluster))]
        tables = [self._table(title, [*about, _KEY, self.workspace.describe()], mistakes=False)]
        if self.mistakes:
            tables.append(self._table("Held-out texts that the clusters get wrong", [], mistakes=True))
        return tables

    def _table(self, title: str, notes: list[str], mistakes: bool) -> Table:
        names = self.workspace.corpus.labels.names
        rows: list[list[Cell]] = []
        for cluster in self.clusters:
            node, evidence = cluster.node, cluster.node.evidence
            share = (
                wording.percent(wording.lean(node.counts)[1])
                if len(names) == 2
                else wording.share(node.counts)
            )
            examples = cluster.tree.examples(node, self.examples, mistakes=mistakes)
            if evidence is None:
                tested = [f"IG {node.gain:.2f}", f"p {wording.probability(node.p_value)}"]
            else:
                record = f"{wording.record(evidence)} ({wording.interval(evidence.interval)})"
                tested = [
                    record if evidence.n else "–",
                    f"{wording.probability(evidence.q)} {evidence.verdict}",
                ]
            figures = [node.name, str(node.n), share, tested[0], tested[1].removeprefix("– ")]
            for first, example in zip_longest([figures][: len(examples)], examples):
                rows.append([*(first or [""] * len(figures)), example, example.label])
        share_column = f">% {names[1]}" if len(names) == 2 else "Share"
        return Table(title, ["Cluster", ">n", share_column, "Held out", "q", "Example", "Label"], rows, notes)

    def _about(self, cluster: Cluster) -> str | None:
        tree, node, note = cluster.tree, cluster.node, self.notebook[cluster]
        parts = []
        if signature := tree.signature(node):
            parts.append(f"Signature: {wording.traits(signature)}.")
        if parent := tree.parent(node):
            parts.append(f"Its split: {wording.split_test(parent)}.")
        if note.note:
            parts.append(f"Note: {note.note}")
        name = f", “{note.name}”" if note.name else ""
        return f"Cluster {node.name}{name}. {' '.join(parts)}".strip() if parts or name else None

    def _record(self, cluster: Cluster) -> Record:
        note, parent = self.notebook[cluster], cluster.tree.parent(cluster.node)
        split = parent and {"gain": parent.gain, "chance_gain": parent.chance_gain, "p": parent.p_value}
        record = cluster_record(cluster) | {"name": note.name, "note": note.note, "split": split}
        return record | {kind: list(map(asdict, found)) for kind, found in self._examples(cluster).items()}

    def _examples(self, cluster: Cluster) -> dict[str, list[Example]]:
        kinds = {"examples": False, "mistakes": True} if self.mistakes else {"examples": False}
        return {
            kind: cluster.tree.examples(cluster.node, self.examples, mistakes=m) for kind, m in kinds.items()
        }

    def _flat_rows(self) -> Iterator[list[object]]:
        """A row for each example, with its cluster's figures repeated, as statistics packages like it."""
        tests = ("held_out_low", "held_out_high", "split_gain", "split_chance_gain", "split_p")
        use = ("kind", "text", "start", "end", "text_label", "text_split")
        yield ["id", *_TSV_FIGURES, *tests, "signature", "name", "note", *use, "about"]
        about = self.workspace.describe()
        for cluster in self.clusters:
            record = self._record(cluster)
            figures = [cluster.node.id or cluster.node.name, *map(record.get, _TSV_FIGURES)]
            figures += record.get("held_out_interval") or [None] * 2
            figures += record["split"].values() if record["split"] else [None] * 3
            figures += [wording.traits(cluster.tree.signature(cluster.node)), record["name"], record["note"]]
            for kind in ("example", "mistake"):
                for example in record.get(f"{kind}s", []):
                    yield [*figures, kind, *example.values(), about]
