"""A word's tree: each node with its figures and its evidence."""

from collections.abc import Iterator

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.message import Message

from polite_tui.export import wording
from polite_tui.tui.desk import Desk
from polite_tui.tui.draw.nodes import NodeColumns, node_name
from polite_tui.tui.draw.text import plain
from polite_tui.tui.widgets.pane import Pane
from polite_tui.tui.widgets.rows import Moved, Rows
from polite_tui.workspace.trees import Cluster, Node, WordTree


class TreePane(Pane):
    HEADING = "Tree"
    BINDINGS = [
        Binding("left,h", "fold", "Fold the node, or go to its parent", show=False),
        Binding("right,l", "unfold", "Unfold the node, or go down", show=False),
    ]

    class Chosen(Message):
        """The user wants this node's uses."""

    def __init__(self, desk: Desk, moved: Moved) -> None:
        super().__init__(desk)
        self._moved = moved
        self.rows = Rows(self._draw, lambda width: self._columns(width).heading(), self._cursor_moved)
        self._shown: WordTree | None = None
        self._folded: set[int] = set()
        self._lines: list[tuple[Text, Node]] = []
        self._name_width = 0

    def compose(self) -> ComposeResult:
        yield self.rows

    @property
    def cluster(self) -> Cluster | None:
        return Cluster(self._shown, self._lines[self.rows.cursor][1]) if self._shown else None

    def show(self, cluster: Cluster) -> None:
        if cluster.tree is not self._shown:
            self._folded.clear()
        self._shown, node = cluster.tree, cluster.node
        hiding = (cluster.tree.nodes[index] for index in self._folded - {node.index})
        self._folded -= {above.index for above in hiding if node in above.walk()}
        walked = self._walk(cluster.tree.root, "", "")
        self._lines = [(self._lead(guide, Cluster(cluster.tree, each)), each) for guide, each in walked]
        self._name_width = max(lead.cell_len for lead, _ in self._lines)
        self.rows.show(len(self._lines), [each.index for _, each in self._lines].index(node.index))
        self._describe(cluster)

    def say(self, word: str, message: str) -> None:
        self._shown = None
        self.rows.show(0, empty=message)
        self.label(word or self.HEADING)

    def _cursor_moved(self) -> None:
        if self.cluster:
            self._describe(self.cluster)
            self._moved()

    def on_rows_chosen(self) -> None:
        self.post_message(self.Chosen())

    def action_fold(self) -> None:
        if not (cluster := self.cluster):
            return
        if cluster.node.children and cluster.node.index not in self._folded:
            self._folded.add(cluster.node.index)
            self.show(cluster)
        elif parent := cluster.tree.parent(cluster.node):
            self.rows.move_to([node.index for _, node in self._lines].index(parent.index))

    def action_unfold(self) -> None:
        if (cluster := self.cluster) and cluster.node.index in self._folded:
            self._folded.remove(cluster.node.index)
            self.show(cluster)
        elif cluster and cluster.node.children:
            self.rows.action_move(1)

    def _describe(self, cluster: Cluster) -> None:
        root, node = cluster.tree.root, cluster.node
        title = Text.assemble(
            plain(root.word, "bold"), plain(f" · {root.n:,} uses · {wording.share(root.counts)}")
        )
        self.label(title, wording.held_out(node.evidence) if node.evidence else wording.split_test(node))

    def _walk(self, node: Node, guide: str, inherited: str) -> Iterator[tuple[str, Node]]:
        yield guide, node
        if node.children and node.index not in self._folded:
            yield from self._walk(node.children[0], f"{inherited}├", f"{inherited}│")
            yield from self._walk(node.children[1], f"{inherited}└", f"{inherited} ")

    def _lead(self, guide: str, cluster: Cluster) -> Text:
        node = cluster.node
        handle = "─" if not node.children else "▸" if node.index in self._folded else "▾"
        name = node_name(cluster, self.desk.notebook[cluster], self.desk.palette)
        return Text.assemble((guide, "dim"), (handle, "dim" * (not node.children)), " ", name)

    def _columns(self, width: int) -> NodeColumns:
        return NodeColumns(self.desk.palette, width, self._name_width, self._lines[0][1].n)

    def _draw(self, row: int, width: int) -> list[Text]:
        assert self._shown
        lead, node = self._lines[row]
        cluster = Cluster(self._shown, node)
        return [self._columns(width).row(lead, cluster, self.desk.notebook[cluster])]
