"""A note in an open corpus: what it is about there, and how well that fits the note's own uses."""

from dataclasses import dataclass, replace

import numpy as np

from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.splits import SPLIT_NAMES
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.errors import PoliteError
from polite_tui.study.corpora import BuiltCorpus, ScannedCorpus
from polite_tui.study.lookup import find_tree
from polite_tui.study.selection import Selections
from polite_tui.study.subject import Subject
from polite_tui.userdata.notebook import Note

FIRM_OVERLAP = 0.5
SENTENCES_KEPT = 5
NEW_SPLIT = (
    "Notes of release 0.1.0 may fit less well because the split into train, dev and test changed with the "
    "upgrade, so the trees grew differently."
)


@dataclass(frozen=True, eq=False)
class PlacedNote:
    note: Note
    subject: Subject
    uses: Uses
    """These are those of its uses that this corpus has, the most typical first."""
    overlap: float
    """Of the uses that either the note or its node has, both have this share."""
    is_here: bool
    """A note belongs to the corpus if it is about any of its uses, or was written under its name."""

    @property
    def is_weak(self) -> bool:
        return self.overlap < FIRM_OVERLAP

    @property
    def reason(self) -> str | None:
        """Say why a note no longer fits exactly, where that is known."""
        is_from_first_release = self.note.first_format == 1 and self.overlap < 1
        return (
            NEW_SPLIT if is_from_first_release and self.uses and _has_drawn_split(self.uses.corpus) else None
        )

    @property
    def gone(self) -> list[Example]:
        """List the sentences that the note kept and the corpus no longer has."""
        present = {*self.uses.texts, *map(self.uses.corpus.as_written.get, self.uses.rows.tolist())}
        return [sentence for sentence in self.note.sentences if sentence.text not in present]

    def sentences(self, most: int) -> list[Example]:
        """List the note's own sentences, whatever its node holds now."""
        return (self.uses.examples(most) + self.gone)[:most]


def place(note_id: str, note: Note, scanned: ScannedCorpus) -> PlacedNote:
    from polite_tui.userdata.saved_selections import restored

    first, *others = restored(note.selections)
    digests = note.uses.split()
    subject, overlap = Subject((), note.title, note.word), 0.0
    try:
        around = first.surroundings(scanned).in_each_copy(scanned.as_read)
    except PoliteError:  # It names a cluster or a column that this corpus lacks.
        around = Uses.whole_texts(scanned.as_read, np.zeros(0, int))
    renamed, around = around.digests_as_written(), around.without_copies()
    digests = [renamed.get(digest, digest) for digest in digests]
    own = find_uses(digests, around)
    is_here = len(own) > 0 or note.corpus == scanned.corpus.name
    if is_here and (around or not digests):
        try:
            selections, overlap = first.found_again(scanned, tuple(others), set(digests))
            subject = _subject_of(selections, note, scanned) if selections else subject
        except PoliteError:  # Its other side does.
            overlap = 0.0
    uses = around if is_here and not first.address else own
    return PlacedNote(note, replace(subject, note_id=note_id), uses, overlap, is_here)


def kept(sentences: list[Example]) -> tuple[Example, ...]:
    """The other columns and turns may be confidential, and stay in the user's corpus."""
    return tuple(
        replace(sentence, line=None, columns={}, previous_turn=None, next_turn=None) for sentence in sentences
    )


def find_uses(digests: list[str], among: Uses) -> Uses:
    """The uses come in the order of the digests."""
    place_of = {digest: place for place, digest in enumerate(among.digests())}
    return among[np.array([place_of[digest] for digest in digests if digest in place_of], int)]


def _subject_of(selections: Selections, note: Note, scanned: ScannedCorpus) -> Subject:
    first, others = selections[0], selections[1:]
    if (address := first.address) and isinstance(scanned, BuiltCorpus):
        branch = find_tree(scanned, address.word, address.kind).branch(address.node)
        contrast = first.corrected_contrast(scanned, others) if others else None
        return replace(Subject.of(contrast), branch=branch) if contrast else branch.subject
    contrast = first.corrected_contrast(scanned, others)
    if contrast is None and len(selections) < 3:  # A rate has no single test.
        from polite_tui.study.search import search

        contrast = search(scanned, selections).contrast
    return Subject.of(contrast) if contrast else Subject(selections, note.title, note.word)


def _has_drawn_split(as_read: Corpus) -> bool:
    given = as_read.origin.given_split
    return not as_read.as_published and (given is None or len(np.unique(given)) < len(SPLIT_NAMES))
