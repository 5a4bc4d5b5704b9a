"""A verdict on a text, explained word by word."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import get_args

import numpy as np

from polite_tui.analysis.arrays import Array, offsets_of
from polite_tui.analysis.classify.linear import LinearModel, score_axis, softmax
from polite_tui.analysis.classify.strategies import Match, find_strategies
from polite_tui.analysis.clusters.tree import NONE
from polite_tui.analysis.corpus.limits import check_length
from polite_tui.analysis.corpus.words import Span, word_key, word_spans
from polite_tui.analysis.settings import Classifier, require_choice
from polite_tui.workspace.history import Place
from polite_tui.workspace.trees import WordTree
from polite_tui.workspace.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class ClassifiedWord:
    text: str
    start: int
    end: int
    cluster: str | None
    """`please_2`, or None for a word without a tree."""
    name: str | None
    """As on screen: `please₂⁻`."""
    lean: str | None
    """The cluster's majority label."""
    contribution: float


@dataclass(frozen=True, kw_only=True)
class Verdict:
    text: str
    label: str | None
    """None for a text without words."""
    probabilities: dict[str, float]
    score: float
    """Positive speaks for `toward`."""
    toward: str


@dataclass(frozen=True, kw_only=True)
class Classification(Verdict):
    """A verdict whose score is exactly `bias` plus the words' contributions."""

    classifier: Classifier
    bias: float
    words: list[ClassifiedWord]
    strategies: list[Match]


def classify(workspace: Workspace, texts: Sequence[str], classifier: Classifier) -> list[Classification]:
    vectors = _encode(workspace, texts, classifier)
    spans = [word_spans(text) for text in texts]
    keys = [word_key(text[start:end]) for text, each in zip(texts, spans, strict=True) for start, end in each]
    leaves = _route(workspace, keys, [row for array in vectors for row in array])
    by_text = np.split(leaves, offsets_of(map(len, spans))[1:-1])
    return [
        _explain(workspace, *each, classifier) for each in zip(texts, spans, vectors, by_text, strict=False)
    ]


def verdicts(workspace: Workspace, texts: Sequence[str], classifier: Classifier) -> Sequence[Verdict]:
    """The same verdicts, faster where they need no trees."""
    if classifier != "context":
        return classify(workspace, texts, classifier)
    vectors = _encode(workspace, texts, classifier)
    model = workspace.built.models[classifier]
    return [
        _verdict(workspace, text, model, _context_terms(model, each))
        for text, each in zip(texts, vectors, strict=True)
    ]


def classify_known(workspace: Workspace, text: str, classifier: Classifier) -> Classification:
    """A text of the corpus, from its cached vectors, with each word in the cluster that its tree shows."""
    leaves = workspace.built.forest.leaf_of[workspace.lexicon.uses_in(workspace.corpus.texts.index(text))]
    return _explain(workspace, text, word_spans(text), workspace.embedder.vectors(text), leaves, classifier)


def place_of(workspace: Workspace, word: ClassifiedWord) -> Place:
    """Where in the trees a classified word fell."""
    key = word_key(word.text)
    leaves = WordTree(workspace, key).root.leaves() if word.cluster else []
    return Place(key, next((leaf.index for leaf in leaves if leaf.id == word.cluster), 0))


def changed_words(before: Classification, after: Classification) -> dict[int, ClassifiedWord | None]:
    """By place in `after`: None for a new word, or the word as it was if it has changed cluster."""
    old, new = ([word_key(word.text) for word in each.words] for each in (before, after))
    changes: dict[int, ClassifiedWord | None] = dict.fromkeys(range(len(new)))
    for first, place, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        for step, was in enumerate(before.words[first : first + size]):
            changes[place + step] = was
            if was.cluster == after.words[place + step].cluster:
                del changes[place + step]
    return changes


def _encode(workspace: Workspace, texts: Sequence[str], classifier: Classifier) -> list[Array]:
    """Typed texts are not cached: they would fill the cache with every half-written sentence."""
    require_choice("classifier", classifier, get_args(Classifier))
    for text in texts:
        check_length(text, f"The text {text[:20]!r}…")
    workspace.build()
    return workspace.embedder.encoder.encode(texts)


def _route(workspace: Workspace, keys: list[str], vectors: list[Array]) -> Array:
    """Each use's leaf in the forest. All uses of a word go down its tree together."""
    places = defaultdict(list)
    for place, key in enumerate(keys):
        places[workspace.lexicon.numbers.get(key)].append(place)
    leaves = np.full(len(keys), NONE)
    for word, here in places.items():
        if word is not None and (nodes := workspace.built.forest.nodes_of(word)):
            rows = np.array([vectors[place] for place in here])
            leaves[here] = nodes.start + workspace.router(word).assign(rows, workspace.settings.assign)
    return leaves


def _context_terms(model: LinearModel, vectors: Array) -> Array:
    return np.asarray(vectors.astype(np.float64) @ model.weights / max(len(vectors), 1))


def _verdict(workspace: Workspace, text: str, model: LinearModel, terms: Array) -> Verdict:
    """`terms` has a row for each word."""
    names, logits = workspace.corpus.labels.names, model.bias + terms.sum(axis=0)
    toward, axis = score_axis(logits)
    return Verdict(
        text=text,
        label=names[logits.argmax()] if len(terms) else None,
        probabilities=dict(zip(names, softmax(logits).tolist(), strict=True)) if len(terms) else {},
        score=float(logits @ axis),
        toward=names[toward],
    )


def _explain(
    workspace: Workspace, text: str, spans: list[Span], vectors: Array, leaves: Array, classifier: Classifier
) -> Classification:
    model, forest, labels = (
        workspace.built.models[classifier],
        workspace.built.forest,
        workspace.corpus.labels,
    )
    if classifier == "context":
        terms = _context_terms(model, vectors)
    else:
        # A cluster counts once, however often it occurs, so its uses share its weight.
        _, which, repeats = np.unique(leaves, return_inverse=True, return_counts=True)
        terms = model.weights[leaves] * ((leaves != NONE) / repeats[which])[:, None]
    _, axis = score_axis(model.bias + terms.sum(axis=0))
    words = []
    for (start, end), leaf, contribution in zip(spans, leaves.tolist(), (terms @ axis).tolist(), strict=True):
        written, cluster, name, lean = text[start:end], None, None, None
        if leaf != NONE:
            number, lean = forest.number_of(leaf), labels.names[forest.label_of[leaf]]
            cluster, name = f"{word_key(written)}_{number}", labels.cluster_name(written, number, lean)
        words.append(
            ClassifiedWord(
                text=written,
                start=start,
                end=end,
                cluster=cluster,
                name=name,
                lean=lean,
                contribution=contribution,
            )
        )
    return Classification(
        **vars(_verdict(workspace, text, model, terms)),
        classifier=classifier,
        bias=float(model.bias @ axis),
        words=words,
        strategies=find_strategies(text),
    )
