"""For a text at the low end of a scale: the wording that it has or lacks, with real sentences."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from polite_tui.analysis.classify.explain import Classification
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.corpus.words import Span, split_words
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.phrases import START, Phrase, find_phrase
from polite_tui.analysis.overview.chosen import USUAL_ROWS
from polite_tui.build.steps import Steps
from polite_tui.questions.contrasts import Contrast
from polite_tui.questions.findings import ContrastFilter, Findings
from polite_tui.questions.overview import Overview, OverviewRow
from polite_tui.questions.search import has_one_speaker, sides_of

_MOST_ADVICE, _MOST_HAD = 3, 2
_CANDIDATE_EXAMPLES = 200
_BEST_LENGTH = 8
"""A sentence of this many words is long enough to show a wording, and fits on a line."""


@dataclass(frozen=True)
class Advice:
    start: int
    end: int
    """The advice is about the words in `text[start:end]`, which are none if the text lacks a wording."""
    contrast: Contrast
    """The text is on its side `a`."""
    example: Example
    """This real text has the wording of side `b`, or of `a` if `b` is all other texts."""
    finding: Literal["has", "lacks"] = "has"
    wording: str = ""
    """The text has or lacks this wording."""


class Adviser:
    """It names the overview's rows, and the contrasts whose low side has a true name."""

    def __init__(self, steps: Steps) -> None:
        can_advise = steps.corpus.labels.polar and not has_one_speaker(steps)
        overview = Overview.of(steps, USUAL_ROWS) if can_advise else None
        self._steps, self._rows = steps, overview.rows if overview else []
        self._low_sides: list[tuple[list[Phrase], Contrast]] = []
        for listed in Findings(steps).listed(ContrastFilter()) if overview else []:
            contrast = listed if listed.effect < 0 else listed.swapped(steps.corpus.labels)
            is_remainder = listed.kind == "phrase" and contrast is not listed
            if contrast.b.selection.words and contrast.b.query and not is_remainder:
                self._low_sides.append((contrast.a.selection.naming(steps).phrases, contrast))
        # A phrase names the very words, so it comes before a sense.
        self._low_sides.sort(key=lambda each: each[1].kind != "phrase")
        self._of_row, self._example = cache(self._find_for_row), cache(self._find_example)

    def advise(self, result: Classification) -> list[Advice]:
        if result.label is None or (result.score > 0 and not result.unsure):
            return []
        lexicon, cues = Lexicon.of([result.text]), Cues.of([result.text])

        def spans_of(phrases: list[Phrase] | tuple[Phrase, ...]) -> Iterator[Span]:
            for phrase in phrases:
                if all(word == START or word in lexicon.numbers for word in phrase):
                    for first, last in zip(*find_phrase(lexicon, cues, phrase), strict=True):
                        yield int(lexicon.spans[first, 0]), int(lexicon.spans[last, 1])

        advice: list[Advice] = []

        def is_wanted(span: Span) -> bool:
            return len(advice) < _MOST_HAD and all(
                span[1] <= each.start or span[0] >= each.end for each in advice
            )

        for phrases, contrast in self._low_sides:
            if span := next(filter(is_wanted, spans_of(phrases)), None):
                advice.append(Advice(*span, contrast, self._example(contrast), "has", contrast.a.wording))
        for row in self._rows:
            if row.effect < 0 and (span := next(filter(is_wanted, spans_of(row.phrases)), None)):
                advice.append(Advice(*span, *self._of_row(row), "has", row.wording))
        for row in self._rows:
            if row.effect > 0 and len(advice) < _MOST_ADVICE and not any(spans_of(row.phrases)):
                advice.append(Advice(0, 0, *self._of_row(row), "lacks", row.wording))
        return advice

    def _find_for_row(self, row: OverviewRow) -> tuple[Contrast, Example]:
        contrast = row.search(self._steps).require_contrast()
        example = _telling(sides_of(self._steps, contrast)[0], is_high=row.effect > 0)
        return contrast.swapped(self._steps.corpus.labels) if row.effect > 0 else contrast, example

    def _find_example(self, contrast: Contrast) -> Example:
        return _telling(sides_of(self._steps, contrast)[1], is_high=True)


def _telling(uses: Uses, is_high: bool) -> Example:
    """Choose a use in a short sentence, from the quarter of the texts that are rated highest or lowest."""
    uses, corpus = uses[:_CANDIDATE_EXAMPLES], uses.corpus
    outcomes = (corpus.label_of if corpus.scores is None else corpus.scores)[uses.rows]
    extreme = uses[np.argsort(-outcomes if is_high else outcomes, kind="stable")].examples(
        (len(uses) + 3) // 4
    )
    return min(extreme, key=lambda each: abs(len(split_words(each.sentence().text)) - _BEST_LENGTH))
