"""What the page shows of the contrasts, and of what the user has marked."""

from dataclasses import dataclass, field

from polite_tui.export.figures.choosing import named_tree_figure
from polite_tui.export.figures.forest import USUAL_ROWS, forest_plot
from polite_tui.present import contrast_wording
from polite_tui.study.corpora import BuiltCorpus
from polite_tui.study.findings import ContrastFilter, Findings
from polite_tui.study.folding import FoldedRow, Folding
from polite_tui.userdata.corpus_notes import CorpusNotes
from polite_tui.userdata.placing import PlacedNote

_MOST_ROWS = 600


@dataclass(frozen=True)
class Listed:
    caption: str
    why_nothing: str | None
    folded_rows: list[FoldedRow]
    left_out: int
    reach: float
    """This effect lies at the edge of a row's small plot."""
    forest: str


def listed_contrasts(built: BuiltCorpus) -> Listed | None:
    """A corpus without labels has no contrasts, and gives None."""
    if not built.corpus.has_outcome.any():
        return None
    findings = Findings(built)
    folded_rows = Folding(built, findings.listed()).folded(ContrastFilter())
    contrasts = [folded.contrast for folded in folded_rows[:_MOST_ROWS]]
    units = contrast_wording.Units.of(built.corpus)
    return Listed(
        caption=contrast_wording.caption(findings),
        why_nothing=contrast_wording.why_nothing(findings),
        folded_rows=folded_rows[:_MOST_ROWS],
        left_out=len(folded_rows) - len(contrasts),
        reach=max((abs(bound) for each in contrasts for bound in each.tested.interval), default=1),
        forest=forest_plot(contrasts[:USUAL_ROWS], built.corpus.labels, units) if contrasts else "",
    )


@dataclass(frozen=True)
class Section:
    """A section is a tree and the notes on it, or one note that stands on no tree."""

    figure: str = ""
    notes: list[PlacedNote] = field(default_factory=list)


def marked_sections(notes: CorpusNotes) -> list[Section]:
    """A tree with a marked node brings all its notes along."""
    sections: dict[object, Section] = {}
    for placed in notes.marked():
        if _tree_of(placed) not in sections:
            branch = placed.subject.branch
            sections[_tree_of(placed)] = Section(named_tree_figure(branch.tree, notes) if branch else "")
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
