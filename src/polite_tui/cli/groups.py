"""The `groups` command."""

from typing import Annotated

from typer import Option

from polite_tui.build.recipe import Recipe
from polite_tui.cli.options import AsJson, Force, Output, OutputFormat, takes_recipe
from polite_tui.cli.output import (
    choose_format,
    deliver,
    open_corpus,
    progress_bar,
    show,
    warn,
)
from polite_tui.export.groups import GroupsReport
from polite_tui.study.groups import find_groups
from polite_tui.study.hits import QuerySelection


@takes_recipe
def groups(
    recipe: Recipe,
    by: Annotated[
        list[str],
        Option(metavar="COLUMN", help="The column whose values are the groups. Give a second to cross them."),
    ],
    query: Annotated[
        list[str] | None,
        Option("--query", metavar="QUERY", help="Also compare the rate of this query. Repeatable."),
    ] = None,
    output: Output = None,
    format: OutputFormat = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Compare groups of texts by their labels or scores, their strategies and your queries."""
    format = choose_format(format, output, as_json)
    queries = query or []
    with progress_bar() as progress:
        scanned = open_corpus(recipe, progress).ready_for(map(QuerySelection, queries), progress)
    report = GroupsReport(scanned, find_groups(scanned, by, queries))
    for warning in report.found.warnings:
        warn(warning)
    if format:
        deliver(report.render(format), output)
    else:
        show(*(part for table in report.tables() for part in (table, "")))
