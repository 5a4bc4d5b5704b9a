"""The sentences of all of a lexicon's texts, as runs of its uses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from polite_tui.analysis.arrays import Array, joined_ranges, marked
from polite_tui.analysis.corpus.boundaries import sentence_starts
from polite_tui.analysis.corpus.lexicon import Lexicon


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
