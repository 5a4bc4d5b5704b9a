"""The `score` command: a saved scorer on anyone's texts, with no corpus and no build."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from io import BufferedIOBase
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, cast

from typer import Argument, Option

from polite_tui.analysis.classify.by_sentence import Scored
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.files import writing
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.own_words import Stripping
from polite_tui.analysis.reading.texts_to_score import TextRow, TextsToScore, texts_of
from polite_tui.analysis.settings import Precision, Settings
from polite_tui.build.scoring import Scoring
from polite_tui.cli.options import AsJson, Force, Language, Output, Strip
from polite_tui.cli.output import check_output, progress_bar, show, warn, write
from polite_tui.export.scores import ScoreLines, ScoresFormat, scores_format_of
from polite_tui.tui.draw.palette import Palette
from polite_tui.tui.draw.verdict import explanation, sentence_lines

_BATCH_ROWS = 128
"""Batches are small, so that the progress bar keeps moving."""


def score(
    texts: Annotated[list[str] | None, Argument(help="Default: the lines of standard input.")] = None,
    file: Annotated[
        Path | None, Option("--file", "-f", help="Lines, any corpus format, or - for standard input.")
    ] = None,
    output: Output = None,
    scorer: Annotated[
        str | None,
        Option(
            metavar="english|multilingual|FILE",
            help="A file is from `build --save-scorer`. Default: by each text's language.",
        ),
    ] = None,
    language: Language = None,
    strip: Strip = None,
    column: Annotated[
        str | None, Option("--column", "--text-column", metavar="NAME", help="The text column of --file.")
    ] = None,
    encoding: Annotated[
        str | None, Option("--encoding", "--file-encoding", metavar="NAME", help="If not UTF-8.")
    ] = None,
    no_header: Annotated[bool, Option("--no-header", help="The columns have no names.")] = False,
    model: Annotated[str | None, Option(metavar="FOLDER", help="A copy of the scorer's encoder.")] = None,
    device: Annotated[str, Option(metavar="NAME", help="auto, cpu, cuda or mps.")] = "auto",
    precision: Annotated[Precision, Option(help="The encoder's number format.")] = "auto",
    format: Annotated[
        ScoresFormat | None, Option(help="Default: by the suffix of -o; csv for a file.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Score texts for politeness, or with your own scorer. Needs no corpus."""
    how = Settings(device=device, precision=precision, language=language or Settings.language)
    scoring, stripping = Scoring(scorer, model, how, warn), Stripping(strip)
    # A file that the shell has put on standard input is an input too.
    check_output(output, force, [*scoring.files_read, Path("/dev/stdin"), *([file] if file else [])])
    format = "jsonl" if as_json else format or (scores_format_of(output) if output else None)
    format = format or ("text" if texts else "csv")
    if output and format == "text":
        raise PoliteError("--format text is for the terminal. With -o, choose csv, tsv, xlsx or jsonl.")
    if format == "xlsx" and not output:
        raise PoliteError("A workbook cannot be shown in the terminal. Give -o scored.xlsx.")
    source = _source(texts, file, Reading(text_column=column, encoding=encoding, no_header=no_header))
    labels = scoring.scorer.labels
    with ExitStack() as stack:
        destination = stack.enter_context(writing(output)) if output else None
        batches = source.batches(_BATCH_ROWS)
        first = list(islice(batches, 1))
        with progress_bar() as progress:
            scoring.load_for([row.text for rows in first for row in rows], progress)
        # Rows on the same terminal would break up the bar, and show the progress themselves.
        has_bar = file and (output or not sys.stdout.isatty())
        progress = stack.enter_context(progress_bar()) if has_bar else silent
        if file:
            stack.enter_context(scoring.keeping(file))
        results = _results(chain(first, batches), source.count, scoring, stripping, progress, bool(file))
        if format == "text":
            palette = Palette(labels)
            for result, _ in results:
                scored = replace(result, text=result.scored_text)
                show(*explanation(scored, palette, sentence_lines(result, palette), has_trees=False))
            return
        lines = ScoreLines(source, labels, format, is_stripped=bool(strip))
        if format != "jsonl" and (heading := lines.added["score"]) != "score":
            warn(f"One of the new columns' names is taken, so they are numbered: {heading} and so on.")
        if destination:
            lines.save(results, destination)
        else:
            for line in lines.lines(results):
                write(line)
    if output:
        warn(str(output), "Wrote")


def _source(texts: list[str] | None, file: Path | None, how: Reading) -> TextsToScore:
    if texts and file:
        raise PoliteError("Give texts or --file, not both.")
    if file and str(file) != "-":
        return TextsToScore.of_file(file, how, warn)
    if how.text_column or how.no_header:
        warn("--column and --no-header have no effect without a table as --file.")
    if texts:
        return TextsToScore.of_lines([texts_of(texts)])
    if not file and sys.stdin.isatty():
        raise PoliteError("Give a text to score, or --file.")
    return TextsToScore.of_stream(cast(BufferedIOBase, sys.stdin.buffer), how)


def _results(
    batches: Iterable[list[TextRow]],
    count: int,
    scoring: Scoring,
    stripping: Stripping,
    progress: Progress,
    cached: bool,
) -> Iterator[tuple[Scored, TextRow]]:
    done = unusual = 0
    for rows in batches:
        progress("Scoring", done, count)
        results = scoring.scored([row.text for row in rows], stripping, cached=cached)
        for result, row in zip(results, rows, strict=True):
            unusual += result.unusual is not None
            yield result, row
        done += len(rows)
    for message in (*stripping.account(), *scoring.account()):
        warn(message)
    if unusual and count:
        warn(f"{unusual:,} of {done:,} texts are unlike those that the scorer learnt from: see `unusual`.")
