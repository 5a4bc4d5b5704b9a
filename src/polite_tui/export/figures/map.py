"""A word's uses on their first two principal components. Each is drawn as its leaf's number or letter."""

from itertools import cycle
from string import ascii_lowercase

import numpy as np

from polite_tui.export.figures.canvas import FAINT, INK, SIZE, SOFT, WIDTH, Canvas
from polite_tui.present import wording
from polite_tui.present.colours import COLOURS
from polite_tui.study.nearness import WordMap

_HEIGHT, _MARGIN = 170, 8


def map_figure(found: WordMap, grey: bool = False) -> str:
    tree, points = found.tree, found.points
    canvas = Canvas(f"The uses of {tree.word}")
    canvas.add(
        "rect", x=1, y=1, width=WIDTH - 2, height=_HEIGHT - 2, fill="none", stroke=FAINT, stroke_width=0.5
    )
    # One scale for both axes, so that distances are true.
    size, spread = np.array([WIDTH, _HEIGHT]), np.maximum(np.ptp(points, axis=0), 1e-9)
    centred = (points - (points.min(axis=0) + spread / 2)) * [1, -1]
    places = size / 2 + centred * ((size - 2 * _MARGIN) / spread).min()
    canvas.top = _HEIGHT + 2
    for (number, leaf), colour in zip(enumerate(tree.root.leaves()), cycle([INK] if grey else COLOURS)):
        symbol = str(number) if tree.kind == "gain" else ascii_lowercase[number]
        for x, y in places[tree.under(leaf)[found.places]].tolist():
            canvas.text(x, y - SIZE + 2, symbol, colour, font_size=6, text_anchor="middle")
        canvas.text(2, canvas.top, symbol, colour, font_weight="bold")
        about = leaf.wording or wording.traits(tree.signature(leaf)[:2])
        canvas.paragraph(12, WIDTH, f"{leaf.name}: {about}" if about else leaf.name)
    drawn = f"{len(points):,} of {len(tree.uses):,}" if len(points) < len(tree.uses) else f"{len(points):,}"
    key = f"{drawn} uses on two principal components, which hold {found.variance:.0%} of the variance."
    canvas.paragraph(2, WIDTH, key, SOFT)
    return canvas.finish()
