"""The `classify` command, on arguments, a file or standard input."""

import sys
from dataclasses import replace
from functools import cache, partial
from io import BufferedIOBase
from pathlib import Path
from typing import Annotated, Literal, cast

from typer import Argument, Option

from polite_tui.analysis.classify.explain import Verdict
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.named import NAMED_CORPORA
from polite_tui.analysis.reading.own_words import Stripping
from polite_tui.analysis.reading.texts_to_score import TextsToScore
from polite_tui.analysis.settings import Classifier
from polite_tui.build.questions import find_adviser
from polite_tui.build.recipe import Recipe
from polite_tui.cli.options import AsJson, takes_recipe
from polite_tui.cli.output import open_corpus, progress_bar, show, warn, write, write_json
from polite_tui.export.writers.spreadsheet import beside, spreadsheet
from polite_tui.present.contrast_wording import Units
from polite_tui.present.records import advice_record, classification_record, sample_record
from polite_tui.study.classify import classify_with_advice, verdicts
from polite_tui.tui.draw.palette import Palette
from polite_tui.tui.draw.verdict import advice_line, explanation


@takes_recipe
def classify(
    recipe: Recipe,
    texts: Annotated[list[str] | None, Argument(help="Default: the lines of standard input.")] = None,
    file: Annotated[
        Path | None, Option("--file", "-f", help="Lines, a table, or - for standard input.")
    ] = None,
    column: Annotated[str | None, Option(metavar="NAME", help="The text column of --file.")] = None,
    file_encoding: Annotated[str | None, Option(metavar="NAME", help="The encoding of --file.")] = None,
    classifier: Annotated[Classifier, Option(help="The model that gives the verdict.")] = "combined",
    format: Annotated[Literal["text", "csv", "jsonl"] | None, Option(help="Default: csv for a file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Classify texts, and explain each verdict word by word."""
    if not (texts or file) and sys.stdin.isatty():
        raise PoliteError("Give a text to classify, or --file.")
    sources = [TextsToScore.of_lines([texts])] if texts else []
    if file or not texts:
        how, recipe = _split_options(recipe, column, file_encoding)
        if file and str(file) != "-":
            sources.append(TextsToScore.of_file(file, how, warn))
        else:
            sources.append(TextsToScore.of_stream(cast(BufferedIOBase, sys.stdin.buffer), how))
    columns = [name for source in sources for name in source.columns if name != source.text_column]
    if column and (not file or str(file) == "-"):
        warn("--column has no effect without a table as --file.")
    if file_encoding and texts and not file:
        warn("--file-encoding has no effect without --file.")
    stripping = Stripping(recipe.reading.strip)
    if recipe.source in NAMED_CORPORA:
        recipe = replace(recipe, reading=replace(recipe.reading, strip=()))
    with progress_bar() as progress:
        builder = open_corpus(recipe, progress)
        builder.opened.corpus.require_training("A classifier needs")
        built = builder.build(progress)
    labels, adviser = built.corpus.labels, cache(partial(find_adviser, builder))
    palette, units = Palette(labels), Units.of(built.corpus)
    if as_json:
        format = "jsonl"
    elif format is None:
        format = "text" if texts and not file else "csv"
    if format == "csv":
        ours = ["text", "label", "score", *(f"p_{name}" for name in labels.names)]
        write(spreadsheet([beside(ours, columns)], "csv"))
    for source in sources:
        for rows in source.batches():
            batch = [stripping.own_words(row.text) for row in rows]
            if format == "csv":
                table = (
                    [
                        row.cells[source.text_column],
                        *_cells(verdict, labels.names),
                        *map(source.other_cells(row).get, columns),
                    ]
                    for verdict, row in zip(verdicts(built, batch, classifier), rows, strict=True)
                )
                write(spreadsheet(table, "csv"))
                continue
            results = classify_with_advice(built, adviser(), batch, classifier)
            for (result, advice), row in zip(results, rows, strict=True):
                if format == "text":
                    lines = [advice_line(each, palette, units) for each in advice]
                    show(*explanation(result, palette, lines))
                else:
                    more = {
                        "text": row.cells[source.text_column],
                        "scored_text": result.text,
                        "advice": list(map(advice_record, advice)),
                        "columns": source.other_cells(row),
                    }
                    write_json(
                        classification_record(result)
                        | more
                        | ({} if built.sample.is_whole else sample_record(built.sample))
                    )
    for message in stripping.account():
        warn(message)


def _split_options(recipe: Recipe, column: str | None, encoding: str | None) -> tuple[Reading, Recipe]:
    """Divide the reading options between --file and the corpus.

    A named corpus needs none of them, so with one they all apply to --file.
    """
    reading = recipe.reading
    if recipe.source not in NAMED_CORPORA:
        return Reading(text_column=column, encoding=encoding), recipe
    how = Reading(
        text_column=column or reading.text_column,
        encoding=encoding or reading.encoding,
        no_header=reading.no_header,
    )
    return how, replace(recipe, reading=replace(reading, text_column=None, encoding=None, no_header=False))


def _cells(result: Verdict, labels: tuple[str, ...]) -> list[object]:
    if result.label is None:
        return [None] * (len(labels) + 2)
    return [result.label, *(round(figure, 4) for figure in (result.score, *result.probabilities.values()))]
