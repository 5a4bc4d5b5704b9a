"""Nodes of a tree as rows of figures. Wider rows say more."""

from collections.abc import Sequence

from rich.text import Text

from polite_tui.present import wording
from polite_tui.present.contrast_wording import Units
from polite_tui.study import Branch, Evidence, Node, PlacedNote
from polite_tui.tui.draw.contrasts import short_q, standing_out_word
from polite_tui.tui.draw.text import Grid, Palette, Slot, fitted, joined, plain, right

_FULL_FIGURES_FROM = 92


class NodeColumns:
    """One layout for a heading and all the rows under it."""

    def __init__(
        self, palette: Palette, width: int, name_width: int, largest: int, units: Units | None = None
    ) -> None:
        """`units` makes it the layout of a sense tree, whose names take the room of the signatures."""
        self._palette, self._units, self._is_wide = palette, units, width >= _FULL_FIGURES_FROM
        self._count, self._purity = len(str(largest)) + 1, 6 + palette.mark_width
        self._test = 29 if self._is_wide else 14
        if units:
            self._test = 19 + palette.mark_width if self._is_wide else 11
        if not palette.labels.names:
            self._purity = self._test = 0
        spare = width - self._count - self._purity - self._test - 1
        self._name = max(min(name_width, spare if units else spare - 3), 4)
        self._bar = max(min(spare - self._name, 10 if width >= 100 else 6), 0)
        self._rest = spare - self._name - self._bar - 1

    def heading(self) -> Text:
        cells: list[str | Text] = [" " * self._name, right("n", self._count), " ", fitted("mix", self._bar)]
        if not self._palette.labels.names:
            return Text.assemble(*cells[:3], " signature", style="dim")
        test = "IG or held out" if self._is_wide else "IG / held out"
        if self._units:
            test = "IG  effect  q" if self._is_wide else "IG  effect"
        cells += [right("pure", self._purity), fitted(f" {test}", self._test)]
        return Text.assemble(*cells, " signature" if self._rest >= 10 else "", style="dim")

    def row(self, lead: Text, branch: Branch, notes: Sequence[PlacedNote]) -> Text:
        node, palette = branch.node, self._palette
        cells: list[str | Text] = [fitted(lead, self._name), right(str(node.n), self._count), " "]
        if not node.counts:
            return joined(*cells, " ", gist(branch, notes))
        purity = joined(wording.percent(node.purity), " ", palette.mark(node.label))
        cells += [fitted(palette.bar(node.counts, self._bar), self._bar)]
        cells += [
            right(purity if node.n else "", self._purity),
            " ",
            fitted(self._evidence(branch), self._test - 1),
        ]
        return joined(*cells, " ", fitted(gist(branch, notes), self._rest) if self._rest >= 10 else "")

    def _evidence(self, branch: Branch) -> Text:
        node = branch.node
        word = "waits" if self._units and not self._is_wide else "waiting"
        waiting = Text(word if node.index or not node.children else "", "dim italic")
        if self._units:
            gain = f"{node.gain:.2f}".removeprefix("0") if node.children else ""
            test = waiting if branch.tree.is_early else self._against_sibling(branch, self._units)
            return Text.assemble(gain.ljust(4), test)
        if branch.tree.is_early and not node.children:
            return waiting
        return self._record(node.evidence) if node.evidence else self._split(node)

    def _against_sibling(self, branch: Branch, units: Units) -> Text:
        contrast = branch.against_sibling
        if contrast is None:
            return Text("·" if branch.node.index else "", "dim")
        figures = "✓" if contrast.confirmed else "✗"
        figures += units.difference(contrast, contrast.effect)
        if self._is_wide:
            figures = f"{figures:<7} {short_q(contrast, units):<5}"
            if len(self._palette.labels) > 2:
                figures += f" {self._palette.labels.marks[contrast.label or '']}"
        return plain(figures, "bold" if contrast.confirmed else "dim")

    def _record(self, evidence: Evidence) -> Text:
        figures = f"{wording.SIGNS[evidence.verdict]} {wording.record(evidence):<7}"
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


def node_name(node: Node, notes: Sequence[PlacedNote], palette: Palette) -> Text:
    name = plain(node.name) if node.children else palette.tint(node.name, node.lean, "bold")
    return joined(name, *(f" {sign}" for sign in note_signs(notes)))


def sense_name(node: Node, notes: Sequence[PlacedNote], palette: Palette) -> Text:
    """In its tree, where the word goes without saying: a leaf's letter, then the wording."""
    if node.wording is None:
        return node_name(node, notes, palette)
    letter = (
        [] if node.children else [palette.tint(node.name.removeprefix(f"{node.word}·"), node.lean, "bold")]
    )
    return Text(" ").join(
        [*letter, *map(Text, note_signs(notes)), standing_out_word(node.wording, node.word)]
    )


def note_signs(notes: Sequence[PlacedNote]) -> list[str]:
    firm = [placed.note for placed in notes if not placed.is_weak]
    signs = []
    if any(note.marked for note in firm):
        signs.append("★")
    if any(note.name or note.note for note in firm):
        signs.append("✎")
    if len(firm) < len(notes):
        signs.append("✎?")
    return signs


def gist(branch: Branch, notes: Sequence[PlacedNote]) -> Text:
    """The user's names for a node, and its signature."""
    names = "".join(f"“{each.note.name}” " for each in notes if each.note.name and not each.is_weak)
    return joined(plain(names, "italic"), plain(wording.traits(branch.tree.signature(branch.node)), "dim"))


def note_grid(palette: Palette, width: int) -> Grid[PlacedNote]:
    def name(placed: PlacedNote) -> Text:
        subject = placed.subject
        if subject.branch and not subject.contrast:
            return node_name(subject.branch.node, [], palette)
        return plain(subject.title, "" if subject.selections else "dim")

    def written(placed: PlacedNote) -> Text:
        return plain(f"“{placed.note.name}” " if placed.note.name else "", "italic") + plain(placed.note.note)

    return Grid(
        width,
        Slot("", lambda placed: "★" * placed.note.marked, 2),
        Slot("on", name, 23),
        Slot("fit", lambda placed: plain(wording.standing(placed), "bold" if placed.is_weak else "dim"), 20),
        Slot("name and note", written),
    )
