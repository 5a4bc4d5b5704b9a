"""The command that opens the explorer."""

from pathlib import Path
from typing import Annotated

import typer

from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.settings import Settings
from polite_tui.build.recipe import Recipe
from polite_tui.cli.launch import launch
from polite_tui.cli.options import CORPUS_HELP, StyleSize, is_given, takes_recipe
from polite_tui.study.style import VectorsFile


@takes_recipe
def explore(
    recipe: Recipe,
    context: typer.Context,
    corpus: Annotated[list[str] | None, typer.Argument(help=f"{CORPUS_HELP} Default: the last one.")] = None,
    named: Annotated[list[str] | None, typer.Option("--corpus", "-c", hidden=True)] = None,
    vectors: Annotated[Path | None, typer.Option(help="Style vectors in word2vec format.")] = None,
    style_size: StyleSize = None,
) -> None:
    """Open the explorer. The word `explore` may be left out."""
    sources = [*(corpus or []), *(named or [])]
    reading = recipe.reading if is_given(context, Reading) else None
    settings = recipe.settings if is_given(context, Settings) else None
    launch(sources, reading, settings, VectorsFile(vectors, style_size))
