"""The tabs, in their order. Each is imported when it is first opened, so that a start waits for one alone."""

from pkgutil import resolve_name

from polite_tui.tui.widgets.pane import Tab

_CLASSES = {
    "Explore": "explore.tab:ExploreTab",
    "Patterns": "patterns.tab:PatternsTab",
    "Style": "style.tab:StyleTab",
    "Evaluate": "evaluate:EvaluateTab",
    "Search": "search.tab:SearchTab",
    "Groups": "search.groups:GroupsTab",
}
TABS = tuple(_CLASSES)
"""A tab goes by its heading."""


def tab_class(heading: str) -> type[Tab]:
    kind: type[Tab] = resolve_name(f"polite_tui.tui.{_CLASSES[heading]}")
    return kind
