"""The user's own questions: `search`, `compare` and `similar`."""

import shutil
import sys
from typing import Annotated, Literal

from rich.console import Group
from typer import Argument, Option

from polite_tui.build.recipe import Recipe
from polite_tui.build.replication import replicate_search
from polite_tui.cli.options import AsJson, Force, Output, OutputFormat, takes_recipe
from polite_tui.cli.output import (
    build_corpus,
    choose_format,
    deliver,
    open_corpus,
    progress_bar,
    show,
    warn,
)
from polite_tui.export.codes import listed_likeness
from polite_tui.export.contrasts import ContrastReport
from polite_tui.export.searches import SearchReport, headline
from polite_tui.present.contrast_wording import Units
from polite_tui.present.design_wording import in_one_line
from polite_tui.present.records import to_json
from polite_tui.study import search as searching
from polite_tui.study.coding.similar import USUAL_COUNT, rank_by_likeness, require_examples
from polite_tui.study.concordance import Order
from polite_tui.study.corpora import BuiltCorpus
from polite_tui.study.hits import fullest_leaves, selections_of
from polite_tui.study.patterns import label_named
from polite_tui.tui.draw.palette import Palette
from polite_tui.tui.draw.search import about_lines
from polite_tui.tui.draw.text import plain
from polite_tui.tui.draw.uses import concordance_line, tagged

Query = Annotated[str, Argument(help="Such as 'could|can you', '^ so', 'thank*', '@hedges' or '/regex/'.")]
_ORDERS: dict[str, Order | None] = {"file": None, "left": "left context", "right": "right context"}
_PIPE_WIDTH = 120


@takes_recipe
def search(
    recipe: Recipe,
    query: Query,
    sort: Annotated[
        Literal["file", "left", "right"], Option(help="By line, or by the context on one side.")
    ] = "file",
    clusters: Annotated[
        bool, Option("--clusters", help="Also say which clusters and senses the hits fall in. It builds.")
    ] = False,
    output: Output = None,
    format: OutputFormat = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """List a query's hits, with their labels and the words beside them. Loads no model."""
    format = choose_format(format, output, as_json)
    with progress_bar() as progress:
        builder, selections = open_corpus(recipe, progress), selections_of(query)
        scanned = builder.ready_for(selections, progress)
        if clusters:
            scanned = builder.build(progress)
    found = searching.search(scanned, selections)
    leaf_counts = (
        fullest_leaves(scanned, found.uses) if clusters and isinstance(scanned, BuiltCorpus) else None
    )
    report = SearchReport(found, found.concordance(_ORDERS[sort]), leaf_counts)
    if found.hint and (format or found.hint not in (found.untested or "")):
        warn(found.hint, "Hint")
    if format:
        deliver(report.render(format), output)
        return
    palette, units = Palette(scanned.corpus.labels), Units.of(scanned.corpus)
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPE_WIDTH
    hits = map(report.hits.example, range(len(report.hits)))
    lines = [
        concordance_line(hit, palette, width, tagged(hit, palette, units, report.origin_of(index)))
        for index, hit in enumerate(hits)
    ]
    for line in lines:
        line.truncate(width)
    show(
        Group(*lines),
        "",
        plain(f"{found.query}: {headline(found)}", "bold"),
        *about_lines(report, palette, units),
        *([plain(f"design   {in_one_line(scanned.as_read)}", "dim")] if found.contrast else []),
    )


@takes_recipe
def compare(
    recipe: Recipe,
    query: Query,
    against: Annotated[str | None, Argument(help="Default: all other texts.")] = None,
    label: Annotated[
        str | None, Option(metavar="NAME", help="Of many labels, the one to compare. Default: the clearest.")
    ] = None,
    examples: Annotated[int, Option(min=0, help="Sentences for each side.")] = 2,
    cross: Annotated[str | None, Option(metavar="CORPUS", help="Also measure it in this corpus.")] = None,
    output: Output = None,
    format: OutputFormat = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Test whether two queries' texts differ in their labels or scores. Loads no model."""
    format = choose_format(format, output, as_json)
    with progress_bar() as progress:
        builder = open_corpus(recipe, progress)
        builder.opened.corpus.require_outcomes("A comparison needs")
        selections = selections_of(query, against)
        scanned = builder.ready_for(selections, progress)
        other = open_corpus(recipe.for_cross(cross), progress) if cross else None
    found = searching.search(scanned, selections, label_named(scanned.corpus.labels, label))
    contrast = replicate_search(found, other) if other else found.require_contrast()
    report = ContrastReport.of(scanned, [contrast], examples)
    if contrast.untested and format:
        warn(f"This is not tested, since {contrast.untested}.")
    if format == "json":
        deliver(to_json(report.record()[0]) + "\n", output)
    elif format:
        deliver(report.render(format), output)
    else:
        show(report.table())


@takes_recipe
def similar(
    recipe: Recipe,
    texts: Annotated[
        list[str], Argument(metavar="TEXT…", help="One or a few examples of what you look for.")
    ],
    count: Annotated[int, Option(min=1, help="How many texts to list.")] = USUAL_COUNT,
    output: Output = None,
    format: OutputFormat = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Rank the corpus's texts by their likeness to some examples, however they are worded."""
    format = choose_format(format, output, as_json)
    require_examples(texts)
    listing = listed_likeness(rank_by_likeness(build_corpus(recipe), texts).first(count))
    if format:
        deliver(listing.render(format), output)
    else:
        show(*listing.tables())
