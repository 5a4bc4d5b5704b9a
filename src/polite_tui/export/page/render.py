"""From a built corpus to the page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.progress import Progress, silent
from polite_tui.build.builder import Builder
from polite_tui.build.evaluation import evaluate
from polite_tui.build.questions import find_overview
from polite_tui.build.recipe import Recipe
from polite_tui.export.groups import GroupsReport
from polite_tui.export.page import privacy
from polite_tui.export.page.anchors import contrast_anchor, finding_anchor, note_anchor
from polite_tui.export.page.contrast_table import ContrastTable
from polite_tui.export.page.main_findings import main_findings, summaries
from polite_tui.export.page.marked import marked_sections, unmarked_warning
from polite_tui.export.page.prose import Prose, counted
from polite_tui.export.page.provenance import Provenance, without_folders
from polite_tui.present import contrast_wording, design_wording, overview_wording, wording
from polite_tui.present.design_wording import joined
from polite_tui.present.summaries import cautions, evaluation_tables
from polite_tui.present.tables import Table, around, harmless
from polite_tui.study.contrasts import Contrast
from polite_tui.study.corpora import BuiltCorpus
from polite_tui.study.findings import Findings
from polite_tui.study.groups import Groups, find_groups
from polite_tui.study.sides import sides_of
from polite_tui.userdata.opening import open_notes

if TYPE_CHECKING:
    from jinja2 import Environment

_SENTENCES = 3
_CONTEXT = 240
"""This many characters are shown to each side of a use."""


@dataclass(frozen=True, kw_only=True)
class PageOptions:
    title: str | None = None
    """Without a title, the page is named after the corpus."""
    description: str | None = None
    """This paragraph of plain text says what the corpus is and what its score or label means."""
    sentences: bool = True
    columns: Sequence[str] = ()
    """These columns are shown beside each sentence."""
    by: Sequence[str] = ()
    """The groups of these columns are compared."""

    @property
    def arguments(self) -> list[str]:
        words = [] if self.sentences else ["--no-sentences"]
        for option, names in (("--column", self.columns), ("--by", self.by)):
            words += [word for name in names for word in (option, name)]
        for option, text in (("--title", self.title), ("--description", self.description)):
            words += [option, text] if text else []
        return words


def render_page(
    builder: Builder, recipe: Recipe | None, options: PageOptions, progress: Progress = silent
) -> str:
    """It builds and evaluates if need be. `recipe` is None for a corpus that came from no file."""
    as_read = builder.opened.as_read
    options = replace(options, columns=[as_read.title_of(name) for name in options.columns])
    groups = [find_groups(builder.scan(), column) for column in options.by]
    built = builder.build(progress)
    overview = find_overview(builder, progress=progress) if built.corpus.has_outcome.any() else None
    anonymity = None if options.sentences else built.anonymity()
    if anonymity:
        built = privacy.with_anonymous_senses(built, anonymity)
        overview = overview and privacy.with_anonymous_rows(overview, anonymity)

    def may_show(contrast: Contrast) -> bool:
        return not anonymity or privacy.is_anonymous(contrast, anonymity)

    evaluation = None if built.corpus.untrainable else evaluate(builder, progress=progress)
    notes = open_notes(builder, built, progress)
    if warning := unmarked_warning(notes):
        builder.warn(warning)
    progress("Writing the report", 0, 0)
    # The notices about a user's own file may quote its cells, so only those of a published one are shown.
    notices = as_read.notices if as_read.as_published else ()
    warnings = [*cautions(as_read), *notices]
    findings = Findings(built)
    table = ContrastTable.of(findings, may_show) if overview and findings.confirmed else None
    outcomes = main_findings(overview, table) if overview and overview.rows and table else []
    template = _environment(built, options).get_template("report.html")
    page = template.render(
        corpus=as_read,
        built=built,
        cautions=warnings,
        is_tested=overview is not None,
        why_no_findings=overview
        and (contrast_wording.why_nothing(findings) or overview_wording.why_no_rows(overview)),
        outcomes=outcomes,
        summaries=summaries(outcomes),
        table=table,
        marked=marked_sections(notes, anonymity),
        groups=[table for each in groups for table in _group_tables(built, each, warnings)],
        accuracy_of={row.model: row.test for row in evaluation.rows} if evaluation else {},
        accuracy=evaluation_tables(built.sample.corpus, evaluation)[0] if evaluation else None,
        made=Provenance.of(builder, recipe, options.arguments),
    )
    return without_folders(page, recipe) if recipe else page


def _group_tables(built: BuiltCorpus, groups: Groups, warnings: list[str]) -> list[Table]:
    """Drop the notes that the page has elsewhere. One of them would name the model's folder."""
    elsewhere = {built.describe(), *warnings}
    return [
        replace(table, notes=[note for note in table.notes if note not in elsewhere])
        for table in GroupsReport(built, groups).tables()
    ]


def _environment(built: BuiltCorpus, options: PageOptions) -> "Environment":
    """Give the templates what every part of the page needs."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: harmless(value) if type(value) is str else value,
    )
    units = contrast_wording.Units.of(built.corpus)
    environment.filters |= {"grouped": "{:,}".format, "counted": counted, "joined": joined}
    environment.globals |= {
        "options": options,
        "units": units,
        "prose": Prose(built, units),
        "wording": wording,
        "contrast_wording": contrast_wording,
        "design_wording": design_wording,
        "overview_wording": overview_wording,
        "unit_noun": built.unit_noun,
        "sides_of": partial(sides_of, built),
        "contrast_anchor": contrast_anchor,
        "finding_anchor": finding_anchor,
        "note_anchor": note_anchor,
        "excerpt": _excerpt,
        "most_sentences": _SENTENCES,
    }
    return environment


def _excerpt(example: Example) -> tuple[str, str, str]:
    before, use, after = around(example)
    if len(before) > _CONTEXT:
        before = "…" + before[-_CONTEXT:]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT] + "…"
    return before, use, after
