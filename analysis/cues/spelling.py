"""A phrase as people write it: `Please …` for the opening one, and `I've` for `i 've`."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.words import spelling
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.phrases import START, Phrase
from polite_tui.analysis.cues.runs import find_phrase

_SAMPLE = 15


class Speller:
    def __init__(self, texts: list[str], lexicon: Lexicon, cues: Cues) -> None:
        self._texts, self._lexicon, self._cues = texts, lexicon, cues
        self._written: dict[str, str] = {}

    def phrase(self, phrase: Phrase) -> str:
        return self.frame([[word] for word in phrase])

    def frame(self, places: Sequence[Sequence[str]]) -> str:
        """Write phrases that differ in one place, as `could/can you`. They are spaced as the first one is."""
        first, _ = find_phrase(self._lexicon, self._cues, tuple(words[0] for words in places))
        written = ["/".join(map(self.word, words)) for words in places if words[0] != START]
        spans = self._lexicon.spans[first[0] : first[0] + len(written)].tolist()
        spelt = written[0]
        for word, (_, end), (start, _) in zip(written[1:], spans, spans[1:], strict=False):
            spelt += " " + word if start > end else word
        if places[0][0] != START:
            return spelt
        is_whole_sentence = len(written) > 1 and written[-1] in (".", "?", "!")
        return spelt[0].upper() + spelt[1:] + ("" if is_whole_sentence else " …")

    def word(self, word: str) -> str:
        """A word gets a capital only if it usually has one in mid-sentence."""
        if word not in self._written:
            uses = self._lexicon.uses_of(self._lexicon.numbers[word])
            self._written[word] = self._usual_form(uses[~self._cues.at_start[uses]]) or word
        return self._written[word]

    def _usual_form(self, uses: Array) -> str | None:
        sample = uses[np.linspace(0, len(uses), min(len(uses), _SAMPLE), endpoint=False, dtype=int)]
        found = zip(self._lexicon.text_of[sample].tolist(), self._lexicon.spans[sample].tolist(), strict=True)
        forms = Counter(spelling(self._texts[row][start:end]) for row, (start, end) in found)
        return next((form for form, count in forms.items() if count > 0.75 * len(sample)), None)
