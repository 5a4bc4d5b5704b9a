"""What the evidence finds in Wikipedia's labels, and in shuffled ones."""

from dataclasses import replace

import numpy as np

from benchmarks.measure import wikipedia
from polite_tui.study import Study


def _findings(built):
    forest, routers = built.forest, built.model.routers
    sizes = forest.counts.sum(axis=1)
    pure = routers.is_leaf & (sizes >= 10) & (forest.counts.max(axis=1) >= 0.9 * sizes)
    confirmed = built.evidence.ranked(confirmed_only=True)
    roots = routers.node_offsets[:-1]
    roots = roots[~routers.is_leaf[roots]]
    low, frequent = forest.p_value[roots] < 0.05, sizes[roots] >= 30
    return (
        f"{pure.sum()} large and pure clusters, {len(confirmed)} confirmed; p < 0.05 at {low.mean():.1%} of "
        f"{len(low):,} root splits, and {low[frequent].mean():.1%} of the {frequent.sum()} with 30 uses"
    )


def shuffled():
    built = wikipedia().build()
    corpus, settings = built.corpus, replace(built.settings, use_middle=False)
    yield "Real labels", _findings(built), "", ""
    for seed in range(3):
        label_of = corpus.label_of.copy()
        label_of[corpus.is_labelled] = np.random.default_rng(seed).permutation(label_of[corpus.is_labelled])
        study = Study(replace(corpus, label_of=label_of), settings, wikipedia().store, print)
        yield f"Shuffle {seed}", _findings(study.build()), "", ""
