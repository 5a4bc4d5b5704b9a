"""Why a split splits: each side's centre sentence and signature."""

from rich.console import Group
from rich.table import Column, Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from polite_tui.present import wording
from polite_tui.study.nodes import Node
from polite_tui.study.trees import Branch, WordTree
from polite_tui.tui.draw.text import plain
from polite_tui.tui.draw.uses import paragraph
from polite_tui.tui.widgets.pane import Pane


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
