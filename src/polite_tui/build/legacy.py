"""Version 1 of the notes names a cluster by a digest alone, so its tree is grown again to find its uses.

Release 0.1.0 split by row, cut scores row by row and kept repeats. It also took `#tag`, `&amp;` and links
apart, and left `l'aide` and runs of Japanese whole. Those rules stand here, and never change.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np
import regex

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.clusters.grow import Growth, WordUses, grow_tree
from polite_tui.analysis.clusters.tree import WAYS, levels_of, subtree
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.pools import DEV, TEST, TRAIN, deal, split_in_order
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.corpus.words import Span, word_spans
from polite_tui.analysis.progress import report_progress
from polite_tui.analysis.reading.labelling import cut_scores
from polite_tui.build import kinds
from polite_tui.build.embedder import Embedder
from polite_tui.build.recipe import Recipe
from polite_tui.build.steps import Steps

_RUN = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad\u200c\u200d\u2060]*"
_CLITIC = r"['’](?:s|ve|re|ll|d|m)(?![\p{L}\p{N}\p{M}])"
_FIRST_WORD = regex.compile(
    rf"(?i)<url>|(?<=[\p{{L}}\p{{N}}\p{{M}}]){_CLITIC}|{_RUN}(?:(?!{_CLITIC})['’]{_RUN})*"
    r"|(?![\s\p{Cc}\p{Cf}\p{Cs}])\X"
)
_TENTHS = (TRAIN, TEST, DEV, TRAIN, TRAIN, TRAIN, TEST, TRAIN, TRAIN, TRAIN)


def first_clusters(steps: Steps, words: list[str]) -> dict[str, list[str]]:
    """Map the digest of each node in these words' trees to the digests of its uses, most typical first."""
    as_read, settings = steps.as_read, steps.settings
    encoding = steps.embedder.encoding()

    def compute() -> dict[str, list[str]]:
        # That release kept the ratings of Stack Exchange that belong to other texts.
        lacks_ratings = as_read.as_published and not as_read.has_outcome.all()
        rows = (
            Recipe(steps.recipe.source).read(as_in_paper=True) if lacks_ratings and steps.recipe else as_read
        )
        corpus = _as_first_read(rows, settings.seed)
        lexicon = Lexicon.of(corpus.texts, _first_spans)
        found: dict[str, list[str]] = {}
        for done, word in enumerate(words):
            report_progress("Finding the uses of earlier notes", done, len(words))
            found |= _clusters_of(steps, corpus, lexicon, word)
        return found

    key = kinds.FIRST_CLUSTERS.key(as_read.fingerprint, encoding.key, settings.seed, settings.assign, words)
    clusters: dict[str, list[str]] = steps.store.memoise(key, compute)
    steps.store.settle()
    return clusters


def _first_spans(text: str) -> list[Span]:
    return [match.span() for match in _FIRST_WORD.finditer(text)]


def _first_vectors(embedder: Embedder, texts: list[str]) -> Iterator[Array]:
    """The cache serves the texts whose words are still those that release 0.1.0 found."""
    are_same = [_first_spans(text) == word_spans(text) for text in texts]
    cached = embedder.of_corpus(list(compress(texts, are_same)))
    for text, is_same in zip(texts, are_same, strict=True):
        yield next(cached) if is_same else embedder.load().encode_words(text, _first_spans)


def _as_first_read(corpus: Corpus, seed: int) -> Corpus:
    texts = [corpus.as_written.get(row, text) for row, text in enumerate(corpus.texts)]
    corpus = replace(corpus, texts=texts, as_written={}, text_numbers=None)
    if corpus.scores is not None and corpus.origin.cut:
        corpus = replace(corpus, label_of=cut_scores(corpus.scores, corpus.origin.cut)[0])
    labelled, given = corpus.is_labelled, corpus.origin.given_split
    texts, label_of = corpus.texts_in(labelled), corpus.label_of[labelled]
    split_of = np.full(len(corpus.texts), TRAIN)
    if given is not None:
        split_of[labelled] = _completed(given[labelled], texts, label_of, seed)
    elif corpus.origin.has_stanford_columns:
        split_of[labelled] = split_in_order(len(texts))
    else:
        split_of[labelled] = np.take(_TENTHS, deal(texts, label_of, len(_TENTHS), seed))
    return replace(corpus, split_of=split_of)


def _completed(given: Array, texts: list[str], label_of: Array, seed: int) -> Array:
    split_of = given.copy()
    for part, folds in ((TEST, 5), (DEV, 8)):
        if part not in split_of:
            rows = np.flatnonzero(split_of == TRAIN)
            fold_of = deal([texts[row] for row in rows.tolist()], label_of[rows], folds, seed)
            split_of[rows[fold_of == 1]] = part
    return split_of


def _clusters_of(steps: Steps, corpus: Corpus, lexicon: Lexicon, word: str) -> dict[str, list[str]]:
    settings = steps.settings
    if word not in lexicon.numbers:
        return {}
    numbers = lexicon.uses_of(lexicon.numbers[word])
    numbers = numbers[corpus.is_labelled[lexicon.text_of[numbers]]]
    uses = Uses.of(corpus, lexicon, numbers)
    if not uses.in_training.any():
        return {}
    embedded = _first_vectors(steps.embedder, uses.texts)
    places = numbers - lexicon.text_offsets[uses.rows]
    vectors = np.array([of_text[place].copy() for of_text, place in zip(embedded, places, strict=True)])
    word_uses = WordUses(word, numbers, vectors, uses.label_of, uses.rows, uses.in_training)
    tree = grow_tree(word_uses, Growth(len(corpus.labels), settings.seed))
    way, children = WAYS.index(settings.assign), tree.router.children
    clusters = {}
    for node, level in enumerate(levels_of(children)):
        places = np.flatnonzero(np.isin(tree.placements[:, way], subtree(children, node)))
        under = uses[places[np.argsort(tree.distance[places, way, level], kind="stable")]]
        clusters[_identity(under[under.in_training])] = under.digests()
    return clusters


def _identity(training: Uses) -> str:
    examples = (training.example(index) for index in range(len(training)))
    records = (json.dumps([each.text, each.start, each.end, each.label]).encode() for each in examples)
    digests = np.array([hashlib.sha256(record).digest() for record in records], "S32")
    return hashlib.sha256(np.sort(digests).tobytes()).hexdigest()[:24]
