"""The whole files that the export dialog offers beside its tables: the report, and figures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal

from polite_tui.analysis.progress import Progress
from polite_tui.export.figures.choosing import FigureName, draw_figure
from polite_tui.export.figures.forest import USUAL_ROWS, forest_plot, overview_plot
from polite_tui.export.page.render import PageOptions, render_page
from polite_tui.tui.state import ExplorerState
from polite_tui.tui.widgets.pane import Tab

_REPORT = (
    "One page for a co-author, which works offline: the contrasts, what you have marked and your notes "
    "on it, the classifiers' accuracy, and how it was made."
)
_FIGURE = "A figure as wide as a paper's column."


@dataclass(frozen=True)
class Document:
    suffix: Literal[".html", ".svg"]
    about: str
    """This is shown in place of a preview."""
    variants: Mapping[str, Callable[[Progress], str]]
    """Each makes the file's text, which may take a while."""


def documents(state: ExplorerState, tab: Tab) -> dict[str, Document]:
    found = {}
    if state.results:
        by = [tab.grouped_by] if tab.grouped_by else []
        variants = {
            name: partial(render_page, state.builder, state.recipe, PageOptions(sentences=sentences, by=by))
            for name, sentences in (("HTML, with sentences", True), ("HTML, no sentences", False))
        }
        found[f"Report, with groups by {by[0]}" if by else "Report"] = Document(".html", _REPORT, variants)
    if state.results and tab.subject and (branch := tab.subject.branch):

        def draw(name: FigureName, grey: bool, progress: Progress) -> str:
            return draw_figure(state.builder, name, branch.node.word, branch.node.kind, 0, grey, progress)

        found[f"Tree of {branch.node.word}"] = _figure(partial(draw, "tree"))
        found[f"Map of {branch.node.word}"] = _figure(partial(draw, "map"))
    if (overview := tab.overview) and overview.rows:
        found["Plot of the overview"] = _figure(lambda grey, _: overview_plot(overview, grey))
    if tab.listed and (first := tab.listed.contrasts[:USUAL_ROWS]):
        plot = partial(forest_plot, first, state.corpus.labels, state.units)
        found[f"Forest plot of the first {len(first)}"] = _figure(lambda grey, _: plot(grey))
    return found


def _figure(draw: Callable[[bool, Progress], str]) -> Document:
    return Document(".svg", _FIGURE, {"SVG, colour": partial(draw, False), "SVG, grey": partial(draw, True)})
