"""SVG figures for a paper or a notebook: forest plots, and a word's tree and map. Lengths are in points."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
from rich.cells import cell_len

from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.cues.spelling import Anonymity
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.settings import TreeKind, require_at_least
from polite_tui.build.steps import Steps
from polite_tui.present import wording
from polite_tui.present.contrast_wording import (
    Measured,
    Units,
    overview_headline,
    verdict,
    why_no_rows,
    why_nothing,
)
from polite_tui.present.tables import COLOURS, harmless
from polite_tui.questions.classify import WordMap, map_word
from polite_tui.questions.contrasts import Contrast
from polite_tui.questions.findings import ContrastFilter, Findings, Folding
from polite_tui.questions.growing import find_tree
from polite_tui.questions.overview import Overview
from polite_tui.questions.trees import Branch, Node, WordTree, require_word
from polite_tui.userdata.notes import CorpusNotes, open_notes

WIDTH = 219
"""7.7 cm, the column of the ACL's style."""
LINE, SIZE = 8.6, 7
INK, SOFT, FAINT = "#111111", "#555555", "#bbbbbb"
_CELL = 0.54
"""A generous mean width of a letter, in ems. The reader's font is not known here."""
_NOT_XML = dict.fromkeys((0xFFFE, 0xFFFF), "�")
_NAMES_END, _MIDDLE, _HALF = 118, 157, 35
_INDENT, _BAR_START, _BAR = 9, 150, 36
_TRAITS = 3
_HEIGHT, _MARGIN = 170, 8
_MOST_ROWS = 25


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


@dataclass(frozen=True)
class _Line:
    title: str
    subtitle: str
    measured: Measured
    is_filled: bool = True


def forest_plot(contrasts: Sequence[Contrast], corpus: Corpus, grey: bool = False, more: int = 0) -> str:
    """There must be a contrast, and all must be of the same outcome. `more` counts those left out."""
    lines, labels = [], corpus.labels
    for each in contrasts:
        of_label = f", in {each.label}" if len(labels) > 2 else ""
        against = f"against {each.b.wording} ({each.b.n:,}){of_label}"
        lines.append(_Line(f"{each.a.wording} ({each.a.n:,})", against, each, each.confirmed))
    key = _key(contrasts[0], contrasts[0].unit, contrasts[0].controls + contrasts[0].grouped_by, labels)
    if not all(each.confirmed for each in contrasts):
        key += " A hollow dot is not confirmed."
    if more:
        key += f" {more:,} more are not shown."
    return _plot(lines, key, labels, Units.of(corpus), grey)


def overview_plot(overview: Overview, grey: bool = False) -> str:
    """The overview must have a row."""
    corpus, design = overview.steps.corpus, overview.steps.design
    has_many_labels = corpus.scores is None and len(corpus.labels) > 2
    lines = [
        _Line(f"{row.wording} ({row.n:,})", f"in {row.label}" if has_many_labels else "", row)
        for row in overview.rows
    ]
    controls = ["the other rows", *design.held_constant, *design.grouped_by]
    key = _key(overview.rows[0], design.unit, controls, corpus.labels)
    key += f" The intervals ignore how the rows were chosen. {overview_headline(overview)}."
    return _plot(lines, key, corpus.labels, Units.of(corpus), grey)


def _plot(lines: list[_Line], key: str, labels: Labels, units: Units, grey: bool) -> str:
    canvas, colours = (
        Canvas("Differences with their 95% intervals"),
        {} if grey else fills(labels.names, False),
    )
    estimates = [line.measured for line in lines]
    reach = round_up(max(abs(bound) for each in estimates for bound in (*each.interval, each.effect)))

    def place(value: float) -> float:
        return _MIDDLE + _HALF * value / reach

    for line, estimate in zip(lines, estimates, strict=True):
        first_line = canvas.top
        canvas.paragraph(2, _NAMES_END, line.title, bold=True)
        if line.subtitle:
            canvas.paragraph(2, _NAMES_END, line.subtitle, SOFT)
        middle, colour = (first_line + canvas.top) / 2, colours.get(line.measured.lean or "", INK)
        low, high = map(place, estimate.interval)
        canvas.line(_MIDDLE, first_line - 2, _MIDDLE, canvas.top + 2, SOFT)
        canvas.line(low, middle, high, middle, colour, 1.1)
        inside = colour if line.is_filled else "white"
        canvas.add("circle", cx=place(estimate.effect), cy=middle, r=2.1, fill=inside, stroke=colour)
        canvas.text(
            WIDTH - 2, middle - 4.5, units.difference(line.measured, estimate.effect), text_anchor="end"
        )
        canvas.top += 4
    _axis(canvas, lines[0].measured, units, reach)
    canvas.paragraph(2, WIDTH, key, SOFT)
    return canvas.finish()


def _axis(canvas: Canvas, contrast: Measured, units: Units, reach: float) -> None:
    canvas.line(_MIDDLE - _HALF, canvas.top - 2, _MIDDLE + _HALF, canvas.top - 2, SOFT)
    for side in (-1, 0, 1):
        x = _MIDDLE + side * _HALF
        canvas.line(x, canvas.top - 2, x, canvas.top + 0.5, SOFT)
        tick = units.difference(contrast, side * reach) if side else "0"
        canvas.text(x, canvas.top + 1, tick, SOFT, text_anchor="middle")
    canvas.top += LINE + 4


def _key(first: Measured, unit: str, controls: Sequence[str], labels: Labels) -> str:
    measure = "mean score" if first.share_of is None else "points"
    is_named = len(labels) == 2 and (first.share_of is not None or labels.is_politeness)
    side = f"; right of 0 is more {labels.names[1]}" if is_named else ""
    given = f", allowing for {wording.joined(controls)}" if controls else ""
    return f"Difference in {measure}{given}, with its 95% interval{side}. {unit.capitalize()}s in brackets."


def round_up(value: float) -> float:
    step = 10.0 ** math.floor(math.log10(value or 1)) / 2
    return max(math.ceil(value / step), 1) * step


def tree_figure(
    tree: WordTree,
    grey: bool = False,
    names: Mapping[int, str] | None = None,
    anonymity: Anonymity | None = None,
) -> str:
    """`names` are the user's, by a node's index."""
    corpus = tree.steps.corpus
    title = f"The {'gain' if tree.kind == 'gain' else 'sense'} tree of {tree.word}"
    canvas, colours, units = Canvas(title), fills(corpus.labels.names, grey), Units.of(corpus)

    def draw(node: Node, left: float) -> float:
        """Returns the height of the node's dot."""
        dot = canvas.top + LINE / 2
        _mix(canvas, node, colours)
        canvas.paragraph(left + 5, _BAR_START - 18, node.name, bold=True)
        if names and names.get(node.index):
            canvas.paragraph(left + 5, WIDTH, f"“{names[node.index]}”", bold=True)
        if not node.children or node.wording:
            traits = [] if node.wording else tree.signature(node)
            shown = [each for each in traits if not anonymity or anonymity.allows(wording.traits([each]))]
            canvas.paragraph(left + 5, WIDTH, node.wording or wording.traits(shown[:_TRAITS]))
        canvas.paragraph(left + 5, WIDTH, _evidence(Branch(tree, node), units), SOFT)
        canvas.top += 3
        for child in node.children:
            elbow = draw(child, left + _INDENT)
            canvas.line(left, dot, left, elbow, SOFT)
            canvas.line(left, elbow, left + _INDENT, elbow, SOFT)
        canvas.add("circle", cx=left, cy=dot, r=1.6, fill="white" if node.children else SOFT, stroke=SOFT)
        return dot

    draw(tree.root, 4)
    for label, colour in reversed(colours.items()):
        canvas.add("rect", x=2, y=canvas.top + 2, width=8, height=5.5, fill=colour)
        canvas.paragraph(13, WIDTH, label, SOFT)
    canvas.paragraph(2, WIDTH, _tree_key(tree), SOFT)
    return canvas.finish()


def _mix(canvas: Canvas, node: Node, colours: dict[str, str]) -> None:
    canvas.text(_BAR_START - 3, canvas.top, f"{node.n:,}", text_anchor="end")
    if not any(node.counts.values()):
        return
    left: float = _BAR_START
    for label in reversed(colours):
        width = _BAR * node.counts[label] / node.n
        canvas.add("rect", x=left, y=canvas.top + 1.8, width=width, height=5.5, fill=colours[label])
        left += width
    canvas.text(
        WIDTH - 10, canvas.top, wording.percent(wording.quoted_share(node.counts)[1]), text_anchor="end"
    )


def _evidence(branch: Branch, units: Units) -> str:
    node = branch.node
    if node.kind == "gain":
        if (evidence := node.evidence) and evidence.n:
            q = "" if evidence.q is None else f", q {wording.probability(evidence.q)}"
            return f"held out {wording.record(evidence)}{q}: {evidence.verdict}"
        return wording.split_test(node) if node.children else "no held-out text"
    if contrast := branch.against_sibling:
        return f"{units.effect(contrast)}, {verdict(contrast)}"
    return "too few texts to test" if node.index and node.counts else ""


def _tree_key(tree: WordTree) -> str:
    names = tree.steps.corpus.labels.names
    if not names:
        return "Figures are uses."
    share = names[1] if len(names) == 2 else "the commonest label"
    if tree.kind == "gain":
        return f"Training uses, and the share of {share}. _ is the word."
    return f"Labelled uses, and the share of {share}. A difference (95% interval) is from the sibling."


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
        symbol = tree.symbol_of(number)
        for x, y in places[tree.under(leaf)[found.places]].tolist():
            canvas.text(x, y - SIZE + 2, symbol, colour, font_size=6, text_anchor="middle")
        canvas.text(2, canvas.top, symbol, colour, font_weight="bold")
        about = leaf.wording or wording.traits(tree.signature(leaf)[:2])
        canvas.paragraph(12, WIDTH, f"{leaf.name}: {about}" if about else leaf.name)
    drawn = f"{len(points):,} of {len(tree.uses):,}" if len(points) < len(tree.uses) else f"{len(points):,}"
    key = f"{drawn} uses on two principal components, which hold {found.variance:.0%} of the variance."
    canvas.paragraph(2, WIDTH, key, SOFT)
    return canvas.finish()


class Figure(str):
    """The text of an SVG file."""

    def _repr_svg_(self) -> str:
        return str(self)


class ContrastList(list[Contrast]):
    """A list, whose first rows are shown as a forest plot. So are a slice's."""

    def __init__(self, contrasts: Iterable[Contrast], findings: Findings) -> None:
        super().__init__(contrasts)
        self.findings = findings

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return ContrastList(found, self.findings) if isinstance(index, slice) else found

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle has the contrasts, and not the study that they came from."""
        return list, ([*self],)

    def _repr_svg_(self) -> str | None:
        shown = self[:_MOST_ROWS]
        return forest_plot(shown, self.findings.steps.corpus, more=len(self) - len(shown)) if shown else None


def draw_figure(steps: Steps, name: str, word: str, kind: TreeKind, rows: int, grey: bool) -> str:
    require_at_least("rows", rows, 1)
    if word:
        require_word(steps, word)
    if name == "overview":
        overview = Overview.of(steps, rows, steps.has_build)
        if reason := why_no_rows(overview):
            raise PoliteError(f"There is nothing to plot. {reason}")
        return overview_plot(overview, grey)
    if name == "forest":
        findings = Findings(steps, None if steps.has_build else "phrase")
        if not (folded := Folding(steps, findings.listed()).folded(ContrastFilter(word=word))):
            cause = "No contrast of these words is confirmed. `contrasts --all` lists the others."
            raise PoliteError(f"There is nothing to plot. {why_nothing(findings) or cause}")
        return forest_plot([each.contrast for each in folded[:rows]], steps.corpus, grey)
    if not word:
        raise PoliteError(f"Say which word's {name} to draw.")
    tree = find_tree(steps, word, kind)
    return (
        map_figure(map_word(tree), grey)
        if name == "map"
        else named_tree_figure(tree, open_notes(steps), grey)
    )


def named_tree_figure(
    tree: WordTree, notes: CorpusNotes, grey: bool = False, anonymity: Anonymity | None = None
) -> str:
    names = {node.index: notes.note_on(tree.branch(node.index).subject).name for node in tree.nodes}
    return tree_figure(tree, grey, names, anonymity)
