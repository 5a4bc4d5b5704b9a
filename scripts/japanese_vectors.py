"""Train the Japanese vectors that ship with the package.

python -m scripts.japanese_vectors UTTERANCES…

The files hold one utterance a line, split at spaces by MeCab with IPADIC. The meaning half is the paper's.
The style half places each word among eleven voices, twice: by a regression on the paper's style half, and by
how often it shares an utterance with each voice's examples.
The settings were chosen on every second rated pair.
"""

import sys
from array import array
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sudachipy import Dictionary

from polite_tui.analysis.style.formats import JAPANESE
from polite_tui.analysis.style.options import Training
from polite_tui.analysis.style.trainer import clauses, lines_of, train_vectors
from polite_tui.analysis.style.vectors import unit_rows
from scripts.built_in import examples_of, read_kinds, write_built_in

TRAINING = Training(size=200, epochs=5, endings=500, pretokenized=True)
MOST_WORDS, MOST_ENDINGS = 40_000, 20_000
OF_A_TOPIC = ("名詞", "記号", "補助記号", "空白")
"""Nouns and signs are not offered as neighbours in style. Pronouns are a class of their own."""
COMMON, SMOOTHING, FEWEST_USES = 3000, 2, 40


def endings_of(words):
    return [
        "".join(words[end - n : end]) for start, end in clauses(words) for n in (2, 3, 4) if end - n >= start
    ]


def terms_of(lines):
    """Give the words and then the endings, and an (utterances, terms) matrix of which has which."""
    words, endings = Counter(), Counter()
    for split in map(str.split, lines):
        words.update(split)
        endings.update(endings_of(split))
    terms = list(dict(words.most_common(MOST_WORDS)) | dict(endings.most_common(MOST_ENDINGS)))
    columns, found, ends = {term: column for column, term in enumerate(terms)}, array("i"), [0]
    for split in map(str.split, lines):
        found.extend({columns[term] for term in split + endings_of(split) if term in columns})
        ends.append(len(found))
    return terms, csr_matrix((np.ones(len(found), np.float32), found, ends), (len(lines), len(terms)))


def from_pieces(terms, words, vectors):
    """A term that was not trained whole gets the mean of its longest trained pieces."""
    rows, composed = {word: row for row, word in enumerate(words)}, np.zeros((len(terms), vectors.shape[1]))
    for row, rest in enumerate(terms):
        while rest:
            end = next((end for end in range(len(rest), 0, -1) if rest[:end] in rows), 0)
            composed[row] += vectors[rows[rest[:end]]] if end else 0
            rest = rest[end or 1 :]
    return unit_rows(composed)


def company_of(uses, rows, voice_of):
    """Give the log of how much oftener than chance each term stands beside each voice."""
    examples = csr_matrix((np.ones(len(rows)), (rows, voice_of)), (uses.shape[1], voice_of.max() + 1))
    has_voice, lengths = (uses @ examples).toarray() > 0, np.asarray(uses.sum(axis=1)).ravel()
    expected = np.outer(uses.T @ lengths, has_voice.sum(axis=0) / lengths.sum())
    company = np.log((uses.T @ has_voice + SMOOTHING) / (expected + SMOOTHING))
    return company - company[:COMMON].mean(axis=0)


def main(*files):
    lines = [line for file in files for line in lines_of(Path(file))]
    trained, (terms, uses) = train_vectors(lambda: lines, TRAINING), terms_of(lines)
    style, meaning = map(unit_rows, np.hsplit(trained.matrix, 2))
    style = from_pieces(terms, trained.words, style - style[:20_000].mean(axis=0))
    rows, voice_of = examples_of(read_kinds("japanese_voices.tsv"), terms)
    regression = LogisticRegression(C=30, max_iter=500, class_weight="balanced").fit(style[rows], voice_of)
    voices = np.hstack(
        [unit_rows(regression.decision_function(style)), unit_rows(company_of(uses, rows, voice_of))]
    )
    # A voice has hundreds of long endings, which would crowd out its words.
    is_whole = np.isin(terms, trained.words)
    topical = ~is_whole | (np.asarray(uses.sum(axis=0)).ravel() < FEWEST_USES)
    segmenter = Dictionary(dict="small").create()
    topical |= [segmenter.tokenize(term)[0].part_of_speech()[0] in OF_A_TOPIC for term in terms]
    topical[rows] = False
    write_built_in(JAPANESE, terms, voices, from_pieces(terms, trained.words, meaning), topical)
    print(f"{len(terms):,} words and endings, from {len(lines):,} utterances")


if __name__ == "__main__":
    main(*sys.argv[1:])
