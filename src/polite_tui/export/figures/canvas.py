"""An SVG drawing that grows downwards. Lengths are in points."""

import textwrap
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from rich.cells import cell_len

from polite_tui.present.colours import COLOURS
from polite_tui.present.tables import harmless

WIDTH = 219
"""7.7 cm, the column of the ACL's style."""
LINE, SIZE = 8.6, 7
INK, SOFT, FAINT = "#111111", "#555555", "#bbbbbb"
_CELL = 0.5
"""A generous mean width of a letter, in ems. The reader's font is not known here."""
_NOT_XML = dict.fromkeys((0xFFFE, 0xFFFF), "�")


class Canvas:
    def __init__(self, title: str) -> None:
        self.top = 2.0
        """Where the next row starts."""
        self._root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        self._root.attrib |= {"font-family": "Helvetica, Arial, sans-serif", "font-size": str(SIZE)}
        SubElement(self._root, "title").text = _printable(title)
        self.add("rect", width="100%", height="100%", fill="white")

    def add(self, tag: str, **attributes: str | float) -> Element:
        written = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 1):g}"
            for name, value in attributes.items()
        }
        return SubElement(self._root, tag, written)

    def line(
        self, x1: float, y1: float, x2: float, y2: float, stroke: str = FAINT, width: float = 0.5
    ) -> None:
        self.add("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, stroke_width=width)

    def text(self, x: float, top: float, text: str, fill: str = INK, **style: str | float) -> None:
        self.add("text", x=x, y=top + SIZE, fill=fill, **style).text = _printable(text)

    def paragraph(self, left: float, right: float, text: str, fill: str = INK, bold: bool = False) -> None:
        """Wrapped, from `top` on."""
        text = _printable(text)
        cells = (right - left) / (SIZE * _CELL * (1.12 if bold else 1))
        letters = int(cells * len(text) / max(cell_len(text), 1))
        for line in textwrap.wrap(text, max(letters, 1)):
            self.text(left, self.top, line, fill, font_weight="bold" if bold else "normal")
            self.top += LINE

    def finish(self) -> str:
        height = round(self.top + 3)
        self._root.attrib |= {"width": f"{WIDTH}pt", "height": f"{height}pt"}
        self._root.set("viewBox", f"0 0 {WIDTH} {height}")
        return tostring(self._root, encoding="unicode") + "\n"


def fills(labels: Sequence[str], grey: bool) -> dict[str, str]:
    """In grey, from light for the first label to dark for the last."""
    if not grey:
        return {label: COLOURS[number % len(COLOURS)] for number, label in enumerate(labels)}
    step = 150 // max(len(labels) - 1, 1)
    return {label: "#" + f"{205 - step * number:02x}" * 3 for number, label in enumerate(labels)}


def _printable(text: str) -> str:
    return harmless(text).translate(_NOT_XML)
