"""The 21 politeness strategies of the paper's Table 1, as token patterns matched sentence by sentence."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Literal

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.words import opening_word, sentences, word_key, word_spans

_I = "i|my|mine|myself"
_YOU = "you|your|yours|yourself"
_SUBJECT = "i|we|you"
_HEDGE_VERBS = (
    "think|thought|believe|guess|suppose|assume|assumed|suspect|reckon|imagine|feel|felt|suggest|"
    "suggested|recommend|doubt|presume|argue|claim|estimate|indicate|tend|tends|tended"
)
_HEDGES = (
    f"{_HEDGE_VERBS}|seem|seems|seemed|appear|appears|appeared|suggests|maybe|perhaps|possibly|possible|"
    "probably|likely|unlikely|presumably|apparently|arguably|may|might|should|ought|somewhat|"
    "somehow|fairly|rather|quite|almost|roughly|approximately|mostly|mainly|largely|generally|usually|"
    "typically|often|sometimes|unclear|uncertain|unsure"
)
# VADER rates how a word feels. The strategy is about appraising, which answers, formulae and acts do not.
_NO_APPRAISAL = (
    "please|thanks|ok|okay|alright|yes|yeah|no|sure|surely|lol|dear|kind|help|agree|agreed|agreement|"
    "interest|interested|curious|care|wish|hope|true|original|expand|play|played|giving|alive|special|"
    "friend|friends|fan|active|save|bold|fit|block|blocked|ban|banned|missing|stop|war|argument|cut"
)
_APPRAISALS = {
    1: "right|correct|correctly|appropriate|proper|properly|reliable|accurate|reasonable|willing|enough|"
    "works",
    -1: "incorrect|issue|issues|concern|concerns|concerned|objection|afraid|inappropriate|unnecessary",
}
"""Sober ones, which VADER lacks."""
_WEAKEST_VALENCE = {1: 1.0, -1: 0.0}
"""Chosen, like the two lists, by agreement with ConvoKit on the Wikipedia requests outside the test set."""


@dataclass(frozen=True)
class Strategy:
    name: str
    published: float
    """The paper's share of polite requests on Wikipedia."""
    patterns: tuple[str, ...] = ()
    """Words in a row, separated by spaces; `|` separates one place's alternatives."""
    where: Literal["anywhere", "start", "later", "opening"] = "anywhere"
    """`start` is a sentence's first word, `later` any other, `opening` one of the first two."""
    sentiment: int = 0
    """In place of patterns: the appraising words whose valence has this sign."""


STRATEGIES = (
    Strategy("1st person start", 0.62, (_I,), "start"),
    Strategy("1st person", 0.57, (_I,), "later"),
    Strategy("1st person plural", 0.56, ("we|our|ours|us|ourselves",)),
    Strategy("2nd person start", 0.22, (_YOU,), "start"),
    Strategy("2nd person", 0.55, (_YOU,), "later"),
    Strategy("please start", 0.31, ("please",), "start"),
    Strategy("please", 0.81, ("please",), "later"),
    Strategy("counterfactual modal", 0.85, ("could|would you",)),
    Strategy("indicative modal", 0.71, ("can|will you",)),
    Strategy("hedges", 0.55, (_HEDGES,)),
    Strategy(
        "hedges with subject",
        0.60,
        (
            f"{_SUBJECT} {_HEDGE_VERBS}",
            f"{_SUBJECT} don't|didn't|do|would|'d|also|just|really|still {_HEDGE_VERBS}",
            "it|this|that seems|seemed|appears|appeared|suggests",
        ),
    ),
    Strategy("direct question", 0.27, ("what|why|who|how",), "opening"),
    Strategy("direct start", 0.14, ("so|then|and|but|or",), "start"),
    Strategy(
        "gratitude", 0.95, ("thank|thanks|thankyou|thx", "i|'d|would|really|much appreciate|appreciated")
    ),
    Strategy(
        "apologizing", 0.85, ("sorry|oops|whoops|apologies", "i apologize|apologise", "excuse|forgive me")
    ),
    Strategy("greeting", 0.86, ("hi|hello|hey|greetings",), "start"),
    Strategy("deference", 0.96, ("great|good|nice|excellent|awesome|cool|interesting|wonderful",), "start"),
    Strategy("factuality", 0.25, ("really|actually|honestly|surely", "in fact", "the point|truth|reality")),
    Strategy("by the way", 0.67, ("by the way",)),
    Strategy("positive sentiment", 0.60, sentiment=1),
    Strategy("negative sentiment", 0.41, sentiment=-1),
)


@dataclass(frozen=True)
class Match:
    """A strategy, and the characters of the text that triggered it."""

    name: str
    start: int
    end: int


def find_strategies(text: str) -> list[Match]:
    spans = word_spans(text)
    keys = [word_key(text[start:end]) for start, end in spans]
    by_first_word = _by_first_word()
    matches = []
    for sentence in sentences(text, spans):
        first = opening_word(text, spans, sentence)
        for word in sentence:
            for strategy, rest in by_first_word.get(keys[word], ()):
                last = word + len(rest)
                if (
                    last < sentence.stop
                    and is_placed(strategy, word - first)
                    and all(keys[place] in options for place, options in enumerate(rest, word + 1))
                ):
                    matches.append(Match(strategy.name, spans[word][0], spans[last][1]))
    return matches


def politeness_words() -> frozenset[str]:
    """The words that can open a strategy: pronouns, modals, hedges, sentiment words and the like."""
    return frozenset(_by_first_word())


def query_for(strategy: str) -> str:
    return f"@{strategy.replace(' ', '_')}"


@cache
def patterns_of(strategy: Strategy) -> list[list[set[str]]]:
    """Give the words that may stand in each place of each of a strategy's patterns."""
    if strategy.sentiment:
        return [[_sentiment_words(strategy.sentiment)]]
    return [[set(place.split("|")) for place in pattern.split()] for pattern in strategy.patterns]


def is_placed(strategy: Strategy, place: int | Array) -> bool | Array:
    """Places are counted from a sentence's first word."""
    return {"anywhere": True, "start": place == 0, "later": place > 0, "opening": place < 2}[strategy.where]


def _sentiment_words(sign: int) -> set[str]:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    valences: dict[str, float] = SentimentIntensityAnalyzer().lexicon
    felt = {word for word, valence in valences.items() if valence * sign > _WEAKEST_VALENCE[sign]}
    return (felt - set(_NO_APPRAISAL.split("|"))) | set(_APPRAISALS[sign].split("|"))


@cache
def _by_first_word() -> dict[str, list[tuple[Strategy, list[set[str]]]]]:
    index = defaultdict(list)
    for strategy in STRATEGIES:
        for first, *rest in patterns_of(strategy):
            for word in first:
                index[word].append((strategy, rest))
    return dict(index)
