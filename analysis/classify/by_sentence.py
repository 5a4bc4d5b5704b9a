"""A saved scorer's verdict on a text, and on each sentence of a long one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.explain import Classification, Terms, Verdict, itemise, verdict_on
from polite_tui.analysis.classify.scorer import SavedScorer
from polite_tui.analysis.corpus.words import Span, sentences, word_spans

_SENTENCES_OF_A_SHORT_TEXT = 2
"""As many as the requests that the ready scorer learnt from have."""


@dataclass(frozen=True, kw_only=True)
class Sentence(Verdict):
    """Scored as if it stood alone."""

    start: int
    end: int


@dataclass(frozen=True, kw_only=True)
class Scored(Classification):
    sentences: list[Sentence]
    """Empty for a short text."""

    @property
    def lowest(self) -> Sentence | None:
        """The sentence that speaks least for `toward`."""
        return min(self.sentences, key=lambda sentence: sentence.probabilities[self.toward], default=None)


def score_texts(
    scorer: SavedScorer, texts: Sequence[str], embed: Callable[[list[str]], Iterable[Array]]
) -> Iterator[Scored]:
    """It holds one text's vectors at a time, if `embed` does."""
    parts_of = [_parts(text) for text in texts]
    to_embed = [text[start:end] for text, parts in zip(texts, parts_of, strict=True) for start, end in parts]
    vectors = iter(embed(to_embed))
    labels, combined = scorer.labels, scorer.combined
    for text, (_, *its_sentences) in zip(texts, parts_of, strict=True):
        spans = word_spans(text)
        terms = Terms.of_combined(combined, text, spans, next(vectors))
        whole = itemise(labels, text, spans, terms, combined.unusual(text, spans))
        scored = []
        for start, end in its_sentences:
            sentence = text[start:end]
            terms = Terms.of_combined(combined, sentence, word_spans(sentence), next(vectors))
            scored.append(Sentence(**vars(verdict_on(labels, sentence, terms)), start=start, end=end))
        yield Scored(**vars(whole), sentences=scored)


def _parts(text: str) -> list[Span]:
    """The whole text, then the sentences of a long one."""
    spans = word_spans(text)
    found = [(spans[words[0]][0], spans[words[-1]][1]) for words in sentences(text, spans)]
    return [(0, len(text)), *(found if len(found) > _SENTENCES_OF_A_SHORT_TEXT else [])]
