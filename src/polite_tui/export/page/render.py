"""From a study to the page, which says how to make it again and names none of the author's folders."""

import os
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Self

from markupsafe import escape

from polite_tui.analysis.corpus.uses import Example
from polite_tui.analysis.cues.spelling import Anonymity, Name
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.overview.chosen import USUAL_ROWS
from polite_tui.analysis.progress import report_progress
from polite_tui.analysis.reading.named import NAMED_CORPORA, names_of
from polite_tui.analysis.settings import Settings
from polite_tui.build.answers import evaluate
from polite_tui.build.embedder import Encoding
from polite_tui.build.recipe import Recipe
from polite_tui.build.steps import Steps
from polite_tui.export.figures import named_tree_figure
from polite_tui.export.findings import CoordinationReport
from polite_tui.export.groups import GroupsReport
from polite_tui.export.page.findings import (
    ContrastTable,
    contrast_anchor,
    finding_anchor,
    main_findings,
    note_anchor,
    summaries,
)
from polite_tui.export.page.prose import STRATEGY_KEY, Prose, accuracy_table, counted, remarks
from polite_tui.present import contrast_wording, wording
from polite_tui.present.columns import CONTRAST
from polite_tui.present.summaries import cautions
from polite_tui.present.tables import Table, around, harmless
from polite_tui.present.wording import joined
from polite_tui.questions.contrasts import Contrast
from polite_tui.questions.coordination import find_coordination
from polite_tui.questions.findings import Findings
from polite_tui.questions.groups import Groups, find_groups
from polite_tui.questions.overview import Overview
from polite_tui.questions.search import require_speakers, sides_of
from polite_tui.userdata.notes import CorpusNotes, PlacedNote, open_notes

if TYPE_CHECKING:
    from jinja2 import Environment

RELEASE_YEAR = 2026
"""A test compares this with CITATION.cff, which the wheel does not have."""
_REPEATED_PAGE = "repeated.html"
"""The command is run beside the page, so it must write another file."""
_BREAK = re.compile(r" |(?<=[a-z]-)(?=[a-z])")
_SENTENCES = 3
_CONTEXT = 240
"""This many characters are shown to each side of a use."""


@dataclass(frozen=True)
class Provenance:
    version: str
    year: int
    encoding: Encoding | None
    """A page of words and phrases alone has none."""
    settings: Settings
    """They have the number format that `auto` came to, and only the name of a model's folder."""
    commands: list[str]
    """A corpus that came from no file has none."""
    files: list[str]
    """The commands need these files and folders where they are run."""

    @classmethod
    def of(cls, steps: Steps, arguments: list[str]) -> Self:
        encoding = steps.encoding if steps.is_built else None
        settings = replace(steps.settings, precision=(encoding or steps.settings).precision)
        recipe = replace(steps.recipe or Recipe(), settings=settings)
        names = _short_names(recipe.paths)
        recipe = recipe.with_paths(names)
        corpus = [*(word for source in recipe.sources for word in ("-c", source)), *recipe.flags]
        lines = [["build", *corpus]] if encoding else []
        lines.append(["report", *corpus, *arguments, "-o", _REPEATED_PAGE])
        commands = [shlex.join(["polite-tui", *line]) for line in lines if steps.recipe]
        return cls(
            version("polite-tui"), RELEASE_YEAR, encoding, recipe.settings, commands, [*names.values()]
        )


def without_folders(page: str, recipe: Recipe) -> str:
    """The corpus tells files of one name apart by their folders, in its title and in its `file` column."""
    short = _short_names(recipe.paths)
    named = zip(names_of(recipe.sources), recipe.sources, strict=True)
    for name, source in sorted(named, key=lambda each: -len(each[0])):
        if os.sep in name:
            page = page.replace(escape(name), escape(short[str(source)]))
    return page


def _short_names(paths: list[str]) -> dict[str, str]:
    """Map each path to its file's name. Files of the same name are numbered."""
    full = {path: os.path.abspath(os.path.expanduser(path)) for path in paths}
    names = {}
    for path, whole in full.items():
        name = os.path.basename(whole)
        alike = [each for each in dict.fromkeys(full.values()) if os.path.basename(each) == name]
        name = f"{alike.index(whole) + 1}-{name}" if len(alike) > 1 else name
        names[path] = os.path.join(os.curdir, name) if name in NAMED_CORPORA else name
    return names


def with_anonymous_senses(steps: Steps, anonymity: Anonymity) -> Steps:
    """A page without sentences has no other wording either that could identify a text or a person."""

    def shown(name: Name) -> Name:
        is_snippet = name.wording and name.query is None
        return Name("an unnamed sense") if is_snippet or not anonymity.allows(name.wording) else name

    return steps.with_sense_names(list(map(shown, steps.senses.names)))


def with_anonymous_rows(overview: Overview, anonymity: Anonymity) -> Overview:
    return replace(
        overview,
        rows=[row for row in overview.rows if anonymity.allows(row.wording)],
        by_label={label: with_anonymous_rows(each, anonymity) for label, each in overview.by_label.items()},
    )


def is_anonymous(contrast: Contrast, anonymity: Anonymity) -> bool:
    named = [side.wording for side in (contrast.a, contrast.b) if side.selection.words]
    return anonymity.allows(" ".join([*contrast.words, *named]))


@dataclass(frozen=True)
class Section:
    """A section is a tree and the notes on it, or one note that stands on no tree."""

    figure: str = ""
    notes: list[PlacedNote] = field(default_factory=list)


def marked_sections(notes: CorpusNotes, anonymity: Anonymity | None) -> list[Section]:
    """A tree with a marked node brings all its notes along."""
    sections: dict[object, Section] = {}
    for placed in notes.marked():
        if _tree_of(placed) not in sections:
            branch = placed.subject.branch
            figure = named_tree_figure(branch.tree, notes, anonymity=anonymity) if branch else ""
            sections[_tree_of(placed)] = Section(figure)
    for placed in notes.all():
        if section := sections.get(_tree_of(placed)):
            section.notes.append(placed)
    return list(sections.values())


def unmarked_warning(notes: CorpusNotes) -> str | None:
    shown = {_tree_of(placed) for placed in notes.marked()}
    left_out = sum(_tree_of(placed) not in shown for placed in notes.all())
    return f"Notes that are not marked, and so left out: {left_out:,}. Space marks one." if left_out else None


def _tree_of(placed: PlacedNote) -> object:
    branch = placed.subject.branch
    return (branch.node.word, branch.node.kind) if branch else placed.subject.note_id


@dataclass(frozen=True)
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


def render_page(steps: Steps, options: PageOptions) -> str:
    """Without a build, it keeps to words and phrases. Only a note on a tree makes it build."""
    as_read = steps.as_read
    options = replace(options, columns=[as_read.title_of(name) for name in options.columns])
    groups = [find_groups(steps, [column]) for column in options.by]
    if steps.has_build:
        steps.build()
    notes, overview = open_notes(steps, may_build=True), None
    if steps.corpus.has_outcome.any():
        require_speakers(steps)
        overview = Overview.of(steps, USUAL_ROWS, with_alternatives=steps.is_built)
    anonymity = None if options.sentences else steps.anonymity()
    if anonymity and overview:
        overview = with_anonymous_rows(overview, anonymity)
    if anonymity and steps.is_built:
        steps = with_anonymous_senses(steps, anonymity)
        notes = open_notes(steps)

    def may_show(contrast: Contrast) -> bool:
        return not anonymity or is_anonymous(contrast, anonymity)

    evaluation = evaluate(steps) if steps.is_built and not steps.corpus.untrainable else None
    if lacking := _what_a_build_adds(steps) if overview else "":
        steps.tell(lacking)
    if warning := unmarked_warning(notes):
        steps.warn(warning)
    report_progress("Writing the report", 0, 0)
    # The notices about a user's own file may quote its cells, so only those of a published one are shown.
    notices = as_read.notices if as_read.as_published else ()
    warnings = [*cautions(as_read), *notices]
    findings = Findings(steps, None if steps.is_built else "phrase")
    table = ContrastTable.of(findings, may_show) if overview and findings.confirmed else None
    outcomes = main_findings(overview, table) if overview and overview.rows and table else []
    template = _environment(steps, options).get_template("report.html")
    page = template.render(
        corpus=as_read,
        steps=steps,
        cautions=warnings,
        lacking=lacking,
        is_tested=overview is not None,
        why_no_findings=overview
        and (contrast_wording.why_nothing(findings) or contrast_wording.why_no_rows(overview)),
        outcomes=outcomes,
        summaries=summaries(outcomes),
        table=table,
        marked=marked_sections(notes, anonymity),
        groups=[table for each in groups for table in _group_tables(steps, each, warnings)],
        coordination=_coordination_tables(steps, options.by),
        accuracy=evaluation and accuracy_table(steps.sample.corpus, evaluation),
        made=Provenance.of(steps, options.arguments),
    )
    return without_folders(page, steps.recipe) if steps.recipe else page


def _what_a_build_adds(steps: Steps) -> str:
    if steps.is_built:
        return ""
    added = ["findings that join wordings of like meaning", "contrasts between a word's senses"]
    added += [] if steps.corpus.untrainable else ["the accuracy of classifiers"]
    return (
        f"This report is from words and phrases alone. After `polite-tui build`, it also has "
        f"{joined(added)}. Trees of a word's uses can then be marked for it."
    )


def _group_tables(steps: Steps, groups: Groups, warnings: list[str]) -> list[Table]:
    """Drop the notes that the page has elsewhere: the corpus, the key and the cautions."""
    elsewhere = (f"Corpus: {steps.corpus.title}", CONTRAST["effect"].meaning, *warnings)
    return [
        replace(table, notes=[note for note in table.notes if not any(each in note for each in elsewhere)])
        for table in GroupsReport(steps, groups).tables()
    ]


def _coordination_tables(steps: Steps, columns: Sequence[str]) -> list[Table]:
    """A corpus without conversations, or with too few replies, gets no such section."""
    tables = []
    for column in columns or [""]:
        with suppress(CorpusError):
            (table,) = CoordinationReport(steps, find_coordination(steps, column)).tables()
            title = f"By {column}" if column else "All replies"
            tables.append(replace(table, title=title, notes=table.notes[:-1]))
    return tables


def _environment(steps: Steps, options: PageOptions) -> "Environment":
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
    units = contrast_wording.Units.of(steps.corpus)
    environment.filters |= {"grouped": "{:,}".format, "counted": counted, "joined": joined, "ems": _ems}
    environment.globals |= {
        "options": options,
        "units": units,
        "columns": CONTRAST,
        "strategies": STRATEGY_KEY,
        "prose": Prose(steps, units),
        "wording": wording,
        "contrast_wording": contrast_wording,
        "unit_noun": steps.unit_noun,
        "sides_of": partial(sides_of, steps),
        "contrast_anchor": contrast_anchor,
        "finding_anchor": finding_anchor,
        "note_anchor": note_anchor,
        "remarks": remarks,
        "excerpt": _excerpt,
        "most_sentences": _SENTENCES,
    }
    return environment


def _ems(table: Table) -> int:
    """Give the least width at which no word and no figure is broken, in a wide font."""
    letters = 0
    for is_numeric, (heading, *cells) in zip(
        table.is_numeric, zip(*table.plain_rows, strict=True), strict=True
    ):
        words = _BREAK.split(" ".join([heading] if is_numeric else [heading, *cells]))
        letters += max(map(len, [*words, *cells] if is_numeric else words))
    return round(0.68 * letters) + len(table.columns)


def _excerpt(example: Example) -> tuple[str, str, str]:
    before, use, after = around(example)
    if len(before) > _CONTEXT:
        before = "…" + before[-_CONTEXT:]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT] + "…"
    return before, use, after
