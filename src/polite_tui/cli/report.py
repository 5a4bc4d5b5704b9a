"""Commands for what is handed on: `report` and `figure`."""

from typing import Annotated

from typer import Argument, Option

from polite_tui.analysis.settings import TreeKind
from polite_tui.build.recipe import Recipe
from polite_tui.cli.options import Force, Output, takes_recipe
from polite_tui.cli.output import deliver, open_corpus, progress_bar
from polite_tui.export.figures.choosing import FigureName, draw_figure
from polite_tui.export.figures.forest import USUAL_ROWS
from polite_tui.export.page.render import PageOptions, render_page
from polite_tui.export.writers.formats import require_suffix


@takes_recipe
def report(
    recipe: Recipe,
    output: Output = None,
    title: Annotated[
        str | None, Option(metavar="TEXT", help="The page's heading. By default it names the corpus.")
    ] = None,
    description: Annotated[
        str | None, Option(metavar="TEXT", help="Say what the corpus is, and what its score or label means.")
    ] = None,
    sentences: Annotated[
        bool, Option("--sentences/--no-sentences", help="Leave them out for a confidential corpus.")
    ] = True,
    column: Annotated[
        list[str] | None, Option(metavar="NAME", help="Show this column beside each sentence. Repeatable.")
    ] = None,
    by: Annotated[list[str] | None, Option(metavar="COLUMN", help="Compare its groups. Repeatable.")] = None,
    force: Force = False,
) -> None:
    """Write one HTML page: the main findings, your marked ones, contrasts, accuracy and methods."""
    if output:
        require_suffix(output, ".html")
    options = PageOptions(
        title=title, description=description, sentences=sentences, columns=column or (), by=by or ()
    )
    with progress_bar() as progress:
        page = render_page(open_corpus(recipe, progress), recipe, options, progress)
    deliver(page, output)


@takes_recipe
def figure(
    recipe: Recipe,
    name: Annotated[
        FigureName, Argument(help="A word's tree or map, the strongest contrasts, or the overview.")
    ],
    word: Annotated[str, Argument(help="For a forest plot, only this word's.", show_default=False)] = "",
    output: Output = None,
    kind: Annotated[TreeKind, Option(help="Of the tree or the map.")] = "gain",
    rows: Annotated[int, Option(min=1, help="Of a forest plot or the overview.")] = USUAL_ROWS,
    grey: Annotated[bool, Option("--grey", "--gray", help="Without colour.")] = False,
    force: Force = False,
) -> None:
    """Draw a figure for a paper, as SVG."""
    if output:
        require_suffix(output, ".svg")
    with progress_bar() as progress:
        drawn = draw_figure(open_corpus(recipe, progress), name, word, kind, rows, grey, progress)
    deliver(drawn, output)
