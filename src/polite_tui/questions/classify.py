"""The questions that need vectors: verdicts on texts, a word's map, and the uses most like a typed one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.explain import (
    Classification,
    ClassifiedWord,
    Terms,
    Verdict,
    explain,
    explain_all,
    verdict_on,
)
from polite_tui.analysis.clusters.likeness import cosines, principal_plane
from polite_tui.analysis.corpus.limits import check_length
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.corpus.words import split_words, word_key
from polite_tui.analysis.errors import UnknownWordError
from polite_tui.analysis.settings import Classifier, TreeKind, require_choice
from polite_tui.build.steps import Steps
from polite_tui.questions.growing import find_clusters, sense_of
from polite_tui.questions.node_selections import all_uses_of
from polite_tui.questions.selection import NodeAddress
from polite_tui.questions.trees import WordTree

_MOST_POINTS = 1500
_USES_AT_ONCE = 2048


def classify(
    steps: Steps, texts: Sequence[str], classifier: Classifier, kind: TreeKind = "gain"
) -> list[Classification]:
    """`kind` says in which trees the words are placed. It changes no score."""
    vectors = _encode(steps, texts, classifier)
    results = explain_all(steps.model, classifier, texts, vectors)
    return [_placed(steps, *each, kind) for each in zip(results, vectors, strict=True)]


def verdicts(steps: Steps, texts: Sequence[str], classifier: Classifier) -> Sequence[Verdict]:
    """The same verdicts, faster where they need no trees."""
    if classifier != "context":
        return classify(steps, texts, classifier)
    terms = (Terms.of_context(steps.model, vectors) for vectors in _encode(steps, texts, classifier))
    return [verdict_on(steps.model.labels, *each) for each in zip(texts, terms, strict=True)]


def classify_known(
    steps: Steps, text: str, classifier: Classifier, kind: TreeKind = "gain"
) -> Classification:
    """From its cached vectors. In a labelled text, each word is in the cluster that its tree shows."""
    corpus = steps.corpus
    sampled = [row for row in steps.sample.rows.tolist() if corpus.texts[row] == text]
    (vectors,) = steps.embedder.of_corpus([text]) if sampled else steps.embedder.of_typed([text])
    rows = [row for row in sampled if corpus.is_labelled[row]]
    if not rows:
        return _placed(steps, explain_all(steps.model, classifier, [text], [vectors])[0], vectors, kind)
    uses = steps.lexicon.uses_in(rows[0])
    leaves = steps.forest.leaf_of(steps.lexicon, steps.model.assign)[uses]
    result = explain(steps.model, classifier, text, steps.lexicon.spans[uses], vectors, leaves)
    return _placed(steps, result, vectors, kind)


def address_of(steps: Steps, word: ClassifiedWord, kind: TreeKind = "gain") -> NodeAddress:
    """Where in the trees a classified word fell."""
    if word.cluster is None:
        return NodeAddress(word_key(word.text), kind=kind)
    return find_clusters(steps, word.cluster)[0].address


def _placed(steps: Steps, result: Classification, vectors: Array, kind: TreeKind) -> Classification:
    if kind == "gain":
        return result
    words = []
    for word, vector in zip(result.words, vectors, strict=True):
        cluster = name = lean = None
        if sense := sense_of(steps, word_key(word.text), vector):
            letter, lean = sense
            cluster = f"{word_key(word.text)}_{letter}"
            name = steps.corpus.labels.with_lean(f"{word.text}·{letter}", lean)
        words.append(replace(word, cluster=cluster, name=name, lean=lean))
    return replace(result, words=words)


def _encode(steps: Steps, texts: Sequence[str], classifier: Classifier) -> list[Array]:
    steps.corpus.require_training("A classifier needs")
    require_choice("classifier", classifier, get_args(Classifier))
    for text in texts:
        check_length(text, f"The text {text[:20]!r}…")
    _ = steps.model  # The build comes first, and checks the encoder.
    return steps.embedder.of_typed(texts)


@dataclass(frozen=True, eq=False)
class WordMap:
    tree: WordTree
    places: Array
    """Which of the tree's uses are drawn: all, or an even sample of a very frequent word's."""
    points: Array
    variance: float


def map_word(tree: WordTree) -> WordMap:
    count = min(len(tree.uses), _MOST_POINTS)
    places = np.linspace(0, len(tree.uses) - 1, count).round().astype(int)
    vectors = _vectors_of(tree.steps, tree.uses[places])
    return WordMap(tree, places, *principal_plane(vectors))


def similar_uses(steps: Steps, text: str, place: int, most: int = 50) -> list[tuple[Example, float]]:
    """The labelled uses of the text's word at `place`, by cosine, the most similar first."""
    word = word_key(split_words(text)[place])
    uses = steps.sample.keep(all_uses_of(steps, word))
    uses = uses[steps.corpus.is_labelled[uses.rows]]
    if not len(uses):
        raise UnknownWordError(
            f"{word!r} does not occur in the labelled texts of {steps.sample.corpus.name}."
        )
    typed = steps.embedder.of_typed([text])[0][place]
    scores: list[float] = []
    for start in range(0, len(uses), _USES_AT_ONCE):
        vectors = _vectors_of(steps, uses[start : start + _USES_AT_ONCE])
        scores += cosines(vectors, typed).tolist()
    nearest = np.argsort(np.negative(scores), kind="stable")[:most]
    return [(uses.example(index), scores[index]) for index in nearest]


def _vectors_of(steps: Steps, uses: Uses) -> Array:
    """(uses, size). Each row is copied, so that its text's other vectors can be freed."""
    lexicon = steps.lexicon
    places = lexicon.uses_starting(uses.rows, uses.spans[:, 0]) - lexicon.text_offsets[uses.rows]
    of_texts = steps.embedder.of_corpus(uses.texts)
    return np.array([of_text[place].copy() for of_text, place in zip(of_texts, places, strict=True)])
