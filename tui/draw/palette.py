"""Each label has a colour, a mark and a texture, so that colour is never the only signal."""

from collections.abc import Mapping
from itertools import accumulate, cycle

from rich.cells import cell_len
from rich.text import Text

from polite_tui.analysis.corpus.labels import Labels
from polite_tui.present.colours import COLOURS
from polite_tui.present.tables import harmless

_TEXTURES = "░█▒▓"


class Palette:
    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.colours = dict(zip(labels.names, cycle(COLOURS)))
        self.mark_width = max(cell_len(harmless(mark)) for mark in ["·", *labels.marks.values()])
        self._textures = dict(zip(labels.names, cycle(_TEXTURES)))

    def tint(self, text: str, label: str | None, style: str = "") -> Text:
        return Text(harmless(text), f"{self.colours[label] if label else ''} {style}".strip())

    def mark(self, label: str | None) -> Text:
        mark = self.tint(self.labels.marks[label], label, "bold") if label else Text("·", "dim")
        mark.align("left", self.mark_width)
        return mark

    def bar(self, amounts: Mapping[str, float], width: int) -> Text:
        """Draw the labels' shares.

        Of two labels the second comes first, since its share is the one quoted.
        """
        names = self.labels.names[::-1] if len(self.labels) == 2 else self.labels.names
        bar, total = Text(), sum(amounts.values()) or 1
        for name, so_far in zip(names, accumulate(amounts[name] for name in names), strict=True):
            bar.append(self._textures[name] * (round(width * so_far / total) - len(bar)), self.colours[name])
        return bar

    def legend(self) -> Text:
        return Text("  ").join(
            self.tint(f"{self._textures[name]} {name}", name) for name in self.labels.names
        )
