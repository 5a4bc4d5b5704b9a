"""See how a word's uses differ in a labelled corpus. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from polite_tui.api import (
        Classification,
        Contrast,
        Groups,
        Neighbors,
        Node,
        Overview,
        PoliteError,
        Reading,
        Scorer,
        Search,
        Settings,
        Study,
        formality,
        from_frame,
        from_texts,
        load_scorer,
        open_corpus,
        style_neighbors,
        to_table,
    )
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


def __getattr__(name: str) -> object:
    # On first use, so that the command line does not wait for scikit-learn.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".transformer" if name == "ClusterFeatures" else ".api", __name__), name)


def __dir__() -> list[str]:
    return __all__
