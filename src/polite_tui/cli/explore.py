"""The command that opens the explorer."""

import gc
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from polite_tui.analysis.corpus.named import locate
from polite_tui.analysis.errors import PoliteError
from polite_tui.cli.options import CORPUS_HELP, StyleSize, takes_recipe
from polite_tui.cli.output import warn
from polite_tui.workspace.history import History
from polite_tui.workspace.recipe import Recipe
from polite_tui.workspace.style import VectorsFile


@takes_recipe
def explore(
    recipe: Recipe,
    corpus: Annotated[str | None, typer.Argument(help=f"{CORPUS_HELP} Default: the last one.")] = None,
    named: Annotated[str | None, typer.Option("--corpus", "-c", hidden=True)] = None,
    vectors: Annotated[Path | None, typer.Option(help="Style vectors in word2vec format.")] = None,
    style_size: StyleSize = None,
) -> None:
    """Open the explorer. The word `explore` may be left out."""
    if source := corpus or named:
        locate(source)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise PoliteError("The explorer needs a terminal. For scripts, see the commands in --help.")
    try:
        history = History.load()
    except PoliteError as error:
        warn(str(error))
        history = History()
    if source or recipe != Recipe(""):
        recipe = replace(recipe, source=source or history.last_recipe().source)
    else:
        recipe = history.last_recipe()
    from polite_tui.tui.app import Explorer

    gc.freeze()  # The imported modules are here to stay; no collection need look at them again.
    explorer = Explorer(recipe, history, VectorsFile(vectors, style_size))
    explorer.run()
    # A thread may be inside torch or a download, where nothing can interrupt it. All is saved by now.
    sys.stdout.flush()
    sys.stderr.flush()
    if explorer.jobs.is_busy:
        os._exit(explorer.return_code or 0)
    raise typer.Exit(explorer.return_code or 0)
