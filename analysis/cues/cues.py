"""What can be seen around each use without a model: its sentence, its place in it, its strategies."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from polite_tui.analysis.arrays import Array, joined_ranges, marked
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.words import sentence_starts
from polite_tui.analysis.cues.strategies import STRATEGIES, is_placed, patterns_of

POSITIONS = ("opens the text", "opens a later sentence", "mid-sentence", "ends a sentence")
_OPENS_TEXT, _OPENS_SENTENCE, _MID_SENTENCE, _ENDS_SENTENCE = range(len(POSITIONS))


@dataclass(frozen=True, eq=False)
class Sentences:
    """The first array has an entry for each use, and the others have one for each sentence."""

    is_opened_by: Array
    starts: Array
    stops: Array
    opens_text: Array
    first_words: Array
    """This is the first use after any marks, emoji and @names. Without one, the sentence's start counts."""
    last_words: Array
    """This is the last use with a letter or a digit. Without one, the sentence's start counts."""

    @classmethod
    def of(cls, texts: Sequence[str], lexicon: Lexicon) -> "Sentences":
        uses = len(lexicon.word_of)
        opens_text = marked(lexicon.text_offsets, uses + 1)[:uses]
        is_opened_by = opens_text | marked(_later_starts(texts, lexicon), uses)
        starts = np.flatnonzero(is_opened_by)
        stops = np.append(starts, uses)[1:]
        has_letters = _of_words(lexicon, lambda word: word.isalnum() or any(map(str.isalnum, word)))
        may_open = has_letters & ~_of_words(lexicon, _is_mention)
        first_words = _first_with(may_open, lexicon, starts, stops, 1)
        last_words = _first_with(has_letters, lexicon, stops - 1, starts - 1, -1)
        first_words = np.where(first_words == stops, starts, first_words)
        return cls(
            is_opened_by, starts, stops, opens_text[starts], first_words, np.maximum(last_words, starts)
        )

    def openings(self, lexicon: Lexicon) -> tuple[Array, Array]:
        """Give each sentence's start, its first word and any @names between, and the sentence of each."""
        sizes = self.first_words - self.starts + 1
        uses, sentence_of = joined_ranges(self.starts, sizes), np.repeat(np.arange(len(sizes)), sizes)
        is_first = self.is_opened_by[uses] | (uses == self.first_words[sentence_of])
        kept = is_first | _of_words(lexicon, _is_mention)[lexicon.word_of[uses]]
        return uses[kept], sentence_of[kept]

    def places_of(self, uses: Array) -> Array:
        """Count how many places each use stands after the first word of its sentence."""
        return np.subtract(uses, self.first_words[np.searchsorted(self.starts, uses, side="right") - 1])


def _later_starts(texts: Sequence[str], lexicon: Lexicon) -> Array:
    found = ((row, place) for row, text in enumerate(texts) for place in sentence_starts(text))
    rows, places = np.fromiter(chain.from_iterable(found), np.int64).reshape(-1, 2).T
    # A link may hold what looks like the end of a sentence. Then one use lies on both sides of the place.
    following, preceding = lexicon.uses_within(rows, np.column_stack([places, places]))
    return np.asarray(following[(following > preceding) & (following < lexicon.text_offsets[rows + 1])])


def _first_with(has: Array, lexicon: Lexicon, starts: Array, stops: Array, step: int) -> Array:
    """Step from each start to the first use whose word has a trait, or else to the stop."""
    found, searching = starts.copy(), np.arange(len(starts))
    while len(searching):
        searching = searching[~has[lexicon.word_of[found[searching]]]]
        found[searching] += step
        searching = searching[found[searching] != stops[searching]]
    return found


def _of_words(lexicon: Lexicon, has_trait: Callable[[str], bool]) -> Array:
    return np.fromiter(map(has_trait, lexicon.words), bool)


def _is_mention(word: str) -> bool:
    return word.startswith("@") and len(word) > 1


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
