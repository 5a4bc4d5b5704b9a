"""A node of a word's tree, of either kind."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass

from polite_tui.analysis.settings import TreeKind
from polite_tui.analysis.statistics.evidence import Evidence
from polite_tui.study.contrasts import Contrast


@dataclass(frozen=True, kw_only=True)
class Node:
    """A node holds some of a word's uses. A gain tree's leaf is a cluster, and a sense tree's a sense."""

    word: str
    index: int
    """`walk` reaches it at this place, starting from the root."""
    name: str
    """The screen calls it `please₂⁻`, or `please 0–3` for the node above those clusters."""
    id: str | None
    """A cluster has an id such as `please_2`, and a sense one such as `please_b`. Inner nodes have none."""
    counts: dict[str, int]
    """A gain tree counts its training uses, and a sense tree all labelled ones."""
    gain: float
    """This is the information gain of the node's split, in bits. It is 0 at a leaf."""
    chance_gain: float | None = None
    """The same search gains this much, on average, when the labels are shuffled."""
    p_value: float | None = None
    evidence: Evidence | None = None
    """This says how a cluster fared on held-out texts."""
    children: tuple["Node", ...]
    lean: str | None = None
    """The node has more of this label than the corpus has. It is None if no label stands out."""
    kind: TreeKind = "gain"
    wording: str | None = None
    """In a sense tree, this sets it apart from its sibling, as `what do you mean by` does."""
    query: str | None = None
    """This is what the wording says, as a query. It is None where the wording is only an example."""
    covers: float | None = None
    """The query finds this share of the node's uses."""
    contrast: Contrast | None = None
    """In a sense tree, its two children are set against each other if each has enough texts."""
    uses: int = 0
    """This many uses lie under it, with a label or without."""

    @property
    def n(self) -> int:
        """Count the uses that `counts` has, or all uses in a corpus without labels."""
        return sum(self.counts.values()) if self.counts else self.uses

    @property
    def label(self) -> str:
        """Give the majority label, or an empty string in a corpus without labels."""
        return max(self.counts, key=self.counts.__getitem__, default="")

    @property
    def purity(self) -> float:
        return self.counts[self.label] / self.n if self.counts and self.n else 0.0

    def walk(self) -> Iterator["Node"]:
        """Visit this node and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def leaves(self) -> list["Node"]:
        return [node for node in self.walk() if not node.children]

    def drawn_by(self, draw: Callable[[], str]) -> "Node":
        """Give an equal node that a notebook shows as SVG. The drawing is no field, so records stay plain."""
        drawn = copy(self)
        vars(drawn)["_repr_svg_"] = draw
        return drawn

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_repr_svg_"}
