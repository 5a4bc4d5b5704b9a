"""Finding a tree, or its leaves, by what the user typed."""

from string import ascii_lowercase
from typing import get_args

from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.errors import UnknownWordError
from polite_tui.analysis.settings import TreeKind, require_choice
from polite_tui.study.corpora import BuiltCorpus
from polite_tui.study.gain_trees import GainWordTree
from polite_tui.study.sense_trees import SenseWordTree
from polite_tui.study.trees import Branch, WordTree


def find_tree(built: BuiltCorpus, word: str, kind: TreeKind = "gain") -> WordTree:
    require_choice("kind", kind, get_args(TreeKind))
    return GainWordTree.of(built, word) if kind == "gain" else SenseWordTree.of(built, word)


def find_clusters(built: BuiltCorpus, name: str, kind: TreeKind = "gain") -> list[Branch]:
    """All leaves of a word's tree, or the one that an id names: `please_2`, or the sense `please_b`."""
    word, _, suffix = name.strip().rpartition("_")
    if word_key(name.strip()) in built.lexicon.numbers:  # A word such as @user_1 is no id.
        word = ""
    if word and suffix.isdecimal():
        tree, number = find_tree(built, word, "gain"), int(suffix)
    elif word and len(suffix) == 1 and suffix in ascii_lowercase:
        tree, number = find_tree(built, word, "senses"), ascii_lowercase.index(suffix)
    else:
        tree = find_tree(built, name, kind)
        return Branch(tree, tree.root).clusters()
    leaves = tree.root.leaves()
    if number >= len(leaves):
        raise UnknownWordError(f"There is no cluster {name}: the last is {leaves[-1].id}.")
    return [Branch(tree, leaves[number])]
