"""Verdicts on arguments, a file or standard input: by a corpus's classifier, or by a saved scorer."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, replace
from io import BufferedIOBase
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Literal, cast

from rich.text import Text
from typer import Argument, Option

from polite_tui.analysis.classify.scorer import Scored
from polite_tui.analysis.corpus.language import language_of
from polite_tui.analysis.corpus.limits import texts_of
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import writing
from polite_tui.analysis.progress import report_progress, reporting_to, silent
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.named import NAMED_CORPORA
from polite_tui.analysis.reading.own_words import Stripping
from polite_tui.analysis.reading.texts_to_score import TextRow, TextsToScore
from polite_tui.analysis.settings import Classifier, Precision, Settings
from polite_tui.cli.options import AsJson, Force, Output, command, flag
from polite_tui.cli.output import BAR, check_output, open_study, show, warn, write, write_json
from polite_tui.export.formats import beside, spreadsheet
from polite_tui.export.texts import ScoreLines, ScoresFormat, scores_format_of, verdict_cells
from polite_tui.present.columns import VERDICT
from polite_tui.present.records import classification_record, sample_record
from polite_tui.scorer import Scorer
from polite_tui.study import Recipe
from polite_tui.tui.draw.text import Palette, plain
from polite_tui.tui.draw.verdict import explanation, rewrite_lines, sentence_lines, verdict

Texts = Annotated[list[str] | None, Argument(help="Default: the lines of standard input.")]
TextsFile = Annotated[Path | None, Option("--file", "-f", help="Lines, a table, or - for standard input.")]
_BATCH_ROWS = 128
"""Batches are small, so that the progress bar keeps moving."""


@command
def classify(
    recipe: Recipe,
    texts: Texts = None,
    file: TextsFile = None,
    column: Annotated[str | None, Option(metavar="NAME", help="The text column of --file.")] = None,
    file_encoding: Annotated[str | None, Option(metavar="NAME", help="The encoding of --file.")] = None,
    classifier: Annotated[Classifier, Option(help="The model that gives the verdict.")] = "combined",
    format: Annotated[Literal["text", "csv", "jsonl"] | None, Option(help="Default: csv for a file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Classify texts, and explain each verdict word by word."""
    sources = [TextsToScore.of_lines([texts])] if texts else []
    if file or not texts:
        how, recipe = _split_options(recipe, column, file_encoding)
        sources.append(_file_or_input(file, how, "classify"))
    columns = [name for source in sources for name in source.columns if name != source.text_column]
    if column and (not file or str(file) == "-"):
        warn("--column has no effect without a table as --file.")
    if file_encoding and texts and not file:
        warn("--file-encoding has no effect without --file.")
    stripping = Stripping(recipe.reading.strip)
    if recipe.source in NAMED_CORPORA:
        recipe = replace(recipe, reading=replace(recipe.reading, strip=()))
    study = open_study(recipe)
    study.corpus.require_training("A classifier needs")
    study.build()
    palette = Palette(study.corpus.labels)
    if as_json:
        format = "jsonl"
    elif format is None:
        format = "text" if texts and not file else "csv"
    names = study.model.verdicts if classifier == "combined" else study.corpus.labels.names
    figures = ["label", "score", *(f"p_{name}" for name in names)]
    if format == "csv":
        write(spreadsheet([beside(["text", *figures], columns)], "csv"))
    for source in sources:
        for rows in source.batches():
            batch = [stripping.own_words(row.text) for row in rows]
            if format == "csv":
                cells = zip(map(verdict_cells, study.verdicts(batch, classifier)), rows, strict=True)
                table = (
                    [
                        row.cells[source.text_column],
                        *map(ours.get, figures),
                        *map(source.other_cells(row).get, columns),
                    ]
                    for ours, row in cells
                )
                write(spreadsheet(table, "csv"))
                continue
            for result, row in zip(study.classify_as_given(batch, classifier), rows, strict=True):
                if format == "text":
                    show(*explanation(result, palette))
                    continue
                record = classification_record(result) | {
                    "text": row.cells[source.text_column],
                    "scored_text": result.text,
                    "columns": source.other_cells(row),
                }
                write_json(record if study.sample.is_whole else record | sample_record(study.sample))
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


def score(
    texts: Texts = None,
    file: TextsFile = None,
    output: Output = None,
    scorer: Annotated[
        str | None,
        Option(
            metavar="english|multilingual|FILE",
            help="A file is from `build --save-scorer`. Default: by each text's language.",
        ),
    ] = None,
    language: Annotated[str | None, flag("language")] = None,
    strip: Annotated[list[str] | None, flag("strip")] = None,
    column: Annotated[
        str | None, Option("--column", "--text-column", metavar="NAME", help="The text column of --file.")
    ] = None,
    encoding: Annotated[
        str | None, Option("--encoding", "--file-encoding", metavar="NAME", help="If not UTF-8.")
    ] = None,
    no_header: Annotated[bool, flag("no_header")] = False,
    model: Annotated[str | None, Option(metavar="FOLDER", help="A copy of the scorer's encoder.")] = None,
    device: Annotated[str, flag("device")] = "auto",
    precision: Annotated[Precision, flag("precision")] = "auto",
    format: Annotated[
        ScoresFormat | None, Option(help="Default: by the suffix of -o; csv for a file.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Score texts for politeness, or with your own scorer. Needs no corpus."""
    how = Settings(device=device, precision=precision, language=language or Settings.language)
    scoring, stripping = Scorer(scorer, model, how, warn), Stripping(strip)
    # A file that the shell has put on standard input is an input too.
    check_output(output, force, [*scoring.files_read, Path("/dev/stdin"), *([file] if file else [])])
    format = "jsonl" if as_json else format or (scores_format_of(output) if output else None)
    format = format or ("text" if texts else "csv")
    if output and format == "text":
        raise PoliteError("--format text is for the terminal. With -o, choose csv, tsv, xlsx or jsonl.")
    if format == "xlsx" and not output:
        raise PoliteError("A workbook cannot be shown in the terminal. Give -o scored.xlsx.")
    source = _source(texts, file, Reading(text_column=column, encoding=encoding, no_header=no_header))
    with ExitStack() as stack:
        destination = stack.enter_context(writing(output)) if output else None
        batches = source.batches(_BATCH_ROWS)
        first = list(islice(batches, 1))
        scoring.load_for([row.text for rows in first for row in rows])
        # Rows on the same terminal would break up the bar, and show the progress themselves.
        has_bar = file and (output or not sys.stdout.isatty())
        stack.enter_context(reporting_to(BAR.report if has_bar else silent))
        if file:
            stack.enter_context(scoring.keeping(file))
        results = _results(chain(first, batches), source.count, scoring, stripping, bool(file))
        if format == "text":
            palette = Palette(scoring.saved.labels)
            for result, _ in results:
                scored = replace(result, text=result.scored_text)
                show(*explanation(scored, palette, sentence_lines(result, palette), has_trees=False))
            return
        lines = ScoreLines(source, scoring.labels, format, is_stripped=bool(strip))
        if format != "jsonl" and (heading := lines.added["score"]) != "score":
            warn(f"One of the new columns' names is taken, so they are numbered: {heading} and so on.")
        if destination:
            lines.save(results, destination)
        else:
            for line in lines.lines(results):
                write(line)
    if output:
        warn(str(output), "Wrote")


def rewrite(
    texts: Texts = None,
    file: TextsFile = None,
    device: Annotated[str, flag("device")] = "auto",
    precision: Annotated[Precision, flag("precision")] = "auto",
    as_json: AsJson = False,
) -> None:
    """Offer less blunt wordings of English requests, the smallest change first. Needs no corpus."""
    scorer, stripping = (
        Scorer("english", None, Settings(device=device, precision=precision), warn),
        Stripping(),
    )
    palette = Palette(scorer.saved.labels)
    for rows in _source(texts, file, Reading()).batches(_BATCH_ROWS):
        for result in scorer.scored([row.text for row in rows], stripping):
            if language_of(result.scored_text) != "en":  # The English scorer's verdict would mean nothing.
                warn(f"This is not English, and gets no verdict or rewrite: {result.scored_text:.60}")
                result = replace(result, label=None, probabilities={})
            rewrites = scorer.rewrite(result.scored_text) if result.label else []
            if as_json:
                write_json(VERDICT.record(result) | {"rewrites": list(map(asdict, rewrites))})
            else:
                heading = Text.assemble(
                    plain(result.scored_text, "bold"), "  ", verdict(result, palette) if result.label else ""
                )
                show(
                    heading, *rewrite_lines(rewrites, palette) or [Text("No rewrite is offered.", "dim")], ""
                )
    scorer.give_account(stripping)


def _source(texts: list[str] | None, file: Path | None, how: Reading) -> TextsToScore:
    if texts and file:
        raise PoliteError("Give texts or --file, not both.")
    if (how.text_column or how.no_header) and str(file or "-") == "-":
        warn("--column and --no-header have no effect without a table as --file.")
    return TextsToScore.of_lines([texts_of(texts)]) if texts else _file_or_input(file, how, "score")


def _file_or_input(file: Path | None, how: Reading, verb: str) -> TextsToScore:
    if file and str(file) != "-":
        return TextsToScore.of_file(file, how, warn)
    if not file and sys.stdin.isatty():
        raise PoliteError(f"Give a text to {verb}, or --file.")
    return TextsToScore.of_stream(cast(BufferedIOBase, sys.stdin.buffer), how)


def _results(
    batches: Iterable[list[TextRow]],
    count: int,
    scoring: Scorer,
    stripping: Stripping,
    cached: bool,
) -> Iterator[tuple[Scored, TextRow]]:
    done = unusual = 0
    for rows in batches:
        report_progress("Scoring", done, count)
        results = scoring.scored([row.text for row in rows], stripping, cached=cached)
        for result, row in zip(results, rows, strict=True):
            unusual += result.unusual is not None
            yield result, row
        done += len(rows)
    scoring.give_account(stripping)
    if unusual and count:
        warn(f"{unusual:,} of {done:,} texts are unlike those that the scorer learnt from: see `unusual`.")
