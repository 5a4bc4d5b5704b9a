"""A phrase as people write it: `Please …` for the opening one, and `I've` for `i 've`."""

from collections import Counter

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

    def phrase(self, phrase: Phrase, first_use: int | None = None) -> str:
        """Space the phrase like the occurrence that starts at `first_use`, or like its first one."""
        lexicon, words = self._lexicon, [word for word in phrase if word != START]
        if first_use is None:
            first_use = int(find_phrase(lexicon, self._cues, phrase)[0][0])
        spans = lexicon.spans[first_use : first_use + len(words)].tolist()
        spelt = self.word(words[0])
        for word, (_, end), (start, _) in zip(words[1:], spans, spans[1:], strict=False):
            spelt += " " + self.word(word) if start > end else self.word(word)
        if phrase[0] != START:
            return spelt
        is_whole_sentence = len(words) > 1 and words[-1] in (".", "?", "!")
        return spelt[0].upper() + spelt[1:] + ("" if is_whole_sentence else " …")

    def word(self, word: str) -> str:
        """A word gets a capital only if it usually has one in mid-sentence."""
        if word not in self._written:
            uses = self._lexicon.uses_of(self._lexicon.numbers[word])
            self._written[word] = self._usual_form(uses[~self._cues.opens_sentence[uses]]) or word
        return self._written[word]

    def _usual_form(self, uses: Array) -> str | None:
        sample = uses[np.linspace(0, len(uses), min(len(uses), _SAMPLE), endpoint=False, dtype=int)]
        found = zip(self._lexicon.text_of[sample].tolist(), self._lexicon.spans[sample].tolist(), strict=True)
        forms = Counter(spelling(self._texts[row][start:end]) for row, (start, end) in found)
        return next((form for form, count in forms.items() if count > 0.75 * len(sample)), None)
