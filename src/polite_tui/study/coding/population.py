"""A population is all the uses of some wordings, or all whole texts. Codes are learnt within one."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.likeness import Features, TextSpace, features_of_uses
from polite_tui.analysis.clusters.tree import NONE
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.cues.phrases import Phrase
from polite_tui.analysis.cues.runs import any_of, in_order
from polite_tui.codes.book import Item, items_of
from polite_tui.study.corpora import BuiltCorpus, OpenCorpus

Wordings = frozenset[Phrase]
"""An empty set stands for whole texts."""
WHOLE_TEXTS: Wordings = frozenset()


@dataclass(frozen=True, eq=False)
class Population:
    wordings: Wordings
    uses: Uses
    """These are in the rows of the file, so each copy of a text has its own."""
    features: Features
    """The copies of a text share their features."""
    feature_of: Array
    """(uses,)"""
    first_words: Array
    """(uses,) The lexicon knows the first word of each use by this number."""
    space: TextSpace | None = None

    @cached_property
    def items(self) -> list[Item]:
        return items_of(self.uses)

    @cached_property
    def place_of(self) -> dict[Item, int]:
        return {item: place for place, item in enumerate(self.items)}


def wordings_of(opened: OpenCorpus, uses: Uses) -> Wordings:
    lexicon, spanned = opened.lexicon, uses[uses.spans[:, 1] > 0]
    first, last = spanned.runs_in(lexicon)
    runs = {tuple(lexicon.word_of[start : end + 1].tolist()) for start, end in zip(first, last, strict=True)}
    return frozenset(tuple(lexicon.words[word] for word in run) for run in runs if run)


def is_embedded(built: BuiltCorpus) -> Array:
    """Say of each distinct text whether the build has its vectors."""
    return np.asarray(built.senses.forest.leaf_of[built.lexicon.text_offsets[:-1]] != NONE)


def population_of(built: BuiltCorpus, wordings: Wordings, rows: Iterable[int] = ()) -> Population:
    """It has the texts that the build embedded, those with a code, and these rows of the file."""
    wanted = [*rows, *(item.row for item in built.codes.given())]
    texts = built.as_read.analysed_row[np.array(wanted, int)]
    return _population(built, wordings, frozenset(texts[~is_embedded(built)[texts]].tolist()))


@lru_cache(maxsize=3)
def _population(built: BuiltCorpus, wordings: Wordings, more_texts: frozenset[int]) -> Population:
    corpus, lexicon, is_included = built.corpus, built.lexicon, is_embedded(built)
    is_included[list(more_texts)] = True
    space = None
    if wordings:
        first, last = _runs(built, wordings)
        first, last = (each[is_included[lexicon.text_of[first]]] for each in (first, last))
        uses = Uses.between(corpus, lexicon, first, last)
        features = features_of_uses(_means(built, first, last))
    else:
        uses = Uses.whole_texts(corpus, np.flatnonzero(is_included))
        first, last = lexicon.text_offsets[uses.rows], lexicon.text_offsets[uses.rows + 1] - 1
        space = TextSpace(uses.texts, _means(built, first, last))
        features = space.features
    places, rows = built.as_read.copies_of(uses.rows)
    return Population(
        wordings, Uses(built.as_read, rows, uses.spans[places]), features, places, first[places], space
    )


def _runs(opened: OpenCorpus, wordings: Wordings) -> tuple[Array, Array]:
    """Unlike a query's hits, these may cross a sentence's end, as a coded span may."""
    lexicon, firsts, lasts = opened.lexicon, [], []
    for phrase in wordings:
        first = any_of(lexicon, phrase[:1])[0]
        for step, word in enumerate(phrase[1:], 1):
            first = first[lexicon.neighbours(first, step) == lexicon.numbers[word]]
        firsts.append(first)
        lasts.append(first + len(phrase) - 1)
    return in_order(np.concatenate(firsts), np.concatenate(lasts))


def _means(built: BuiltCorpus, first: Array, last: Array) -> Array:
    """Average the vectors of each run of words."""
    lexicon = built.lexicon
    text_of = lexicon.text_of[first]
    offsets = lexicon.text_offsets[text_of]
    of_texts = built.vectors.of_corpus([built.corpus.texts[text] for text in text_of.tolist()])
    runs = zip(of_texts, (first - offsets).tolist(), (last - offsets + 1).tolist(), strict=True)
    return np.array([vectors[start:end].mean(axis=0, dtype=np.float32) for vectors, start, end in runs])
