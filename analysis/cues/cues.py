"""What can be seen around each use without a model: its place in the sentence, its text's strategies."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.words import Span, is_mention, opening_word, sentences
from polite_tui.analysis.cues.strategies import STRATEGIES, strategies_among

POSITIONS = ("opens the text", "opens a later sentence", "mid-sentence", "ends a sentence")
_OPENS_TEXT, _OPENS_SENTENCE, _MID_SENTENCE, _ENDS_SENTENCE = range(len(POSITIONS))
_COLUMNS = {strategy.name: column for column, strategy in enumerate(STRATEGIES)}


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
    """(matches, 4) each strategy that was found: its number, its text, and its start and end there."""

    @classmethod
    def of(cls, texts: Sequence[str], lexicon: Lexicon | None = None) -> "Cues":
        """Given the texts' lexicon, this need not find their words again."""
        lexicon = lexicon or Lexicon.of(texts)
        found, all_places = [], array("b")
        for row, text in enumerate(texts):
            spans = lexicon.spans_in(row)
            its_sentences = sentences(text, spans)
            for match in strategies_among(text, spans, its_sentences):
                found.append((_COLUMNS[match.name], row, match.start, match.end))
            for sentence in its_sentences:
                all_places.extend(_places(text, spans, sentence))
        matches = np.array(found, np.int32).reshape(-1, 4)
        strategies = np.zeros((len(texts), len(STRATEGIES)), bool)
        strategies[matches[:, 1], matches[:, 0]] = True
        places = np.array(all_places, np.int8).reshape(-1, 3)
        return cls(places[:, 0], places[:, 1].astype(bool), places[:, 2].astype(bool), strategies, matches)

    @cached_property
    def at_start(self) -> Array:
        """(uses,) whether `^` finds it: it opens its sentence, if need be after marks and @names."""
        return np.isin(self.position_of, (_OPENS_TEXT, _OPENS_SENTENCE))


def _places(text: str, spans: list[Span], sentence: range) -> list[int]:
    """Three numbers a word: its position, whether it opens the sentence, and whether it ends it."""
    from_the_end = (word for word in reversed(sentence) if any(map(str.isalnum, text[slice(*spans[word])])))
    last_word = next(from_the_end, sentence.start)
    middle = last_word - sentence.start
    places = [_MID_SENTENCE, False, False] * middle + [_ENDS_SENTENCE, False, True] * (len(sentence) - middle)
    opening = _OPENS_SENTENCE if sentence.start else _OPENS_TEXT
    places[:2] = opening, True
    first_word = opening_word(text, spans, sentence)
    for word in range(sentence.start + 1, first_word + 1):
        if word == first_word or is_mention(text, spans[word]):
            places[3 * (word - sentence.start)] = opening
    return places
