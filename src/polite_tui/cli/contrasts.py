"""What the product finds unasked: `overview` and `contrasts`."""

from typing import Annotated

from typer import Option

from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.overview.chosen import USUAL_ROWS
from polite_tui.build.questions import find_contrasts, find_overview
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
from polite_tui.export.contrasts import ContrastReport
from polite_tui.export.overview import OverviewReport
from polite_tui.present.contrast_wording import why_nothing
from polite_tui.present.overview_wording import why_no_rows
from polite_tui.study.contrasts import CandidateKind
from polite_tui.study.findings import ContrastFilter
from polite_tui.study.ordering import ContrastOrder
from polite_tui.study.patterns import label_named
from polite_tui.study.trees import require_word


@takes_recipe
def contrasts(
    recipe: Recipe,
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
    output: Output = None,
    format: OutputFormat = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """List the ways of saying a word that go with a label, the strongest first."""
    format = choose_format(format, output, as_json)
    with progress_bar() as progress:
        builder = open_corpus(recipe, progress)
        if word:
            require_word(builder.opened, word_key(word.strip()))
        wanted = ContrastFilter(kind, word, label_named(builder.opened.corpus.labels, label), punctuation)
        other = open_corpus(recipe.for_cross(cross), progress) if cross else None
        findings = find_contrasts(builder, kind, other, progress)
    found = findings.listed(wanted, sort, unconfirmed=unconfirmed)
    if examples is None:
        examples = 1 if format in ("md", "latex") else 0
    reason = " They fail a filter." if word or label else " They have punctuation, which --punctuation shows."
    report = ContrastReport.of_findings(findings, found, examples, reason)
    if format is None:
        show(report.table())
        return
    if message := why_nothing(findings):
        warn(message)
    elif format not in ("md", "latex") and (
        hidden := findings.confirmed - sum(each.confirmed for each in found)
    ):
        warn(f"Confirmed, but not listed: {hidden:,}.{reason}", "Note")
    deliver(report.render(format), output)


@takes_recipe
def overview(
    recipe: Recipe,
    rows: Annotated[int, Option(min=1, help="At most this many rows, for each label.")] = USUAL_ROWS,
    label: Annotated[str | None, Option(metavar="NAME", help="Of many labels, only this one's.")] = None,
    output: Output = None,
    format: OutputFormat = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Say in a dozen rows which wording accounts for most of the label."""
    format = choose_format(format, output, as_json)
    with progress_bar() as progress:
        builder = open_corpus(recipe, progress)
        wanted = label_named(builder.opened.corpus.labels, label)
        found = find_overview(builder, rows, progress).of_label(wanted)
    if format is None:
        show(*OverviewReport(found).tables())
        return
    if reason := why_no_rows(found):
        warn(reason)
    deliver(OverviewReport(found).render(format), output)
