"""A word's tree: each node with its figures and its evidence."""

from collections.abc import Iterator

from rich.text import Text
from textual.binding import Binding
from textual.message import Message

from polite_tui.present import wording
from polite_tui.present.contrast_wording import evidence_for
from polite_tui.present.wording import code_counts
from polite_tui.study import Branch, Node, WordTree
from polite_tui.tui.draw.nodes import NodeColumns, node_name, sense_name
from polite_tui.tui.draw.text import fitted, joined, plain
from polite_tui.tui.state import ExplorerState
from polite_tui.tui.widgets.pane import ListPane
from polite_tui.tui.widgets.rows import Moved, Rows


class TreePane(ListPane):
    HEADING = "Tree"
    BINDINGS = [
        Binding("left,h", "fold", "Fold the node, or go to its parent", show=False),
        Binding("right,l", "unfold", "Unfold the node, or go down", show=False),
    ]

    class Chosen(Message):
        """The user wants this node's uses."""

    def __init__(self, state: ExplorerState, moved: Moved) -> None:
        super().__init__(state)
        self._moved = moved
        self.rows = Rows(self._draw, lambda width: self._columns(width).heading(), self._cursor_moved)
        self._shown: WordTree | None = None
        self._folded: set[int] = set()
        self._lines: list[tuple[Text, Node]] = []
        self._guides_below: list[str] = []
        self._name_width = 0

    @property
    def branch(self) -> Branch | None:
        return Branch(self._shown, self._lines[self.rows.cursor][1]) if self._shown else None

    def show(self, branch: Branch) -> None:
        if branch.tree is not self._shown:
            self._folded.clear()
        self._shown, node = branch.tree, branch.node
        hiding = (branch.tree.nodes[index] for index in self._folded - {node.index})
        self._folded -= {above.index for above in hiding if node in above.walk()}
        walked = list(self._walk(branch.tree.root, "", ""))
        self._guides_below = [guide.replace("├", "│").replace("└", " ") for guide, _ in walked]
        self._lines = [(self._lead(guide, Branch(branch.tree, each)), each) for guide, each in walked]
        self._name_width = max(lead.cell_len for lead, _ in self._lines)
        self.rows.show(len(self._lines), [each.index for _, each in self._lines].index(node.index))
        self._describe(branch)

    def say(self, word: str, message: str) -> None:
        self._shown = None
        self.rows.show(0, empty=message)
        self.label(word or self.HEADING)

    def _cursor_moved(self) -> None:
        if self.branch:
            self._describe(self.branch)
            self._moved()

    def on_rows_chosen(self) -> None:
        self.post_message(self.Chosen())

    def action_fold(self) -> None:
        if not (branch := self.branch):
            return
        if branch.node.children and branch.node.index not in self._folded:
            self._folded.add(branch.node.index)
            self.show(branch)
        elif parent := branch.tree.parent(branch.node):
            self.rows.move_to([node.index for _, node in self._lines].index(parent.index))

    def action_unfold(self) -> None:
        if (branch := self.branch) and branch.node.index in self._folded:
            self._folded.remove(branch.node.index)
            self.show(branch)
        elif branch and branch.node.children:
            self.rows.action_move(1)

    def _describe(self, branch: Branch) -> None:
        root = branch.tree.root
        about = f"{root.n:,} uses · {wording.share(root.counts)}"
        if root.kind == "senses":
            about = f"senses · {root.uses:,} uses" + (f" · {root.n:,} labelled" if root.counts else "")
        # The sample comes first, since a narrow pane cuts the title's end.
        title = Text.assemble(
            plain(root.word, "bold"), plain(f"{self.state.study.sample.named_in('')} · {about}")
        )
        self.label(title, evidence_for(branch, self.state.units))

    def _walk(self, node: Node, guide: str, inherited: str) -> Iterator[tuple[str, Node]]:
        yield guide, node
        if node.children and node.index not in self._folded:
            yield from self._walk(node.children[0], f"{inherited}├", f"{inherited}│")
            yield from self._walk(node.children[1], f"{inherited}└", f"{inherited} ")

    def _lead(self, guide: str, branch: Branch) -> Text:
        node = branch.node
        handle = Text("─", "dim")
        if node.children:
            handle = Text("▸" if node.index in self._folded else "▾")
        draw_name = node_name if node.kind == "gain" else sense_name
        name = draw_name(node, self.state.notes_on(branch.subject), self.state.palette)
        return joined(Text(guide, "dim"), handle, " ", name)

    def _columns(self, width: int) -> NodeColumns:
        root = self._lines[0][1]
        units = self.state.units if root.kind == "senses" else None
        return NodeColumns(self.state.palette, width, self._name_width, root.n, units)

    def _draw(self, row: int, width: int) -> list[Text]:
        assert self._shown
        lead, node = self._lines[row]
        branch = Branch(self._shown, node)
        lines = [self._columns(width).row(lead, branch, self.state.notes_on(branch.subject))]
        is_tip = not node.children or node.index in self._folded
        if is_tip and (counts := self.state.codes.under(branch)):
            line = Text.assemble((self._guides_below[row], "dim"), "  ", plain(code_counts(counts), "italic"))
            lines.append(fitted(line, width))
        return lines
