"""A model's verdict on a text, explained word by word."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.manner import HOSTILE, Manners
from polite_tui.analysis.classify.model import (
    Combined,
    FittedModel,
    Middle,
    phrases_in,
    score_axis,
    softmax,
    with_stand_ins,
)
from polite_tui.analysis.clusters.tree import NONE
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.words import Span, sentences, word_key, word_spans
from polite_tui.analysis.cues.strategies import Match, find_strategies
from polite_tui.analysis.settings import Classifier

SURE_ODDS = 4
"""A verdict is unsure unless its label is this many times as likely as the next, or of three on a
scale, likelier than not."""
_FAINTEST_WORD = 0.15
"""A word that moves the log-odds by less than this is left out of the listed phrases."""
_MOST_PHRASES = 8


@dataclass(frozen=True, kw_only=True)
class ClassifiedWord:
    text: str
    start: int
    end: int
    cluster: str | None = None
    """The cluster's id, such as `please_2`, or None for a word without a tree."""
    name: str | None = None
    """The cluster's name on screen, such as `please₂⁻`."""
    lean: str | None = None
    """The label that is commoner in the cluster than in the corpus."""
    contribution: float
    """What the word adds to the score: its wording plus its tone."""
    wording: float = 0.0
    tone: float = 0.0


@dataclass(frozen=True)
class WeightedPhrase:
    text: str
    start: int
    end: int
    weight: float
    """The sum of the `wording` of the phrase's words."""


@dataclass(frozen=True, kw_only=True)
class Verdict:
    text: str
    label: str | None
    """The likeliest label, or None for a text without words."""
    probabilities: dict[str, float]
    score: float
    """A positive score speaks for the label `toward`."""
    toward: str
    unsure: bool = False
    hostility: float | None = None
    """The English ready scorer gives this chance that the text holds an insult."""


@dataclass(frozen=True, kw_only=True)
class Classification(Verdict):
    """A verdict whose score is exactly `bias` plus `wording` plus `tone`, which the words share out."""

    classifier: Classifier
    bias: float
    words: list[ClassifiedWord]
    strategies: list[Match]
    wording: float = 0.0
    tone: float = 0.0
    phrases: list[WeightedPhrase] = field(default_factory=list)
    """The phrases that carry most of `combined`'s wording, the heaviest first."""
    unusual: str | None = None
    """Why the text is unlike those that the classifier learnt from."""


@dataclass(frozen=True, eq=False)
class Terms:
    """The terms that a classifier adds up to get one text's logits."""

    bias: Array
    wording: Array
    """(words, labels) What each word adds to the logits. `tone` has the same shape."""
    tone: Array
    phrases: Sequence[range] = ()
    """The places of the phrases that `combined` knows."""
    middle: Middle | None = None
    hostility: float | None = None

    @classmethod
    def of_combined(cls, combined: Combined, text: str, spans: list[Span], vectors: Array) -> "Terms":
        """A phrase counts once, however often it occurs, so all the words that make it share its weights."""
        weights, bias = combined.linear.weights, combined.linear.bias
        if (read := with_stand_ins(text, combined.stand_ins)) != text:
            text, spans = read, word_spans(read)
        places_of = defaultdict(list)
        for phrase, place in phrases_in(text, spans):
            if phrase in combined.rows:
                places_of[phrase].append(place)
        wording = np.zeros((len(spans), len(bias)))
        for phrase, places in places_of.items():
            for place in places:
                shares = np.float64(len(place) * len(places))
                wording[place.start : place.stop] += weights[combined.rows[phrase]] / shares
        centred = vectors.astype(np.float64) - combined.centre
        tone = centred @ weights[len(combined.phrases) :] / (len(vectors) + combined.padding)
        terms = cls(bias, wording, tone, list(chain.from_iterable(places_of.values())), combined.middle)
        if combined.manners and spans:
            return terms._in_manner(combined.manners, vectors, list(sentences(text, spans)))
        return terms

    def _in_manner(self, manners: Manners, vectors: Array, its_sentences: list[range]) -> "Terms":
        """There must be two labels. The bias is treated as one more part of the score."""
        chances, evidence = manners.weigh(vectors, its_sentences)
        axis = np.array([-1.0, 1.0])
        parts = np.append((self.wording + self.tone) @ axis, self.bias @ axis)
        factors, added = manners.adjust(chances, evidence, parts)
        return replace(
            self,
            bias=self.bias * factors[-1],
            wording=self.wording * factors[:-1, None] + np.outer(added, axis / 2),
            tone=self.tone * factors[:-1, None],
            hostility=float(chances[HOSTILE]),
        )

    @classmethod
    def of_context(cls, model: FittedModel, vectors: Array) -> "Terms":
        linear = model.classifiers["context"]
        tone = vectors.astype(np.float64) @ linear.weights / max(len(vectors), 1)
        return cls(linear.bias, np.zeros_like(tone), tone)

    @classmethod
    def of_clusters(cls, model: FittedModel, leaves: Array) -> "Terms":
        """A cluster counts once, however often it occurs, so its uses share its weight."""
        linear, is_placed = model.classifiers["clusters"], leaves != NONE
        _, which, repeats = np.unique(leaves[is_placed], return_inverse=True, return_counts=True)
        weights = linear.weights[model.routers.leaves_before[leaves[is_placed]]]
        wording = np.zeros((len(leaves), len(model.labels)))
        wording[is_placed] = weights / repeats[which, None]
        return cls(linear.bias, wording, np.zeros_like(wording))

    @cached_property
    def logits(self) -> Array:
        return np.asarray(self.bias + self.wording.sum(axis=0) + self.tone.sum(axis=0))


def explain_all(
    model: FittedModel, classifier: Classifier, texts: Sequence[str], vectors: Sequence[Array]
) -> list[Classification]:
    if not texts:
        return []
    lexicon, of_uses = Lexicon.of(texts), np.concatenate(vectors)

    def vectors_of(word: int) -> tuple[Array, Array]:
        uses = lexicon.uses_of(word)
        return uses, of_uses[uses]

    leaf_of = model.routers.assign(lexicon, vectors_of, model.assign)
    results = []
    for number, text in enumerate(texts):
        uses = lexicon.uses_in(number)
        results.append(explain(model, classifier, text, lexicon.spans[uses], vectors[number], leaf_of[uses]))
    return results


def explain(
    model: FittedModel, classifier: Classifier, text: str, spans: Array, vectors: Array, leaves: Array
) -> Classification:
    """Give the verdict on one text. `spans`, `vectors` and `leaves` have a row for each of its words."""
    bounds = [(start, end) for start, end in spans.tolist()]
    if classifier == "combined":
        terms = Terms.of_combined(model.combined, text, bounds, vectors)
    elif classifier == "context":
        terms = Terms.of_context(model, vectors)
    else:
        terms = Terms.of_clusters(model, leaves)
    _, axis = score_axis(terms.logits)
    wording, tone = (terms.wording @ axis).tolist(), (terms.tone @ axis).tolist()
    words = [_word(model, text, *each) for each in zip(bounds, leaves.tolist(), wording, tone, strict=True)]
    return Classification(
        **vars(verdict_on(model.labels, text, terms)),
        classifier=classifier,
        bias=float(terms.bias @ axis),
        words=words,
        strategies=find_strategies(text),
        wording=float(sum(wording)),
        tone=float(sum(tone)),
        phrases=_phrases(text, words, terms.phrases),
        unusual=model.combined.unusual(text, bounds),
    )


def verdict_on(labels: Labels, text: str, terms: Terms) -> Verdict:
    logits, has_words = terms.logits, len(terms.tone) > 0
    toward, axis = score_axis(logits)
    score = float(logits @ axis)
    names = labels.with_middle if terms.middle else labels.names
    chances = terms.middle.chances(score) if terms.middle else softmax(logits).tolist()
    second, first = sorted(chances)[-2:]
    return Verdict(
        text=text,
        label=names[chances.index(first)] if has_words else None,
        probabilities=dict(zip(names, chances, strict=True)) if has_words else {},
        score=score,
        toward=labels.names[toward],
        unsure=has_words and first < (0.5 if terms.middle else SURE_ODDS * second),
        hostility=terms.hostility,
    )


def changed_words(before: Classification, after: Classification) -> dict[int, ClassifiedWord | None]:
    """Find the words of `after` that are new or have changed cluster, by their position.

    A new word maps to None, and a changed one to the word as it was before.
    """
    old = [word_key(word.text) for word in before.words]
    new = [word_key(word.text) for word in after.words]
    changes: dict[int, ClassifiedWord | None] = dict.fromkeys(range(len(new)))
    for old_start, new_start, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        for place, was in enumerate(before.words[old_start : old_start + size], start=new_start):
            if was.cluster == after.words[place].cluster:
                del changes[place]
            else:
                changes[place] = was
    return changes


def _word(
    model: FittedModel, text: str, span: Span, leaf: int, wording: float, tone: float
) -> ClassifiedWord:
    start, end = span
    word = text[start:end]
    cluster = name = lean = None
    if leaf != NONE:
        number, lean = model.routers.number_of(leaf), model.labels.name_of(model.lean_of[leaf])
        cluster, name = f"{word_key(word)}_{number}", model.labels.cluster_name(word, number, lean)
    return ClassifiedWord(
        text=word,
        start=start,
        end=end,
        cluster=cluster,
        name=name,
        lean=lean,
        contribution=wording + tone,
        wording=wording,
        tone=tone,
    )


def _phrases(text: str, words: list[ClassifiedWord], found: Sequence[range]) -> list[WeightedPhrase]:
    """Find the runs of words that pull the same way, and that the classifier knows as phrases."""
    if not found:
        return []
    joined = {word for place in found for word in place[1:]}
    runs: list[list[int]] = []
    for place, word in enumerate(words):
        if abs(word.wording) < _FAINTEST_WORD:
            continue
        continues_phrase = bool(runs) and runs[-1][-1] == place - 1 and place in joined
        pulls_the_same_way = word.wording * words[place - 1].wording > 0
        if continues_phrase and pulls_the_same_way:
            runs[-1].append(place)
        else:
            runs.append([place])
    phrases = []
    for run in runs:
        start, end = words[run[0]].start, words[run[-1]].end
        phrases.append(WeightedPhrase(text[start:end], start, end, sum(words[at].wording for at in run)))
    return sorted(phrases, key=lambda phrase: -abs(phrase.weight))[:_MOST_PHRASES]
