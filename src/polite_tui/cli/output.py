"""Results go to standard output; progress and warnings go to standard error."""

import os
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from rich.console import Console, RenderableType

from polite_tui.analysis.errors import PoliteError, QueryError
from polite_tui.analysis.files import refuse_to_overwrite, refuse_to_replace_input
from polite_tui.export.formats import Format, format_of, lacks_characters, save_text
from polite_tui.export.latex import REPLACED
from polite_tui.present.records import to_json
from polite_tui.present.tables import Table, harmless
from polite_tui.study import Recipe, Study
from polite_tui.tui.draw.text import pointing_at, rich_table

_PIPE_WIDTH = 200


class _Bar:
    """On a terminal, this is a bar with the time left. Elsewhere, each stage gets a line."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._stage = ""

    def report(self, stage: str, done: int, total: int) -> None:
        if stage != self._stage:
            self.close()
            self._stage = stage
            self._open(total)
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar, self._stage = None, ""

    def _open(self, total: int) -> None:
        if not sys.stderr.isatty():
            print(f"{self._stage}…", file=sys.stderr)
            return
        from rich import progress

        columns = (
            progress.TextColumn("{task.description}", markup=False),
            *progress.Progress.get_default_columns()[1:],
        )
        self._bar = progress.Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
        )
        self._bar.add_task(self._stage, total=total or None)
        self._bar.start()


BAR = _Bar()


def warn(message: str, heading: str = "Warning") -> None:
    print(f"{heading}: {harmless(message)}", file=sys.stderr)


def report_error(error: PoliteError) -> None:
    warn(str(error), "Error")
    if isinstance(error, QueryError) and error.query:
        print(*(f"  {line.plain}" for line in pointing_at(error)), sep="\n", file=sys.stderr)


def write(text: str) -> None:
    """Write UTF-8, whatever the locale."""
    if sys.stdout.isatty():
        BAR.close()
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
    if lacks_characters(text):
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


def open_study(recipe: Recipe) -> Study:
    study = Study.open(recipe, warn)
    study.tell = partial(warn, heading="Note")
    if skipped := study.as_read.skipped:
        warn(f"Rows skipped: {len(skipped):,}. Line {skipped[0].line} {skipped[0].reason}. `info` lists all.")
    return study
