"""A preview shows how a recipe reads its files."""

from dataclasses import dataclass, field

from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.reading.columns import Reading, ReadingError
from polite_tui.analysis.reading.formats.choosing import add_joined_table
from polite_tui.analysis.reading.named import NAMED_CORPORA, corpus_files, read_sources
from polite_tui.analysis.reading.reader import corpus_of
from polite_tui.analysis.reading.sheet import Sheet
from polite_tui.analysis.reading.usable_rows import (
    columns_of_lists,
    longest_column,
    possible_labels,
    text_column,
)
from polite_tui.build.recipe import Recipe
from polite_tui.folders import corpora_folder

_ROWS = 3


@dataclass
class Preview:
    outcome: Corpus | PoliteError
    columns: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    guesses: dict[str, str] = field(default_factory=dict)
    """The likely columns of the text and the label. They are guessed only if no name marks the text's."""
    lists: list[str] = field(default_factory=list)
    """These columns hold lists, which may be turns."""


def preview_of(recipe: Recipe) -> Preview:
    try:
        files = corpus_files(recipe.sources, corpora_folder())
        sheet = read_sources(recipe.sources, files, recipe.reading)
    except PoliteError as error:
        return Preview(error)
    outcome: Corpus | PoliteError
    try:
        add_joined_table(sheet, recipe.reading)
        if recipe.source in NAMED_CORPORA:  # A published corpus has its paper's own cut and split.
            outcome = recipe.read()
        else:
            outcome = corpus_of(sheet, " + ".join(files), recipe.reading, recipe.settings)
    except PoliteError as error:
        outcome = error
    rows = [row.cells for row in sheet.rows[:_ROWS]]
    return Preview(outcome, sheet.columns, rows, _guesses(sheet, recipe.reading), columns_of_lists(sheet))


def _guesses(sheet: Sheet, how: Reading) -> dict[str, str]:
    try:
        text_column(sheet, Reading(no_header=how.no_header))
    except ReadingError:
        if lists := columns_of_lists(sheet):
            return {"turns_column": lists[0]}
        text = longest_column(sheet)
        labels = sorted(possible_labels(sheet, text), key=lambda column: len(set(sheet.cells_of(column))))
        return {
            role: sheet.columns[at]
            for role, at in zip(("text_column", "label_column"), (text, *labels), strict=False)
        }
    return {}
