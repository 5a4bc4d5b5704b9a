"""The built model's verdicts on typed texts, and on the corpus's own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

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
from polite_tui.analysis.corpus.limits import check_length
from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.settings import Classifier, TreeKind, require_choice
from polite_tui.study.advice import Advice, Adviser
from polite_tui.study.corpora import BuiltCorpus
from polite_tui.study.lookup import find_clusters
from polite_tui.study.selection import NodeAddress
from polite_tui.study.sense_trees import sense_of


def classify(
    built: BuiltCorpus, texts: Sequence[str], classifier: Classifier, kind: TreeKind = "gain"
) -> list[Classification]:
    """`kind` says in which trees the words are placed. It changes no score."""
    vectors = _encode(built, texts, classifier)
    results = explain_all(built.model, classifier, texts, vectors)
    return [_placed(built, *each, kind) for each in zip(results, vectors, strict=True)]


def classify_with_advice(
    built: BuiltCorpus,
    adviser: Adviser,
    texts: Sequence[str],
    classifier: Classifier,
    kind: TreeKind = "gain",
) -> list[tuple[Classification, list[Advice]]]:
    return [(result, adviser.advise(result)) for result in classify(built, texts, classifier, kind)]


def verdicts(built: BuiltCorpus, texts: Sequence[str], classifier: Classifier) -> Sequence[Verdict]:
    """The same verdicts, faster where they need no trees."""
    if classifier != "context":
        return classify(built, texts, classifier)
    terms = (Terms.of_context(built.model, vectors) for vectors in _encode(built, texts, classifier))
    return [verdict_on(built.model.labels, *each) for each in zip(texts, terms, strict=True)]


def classify_known(
    built: BuiltCorpus, text: str, classifier: Classifier, kind: TreeKind = "gain"
) -> Classification:
    """From its cached vectors. In a labelled text, each word is in the cluster that its tree shows."""
    corpus = built.corpus
    sampled = [row for row in built.sample.rows.tolist() if corpus.texts[row] == text]
    (vectors,) = built.vectors.of_corpus([text]) if sampled else built.vectors.of_typed([text])
    rows = [row for row in sampled if corpus.is_labelled[row]]
    if not rows:
        return _placed(built, explain_all(built.model, classifier, [text], [vectors])[0], vectors, kind)
    uses = built.lexicon.uses_in(rows[0])
    leaves = built.forest.leaf_of(built.lexicon, built.model.assign)[uses]
    result = explain(built.model, classifier, text, built.lexicon.spans[uses], vectors, leaves)
    return _placed(built, result, vectors, kind)


def address_of(built: BuiltCorpus, word: ClassifiedWord, kind: TreeKind = "gain") -> NodeAddress:
    """Where in the trees a classified word fell."""
    if word.cluster is None:
        return NodeAddress(word_key(word.text), kind=kind)
    return find_clusters(built, word.cluster)[0].address


def _placed(built: BuiltCorpus, result: Classification, vectors: Array, kind: TreeKind) -> Classification:
    if kind == "gain":
        return result
    words = []
    for word, vector in zip(result.words, vectors, strict=True):
        cluster = name = lean = None
        if sense := sense_of(built, word_key(word.text), vector):
            letter, lean = sense
            cluster = f"{word_key(word.text)}_{letter}"
            name = built.corpus.labels.with_lean(f"{word.text}·{letter}", lean)
        words.append(replace(word, cluster=cluster, name=name, lean=lean))
    return replace(result, words=words)


def _encode(built: BuiltCorpus, texts: Sequence[str], classifier: Classifier) -> list[Array]:
    built.corpus.require_training("A classifier needs")
    require_choice("classifier", classifier, get_args(Classifier))
    for text in texts:
        check_length(text, f"The text {text[:20]!r}…")
    return built.vectors.of_typed(texts)
