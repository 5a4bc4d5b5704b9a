"""How often each row has each list, query, strategy and code, for a statistics package."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.column import EXACT_BELOW, Column
from polite_tui.analysis.cues.strategies import STRATEGIES
from polite_tui.build.steps import Steps
from polite_tui.questions.coding import coded_so
from polite_tui.questions.queries import QuerySelection


def words_by_row(steps: Steps) -> Array:
    """Punctuation marks are no words here."""
    lexicon = steps.lexicon
    is_word = np.array([any(map(str.isalnum, word)) for word in lexicon.words], bool)
    marks = np.bincount(lexicon.text_of[~is_word[lexicon.word_of]], minlength=len(lexicon.lengths))
    return np.asarray(lexicon.lengths - marks)[steps.as_read.analysed_row]


def hits_by_row(steps: Steps, query: str) -> Array:
    return np.bincount(QuerySelection(query).uses(steps).rows, minlength=len(steps.as_read.texts))


def count_table(steps: Steps, queries: Sequence[str]) -> dict[str, list[Any]]:
    """Give each column by its heading. One whose name is taken gets its kind in front: `strategy_hedges`."""
    as_read, lexicon = steps.as_read, steps.lexicon
    table: dict[str, list[Any]] = {"line": as_read.lines.tolist(), "text": as_read.texts}

    def add(kind: str, name: str, cells: list[Any]) -> None:
        while name in table or not name:
            name = f"{kind}_{name}"
        table[name] = cells

    def counted(query: str) -> list[Any]:
        counts = hits_by_row(steps, query)
        if QuerySelection(query).needs_trees(steps):  # Trees place only the sample.
            return _numbers(np.where(steps.sample.has_row[as_read.analysed_row], counts, np.nan))
        return list(counts.tolist())

    if as_read.labels.names:
        table["label"] = list(map(as_read.labels.name_of, as_read.label_of.tolist()))
    if (scores := as_read.origin.amounts if as_read.scores is None else as_read.scores) is not None:
        add("column", as_read.origin.outcome_column or "score", _numbers(scores))
    for name in as_read.columns:
        add("column", name, _typed(as_read.column(name)))
    add("count", "words", words_by_row(steps).tolist())
    for name in steps.lists:
        add("list", name, counted(f"list:{name}"))
    for query in dict.fromkeys(map(str.strip, queries)):
        add("query", query, counted(query))
    for number, strategy in enumerate(STRATEGIES if steps.settings.language == "en" else ()):
        counts = np.bincount(
            lexicon.text_of[steps.cues.matches_of(number)[0]], minlength=len(lexicon.lengths)
        )
        add("strategy", strategy.name, counts[as_read.analysed_row].tolist())
    for code in steps.codebook.descriptions():
        rows = coded_so(steps, code, with_suggestions=False).rows
        add("code", code, np.bincount(rows, minlength=len(as_read.texts)).tolist())
    return table


def _typed(column: Column) -> list[Any]:
    """A missing cell is None, however it was written. Ids, and columns with stray words, stay text."""
    cells: list[Any] = [
        None if gap else cell for cell, gap in zip(column.spellings, column.is_gap.tolist(), strict=True)
    ]
    is_clean = not column.doubt and not np.isnan(column.values[~column.is_gap]).any()
    is_an_id = any(each and each[0] == "0" and each[1:2].isdigit() for each in cells)
    if is_clean and column.kind == "dates":
        cells = [
            date and date.isoformat().removesuffix("+00:00").removesuffix("T00:00:00")
            for date in column.dates
        ]
    elif (
        is_clean and column.kind == "numbers" and not (is_an_id or (abs(column.values) >= EXACT_BELOW).any())
    ):
        cells = _numbers(column.values)
    return [cells[spelling] for spelling in column.spelling_of.tolist()]


def _numbers(values: Array) -> list[Any]:
    kind = float if (values % 1 > 0).any() else int
    return [None if value != value else kind(value) for value in values.tolist()]
