"""The `groups` command."""

from typing import Annotated

from typer import Option

from polite_tui.build.recipe import Recipe
from polite_tui.cli.options import AsJson, Force, Output, OutputFormat, takes_recipe
from polite_tui.cli.output import choose_format, deliver, open_corpus, progress_bar, show
from polite_tui.export.groups import GroupsReport
from polite_tui.study.groups import find_groups


@takes_recipe
def groups(
    recipe: Recipe,
    by: Annotated[str, Option(metavar="COLUMN", help="The column whose values are the groups.")],
    output: Output = None,
    format: OutputFormat = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Compare groups of texts by their labels or scores, and by their strategies. Loads no model."""
    format = choose_format(format, output, as_json)
    with progress_bar() as progress:
        scanned = open_corpus(recipe, progress).scan()
    report = GroupsReport(scanned, find_groups(scanned, by))
    if format:
        deliver(report.render(format), output)
    else:
        show(*(part for table in report.tables() for part in (table, "")))
