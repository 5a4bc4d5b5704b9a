"""What the export dialog offers from where the user stands."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial

from polite_tui.export.subjects import SubjectsReport
from polite_tui.export.writers.formats import Format, render_tables
from polite_tui.study.contrasts import Contrast
from polite_tui.study.patterns import find_patterns
from polite_tui.study.search import Search
from polite_tui.study.trees import Branch
from polite_tui.tui.state import ExplorerState
from polite_tui.tui.widgets.pane import Tab
from polite_tui.userdata.placing import Subject

Render = Callable[[Format, bool], str]
"""The text in a format, with or without mistakes."""


def export_scopes(state: ExplorerState, tab: Tab) -> tuple[dict[str, Render], str]:
    """The choices, the likeliest first, and a file name without its suffix."""
    if tables := tab.tables:
        return {tables[0].title: lambda format, _: render_tables(tables, format)}, _file_name(tables[0].title)
    listed = tab.listed
    own: dict[str, Render] = {
        name: partial(_without_mistakes, render) for name, render in tab.exports.items()
    }
    if listed and listed.contrasts and not state.results:
        name = f"Listed contrasts ({len(listed.contrasts)})"
        return {name: partial(_without_mistakes, listed.render)}, "contrasts"
    if not (state.results and tab.HAS_CLUSTERS):
        return own, tab.HEADING.lower()
    built, notes, subject = state.results.built, state.results.notes, tab.subject

    def report(subjects: Callable[[], Sequence[Subject]], format: Format, mistakes: bool) -> str:
        chosen = subjects()
        is_long_list = len(chosen) > 1 and all(isinstance(each, Contrast) for each in chosen)
        return SubjectsReport(
            built, chosen, notes, 1 if is_long_list else 3, mistakes and bool(built.trained)
        ).render(format)

    scopes: dict[str, Callable[[], Sequence[Subject]]] = {}
    if marked := notes.marked():
        scopes[f"Marked ({len(marked)})"] = lambda: marked
    if listed and listed.contrasts:
        scopes[f"Listed contrasts ({len(listed.contrasts)})"] = lambda: listed.contrasts
    if isinstance(subject, Contrast):
        scopes[f"Selection: {subject.a.wording}"] = lambda: [subject]
    elif isinstance(subject, Branch):
        scopes[f"Selection: {subject.node.name}"] = subject.clusters
    elif isinstance(subject, Search):
        scopes[f"Selection: {subject.title}"] = lambda: [subject]
    elif subject:
        scopes[f"Selection: the note on {subject.note.title}"] = lambda: [subject]
    if built.trained and (confirmed := len(built.evidence.ranked(confirmed_only=True))):
        scopes[f"Confirmed clusters ({confirmed})"] = cache(partial(find_patterns, built))
    stem = _file_name(tab.word) if tab.word and not marked else "clusters"
    if listed:
        stem = "contrasts"
    elif own:
        stem = tab.HEADING.lower()
    return {name: partial(report, subjects) for name, subjects in scopes.items()} | own, stem


def _without_mistakes(render: Callable[[Format], str], format: Format, mistakes: bool) -> str:
    return render(format)


def _file_name(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:60] or "clusters"
