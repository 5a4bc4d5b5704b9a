"""Marks, names and notes. Each belongs to one exact set of uses, and so can never drift to another."""

from dataclasses import dataclass
from typing import Any

from polite_tui.analysis.errors import UnknownWordError
from polite_tui.workspace.folders import data_folder
from polite_tui.workspace.trees import Cluster, WordTree
from polite_tui.workspace.userfile import UserFile
from polite_tui.workspace.workspace import Workspace

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Note:
    marked: bool = False
    name: str = ""
    note: str = ""


class Notebook:
    def __init__(self) -> None:
        self._file = UserFile(data_folder() / "notes.json", FORMAT_VERSION)
        self._entries: dict[str, dict[str, Any]] = {}
        self._words: set[str] = set()

    def load(self) -> "Notebook":
        self._adopt(self._file.read())
        return self

    def __getitem__(self, cluster: Cluster) -> Note:
        if cluster.tree.word not in self._words:
            return Note()
        entry = self._entries.get(cluster.tree.identity(cluster.node), {})
        return Note(bool(entry.get("marked")), str(entry.get("name", "")), str(entry.get("note", "")))

    def change(self, cluster: Cluster, **changes: str | bool) -> None:
        """Only the given fields change, so that two explorers do not undo each other."""
        workspace, node, identity = cluster.tree.workspace, cluster.node, cluster.tree.identity(cluster.node)
        # For a reader of the file, and to recognise a note whose cluster is gone.
        about = {
            "word": node.word,
            "cluster": node.id or node.name,
            "corpus": workspace.corpus.name,
            "model": workspace.settings.model,
            "example": cluster.tree.examples(node, 1)[0].text,
        }
        with self._file.changing() as content:
            self._adopt(content)
            entry = self._entries[identity] = self._entries.get(identity, {}) | about | changes
            if not any(entry.get(field) for field in ("marked", "name", "note")):
                del self._entries[identity]
            self._adopt(content)

    def marked(self, workspace: Workspace) -> list[Cluster]:
        return [cluster for cluster in self.attached(workspace) if self[cluster].marked]

    def detached(self, workspace: Workspace) -> list[dict[str, Any]]:
        """Entries for this corpus whose clusters its present texts and settings do not give."""
        present = {cluster.tree.identity(cluster.node) for cluster in self.attached(workspace)}
        entries = (entry for identity, entry in self._entries.items() if identity not in present)
        return [entry for entry in entries if entry.get("corpus") == workspace.corpus.name]

    def attached(self, workspace: Workspace) -> list[Cluster]:
        """The workspace's clusters that have a mark, a name or a note."""
        clusters = []
        for word in sorted(self._words & workspace.lexicon.numbers.keys()):
            try:
                tree = WordTree(workspace, word)
            except UnknownWordError:
                continue
            clusters += [Cluster(tree, node) for node in tree.nodes if tree.identity(node) in self._entries]
        return clusters

    def _adopt(self, content: dict[str, Any]) -> None:
        try:
            self._words = {entry["word"] for entry in content.setdefault("clusters", {}).values()}
        except (AttributeError, KeyError, TypeError) as error:
            raise self._file.unreadable(error) from error
        self._entries = content["clusters"]
