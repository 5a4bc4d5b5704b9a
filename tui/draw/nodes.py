"""Nodes of a tree as rows of figures. Wider rows say more."""

from rich.text import Text

from polite_tui.analysis.clusters.evidence import CONFIRMED, NOT_CONFIRMED, TOO_FEW, Evidence
from polite_tui.export import wording
from polite_tui.tui.draw.palette import Palette
from polite_tui.tui.draw.text import fitted, plain, right
from polite_tui.workspace.notebook import Note
from polite_tui.workspace.trees import Cluster, Node

_SIGNS = {CONFIRMED: "✓", NOT_CONFIRMED: "✗", TOO_FEW: "·"}
_FULL_FIGURES_FROM = 92


class NodeColumns:
    """One layout for a heading and all the rows under it."""

    def __init__(self, palette: Palette, width: int, name_width: int, largest: int) -> None:
        self._palette, self._is_wide = palette, width >= _FULL_FIGURES_FROM
        self._count, self._purity = len(str(largest)) + 1, 6 + palette.mark_width
        self._test = 29 if self._is_wide else 14
        spare = width - self._count - self._purity - self._test - 1
        self._name = max(min(name_width, spare - 3), 4)
        self._bar = max(min(spare - self._name, 10 if width >= 100 else 6), 0)
        self._rest = spare - self._name - self._bar - 1

    def heading(self) -> Text:
        cells: list[str | Text] = [" " * self._name, right("n", self._count), " ", fitted("mix", self._bar)]
        cells += [right("pure", self._purity), fitted(" evidence", self._test)]
        return Text.assemble(*cells, " signature" if self._rest >= 10 else "", style="dim")

    def row(self, lead: Text, cluster: Cluster, note: Note) -> Text:
        node, palette = cluster.node, self._palette
        purity = Text.assemble(wording.percent(node.purity), " ", palette.mark(node.label))
        cells: list[str | Text] = [fitted(lead, self._name), right(str(node.n), self._count), " "]
        cells += [palette.bar(node.counts, self._bar), right(purity, self._purity), " "]
        cells.append(
            fitted(self._record(node.evidence) if node.evidence else self._split(node), self._test - 1)
        )
        return Text.assemble(*cells, " ", fitted(gist(cluster, note), self._rest) if self._rest >= 10 else "")

    def _record(self, evidence: Evidence) -> Text:
        figures = f"{_SIGNS[evidence.verdict]} {wording.record(evidence):<7}"
        if evidence.n:
            figures += (
                f" {wording.interval(evidence.interval):<8}"
                if self._is_wide
                else f"{evidence.accuracy:>4.0%}"
            )
        if self._is_wide and evidence.q is not None:
            figures += f" q {wording.probability(evidence.q)}"
        return Text(figures, "bold" if evidence.confirmed else "dim")

    def _split(self, node: Node) -> Text:
        assert node.p_value is not None
        if self._is_wide:
            return Text(f"IG {node.gain:.2f} chance {node.chance_gain:.2f} p {node.p_value:.3f}")
        return Text(f"IG {node.gain:.2f} p{node.p_value:.3f}".replace("p0.", "p.").replace("p1.000", "p1"))


def node_name(cluster: Cluster, note: Note, palette: Palette) -> Text:
    node = cluster.node
    name = palette.tint(node.name, None if node.children else node.label, "bold" * (not node.children))
    return Text.assemble(name, " ★" * note.marked, " ✎" * bool(note.name or note.note))


def gist(cluster: Cluster, note: Note) -> Text:
    """The user's name for a cluster, and its signature."""
    name = plain(f"“{note.name}” " * bool(note.name), "italic")
    return Text.assemble(name, plain(wording.traits(cluster.tree.signature(cluster.node)), "dim"))
