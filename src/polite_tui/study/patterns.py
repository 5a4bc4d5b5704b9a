"""The clusters whose lean holds on texts that their trees never saw."""

from functools import cache, partial

from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.settings import require_choice
from polite_tui.study.corpora import BuiltCorpus
from polite_tui.study.gain_trees import GainWordTree
from polite_tui.study.trees import Branch


def find_patterns(built: BuiltCorpus, *, unconfirmed: bool = False) -> list[Branch]:
    """Strongest first. With `unconfirmed`, the clusters that were tested and failed follow."""
    routers = built.model.routers
    tree_of = cache(partial(GainWordTree.of, built))
    patterns = []
    for node in built.evidence.ranked(confirmed_only=not unconfirmed).tolist():
        word = routers.words[routers.word_of[node]]
        tree = tree_of(word)
        patterns.append(Branch(tree, tree.nodes[node - routers.nodes_of(word).start]))
    return patterns


def passes(pattern: Branch, lean: str | None, only_reversals: bool) -> bool:
    if lean is not None and pattern.node.lean != lean:
        return False
    return pattern.is_reversal or not only_reversals


def filter_patterns(patterns: list[Branch], lean: str | None, only_reversals: bool) -> list[Branch]:
    return [pattern for pattern in patterns if passes(pattern, lean, only_reversals)]


def label_named(labels: Labels, name: str | None) -> str | None:
    if name is None:
        return None
    if not labels.names:
        raise CorpusError(f"The corpus has no labels, so {name!r} is none. Give --label-column.")
    found = {label.casefold(): label for label in labels.names}.get(name.casefold(), name)
    require_choice("label", found, labels.names)
    return found
