"""Each register of the utterances has one source, so its subject passes for its style.

A regression on model-written examples tells them apart. It gives each word a kind, such as `subject`.
"""

from collections import Counter
from itertools import pairwise

import numpy as np
from sklearn.linear_model import LogisticRegression

from polite_tui.analysis.corpus.words import split_words, word_key
from polite_tui.analysis.style.enrich import centred
from scripts.built_in import examples_of, read_kinds

DETERMINERS = {"the", "a", "an", "my", "your", "his", "their", "our", "its", "this", "any", "some"}
FEWEST_USES, FEWEST_USES_IF_MARKED = 25, 10
WEIGHT_OF_KIND = 4


def common_nouns(lines):
    """The words that often follow a determiner. In six registers from six sources, they carry the topic."""
    uses, determined = Counter(), Counter()
    for line in lines:
        words = [word_key(word) for word in split_words(line)]
        uses.update(words)
        determined.update(word for before, word in pairwise(words) if before in DETERMINERS)
    return {word for word, count in determined.items() if count >= uses[word] / 5}


def registers_of(words, matrix, extras, usage, lines):
    """Give the space in which near words share a register, and which words are never offered in it."""
    kinds, count = read_kinds("english_registers.tsv"), len(words)
    rows, kind_of = examples_of(kinds, words)
    spaces = [*map(centred, [*np.hsplit(matrix, 2), extras.meaning]), usage.slots[:count]]
    clues = np.hstack([*spaces, 0.3 * extras.scale[:, None]])
    chances = LogisticRegression(C=10, max_iter=500).fit(clues[rows], kind_of).predict_proba(clues)
    chances[rows] = 0.2 * chances[rows] + 0.8 * np.eye(len(kinds))[kind_of]
    subject, plain = (chances[:, list(kinds).index(kind)] for kind in ("subject", "plain"))
    nouns, uses = common_nouns(lines), usage.counts[:count]
    is_noun, is_marked = np.array([word in nouns for word in words]), subject + plain < 0.3
    topical = np.where(
        is_marked, uses < FEWEST_USES_IF_MARKED, is_noun | (subject > 0.5) | (uses < FEWEST_USES)
    )
    return np.hstack([WEIGHT_OF_KIND * np.sqrt(chances), extras.register]).astype(np.float16), topical
