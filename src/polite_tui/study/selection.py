"""A selection describes some uses. Whatever can be selected can be compared, noted and exported."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from polite_tui.analysis.arrays import Array, marked
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.cues.names import Name
from polite_tui.analysis.settings import TreeKind
from polite_tui.codes.agreement import Checks
from polite_tui.study.corpora import OpenCorpus, ScannedCorpus

if TYPE_CHECKING:
    from polite_tui.study.contrasts import Contrast


@dataclass(frozen=True)
class NodeAddress:
    word: str
    node: int = 0
    kind: TreeKind = "gain"


@dataclass(frozen=True)
class Selection(ABC):
    """Its fields are plain data, so that a note can save it. A new kind needs only `name` and `uses`."""

    KIND: ClassVar[str]
    """A saved selection is known by this name, which must never change."""
    CHOOSES_OTHER_SIDE: ClassVar[bool] = False
    """The other side of a phrase or a sense is found by the product, and may change with the corpus."""
    IS_RANKED: ClassVar[bool] = False
    """Its most typical uses come first. Otherwise a side's examples are a random sample."""

    @abstractmethod
    def name(self, scanned: ScannedCorpus) -> str:
        """Exports call it by this name, such as `^ please`."""

    @abstractmethod
    def uses(self, scanned: ScannedCorpus) -> Uses:
        """Find its uses in the rows of the file."""

    def naming(self, scanned: ScannedCorpus) -> Name:
        """Give its wording for the screen, such as `Please …`, and the query that says the same, if any."""
        return Name(self.name(scanned))

    def needs(self, opened: OpenCorpus) -> type[ScannedCorpus]:
        """The corpus must have reached this stage before the selection is used."""
        return ScannedCorpus

    @property
    def words(self) -> list[str]:
        """The list of contrasts is filtered by these words."""
        return []

    @property
    def address(self) -> NodeAddress | None:
        """A selection that is a node of a tree is drawn at this place."""
        return None

    def checks(self, opened: OpenCorpus) -> tuple[Checks, ...]:
        """Say how far each code was checked whose suggestions it rests on."""
        return ()

    def lost_codes(self, opened: OpenCorpus) -> int:
        """Count the codes that it would have selected, had they not lost their texts."""
        return 0

    def about(self, opened: OpenCorpus) -> list[str]:
        """Name the columns that it picks its rows by. A contrast must not hold those constant."""
        return []

    def parts(self, opened: OpenCorpus, uses: Uses) -> Array | None:
        """Number the rows by whether they are selected, if it takes some copies of a text but not all."""
        distinct = uses.corpus.distinct
        if len(distinct) == len(distinct.of_row):
            return None
        is_selected = marked(uses.rows, len(distinct.of_row))
        rows = np.flatnonzero(is_selected)
        if len(rows) == distinct.sizes[marked(distinct.of_row[rows], len(distinct))].sum():
            return None
        return is_selected.astype(int)

    def corrected_contrast(self, scanned: ScannedCorpus, others: "Selections") -> "Contrast | None":
        """Look up its contrast, if that was tested among many candidates and so has a q."""
        return None

    def surroundings(self, scanned: ScannedCorpus) -> Uses:
        """The uses that a saved note was about are looked for among these."""
        return self.uses(scanned)

    def found_again(
        self, scanned: ScannedCorpus, others: "Selections", digests: set[str]
    ) -> tuple["Selections", float]:
        """Say what a note on these uses is about in this corpus, and how well that fits, from 0 to 1."""
        return (self, *others), 1.0


Selections = tuple[Selection, ...]
"""The first is what a question is about. A second is set against it, and a third is compared in its rate."""


@dataclass(frozen=True)
class Everything(Selection):
    """A selection that is set against nothing else is set against what this has beyond it."""

    KIND = "everything"

    def name(self, scanned: ScannedCorpus) -> str:
        return f"all other {scanned.unit_noun}"

    def naming(self, scanned: ScannedCorpus) -> Name:
        return Name(self.name(scanned), "", covers=1.0, precision=1.0)

    def uses(self, scanned: ScannedCorpus) -> Uses:
        return Uses.whole_texts(scanned.as_read, np.arange(len(scanned.as_read.texts)))

    def parts(self, opened: OpenCorpus, uses: Uses) -> None:
        return None
