"""For a text at the low end of a scale: the confirmed contrasts that it is on the low side of."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.explain import Classification
from polite_tui.analysis.clusters.tree import subtree
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.phrases import Phrase
from polite_tui.analysis.cues.runs import find_phrase
from polite_tui.study.contrasts import Contrast
from polite_tui.study.corpora import BuiltCorpus
from polite_tui.study.findings import ContrastFilter, Findings
from polite_tui.study.phrase_selection import PhraseSelection
from polite_tui.study.sides import sides_of

_MOST_ADVICE = 3
_CANDIDATE_EXAMPLES = 200
_NEARBY = 2
"""A sense's name must stand within this many words to each side."""


@dataclass(frozen=True)
class Advice:
    start: int
    end: int
    """The advice is about the words in `text[start:end]`."""
    contrast: Contrast
    """The text is on its side `a`."""
    example: Example
    """This is a real text from side `b`."""


@dataclass(frozen=True, eq=False)
class _LowSense:
    contrast: Contrast
    """Its side `a` is the low one."""
    leaves: range

    def is_named_by(self, words: set[str]) -> bool:
        """Say whether the words hold one of the low side's names, such as `what do/did you`."""
        side = self.contrast.a
        if side.wording.startswith("e.g."):
            return False  # No wording sets this side apart.
        for name in side.wording.replace("…", "").split(" · "):
            places = [re.findall(r"[\w']+", word_key(place)) for place in name.split()]
            if len(places) > 1 and all(words.intersection(options) for options in places if options):
                return True
        return False


class Adviser:
    def __init__(self, built: BuiltCorpus) -> None:
        self._built = built
        self._by_first_word: dict[str, list[tuple[Phrase, Contrast]]] = defaultdict(list)
        self._senses: dict[str, list[_LowSense]] = defaultdict(list)
        self._examples: dict[Contrast, Example] = {}
        is_testable = built.corpus.labels.polar and built.comparison.speakers != 1
        for listed in filter(ContrastFilter().passes, Findings(built).listed() if is_testable else []):
            contrast = listed if listed.tested.effect < 0 else listed.swapped(built.corpus.labels)
            low = contrast.a.selection
            if place := low.address:
                leaves = subtree(built.senses.forest.children_of(place.word), place.node)
                self._senses[place.word].append(_LowSense(contrast, leaves))
            elif isinstance(low, PhraseSelection) and contrast is listed and contrast.b.selection.words:
                self._by_first_word[low.words[0]].append((low.phrase, contrast))

    def advise(self, result: Classification, vectors: Array) -> list[Advice]:
        """Each place gets one piece of advice. Phrases come first, since they name the very words."""
        if result.label is None or (result.score > 0 and not result.unsure):
            return []
        found = [*self._phrases_in(result), *self._senses_in(result, vectors)]
        found.sort(key=lambda each: (each[1].kind != "phrase", -abs(each[1].adjusted or 0)))
        advice: list[Advice] = []
        covered: set[int] = set()
        for words, contrast in found:
            if len(advice) < _MOST_ADVICE and covered.isdisjoint(words):
                covered.update(range(words.start - 1, words.stop + 1))
                start, end = result.words[words[0]].start, result.words[words[-1]].end
                advice.append(Advice(start, end, contrast, self._example(contrast)))
        return advice

    def _phrases_in(self, result: Classification) -> Iterator[tuple[range, Contrast]]:
        lexicon, cues = Lexicon.of([result.text]), Cues.of([result.text])
        for word in lexicon.words:
            for phrase, contrast in self._by_first_word.get(word, ()):
                for first, last in zip(*find_phrase(lexicon, cues, phrase), strict=True):
                    yield range(first, last + 1), contrast

    def _senses_in(self, result: Classification, vectors: Array) -> Iterator[tuple[range, Contrast]]:
        routers = self._built.senses.forest.routers
        keys = [word_key(word.text) for word in result.words]
        for place, key in enumerate(keys):
            nearby = set(keys[max(place - _NEARBY, 0) : place + _NEARBY + 1])
            # A sense whose name the writer cannot find in their own words would only puzzle them.
            if named := [each for each in self._senses.get(key, ()) if each.is_named_by(nearby)]:
                (leaf,) = routers[key].assign(vectors[place, None], "descend")
                yield from ((range(place, place + 1), each.contrast) for each in named if leaf in each.leaves)

    def _example(self, contrast: Contrast) -> Example:
        """Choose a highly rated text of the other side that leads up to its words in the usual way."""
        if contrast not in self._examples:
            uses = sides_of(self._built, contrast)[1][:_CANDIDATE_EXAMPLES]
            corpus = uses.corpus
            outcomes = corpus.label_of if corpus.scores is None else corpus.scores
            upper = uses[np.argsort(-outcomes[uses.rows], kind="stable")].examples((len(uses) + 1) // 2)
            leads = [tuple(each.text[: each.start].casefold().split()[-2:]) for each in upper]
            self._examples[contrast] = upper[leads.index(Counter(leads).most_common(1)[0][0])]
        return self._examples[contrast]
