"""The clusters whose lean holds on texts that their trees never saw."""

from functools import cache, partial

from polite_tui.analysis.settings import require_choice
from polite_tui.workspace.trees import Cluster, WordTree
from polite_tui.workspace.workspace import Workspace


def find_patterns(workspace: Workspace, *, unconfirmed: bool = False) -> list[Cluster]:
    """Strongest first. With `unconfirmed`, the clusters that were tested and failed follow."""
    forest, held_out = workspace.built.forest, workspace.built.held_out
    tree_of = cache(partial(WordTree, workspace))
    patterns = []
    for node in held_out.ranked(confirmed_only=not unconfirmed).tolist():
        word = forest.word_of[node]
        tree = tree_of(workspace.lexicon.words[word])
        patterns.append(Cluster(tree, tree.nodes[node - forest.node_offsets[word]]))
    return patterns


def filter_patterns(patterns: list[Cluster], label: str | None, reversals: bool) -> list[Cluster]:
    return [
        pattern
        for pattern in patterns
        if label in (None, pattern.node.label) and (not reversals or pattern.tree.is_reversal(pattern.node))
    ]


def label_named(workspace: Workspace, name: str | None) -> str | None:
    names = workspace.corpus.labels.names
    if name is None:
        return None
    found = {label.casefold(): label for label in names}.get(name.casefold(), name)
    require_choice("label", found, names)
    return found
