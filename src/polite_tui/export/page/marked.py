"""What the page shows of the findings that the user has marked."""

from dataclasses import dataclass, field

from polite_tui.analysis.cues.anonymity import Anonymity
from polite_tui.export.figures.choosing import named_tree_figure
from polite_tui.userdata.corpus_notes import CorpusNotes
from polite_tui.userdata.placing import PlacedNote


@dataclass(frozen=True)
class Section:
    """A section is a tree and the notes on it, or one note that stands on no tree."""

    figure: str = ""
    notes: list[PlacedNote] = field(default_factory=list)


def marked_sections(notes: CorpusNotes, anonymity: Anonymity | None) -> list[Section]:
    """A tree with a marked node brings all its notes along."""
    sections: dict[object, Section] = {}
    for placed in notes.marked():
        if _tree_of(placed) not in sections:
            branch = placed.subject.branch
            figure = named_tree_figure(branch.tree, notes, anonymity=anonymity) if branch else ""
            sections[_tree_of(placed)] = Section(figure)
    for placed in notes.all():
        if section := sections.get(_tree_of(placed)):
            section.notes.append(placed)
    return list(sections.values())


def unmarked_warning(notes: CorpusNotes) -> str | None:
    shown = {_tree_of(placed) for placed in notes.marked()}
    left_out = sum(_tree_of(placed) not in shown for placed in notes.all())
    return f"Notes that are not marked, and so left out: {left_out:,}. Space marks one." if left_out else None


def _tree_of(placed: PlacedNote) -> object:
    branch = placed.subject.branch
    return (branch.node.word, branch.node.kind) if branch else placed.subject.note_id
