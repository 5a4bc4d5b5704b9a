"""What the export dialog offers from where the user stands."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

from polite_tui.export.codes import listed_codes
from polite_tui.export.contrasts import ContrastReport
from polite_tui.export.subjects import SubjectsReport
from polite_tui.export.writers.formats import Tables
from polite_tui.study.patterns import find_patterns
from polite_tui.study.subject import Subject
from polite_tui.tui.state import ExplorerState, Results
from polite_tui.tui.widgets.pane import ExportChoices, Scope, Tab

Subjects = Callable[[], Sequence[Subject]]


def export_scopes(state: ExplorerState, tab: Tab) -> tuple[dict[str, Scope], str]:
    """Give the choices, the likeliest first, and a file name without its suffix."""
    scopes, stem = _scopes_of(state, tab)
    if state.codes:
        scopes[f"Your codes ({len(state.codes):,})"] = lambda _: listed_codes(state.opened)
    return scopes, stem


def _scopes_of(state: ExplorerState, tab: Tab) -> tuple[dict[str, Scope], str]:
    if tables := tab.tables:
        return {tables[0].title: lambda _: Tables(tables)}, _file_name(tables[0].title)
    listed, own, results = tab.listed, tab.exports, state.results
    if listed and listed.contrasts and not results:
        return {f"Listed contrasts ({len(listed.contrasts)})": partial(_first_of, listed)}, "contrasts"
    own_stem = "overview" if tab.overview else tab.HEADING.lower()
    if not (results and tab.HAS_SUBJECT):
        return own, own_stem
    built, subject = results.built, tab.subject
    scopes: dict[str, Scope] = {}

    def offer(name: str, subjects: Subjects, examples: int = 3) -> None:
        scopes[name] = partial(_report, results, subjects, examples)

    if marked := results.notes.marked():
        offer(f"Marked ({len(marked)})", lambda: [placed.subject for placed in marked])
    if listed and listed.contrasts:
        offer(
            f"Listed contrasts ({len(listed.contrasts)})", lambda: list(map(Subject.of, listed.contrasts)), 1
        )
    if tab.grouped_by or tab.overview:
        scopes |= own
    if subject and subject.branch and not subject.note_id:
        leaves = subject.branch.clusters()
        offer(f"Selection: {subject.title}", lambda: [leaf.subject for leaf in leaves])
    elif subject:
        offer(f"Selection: {'the note on ' if subject.note_id else ''}{subject.title}", lambda: [subject])
    if built.trained and (confirmed := len(built.evidence.ranked(confirmed_only=True))):
        offer(
            f"Confirmed clusters ({confirmed})",
            cache(lambda: [each.subject for each in find_patterns(built)]),
        )
    stem = _file_name(tab.word) if tab.word and not marked else "clusters"
    if listed:
        stem = "contrasts"
    elif own:
        stem = own_stem
    return scopes | own, stem


def _report(results: Results, subjects: Subjects, examples: int, choices: ExportChoices) -> SubjectsReport:
    mistakes = choices.mistakes and results.built.trained is not None
    return SubjectsReport(subjects()[: choices.most], results.notes, examples, mistakes)


def _first_of(listed: ContrastReport, choices: ExportChoices) -> ContrastReport:
    return replace(listed, contrasts=listed.contrasts[: choices.most])


def _file_name(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:60] or "clusters"
