"""A node's uses as concordance lines: filtered, then sorted."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.splits import SPLIT_OF_NAME
from polite_tui.analysis.corpus.words import word_key
from polite_tui.workspace.trees import Cluster

Order = Literal["typicality", "left context", "right context", "label"]
_CONTEXT_WORDS = 4


@dataclass(frozen=True)
class Selection:
    order: Order = "typicality"
    containing: str = ""
    label: str | None = None
    split: str | None = "train"
    mistakes: bool = False
    """In place of `split`: the held-out uses that their cluster gets wrong."""


def select_places(cluster: Cluster, selection: Selection) -> Array:
    tree, corpus, lexicon = cluster.tree, cluster.tree.workspace.corpus, cluster.tree.workspace.lexicon
    places = tree.typical_places(cluster.node)
    if selection.mistakes:
        places = places[tree.is_mistake(cluster.node)[places]]
    elif selection.split:
        places = places[tree.split_of[places] == SPLIT_OF_NAME[selection.split]]
    if selection.label:
        places = places[tree.label_of[places] == corpus.labels.names.index(selection.label)]
    if wanted := word_key(selection.containing):
        texts = lexicon.text_of[tree.uses[places]].tolist()
        places = places[np.array([wanted in corpus.texts[t].lower().replace("’", "'") for t in texts], bool)]
    if selection.order == "typicality":
        return places
    if selection.order == "label":
        return places[np.argsort(tree.label_of[places], kind="stable")]
    # Words are numbered alphabetically, so their numbers sort as they do.
    side = -1 if selection.order == "left context" else 1
    keys = [lexicon.neighbours(tree.uses[places], side * step) for step in range(_CONTEXT_WORDS, 0, -1)]
    return places[np.lexsort(keys)]
