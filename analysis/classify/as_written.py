"""Scoring texts as people write them: only the words that can be read count."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.by_sentence import Scored, score_texts
from polite_tui.analysis.classify.explain import ClassifiedWord
from polite_tui.analysis.classify.scorer import SavedScorer
from polite_tui.analysis.classify.unread import blanked, find_unread, name_unread, without_links_and_codes
from polite_tui.analysis.classify.unusual import all_reasons
from polite_tui.analysis.corpus.words import Span, word_spans


def score_as_written(
    scorer: SavedScorer,
    owns: Sequence[str],
    embed: Callable[[list[str]], Iterable[Array]],
    is_unknown: Callable[[str], bool],
) -> Iterator[Scored]:
    """`is_unknown` says whether the encoder lacks a piece of a word."""
    unreads = [find_unread(own, scorer.combined.rows, is_unknown) for own in owns]
    results = score_texts(scorer, list(map(blanked, owns, unreads)), embed)
    for own, unread, result in zip(owns, unreads, results, strict=True):
        prose = without_links_and_codes(own) if unread else own
        unusual = all_reasons(
            scorer.combined.unusual(prose, word_spans(prose), scorer.for_other_languages),
            name_unread(own, unread),
        )
        yield replace(_with_unread(result, own, unread), text=own, scored_text=own, unusual=unusual)


def _with_unread(result: Scored, text: str, unread: list[Span]) -> Scored:
    """Put back what was blanked, as words that add nothing to the score."""
    if not unread:
        return result
    silent = [
        ClassifiedWord(text=text[start:end], start=start, end=end, contribution=0.0) for start, end in unread
    ]
    return replace(
        result,
        words=sorted(result.words + silent, key=lambda word: word.start),
        phrases=[replace(each, text=text[each.start : each.end]) for each in result.phrases],
        sentences=[replace(each, text=text[each.start : each.end]) for each in result.sentences],
    )
