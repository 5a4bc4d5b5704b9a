"""Results go to standard output; progress and warnings go to standard error."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from rich.console import Console, RenderableType

from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.errors import PoliteError, QueryError
from polite_tui.analysis.files import refuse_to_overwrite, refuse_to_replace_input
from polite_tui.analysis.progress import Progress
from polite_tui.build.builder import Builder
from polite_tui.build.recipe import Recipe
from polite_tui.export.writers.formats import Format, format_of, save_text
from polite_tui.export.writers.latex import REPLACED
from polite_tui.export.writers.latex_text import escape
from polite_tui.present.records import to_json
from polite_tui.present.tables import Table, harmless
from polite_tui.study.corpora import BuiltCorpus
from polite_tui.tui.draw.text import pointing_at, rich_table

_PIPE_WIDTH = 200
Check = Callable[[Corpus], None]
"""A check refuses a corpus before the wait for its build."""


def warn(message: str, heading: str = "Warning") -> None:
    print(f"{heading}: {harmless(message)}", file=sys.stderr)


def report_error(error: PoliteError) -> None:
    warn(str(error), "Error")
    if isinstance(error, QueryError) and error.query:
        print(*(f"  {line.plain}" for line in pointing_at(error)), sep="\n", file=sys.stderr)


def write(text: str) -> None:
    """Write UTF-8, whatever the locale."""
    try:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
    except OSError as error:
        stop_writing(error)


def stop_writing(error: OSError) -> NoReturn:
    # Python would complain again when it flushes at exit.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if isinstance(error, BrokenPipeError):
        sys.exit(0)  # The reader has what it wanted.
    what = error.filename or "the output"
    raise PoliteError(
        f"Cannot write {what}: {error.strerror}. Free some space, or write elsewhere."
    ) from error


def check_output(output: Path | None, force: bool, inputs: Iterable[Path]) -> None:
    """Refuse an output that would replace an input, or another file without --force."""
    if output is None:
        return
    refuse_to_replace_input(output, inputs)
    if not force:
        refuse_to_overwrite(output, "add --force to replace it")


def choose_format(format: Format | None, output: Path | None, as_json: bool) -> Format | None:
    """None stands for the terminal's own. It is asked before the work, so that a refusal costs no time."""
    if as_json:
        if format not in (None, "json"):
            warn(f"--format {format} has no effect beside --json.")
        return "json"
    return format or (format_of(output) if output else None)


def deliver(text: str, output: Path | None) -> None:
    if escape(REPLACED) in text:
        warn(REPLACED)
    if output:
        save_text(output, text)
        warn(str(output), "Wrote")
    else:
        write(text)


def write_json(value: object) -> None:
    write(to_json(value) + "\n")


def show(*parts: Table | RenderableType) -> None:
    console = Console(
        markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else _PIPE_WIDTH
    )
    with console.capture() as captured:
        for part in parts:
            console.print(rich_table(part) if isinstance(part, Table) else part)
    write("".join(f"{line.rstrip()}\n" for line in captured.get().splitlines()))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Draw a bar with the time left on a terminal. Elsewhere, print a line for each stage."""
    from rich import progress as bars

    is_terminal = sys.stderr.isatty()
    columns = bars.TextColumn("{task.description}", markup=False), *bars.Progress.get_default_columns()[1:]
    with bars.Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not is_terminal, redirect_stdout=False
    ) as bar:

        def report(stage: str, done: int, total: int) -> None:
            if [task.description for task in bar.tasks] != [stage]:
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(stage, total=total or None)
                if not is_terminal:
                    print(f"{stage}…", file=sys.stderr)
            bar.update(bar.task_ids[0], completed=done)

        yield report


def open_corpus(recipe: Recipe, progress: Progress) -> Builder:
    builder = recipe.open(warn, progress)
    builder.tell = lambda message: warn(message, "Note")
    if skipped := builder.opened.as_read.skipped:
        warn(f"Rows skipped: {len(skipped):,}. Line {skipped[0].line} {skipped[0].reason}. `info` lists all.")
    return builder


def build_corpus(recipe: Recipe, check: Check | None = None) -> BuiltCorpus:
    with progress_bar() as progress:
        builder = open_corpus(recipe, progress)
        if check:
            check(builder.opened.corpus)
        return builder.build(progress)
