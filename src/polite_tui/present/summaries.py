"""The tables of patterns, notes, strategies, accuracies and style neighbours."""

from collections.abc import Sequence
from itertools import zip_longest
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
from polite_tui.analysis.style.vectors import Listed, Neighbors, StyleVectors
from polite_tui.present import wording
from polite_tui.present.columns import NODE
from polite_tui.present.contrast_wording import Units
from polite_tui.present.tables import Cell, Table, beside_first
from polite_tui.present.wording import interval, percent
from polite_tui.questions.trees import Branch
from polite_tui.userdata.notes import PlacedNote

SAMPLE_CAUTION = (
    "The sample is model-written and model-labelled: these figures say nothing about real language."
)
_ACCURACY_COLUMNS = (
    *("model", ">features", ">test", ">95%", ">macro-F1", ">publ."),
    *(">cross", ">95%", ">publ.", ">folds"),
)
ONLY_A_LADDER = "A phrase has a ladder, but no neighbours."


def patterns_table(corpus: Corpus, patterns: Sequence[Branch]) -> Table:
    keys = dict.fromkeys(("name", "lean", "n", "share", "held_out", "q"))
    if len(corpus.labels) == 2:
        keys["share"] = f">% {corpus.labels.names[1]}"
    confirmed = sum(NODE["confirmed"].value(each.node) for each in patterns)
    title, notes = (
        f"{confirmed} confirmed clusters in {corpus.name}",
        [wording.GLOSSARY["reversal"], *cautions(corpus)],
    )
    table = NODE.table(title, keys, [each.node for each in patterns], Units.of(corpus), notes)
    table.columns.append("Signature")
    for cells, pattern in zip(table.rows, patterns, strict=True):
        cells[0] = pattern.node.name + " ↺" * pattern.is_reversal
        cells.append(wording.traits(pattern.tree.signature(pattern.node)[:3]))
    return table


def notes_table(title: str, notes: Sequence[PlacedNote], sentences: int) -> Table:
    """List each note with its own sentences."""
    rows: list[list[Cell]] = []
    for placed in notes:
        note = placed.note
        written_on = f"{note.title} ★" if note.marked else note.title
        now_on = placed.subject.title if placed.subject.selections else "–"
        cells = [written_on, now_on, wording.standing(placed), note.name, note.note]
        rows += beside_first(cells, placed.sentences(sentences))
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
        f"Accuracy on {corpus.name}, in %", [*_ACCURACY_COLUMNS], rows, notes + cautions(corpus)
    ).filled()


def _accuracy_cells(corpus: Corpus, row: ModelScore) -> list[Cell]:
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


def place_on_scale(place: float) -> str:
    return f"{round(place, 1) + 0:+.1f}".replace("-", "−")


def no_ladder(word: str) -> str:
    return f"No word is near enough to {word!r} in meaning to stand on a ladder."


def neighbors_tables(found: Neighbors, vectors: StyleVectors) -> list[Table]:
    columns = ["same style", ">cosine", "same meaning", ">cosine", "same meaning, other style", ">gap"]
    lists = [_with_figures(each) for each in (found.style, found.meaning, found.other_style)]
    notes = [f"From {vectors.name}. The gap is the meaning cosine less the style cosine."]
    title = f"Neighbours of {found.word}"
    if vectors.lacks:
        notes.append(vectors.lacks)
    if found.formality is None:
        return [Table(title, columns, _side_by_side(lists), notes)]
    halves = Table(f"{title} in each half", columns, _side_by_side(lists), notes)
    low, high = found.scale
    ladder = [[f"▸ {word}" if word == found.word else word, place_on_scale(at)] for word, at in found.ladder]
    register = [[word, place_on_scale(at)] for word, at in found.register]
    notes = [
        f"{found.word}: {place_on_scale(found.formality)} from {low} (−) to {high} (+). "
        "Zero is ordinary text, and the unit a standard deviation of the vocabulary."
    ]
    if not (ladder or vectors.lacks):
        notes.append(no_ladder(found.word))
    columns = ["ladder", f">{high}", "same register", f">{high}"]
    if found.word in vectors.extras.phrases:
        return [Table(title, columns[:2], _side_by_side([ladder]), [*notes, ONLY_A_LADDER])]
    return [Table(title, columns, _side_by_side([ladder, register]), notes), halves]


def _with_figures(listed: Listed) -> list[list[str]]:
    return [[word, f"{figure:.2f}"] for word, figure in listed]


def _side_by_side(lists: list[list[list[str]]]) -> list[list[Cell]]:
    return [[cell for pair in row for cell in pair] for row in zip_longest(*lists, fillvalue=["", ""])]
