"""A saved scorer's verdict on a text, and on each sentence of a long one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.explain import Classification, Terms, Verdict, explain, verdict_on
from polite_tui.analysis.classify.model import FittedModel
from polite_tui.analysis.clusters.tree import NONE
from polite_tui.analysis.corpus.words import Span, sentences, word_spans

_SENTENCES_OF_A_SHORT_TEXT = 2
"""The ready scorer learnt from requests of two sentences, so only longer texts are scored by sentence."""


@dataclass(frozen=True, kw_only=True)
class Sentence(Verdict):
    """The verdict on one sentence of a text, scored as if it stood alone."""

    start: int
    end: int


@dataclass(frozen=True, kw_only=True)
class Scored(Classification):
    sentences: list[Sentence]
    """The list is empty for a short text, which is only scored whole."""
    scored_text: str
    """These are the writer's own words in `text`. Every `start` and `end` counts in this."""

    scorer: str = ""
    """This is `english`, `multilingual`, or the name of a scorer's file."""

    @property
    def lowest(self) -> Sentence | None:
        """The sentence that speaks least for `toward`."""
        return min(self.sentences, key=lambda sentence: sentence.probabilities[self.toward], default=None)


def score_texts(
    model: FittedModel, texts: Sequence[str], embed: Callable[[list[str]], Iterable[Array]]
) -> Iterator[Scored]:
    """Only one text's vectors are in memory at a time, provided that `embed` yields them one by one."""
    words_of, sentences_of = [], []
    to_embed: list[str] = []
    for text in texts:
        spans = word_spans(text)
        words_of.append(np.array(spans))
        sentences_of.append(_sentences_to_score(text, spans))
        to_embed += [text, *(text[start:end] for start, end in sentences_of[-1])]
    vectors = iter(embed(to_embed))
    for text, words, its_sentences in zip(texts, words_of, sentences_of, strict=True):
        whole = explain(model, "combined", text, words, next(vectors), leaves=np.full(len(words), NONE))
        scored = []
        for start, end in its_sentences:
            sentence = text[start:end]
            terms = Terms.of_combined(model.combined, sentence, word_spans(sentence), next(vectors))
            scored.append(Sentence(**vars(verdict_on(model.labels, sentence, terms)), start=start, end=end))
        yield Scored(**vars(whole), sentences=scored, scored_text=text)


def _sentences_to_score(text: str, spans: list[Span]) -> list[Span]:
    """Find where each sentence of a long text starts and ends. A short text is only scored whole."""
    found = [(spans[words[0]][0], spans[words[-1]][1]) for words in sentences(text, spans)]
    return found if len(found) > _SENTENCES_OF_A_SHORT_TEXT else []
