"""Two more views of a node: why it splits, and a map of its word's uses."""

from itertools import cycle
from string import ascii_lowercase, ascii_uppercase, digits
from typing import TYPE_CHECKING

from rich.color import Color
from rich.console import Group
from rich.table import Column, Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widgets import Static

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.present import wording
from polite_tui.present.tables import COLOURS
from polite_tui.study import Branch, Node, WordTree
from polite_tui.tui.draw.text import plain
from polite_tui.tui.draw.uses import paragraph
from polite_tui.tui.state import ExplorerState
from polite_tui.tui.widgets.pane import Pane

if TYPE_CHECKING:
    from polite_tui.study import WordMap

_SYMBOLS = digits + ascii_lowercase + ascii_uppercase
_GREY = "#808080"


class SplitPane(Pane):
    HEADING = "Split"
    _branch: Branch | None = None

    def compose(self) -> ComposeResult:
        with VerticalScroll():
            yield Static()

    def on_resize(self) -> None:
        self.show(self._branch)

    def show(self, branch: Branch | None) -> None:
        """For a leaf, the split that made it."""
        self._branch = branch
        node = branch and (branch.node if branch.node.children else branch.tree.parent(branch.node))
        if not (branch and node):
            self.query_one(Static).update(
                Text("There is no split here. Pick another word, or press y.", "dim")
            )
            self.label(self.HEADING)
            return
        width = max(self.size.width // 2 - 2, 12)
        table = Table.grid(Column(width=width), Column(width=width), padding=(0, 2))
        for row in zip(*(self._side(branch.tree, node, side, width) for side in (0, 1)), strict=True):
            table.add_row(*row)
        self.query_one(Static).update(table)
        foot = wording.split_test(node) if node.counts else ""
        if node.contrast:
            foot += f" · left against right {self.state.units.summary(node.contrast)}"
        self.label(f"Why {node.name} splits", foot)

    def _side(self, tree: WordTree, node: Node, side: int, width: int) -> list[Text | Group]:
        child, palette = node.children[side], self.state.palette
        figures = plain(f" {child.n:,}, {wording.share(child.counts)}" if child.n else "")
        if child.wording:
            figures.append_text(plain(f" · {child.wording}"))
        traits = [
            Text.assemble(plain(str(trait)), (f" {trait.share:.0%} vs {trait.other_share:.0%}", "dim"))
            for trait in tree.signature(child, within=node)
        ]
        return [
            Text.assemble(palette.tint(child.name, child.lean, "bold"), figures),
            Group(*paragraph(tree.centres(node)[side], palette, width, 4), Text()),
            Group(*traits or [Text("No trait stands out.", "dim")]),
        ]


class MapPane(Pane):
    HEADING = "Map"
    BINDINGS = [Binding("a", "colour", "colour", tooltip="Colour the map by cluster or by label")]

    def __init__(self, state: ExplorerState) -> None:
        from textual_plotext import PlotextPlot  # Not at start-up: few visits need it.

        super().__init__(state)
        self.by_label = False
        self.plot = PlotextPlot()
        self.plot.can_focus = True
        self.map: WordMap | None = None
        self._branch: Branch | None = None

    def compose(self) -> ComposeResult:
        yield self.plot

    def show(self, branch: Branch | None) -> None:
        self._branch = branch
        self.state.jobs.cancel("map")
        self.plot.plt.clear_figure()
        self.plot.plt.frame(False)
        self.plot.plt.xticks([])
        self.plot.plt.yticks([])
        self.plot.refresh()
        if branch is None:
            self.label(self.HEADING, "Pick a word that has a tree.")
        elif self.map and self.map.tree is branch.tree:
            self._scatter(branch, self.map)
        else:
            self.label(f"Map · {branch.node.name}", "Placing the uses…")
            self.state.jobs.run("map", lambda: self.state.study.word_map(branch.tree), self._mapped)

    def action_colour(self) -> None:
        self.by_label = not self.by_label
        self.show(self._branch)

    def _mapped(self, found: "WordMap") -> None:
        self.map = found
        self.show(self._branch)

    def _scatter(self, branch: Branch, found: "WordMap") -> None:
        """The selected node's uses are drawn as symbols, and all others as grey dots."""
        tree, labels = branch.tree, self.state.corpus.labels
        if self.by_label:
            symbols = "−+" if labels.polar else _SYMBOLS[10:]
            groups = [(name, tree.uses.label_of == number) for number, name in enumerate(labels.names)]
        else:
            symbols = _SYMBOLS if tree.kind == "gain" else ascii_lowercase
            groups = [(leaf.name, tree.under(leaf)) for leaf in tree.root.leaves()]
        inside, legend = tree.under(branch.node), Text()
        if self.by_label:
            inside &= tree.uses.label_of != NO_LABEL
        self._add(found.points[~inside[found.places]], "·", _GREY)
        for (name, members), symbol, colour in zip(groups, symbols, cycle(COLOURS), strict=False):
            if self._add(found.points[(members & inside)[found.places]], symbol, colour):
                legend += plain(f"{symbol} {name} " if self.by_label else f"{name} ", colour)
        self.label(f"Map · {branch.node.name} · {found.variance:.0%} of the variance", legend)

    def _add(self, points: Array, symbol: str, colour: str) -> bool:
        if len(points):
            xs, ys = points.T.tolist()
            self.plot.plt.scatter(xs, ys, marker=symbol, color=tuple(Color.parse(colour).get_truecolor()))  # type: ignore[arg-type]
        return bool(len(points))
