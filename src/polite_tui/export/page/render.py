"""From a built corpus to the page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from polite_tui.analysis.corpus.other_columns import column_named
from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.progress import Progress, silent
from polite_tui.build.builder import Builder
from polite_tui.build.evaluation import evaluate
from polite_tui.build.recipe import Recipe
from polite_tui.export.groups import GroupsReport
from polite_tui.export.page.provenance import Provenance
from polite_tui.export.page.sections import listed_contrasts, marked_sections, unmarked_warning
from polite_tui.present import comparison_wording, contrast_wording, wording
from polite_tui.present.summaries import cautions, evaluation_tables
from polite_tui.present.tables import around, harmless
from polite_tui.study.groups import find_groups
from polite_tui.study.sides import sides_of
from polite_tui.userdata.opening import open_notes

_SENTENCES = 3
_CONTEXT = 240
"""This many characters are shown to each side of a use."""


@dataclass(frozen=True, kw_only=True)
class PageOptions:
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
        return words


def render_page(
    builder: Builder, recipe: Recipe | None, options: PageOptions, progress: Progress = silent
) -> str:
    """It builds and evaluates if need be. `recipe` is None for a corpus that came from no file."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    as_read = builder.opened.as_read
    options = replace(options, columns=[column_named(as_read, name) for name in options.columns])
    groups = [find_groups(builder.scan(), column) for column in options.by]
    built = builder.build(progress)
    evaluation = None if built.corpus.untrainable else evaluate(builder, progress=progress)
    notes = open_notes(builder, built, progress)
    if warning := unmarked_warning(notes):
        builder.warn(warning)
    progress("Writing the report", 0, 0)
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: harmless(value) if type(value) is str else value,
    )
    environment.globals |= {
        "options": options,
        "units": contrast_wording.Units.of(built.corpus),
        "wording": wording,
        "contrast_wording": contrast_wording,
        "comparison_wording": comparison_wording,
        "unit_noun": built.unit_noun,
        "sides_of": partial(sides_of, built),
        "excerpt": _excerpt,
        "most_sentences": _SENTENCES,
    }
    return environment.get_template("report.html").render(
        corpus=as_read,
        built=built,
        cautions=cautions(as_read) + comparison_wording.confounds(built),
        listed=listed_contrasts(built),
        marked=marked_sections(notes),
        groups=[GroupsReport(built, each).tables() for each in groups],
        accuracy=evaluation_tables(built.sample.corpus, evaluation)[:1] if evaluation else [],
        made=Provenance.of(builder, recipe, options.arguments),
    )


def _excerpt(example: Example) -> tuple[str, str, str]:
    before, use, after = around(example)
    if len(before) > _CONTEXT:
        before = "…" + before[-_CONTEXT:]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT] + "…"
    return before, use, after
