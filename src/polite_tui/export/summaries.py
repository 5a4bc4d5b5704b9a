"""The tables of patterns, strategies, accuracies and style neighbours."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import get_args

from polite_tui.analysis.classify.report import Evaluation, ModelScore, StrategyShare
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.settings import Classifier
from polite_tui.analysis.style.vectors import Neighbors
from polite_tui.export import wording
from polite_tui.export.tables import Cell, Table
from polite_tui.export.wording import interval, percent
from polite_tui.workspace.evaluation import is_the_papers, published
from polite_tui.workspace.trees import Cluster

SAMPLE_CAUTION = (
    "The sample is model-written and model-labelled: these figures say nothing about real language."
)


def patterns_table(corpus: Corpus, patterns: Sequence[Cluster]) -> Table:
    rows: list[list[Cell]] = []
    for pattern in patterns:
        node, evidence = pattern.node, pattern.node.evidence
        assert evidence is not None
        name = node.name + " ↺" * pattern.tree.is_reversal(node)
        tested = [wording.record(evidence), interval(evidence.interval), wording.probability(evidence.q)]
        signature = wording.traits(pattern.tree.signature(node)[:3])
        rows.append([name, node.label, str(node.n), percent(node.purity), *tested, signature])
    columns = ["cluster", "label", ">n", ">purity", ">held out", ">95%", ">q", "signature"]
    confirmed = sum(bool(pattern.node.evidence and pattern.node.evidence.confirmed) for pattern in patterns)
    notes = [wording.GLOSSARY["reversal"], *[SAMPLE_CAUTION] * corpus.model_written]
    return Table(f"{confirmed} confirmed clusters in {corpus.name}", columns, rows, notes)


def strategies_table(corpus: Corpus, shares: Sequence[StrategyShare]) -> Table:
    labels = corpus.labels.names[len(corpus.labels) == 2 :]
    paper = is_the_papers(corpus)
    rows: list[list[Cell]] = [
        [
            *(row.name, str(row.n)),
            *(percent(row.shares[label] if row.n else None) for label in labels),
            *[percent(row.published)] * paper,
        ]
        for row in shares
    ]
    columns = ["strategy", ">n", *(f">{label}" for label in labels), *[">published"] * paper]
    return Table(
        "Strategies in the training texts", columns, rows, ["The strategies are patterns of English."]
    )


def evaluation_tables(corpus: Corpus, evaluation: Evaluation) -> list[Table]:
    explained = (row for row in evaluation.rows if row.model in get_args(Classifier))
    return [_accuracy_table(corpus, evaluation), *(_confusion_table(corpus, row) for row in explained)]


def _accuracy_table(corpus: Corpus, evaluation: Evaluation) -> Table:
    def points(share: float | None) -> str:
        return "" if share is None else f"{100 * share:.1f}"

    def cells(row: ModelScore) -> dict[str, str]:
        paper = published(corpus, row.model)
        return {
            "model": row.model,
            ">features": f"{row.features:,}" if row.features else "",
            ">test": points(row.test),
            ">95%": interval(row.test_interval).rstrip("%"),
            ">publ.": points(paper and paper[0]),
            ">cross": points(row.cross),
            ">95% ": interval(row.cross_interval).rstrip("%") if row.cross_interval else "",
            ">publ. ": points(paper[1]) if paper and row.cross is not None else "",
            ">folds": points(row.cv),
        }

    rows = [cells(row) for row in evaluation.rows]
    columns = [column for column in rows[0] if any(row[column] for row in rows)]
    errors = {row.model: points(row.calibration_error) for row in evaluation.rows}
    notes = [
        f"Dev words whose nearest cluster has their text's label: {percent(evaluation.word_accuracy, 1)}; "
        f"politeness words: {percent(evaluation.politeness_word_accuracy, 1)}."
        + " Published: 62% and 67%."
        * is_the_papers(corpus),
        f"Test calibration error, in points: context {errors['context']}, clusters {errors['clusters']}.",
        *["publ.: published by Aljanaideh et al. (2020), not measured here."] * is_the_papers(corpus),
        *[SAMPLE_CAUTION] * corpus.model_written,
    ]
    return Table(
        f"Accuracy on {corpus.name}, in %", columns, [[row[c] for c in columns] for row in rows], notes
    )


def _confusion_table(corpus: Corpus, row: ModelScore) -> Table:
    names = corpus.labels.names
    rows: list[list[Cell]] = [
        [name, *map(str, counts)] for name, counts in zip(names, row.confusion, strict=True)
    ]
    return Table(f"Verdicts of {row.model} on the test set", ["true label", *(f">{n}" for n in names)], rows)


def neighbors_table(neighbors: Neighbors, source: str) -> Table:
    rows: list[list[Cell]] = [
        [cell for pair in pairs for cell in ((pair[0], f"{pair[1]:.2f}") if pair else ("", ""))]
        for pairs in zip_longest(neighbors.style, neighbors.meaning, neighbors.other_style)
    ]
    columns = ["same style", ">cosine", "same meaning", ">cosine", "same meaning, other style", ">gap"]
    note = f"From {source}. The gap is the meaning cosine less the style cosine."
    return Table(f"Neighbours of {neighbors.word}", columns, rows, [note])
