"""The tables of patterns, notes, strategies and accuracies."""

from collections.abc import Sequence
from typing import get_args

from polite_tui.analysis.classify.accuracy import (
    CONVOKIT_STRATEGIES,
    Evaluation,
    ModelScore,
    StrategyShare,
    evaluation_warnings,
    is_the_papers,
    published,
)
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.settings import Classifier
from polite_tui.present import wording
from polite_tui.present.tables import Cell, Table
from polite_tui.present.wording import interval, percent
from polite_tui.study.trees import Branch
from polite_tui.userdata.placing import PlacedNote

SAMPLE_CAUTION = (
    "The sample is model-written and model-labelled: these figures say nothing about real language."
)
_ACCURACY_COLUMNS = (
    *("model", ">features", ">test", ">95%", ">macro-F1", ">publ."),
    *(">cross", ">95%", ">publ.", ">folds"),
)


def patterns_table(corpus: Corpus, patterns: Sequence[Branch]) -> Table:
    rows: list[list[Cell]] = []
    confirmed = 0
    for pattern in patterns:
        node, evidence = pattern.node, pattern.node.evidence
        assert evidence is not None
        confirmed += evidence.confirmed
        name = f"{node.name} ↺" if pattern.is_reversal else node.name
        share = percent(node.counts[node.lean or node.label] / node.n)
        tested = [wording.record(evidence), interval(evidence.interval), wording.probability(evidence.q)]
        signature = wording.traits(pattern.tree.signature(node)[:3])
        rows.append([name, node.lean or "–", str(node.n), share, *tested, signature])
    columns = ["cluster", "lean", ">n", ">share", ">held out", ">95%", ">q", "signature"]
    notes = [wording.GLOSSARY["reversal"], *cautions(corpus)]
    return Table(f"{confirmed} confirmed clusters in {corpus.name}", columns, rows, notes)


def notes_table(title: str, notes: Sequence[PlacedNote], sentences: int) -> Table:
    """List each note with its own sentences."""
    rows: list[list[Cell]] = []
    for placed in notes:
        note = placed.note
        written_on = f"{note.title} ★" if note.marked else note.title
        now_on = placed.subject.title if placed.subject.selections else "–"
        cells = [written_on, now_on, wording.standing(placed), note.name, note.note]
        own: Sequence[Cell] = placed.sentences(sentences)
        for sentence in own or [""]:
            rows.append([*cells, sentence])
            cells = [""] * len(cells)
    columns = ["Written on", "Now on", "Fit", "Name", "Note", "Its own sentences"]
    reasons = dict.fromkeys(placed.reason for placed in notes if placed.reason)
    return Table(title, columns, rows, [f"Overlap: {wording.GLOSSARY['overlap']}", *reasons])


def strategies_table(corpus: Corpus, shares: Sequence[StrategyShare]) -> Table:
    names = corpus.labels.names
    shown = names[1:] if len(names) == 2 else names
    columns = ["strategy", ">n", *(f">{label}" for label in shown)]
    rows: list[list[Cell]] = [
        [row.name, str(row.n), *(percent(row.shares[label] if row.n else None) for label in shown)]
        for row in shares
    ]
    if is_the_papers(corpus):
        columns.append(">published")
        for cells, row in zip(rows, shares, strict=True):
            cells.append(percent(row.published))
    return Table(
        "Strategies in the training texts", columns, rows, ["The strategies are patterns of English."]
    )


def evaluation_tables(corpus: Corpus, evaluation: Evaluation) -> list[Table]:
    explained = (row for row in evaluation.rows if row.model in get_args(Classifier))
    return [_accuracy_table(corpus, evaluation), *(_confusion_table(corpus, row) for row in explained)]


def _accuracy_table(corpus: Corpus, evaluation: Evaluation) -> Table:
    rows = [_accuracy_cells(corpus, row) for row in evaluation.rows]
    filled = [column for column in range(len(_ACCURACY_COLUMNS)) if any(row[column] for row in rows)]
    errors = [
        f"{row.model} {_points(row.calibration_error)}"
        + ("" if row.cv_calibration_error is None else f" ({_points(row.cv_calibration_error)} out of fold)")
        for row in evaluation.rows
        if row.model in get_args(Classifier)
    ]
    words = (
        f"Dev words whose nearest cluster has their text's label: {percent(evaluation.word_accuracy, 1)}; "
        f"politeness words: {percent(evaluation.politeness_word_accuracy, 1)}."
    )
    if is_the_papers(corpus):
        words += " Published: 62% and 67%."
    notes = [
        *evaluation_warnings(corpus),
        "combined, context and clusters are the explorer's classifiers; clusters-nearest is the paper's.",
        words,
        f"Test calibration error, in points: {', '.join(errors)}.",
    ]
    if is_the_papers(corpus):
        notes.append("publ.: published by Aljanaideh et al. (2020), not measured here.")
        notes.append(
            f"With ConvoKit's extractor, strategies scores {_points(CONVOKIT_STRATEGIES)} on this test set."
        )
    return Table(
        f"Accuracy on {corpus.name}, in %",
        [_ACCURACY_COLUMNS[column] for column in filled],
        [[row[column] for column in filled] for row in rows],
        notes + cautions(corpus),
    )


def _accuracy_cells(corpus: Corpus, row: ModelScore) -> list[str]:
    paper_test, paper_cross = published(corpus, row.model) or (None, None)
    return [
        row.model,
        f"{row.features:,}" if row.features else "",
        _points(row.test),
        interval(row.test_interval).rstrip("%"),
        _points(row.macro_f1),
        _points(paper_test),
        _points(row.cross),
        interval(row.cross_interval).rstrip("%") if row.cross_interval else "",
        "" if row.cross is None else _points(paper_cross),
        _points(row.cv),
    ]


def _points(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.1f}"


def cautions(corpus: Corpus) -> list[str]:
    return [SAMPLE_CAUTION] if corpus.model_written else []


def _confusion_table(corpus: Corpus, row: ModelScore) -> Table:
    names = corpus.labels.names
    rows: list[list[Cell]] = [
        [name, *map(str, counts)] for name, counts in zip(names, row.confusion, strict=True)
    ]
    return Table(f"Verdicts of {row.model} on the test set", ["true label", *(f">{n}" for n in names)], rows)
