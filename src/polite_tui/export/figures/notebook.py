"""Results that draw themselves in a notebook."""

from collections.abc import Iterable
from typing import Any

from polite_tui.analysis.corpus.labels import Labels
from polite_tui.export.figures.forest import forest_plot
from polite_tui.present.contrast_wording import Units
from polite_tui.study.contrasts import Contrast

_MOST_ROWS = 25


class Figure(str):
    """The text of an SVG file."""

    def _repr_svg_(self) -> str:
        return str(self)


class ContrastList(list[Contrast]):
    """A list, whose first rows are shown as a forest plot. So are a slice's."""

    def __init__(self, contrasts: Iterable[Contrast], labels: Labels, units: Units) -> None:
        super().__init__(contrasts)
        self._labels, self._units = labels, units

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return ContrastList(found, self._labels, self._units) if isinstance(index, slice) else found

    def _repr_svg_(self) -> str | None:
        shown = self[:_MOST_ROWS]
        return forest_plot(shown, self._labels, self._units, more=len(self) - len(shown)) if shown else None
