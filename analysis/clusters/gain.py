"""Equation 1 of the paper: the information gain of a split, in bits."""

import numpy as np

from polite_tui.analysis.arrays import Array


def n_log_n(largest: int) -> Array:
    """Tabulate n·log₂(n) for every count up to `largest`, so that scoring a split takes no logarithm."""
    counts = np.arange(largest + 1)
    return np.multiply(counts, np.log2(np.maximum(counts, 1)))


def information_gain(parent: Array, first: Array, table: Array) -> Array:
    """Equation 1: the parent's entropy less its children's, which are weighted by size.

    `parent` and `first` count each label, along their first axis, in a node and in its first child.
    `table` is `n_log_n` of at least the node's size.
    """

    def total_entropy(counts: Array) -> Array:
        return np.asarray(table[counts.sum(axis=0)] - table[counts].sum(axis=0))

    children = total_entropy(first) + total_entropy(parent - first)
    return np.asarray((total_entropy(parent) - children) / parent.sum(axis=0)).clip(min=0)
