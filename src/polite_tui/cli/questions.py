"""Commands that ask what goes with the labels: the product's own findings, and the user's questions."""

import io
import shutil
import sys
from typing import Annotated, Literal

from rich.console import Group
from typer import Argument, Option

from polite_tui.analysis.files import writing
from polite_tui.cli.options import AsJson, Force, Output, command
from polite_tui.cli.output import show, warn, write
from polite_tui.export.counts import counts_format_of, write_counts
from polite_tui.export.findings import (
    ContrastReport,
    CoordinationReport,
    OneContrast,
    OverviewReport,
    left_out,
)
from polite_tui.export.formats import Exportable, Format
from polite_tui.export.groups import GroupsReport
from polite_tui.export.texts import SearchReport, headline, listed_likeness
from polite_tui.present.contrast_wording import Units
from polite_tui.present.wording import in_one_line
from polite_tui.study import (
    USUAL_COUNT,
    USUAL_ROWS,
    CandidateKind,
    ContrastOrder,
    Study,
    UsesOrder,
)
from polite_tui.tui.draw.contrasts import about_lines
from polite_tui.tui.draw.text import Palette, plain
from polite_tui.tui.draw.uses import concordance_line, tagged

TypedQuery = Annotated[
    str, Argument(help="Such as 'could|can you', '^ so', 'thank*', '@hedges' or '/regex/'.")
]
Queries = Annotated[list[str] | None, Option("--query", metavar="QUERY", help="One to count. Repeatable.")]
_ORDERS: dict[str, UsesOrder | None] = {"file": None, "left": "left context", "right": "right context"}
_PIPE_WIDTH, _LINES_AT_ONCE = 120, 200


@command
def contrasts(
    study: Study,
    format: Format | None,
    kind: Annotated[CandidateKind | None, Option(help="Default: both. Phrases load no model.")] = None,
    word: Annotated[str, Option(metavar="WORD", help="Only this word's.", show_default=False)] = "",
    label: Annotated[str | None, Option(metavar="NAME", help="Only those that lean to this label.")] = None,
    unconfirmed: Annotated[bool, Option("--all", help="Also the candidates that failed.")] = False,
    punctuation: Annotated[
        bool, Option("--punctuation", help="Also those with marks other than ? and !.")
    ] = False,
    sort: Annotated[
        ContrastOrder, Option(help="By evidence with a true name, size of effect, the smaller side, or word.")
    ] = "evidence",
    cross: Annotated[str | None, Option(metavar="CORPUS", help="Also measure each in this corpus.")] = None,
    examples: Annotated[
        int | None, Option(min=0, help="Sentences for each side. Default: 1 in Markdown and LaTeX, else 0.")
    ] = None,
) -> Exportable:
    """List the ways of saying a word that go with a label, the strongest first."""
    other = study.second(cross)
    found = study.contrasts(
        kind=kind,
        word=word,
        label=label,
        unconfirmed=unconfirmed,
        punctuation=punctuation,
        cross=other,
        sort=sort,
    )
    reason = " They fail a filter." if word or label else " They have punctuation, which --punctuation shows."
    if study.warns_of_results and (message := left_out(found.findings, found, reason)):
        warn(message, "Note")
    if examples is None:
        examples = 1 if format in ("md", "latex") else 0
    return ContrastReport.of_findings(found.findings, found, examples, reason)


@command
def overview(
    study: Study,
    rows: Annotated[int, Option(min=1, help="At most this many rows, for each label.")] = USUAL_ROWS,
    label: Annotated[str | None, Option(metavar="NAME", help="Of many labels, only this one's.")] = None,
) -> Exportable:
    """Say in a dozen rows which wording accounts for most of the label."""
    return OverviewReport(study.overview(rows=rows, label=label))


@command
def search(
    study: Study,
    format: Format | None,
    query: TypedQuery,
    sort: Annotated[
        Literal["file", "left", "right"], Option(help="By line, or by the context on one side.")
    ] = "file",
    clusters: Annotated[
        bool, Option("--clusters", help="Also say which clusters and senses the hits fall in. It builds.")
    ] = False,
) -> Exportable | None:
    """List a query's hits, with their labels and the words beside them. Loads no model."""
    found = study.search(query)
    leaf_counts = study.fullest_leaves(found.uses) if clusters else None
    report = SearchReport(found, found.concordance(_ORDERS[sort]), leaf_counts)
    if found.hint and (format or found.hint not in (found.untested or "")):
        warn(found.hint, "Hint")
    if format:
        return report
    palette, units = Palette(study.corpus.labels), Units.of(study.corpus)
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPE_WIDTH
    for start in range(0, len(report.hits), _LINES_AT_ONCE):
        lines = []
        for index in range(start, min(start + _LINES_AT_ONCE, len(report.hits))):
            hit = report.hits.example(index).shortened()
            if hit.previous_turn:
                lines.append(plain(f"in answer to: {hit.previous_turn[: 4 * width]}", "dim"))
            lines.append(
                concordance_line(hit, palette, width, tagged(hit, palette, units, report.origin_of(index)))
            )
        for line in lines:
            line.truncate(width)
        show(Group(*lines))
    show(
        "",
        plain(f"{found.query}: {headline(found)}", "bold"),
        *about_lines(report, palette, units),
        *([plain(f"design   {in_one_line(study.as_read)}", "dim")] if found.contrast else []),
    )
    return None


@command
def compare(
    study: Study,
    query: TypedQuery,
    against: Annotated[str | None, Argument(help="Default: all other texts.")] = None,
    label: Annotated[
        str | None, Option(metavar="NAME", help="Of many labels, the one to compare. Default: the clearest.")
    ] = None,
    examples: Annotated[int, Option(min=0, help="Sentences for each side.")] = 2,
    cross: Annotated[str | None, Option(metavar="CORPUS", help="Also measure it in this corpus.")] = None,
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="Also test it in each group or period, and between them.")
    ] = None,
) -> Exportable:
    """Test whether two queries' texts differ in their labels or scores. Loads no model."""
    contrast = study.compare(query, against, label=label, cross=study.second(cross), by=by)
    if contrast.untested and study.warns_of_results:
        warn(f"This is not tested, since {contrast.untested}.")
    return OneContrast.of(study, [contrast], examples)


@command
def similar(
    study: Study,
    texts: Annotated[
        list[str], Argument(metavar="TEXT…", help="One or a few examples of what you look for.")
    ],
    count: Annotated[int, Option(min=1, help="How many texts to list.")] = USUAL_COUNT,
) -> Exportable:
    """Rank the corpus's texts by their likeness to some examples, however they are worded."""
    return listed_likeness(study.rank_by_likeness(texts).first(count))


@command
def groups(
    study: Study,
    by: Annotated[
        list[str],
        Option(metavar="COLUMN", help="The column whose values are the groups. Give a second to cross them."),
    ],
    query: Queries = None,
) -> Exportable:
    """Compare groups of texts by their labels or scores, their strategies and your queries."""
    study.warns_of_results = True  # Under the first of several tables, they would be missed.
    return GroupsReport(study, study.groups(by, queries=query or []))


@command
def coordination(
    study: Study,
    by: Annotated[str | None, Option(metavar="COLUMN", help="Roles or speakers. Default: everyone.")] = None,
    query: Queries = None,
) -> Exportable:
    """Test how far replies echo the function words, or your queries, of the turns that they answer."""
    return CoordinationReport(study, study.coordination(by, queries=query or []))


@command
def table(
    study: Study, query: Queries = None, output: Output = None, force: Force = False, as_json: AsJson = False
) -> None:
    """Count each list, query, strategy and code in each row. -o takes .csv, .tsv, .xlsx or .parquet."""
    format = "json" if as_json else counts_format_of(output)
    with writing(output) if output else io.BytesIO() as file:
        write_counts(file, study.count_table(query or []), format)
        if isinstance(file, io.BytesIO):
            write(file.getvalue().decode())
    if output:
        warn(str(output), "Wrote")
