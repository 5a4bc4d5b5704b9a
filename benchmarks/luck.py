"""What the evidence finds in Wikipedia's labels, and in shuffled ones."""

from dataclasses import replace

import numpy as np

from benchmarks.measure import wikipedia
from polite_tui.workspace.trees import WordTree
from polite_tui.workspace.workspace import Workspace


def _findings(workspace):
    forest, words = workspace.built.forest, workspace.lexicon.words
    sizes = forest.counts.sum(axis=1)
    pure = forest.is_leaf & (sizes >= 10) & (forest.counts.max(axis=1) >= 0.9 * sizes)
    confirmed = workspace.built.held_out.ranked(confirmed_only=True)
    split = [key for word, key in enumerate(words) if len(forest.nodes_of(word)) > 1]
    roots = [WordTree(workspace, key).root for key in split]
    low, frequent = np.transpose([(root.p_value < 0.05, root.n >= 30) for root in roots])
    return (
        f"{pure.sum()} large and pure clusters, {len(confirmed)} confirmed; p < 0.05 at {low.mean():.1%} of "
        f"{len(low):,} root splits, and {low[frequent].mean():.1%} of the {frequent.sum()} with 30 uses"
    )


def shuffled():
    corpus, settings = wikipedia().corpus, replace(wikipedia().settings, use_middle=False)
    yield "Real labels", _findings(wikipedia()), "", ""
    for seed in range(3):
        mixed = replace(corpus, label_of=np.random.default_rng(seed).permutation(corpus.label_of))
        yield f"Shuffle {seed}", _findings(Workspace(mixed, settings, print)), "", ""
