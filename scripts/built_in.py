"""What the scripts for the built-in style vectors share."""

from pathlib import Path

import numpy as np
from safetensors.numpy import save

from polite_tui.analysis.arrays import pack_strings


def write_built_in(path, words, style, meaning, topical):
    """A byte a number. Each half of each vector has its own scale, which cosines ignore."""
    halves = {
        name: np.rint(127 * (half / np.abs(half).max(axis=1, keepdims=True).clip(1e-9))).astype(np.int8)
        for name, half in (("style", style), ("meaning", meaning))
    }
    path.write_bytes(save({"words": pack_strings(words), "topical": topical} | halves, {"format": "2"}))


def read_kinds(name):
    """Map each kind in a file beside this one to its example words."""
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return {kind: words.split() for kind, words in (line.split("\t") for line in lines if line[0] != "#")}


def examples_of(kinds, words):
    """Give the examples' rows among the words, and the number of each one's kind."""
    rows = {word: row for row, word in enumerate(words)}
    found = [(rows[word], kind) for kind, its in enumerate(kinds.values()) for word in its if word in rows]
    return np.array(found).T
