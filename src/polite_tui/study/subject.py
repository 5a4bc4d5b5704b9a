"""What the user has picked, to mark it, write a note on it or export it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from polite_tui.study.contrasts import Contrast
from polite_tui.study.selection import Everything, Selections

if TYPE_CHECKING:
    from polite_tui.study.trees import Branch


@dataclass(frozen=True)
class Subject:
    """A subject is one selection, or the selections of a contrast."""

    selections: Selections
    """They are empty for a note that fits nothing in this corpus."""
    title: str
    word: str = ""
    contrast: Contrast | None = None
    branch: "Branch | None" = None
    """The first selection is this node of a tree."""
    note_id: str | None = None
    """The subject was picked from the list of notes, and is this note."""

    @classmethod
    def of(cls, contrast: Contrast) -> "Subject":
        a, b = contrast.a, contrast.b
        is_named_by_a = a.selection.CHOOSES_OTHER_SIDE or b.selection == Everything()
        title = a.wording if is_named_by_a else f"{a.wording} against {b.wording}"
        if contrast.strategy:
            title += f", in {contrast.strategy}"
        return cls(contrast.selections, title, contrast.word or "", contrast)

    @property
    def key(self) -> Selections:
        """Subjects with the same key share their notes."""
        if self.selections and self.selections[0].CHOOSES_OTHER_SIDE:
            return self.selections[:1]
        return tuple(each for each in self.selections if each != Everything())
