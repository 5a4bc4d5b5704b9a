"""A word's tree of either kind: each node with its mix of labels, its wording and its evidence."""

from collections.abc import Mapping

from polite_tui.analysis.cues.anonymity import Anonymity
from polite_tui.export.figures.canvas import LINE, SOFT, WIDTH, Canvas, fills
from polite_tui.present import wording
from polite_tui.present.contrast_wording import Units, verdict
from polite_tui.study.nodes import Node
from polite_tui.study.trees import Branch, WordTree

_INDENT, _BAR_START, _BAR = 9, 150, 36
_TRAITS = 3


def tree_figure(
    tree: WordTree,
    grey: bool = False,
    names: Mapping[int, str] | None = None,
    anonymity: Anonymity | None = None,
) -> str:
    """`names` are the user's, by a node's index."""
    corpus = tree.opened.corpus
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
    canvas.paragraph(2, WIDTH, _key(tree), SOFT)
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


def _key(tree: WordTree) -> str:
    names = tree.opened.corpus.labels.names
    if not names:
        return "Figures are uses."
    share = names[1] if len(names) == 2 else "the commonest label"
    if tree.kind == "gain":
        return f"Training uses, and the share of {share}. _ is the word."
    return f"Labelled uses, and the share of {share}. A difference (95% interval) is from the sibling."
