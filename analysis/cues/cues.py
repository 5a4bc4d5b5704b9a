"""What can be seen around each use without a model: its place in the sentence, its text's strategies."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array, joined_ranges, marked
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.cues.sentences import Sentences
from polite_tui.analysis.cues.strategies import STRATEGIES, is_placed, patterns_of

POSITIONS = ("opens the text", "opens a later sentence", "mid-sentence", "ends a sentence")
_OPENS_TEXT, _OPENS_SENTENCE, _MID_SENTENCE, _ENDS_SENTENCE = range(len(POSITIONS))


@dataclass(frozen=True, eq=False)
class Cues:
    position_of: Array
    """(uses,) indices into POSITIONS."""
    opens_sentence: Array
    """(uses,) whether it is the very first of its sentence, be it a word or a mark."""
    ends_sentence: Array
    """(uses,) whether only marks follow it in its sentence."""
    strategies: Array
    """(texts, strategies) whether the text has the strategy."""
    matches: Array
    """(matches, 3) the strategy's number, which ascends, and the first and the last use of the match."""

    @classmethod
    def of(cls, texts: Sequence[str], lexicon: Lexicon | None = None) -> "Cues":
        """Given the texts' lexicon, this need not find their words again."""
        lexicon = lexicon or Lexicon.of(texts)
        sentences = Sentences.of(texts, lexicon)
        closing = joined_ranges(sentences.last_words, sentences.stops - sentences.last_words)
        position_of = np.full(len(lexicon.word_of), _MID_SENTENCE, np.int8)
        position_of[closing] = _ENDS_SENTENCE
        opening, sentence_of = sentences.openings(lexicon)
        position_of[opening] = np.where(sentences.opens_text[sentence_of], _OPENS_TEXT, _OPENS_SENTENCE)
        matches = np.concatenate([_matches(number, lexicon, sentences) for number in range(len(STRATEGIES))])
        strategies = np.zeros((len(texts), len(STRATEGIES)), bool)
        strategies[lexicon.text_of[matches[:, 1]], matches[:, 0]] = True
        return cls(
            position_of, sentences.is_opened_by, marked(closing, len(position_of)), strategies, matches
        )

    @cached_property
    def at_start(self) -> Array:
        """(uses,) whether `^` finds it: it opens its sentence, if need be after marks and @names."""
        return np.less_equal(self.position_of, _OPENS_SENTENCE)

    def matches_of(self, strategy: int) -> tuple[Array, Array]:
        """Give the first and the last use of each match of a strategy."""
        start, stop = (bisect_left(self.matches[:, 0], each) for each in (strategy, strategy + 1))
        return self.matches[start:stop, 1], self.matches[start:stop, 2]

    def ends_at(self, uses: Array) -> Array:
        """Say of each use whether it is the very last of its sentence, be it a word or a mark."""
        return np.asarray(self.opens_sentence.take(uses + 1, mode="wrap"))


def _matches(number: int, lexicon: Lexicon, sentences: Sentences) -> Array:
    """Find in all texts at once what `find_strategies` finds of one strategy in a single text."""
    strategy, found = STRATEGIES[number], []
    for opening_words, *later_words in patterns_of(strategy):
        first = lexicon.uses_of_any(lexicon.numbers.keys() & opening_words)
        for step, words in enumerate(later_words, start=1):
            first = first[first + step < len(lexicon.word_of)]
            is_wanted = np.isin(
                lexicon.word_of[first + step], [lexicon.numbers.get(word, -1) for word in words]
            )
            first = first[is_wanted & ~sentences.is_opened_by[first + step]]
        if strategy.where != "anywhere":
            first = first[is_placed(strategy, sentences.places_of(first))]
        found.append(np.column_stack([np.full_like(first, number), first, first + len(later_words)]))
    return np.concatenate(found)
