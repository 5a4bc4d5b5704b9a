"""A word's two trees: the paper's, grown on the training labels, and that of its senses, grown without."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from string import ascii_lowercase
from typing import Any, get_args

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.training import Trainer
from polite_tui.analysis.clusters.grow import PERMUTATIONS, WordVectors
from polite_tui.analysis.clusters.senses import SenseForest, grow_sense_tree
from polite_tui.analysis.clusters.split import information_gain, n_log_n
from polite_tui.analysis.clusters.tree import NONE, Tree, subtree
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.cues.spelling import Name
from polite_tui.analysis.errors import UnknownWordError
from polite_tui.analysis.progress import report_progress
from polite_tui.analysis.settings import TreeKind, require_choice
from polite_tui.analysis.statistics.figures import Evidence, lean_of
from polite_tui.build.steps import Steps
from polite_tui.questions.node_selections import (
    GainNode,
    SenseNode,
    all_uses_of,
    gain_placement,
    sense_placement,
    split_contrast,
)
from polite_tui.questions.selection import label_named
from polite_tui.questions.trees import Branch, Grown, WordTree, require_word


def find_tree(steps: Steps, word: str, kind: TreeKind = "gain") -> WordTree:
    require_choice("kind", kind, get_args(TreeKind))
    if kind == "senses":
        word, senses = require_word(steps, word), steps.senses
        return sense_tree(steps, word, senses.forest, senses.names, is_early=False)
    word = _require_gain_tree(steps, word)
    nodes = steps.model.routers.nodes_of(word)
    evidence = [steps.evidence[node] for node in range(nodes.start, nodes.stop)]
    return gain_tree(steps, word, steps.forest.tree(word), evidence)


def find_clusters(steps: Steps, name: str, kind: TreeKind = "gain") -> list[Branch]:
    """All leaves of a word's tree, or the one that an id names: `please_2`, or the sense `please_b`."""
    word, _, suffix = name.strip().rpartition("_")
    if word_key(name.strip()) in steps.lexicon.numbers:  # A word such as @user_1 is no id.
        word = ""
    if word and suffix.isdecimal():
        tree, number = find_tree(steps, word, "gain"), int(suffix)
    elif word and len(suffix) == 1 and suffix in ascii_lowercase:
        tree, number = find_tree(steps, word, "senses"), ascii_lowercase.index(suffix)
    else:
        tree = find_tree(steps, name, kind)
        return Branch(tree, tree.root).clusters()
    leaves = tree.root.leaves()
    if number >= len(leaves):
        raise UnknownWordError(f"There is no cluster {name}: the last is {leaves[-1].id}.")
    return [Branch(tree, leaves[number])]


def grow_early(steps: Steps, word: str, kind: TreeKind) -> WordTree:
    """Grow one word's tree while the build waits. Its vectors are cached, so the build grows it alike."""
    from polite_tui.analysis.contrasts.senses import name_senses

    word = _require_gain_tree(steps, word) if kind == "gain" else require_word(steps, word)
    sample, lexicon = steps.sample, steps.sample.lexicon
    rows = sample.corpus.is_labelled if kind == "gain" else steps.rows_with_senses[sample.rows]
    rows = rows & np.isin(sample.rows, all_uses_of(steps, word).rows)
    with steps.embedder.right_of_way, steps.spool(rows) as spool:
        if kind == "gain":
            tree = Trainer(sample.corpus, spool, steps.settings, report_progress).grow_one(word, PERMUTATIONS)
            return gain_tree(steps, word, replace(tree, uses=sample.uses[tree.uses]), evidence=None)
        if not rows.any():
            raise _not_embedded(steps, word)
        spool.fill(report_progress)
        senses = grow_sense_tree(WordVectors(word, *spool.of_word(lexicon.numbers[word])))
        grown = SenseForest.of({word: senses}, rows[lexicon.text_of])
        names = name_senses(grown, sample.corpus.texts, lexicon, steps.sample_cues)
    forest = grown.renumbered(sample.uses, len(steps.lexicon.word_of))
    return sense_tree(steps, word, forest, names, is_early=True)


def gain_tree(steps: Steps, word: str, tree: Tree, evidence: list[Evidence] | None) -> WordTree:
    """`evidence` has an entry for each node."""

    def fields_of(node: int) -> dict[str, Any]:
        is_tested, is_leaf = not math.isnan(tree.p_value[node]), tree.router.children[node, 0] == NONE
        return {
            "gain": float(tree.gain[node]),
            "chance_gain": float(tree.chance_gain[node]) if is_tested else None,
            "p_value": float(tree.p_value[node]) if is_tested else None,
            "evidence": evidence[node] if evidence and is_leaf else None,
        }

    sampled, placement = steps.sample.corpus, gain_placement(steps, tree)
    grew_it = steps.corpus.in_training[steps.lexicon.text_of[tree.uses]]
    leans = lean_of(tree.counts, sampled.label_shares(sampled.in_training))
    grown = Grown(GainNode, placement, grew_it, tree.counts, leans, fields_of, not evidence, tree.centres)
    return WordTree(steps, word, grown)


def sense_tree(
    steps: Steps, word: str, forest: SenseForest, names: Sequence[Name], is_early: bool
) -> WordTree:
    """`names` go by the forest's numbering of nodes."""
    corpus, sampled, placement = steps.corpus, steps.sample.corpus, sense_placement(steps, forest, word)
    if not len(placement.numbers):
        raise _not_embedded(steps, word)
    label_of = corpus.label_of[steps.lexicon.text_of[placement.numbers]]
    counts = _label_counts(placement.children, placement.leaf_of, label_of, len(corpus.labels))
    gains = _gains(placement.children, counts)
    root = forest.routers.nodes_of(word).start if word in forest.routers else NONE

    def fields_of(node: int) -> dict[str, Any]:
        fields: dict[str, Any] = {"gain": float(gains[node])}
        if node:
            name = names[root + node]
            fields |= {"wording": name.wording, "query": name.query, "covers": name.covers}
        if placement.children[node, 0] != NONE and not is_early:
            fields["contrast"] = split_contrast(steps, root + node)
        return fields

    leans = lean_of(counts, sampled.label_shares(sampled.is_labelled))
    grew_it = np.ones(len(label_of), bool)
    return WordTree(steps, word, Grown(SenseNode, placement, grew_it, counts, leans, fields_of, is_early))


def find_patterns(
    steps: Steps, *, unconfirmed: bool = False, label: str | None = None, reversals: bool = False
) -> list[Branch]:
    """List the clusters whose lean holds on held-out texts, the strongest first. Those that fail follow."""
    require_gain_trees(steps.corpus)
    lean, routers = label_named(steps.corpus.labels, label), steps.model.routers
    tree_of, patterns = cache(partial(find_tree, steps)), []
    for node in steps.evidence.ranked(confirmed_only=not unconfirmed).tolist():
        word = routers.words[routers.word_of[node]]
        patterns.append(tree_of(word).branch(node - routers.nodes_of(word).start))
    return [pattern for pattern in patterns if pattern.passes(lean, reversals)]


def sense_of(steps: Steps, word: str, vector: Array) -> tuple[str, str | None] | None:
    """Give the letter and the lean of the leaf that a new use walks down to, if the word has a tree."""
    forest, corpus, lexicon = steps.senses.forest, steps.corpus, steps.lexicon
    if word not in lexicon.numbers:
        return None
    leaf = number = 0
    if word in forest.routers:
        router = forest.routers[word]
        (leaf,) = router.assign(vector[None], "descend")
        number = router.leaves.tolist().index(leaf)
    uses = lexicon.uses_of(lexicon.numbers[word])
    label_of = corpus.label_of[lexicon.text_of[uses[forest.leaf_of[uses] == leaf]]]
    if not len(label_of):
        return None
    counts = np.bincount(label_of[label_of != NO_LABEL], minlength=len(corpus.labels))
    sampled = steps.sample.corpus
    (lean,) = lean_of(counts[None], sampled.label_shares(sampled.is_labelled))
    return ascii_lowercase[number], corpus.labels.name_of(lean)


def require_gain_trees(corpus: Corpus) -> None:
    corpus.require_training("Unlike the tree of --kind senses, a gain tree needs")


def _require_gain_tree(steps: Steps, typed: str) -> str:
    require_gain_trees(steps.corpus)
    word = require_word(steps, typed)
    if steps.is_built and word in steps.model.routers:  # Counting a common word's uses takes long.
        return word
    uses = all_uses_of(steps, word)
    count = int((uses.in_training & steps.sample.has_row[uses.rows]).sum())
    if count >= steps.settings.min_count:
        return word
    cure = "Lower --min-count to give it one." if count else "It occurs only in held-out or unlabelled texts."
    cause = f"that takes {steps.settings.min_count} training uses, and it has {count}"
    if count < uses.in_training.sum():
        cause += f" in {steps.sample}"
        cure = "Raise --budget, or lower --min-count." if count else "Raise --budget to take in more."
    raise UnknownWordError(f"{word!r} has no tree: {cause}. {cure}")


def _not_embedded(steps: Steps, word: str) -> UnknownWordError:
    """Say why a word of the corpus has no use with a vector."""
    if not steps.settings.use_middle and steps.corpus.in_middle[all_uses_of(steps, word).rows].all():
        return UnknownWordError(f"{word!r} occurs only in the middle, which --no-middle leaves out.")
    return UnknownWordError(
        f"{word!r} has no embedded use in {steps.sample}. Raise --budget to take in more."
    )


def _label_counts(children: Array, leaf_of: Array, label_of: Array, labels: int) -> Array:
    """Count each label under each node, as (nodes, labels)."""
    labelled = label_of != NO_LABEL
    cells = leaf_of[labelled].astype(np.intp) * labels + label_of[labelled]
    of_leaves = np.bincount(cells, minlength=len(children) * labels).reshape(len(children), labels)
    return np.array([of_leaves[subtree(children, node)].sum(axis=0) for node in range(len(children))])


def _gains(children: Array, counts: Array) -> Array:
    gains = np.zeros(len(children))
    split = np.flatnonzero((children[:, 0] != NONE) & counts.any(axis=1))
    if not len(split):
        return gains
    table = n_log_n(int(counts[0].sum()))
    gains[split] = information_gain(counts[split].T, counts[children[split, 0]].T, table)
    return gains
