"""See how a word's uses differ in a labelled corpus. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from polite_tui.analysis.classify.explain import Classification
    from polite_tui.analysis.errors import PoliteError
    from polite_tui.analysis.reading.columns import Reading
    from polite_tui.analysis.settings import Settings
    from polite_tui.analysis.style.vectors import Neighbors
    from polite_tui.export.findings import to_table
    from polite_tui.frames import from_frame, from_texts
    from polite_tui.scorer import Scorer, load_scorer
    from polite_tui.study import Contrast, Groups, Node, Overview, Search, Study, open_corpus
    from polite_tui.style import formality, style_neighbors
    from polite_tui.transformer import ClusterFeatures

__all__ = [
    "Classification",
    "ClusterFeatures",
    "Contrast",
    "Groups",
    "Neighbors",
    "Node",
    "Overview",
    "PoliteError",
    "Reading",
    "Scorer",
    "Search",
    "Settings",
    "Study",
    "formality",
    "from_frame",
    "from_texts",
    "load_scorer",
    "open_corpus",
    "style_neighbors",
    "to_table",
]
_HOMES = ("study", "frames", "scorer", "style", "export.findings", "analysis.style.vectors", "transformer")


def __getattr__(name: str) -> object:
    # On first use, so that the command line waits for none, and only the last waits for scikit-learn.
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f".{home}", __name__), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
