"""A selection describes some uses. Whatever can be selected can be compared, noted and exported."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from polite_tui.analysis.arrays import Array, marked
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.cues.spelling import Name
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.settings import TreeKind, require_choice
from polite_tui.build.steps import Steps
from polite_tui.codes.book import Checks

if TYPE_CHECKING:
    from polite_tui.questions.contrasts import Contrast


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
    def name(self, steps: Steps) -> str:
        """Exports call it by this name, such as `^ please`."""

    @abstractmethod
    def uses(self, steps: Steps) -> Uses:
        """Find its uses in the rows of the file."""

    def naming(self, steps: Steps) -> Name:
        """Give its wording for the screen, such as `Please …`, and the query that says the same, if any."""
        return Name(self.name(steps))

    def needs_trees(self, steps: Steps) -> bool:
        """Trees place only the sample, and take a build."""
        return False

    @property
    def words(self) -> list[str]:
        """The list of contrasts is filtered by these words."""
        return []

    @property
    def address(self) -> NodeAddress | None:
        """A selection that is a node of a tree is drawn at this place."""
        return None

    def checks(self, steps: Steps) -> tuple[Checks, ...]:
        """Say how far each code was checked whose suggestions it rests on."""
        return ()

    def lost_codes(self, steps: Steps) -> int:
        """Count the codes that it would have selected, had they not lost their texts."""
        return 0

    def about(self, steps: Steps) -> list[str]:
        """Name the columns that it picks its rows by. A contrast must not hold those constant."""
        return []

    def parts(self, steps: Steps, uses: Uses) -> Array | None:
        """Number the rows by whether they are selected, if it takes some copies of a text but not all."""
        distinct = uses.corpus.distinct
        if len(distinct) == len(distinct.of_row):
            return None
        is_selected = marked(uses.rows, len(distinct.of_row))
        rows = np.flatnonzero(is_selected)
        if len(rows) == distinct.sizes[marked(distinct.of_row[rows], len(distinct))].sum():
            return None
        return is_selected.astype(int)

    def corrected_contrast(self, steps: Steps, others: "Selections") -> "Contrast | None":
        """Look up its contrast, if that was tested among many candidates and so has a q."""
        return None

    def surroundings(self, steps: Steps) -> Uses:
        """The uses that a saved note was about are looked for among these."""
        return self.uses(steps)

    def found_again(
        self, steps: Steps, others: "Selections", digests: set[str]
    ) -> tuple["Selections", float]:
        """Say what a note on these uses is about in this corpus, and how well that fits, from 0 to 1."""
        return (self, *others), 1.0


Selections = tuple[Selection, ...]
"""The first is what a question is about. A second is set against it, and a third is compared in its rate."""


@dataclass(frozen=True)
class Everything(Selection):
    """A selection that is set against nothing else is set against what this has beyond it."""

    KIND = "everything"

    def name(self, steps: Steps) -> str:
        return f"all other {steps.unit_noun}"

    def naming(self, steps: Steps) -> Name:
        return Name(self.name(steps), "", covers=1.0, precision=1.0)

    def uses(self, steps: Steps) -> Uses:
        return Uses.whole_texts(steps.as_read, np.arange(len(steps.as_read.texts)))

    def parts(self, steps: Steps, uses: Uses) -> None:
        return None


def label_named(labels: Labels, name: str | None) -> str | None:
    if name is None:
        return None
    if not labels.names:
        raise CorpusError(f"The corpus has no labels, so {name!r} is none. Give --label-column.")
    found = {label.casefold(): label for label in labels.names}.get(name.casefold(), name)
    require_choice("label", found, labels.names)
    return found
