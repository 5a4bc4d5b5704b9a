"""What the export dialog offers from where the user stands."""

import re
from collections.abc import Callable
from functools import cache, partial

from polite_tui.export.report import Format, Report, render_tables
from polite_tui.tui.desk import Desk
from polite_tui.tui.widgets.pane import Tab
from polite_tui.workspace.patterns import find_patterns
from polite_tui.workspace.trees import Cluster

Render = Callable[[Format, bool], str]
"""The text in a format, with or without mistakes."""


def export_scopes(desk: Desk, tab: Tab) -> tuple[dict[str, Render], str]:
    """The choices, the likeliest first, and a file name without its suffix."""
    workspace, cluster = desk.workspace, tab.cluster
    if tables := tab.tables:
        return {tables[0].title: lambda format, _: render_tables(tables, format)}, _file_name(tables[0].title)
    if not (workspace.is_built and tab.HAS_CLUSTERS):
        return {}, ""

    def report(clusters: Callable[[], list[Cluster]], format: Format, mistakes: bool) -> str:
        return Report(workspace, clusters(), desk.notebook, mistakes=mistakes).render(format)

    scopes: dict[str, Callable[[], list[Cluster]]] = {}
    if marked := desk.notebook.marked(workspace):
        scopes[f"Marked clusters ({len(marked)})"] = lambda: marked
    if cluster:
        scopes[f"Selection: {cluster.node.name}"] = lambda: [
            Cluster(cluster.tree, n) for n in cluster.node.leaves()
        ]
    if confirmed := len(workspace.built.held_out.ranked(confirmed_only=True)):
        scopes[f"Confirmed patterns ({confirmed})"] = cache(partial(find_patterns, workspace))
    stem = _file_name(cluster.node.word) if cluster and not marked else "clusters"
    return {name: partial(report, clusters) for name, clusters in scopes.items()}, stem


def _file_name(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:60] or "clusters"
