"""The user's notes in one open corpus: what each is about there, and how well that fits its own uses."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.pools import SPLIT_NAMES
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.errors import PoliteError
from polite_tui.build.steps import Steps
from polite_tui.questions.contrasts import Subject
from polite_tui.questions.growing import find_tree
from polite_tui.questions.node_selections import all_uses_of
from polite_tui.questions.search import search
from polite_tui.questions.selection import Selections
from polite_tui.userdata.notebook import Note, Notebook, note_id_of, restored, saved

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


def place(note_id: str, note: Note, steps: Steps) -> PlacedNote:
    first, *others = restored(note.selections)
    digests = note.uses.split()
    subject, overlap = Subject((), note.title, note.word), 0.0
    around = Uses.whole_texts(steps.as_read, np.zeros(0, int))
    with suppress(PoliteError):  # It may name a cluster or a column that this corpus lacks.
        if first.address or steps.is_built or not first.needs_trees(steps):
            around = first.surroundings(steps).in_each_copy(steps.as_read)
    renamed, around = around.digests_as_written(), around.without_copies()
    digests = [renamed.get(digest, digest) for digest in digests]
    own = find_uses(digests, around)
    is_here = len(own) > 0 or note.corpus == steps.corpus.name
    if is_here and (around or not digests):
        with suppress(PoliteError):  # So may its other side.
            if steps.is_built or not any(each.needs_trees(steps) for each in (first, *others)):
                selections, fit = first.found_again(steps, tuple(others), set(digests))
                subject, overlap = _subject_of(selections, note, steps) if selections else subject, fit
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


def _subject_of(selections: Selections, note: Note, steps: Steps) -> Subject:
    first, others = selections[0], selections[1:]
    if address := first.address:
        branch = find_tree(steps, address.word, address.kind).branch(address.node)
        contrast = first.corrected_contrast(steps, others) if others else None
        return replace(Subject.of(contrast), branch=branch) if contrast else branch.subject
    contrast = first.corrected_contrast(steps, others)
    if contrast is None and len(selections) < 3:  # A rate has no single test.
        contrast = search(steps, selections).contrast
    return Subject.of(contrast) if contrast else Subject(selections, note.title, note.word)


def _has_drawn_split(as_read: Corpus) -> bool:
    given = as_read.origin.given_split
    return not as_read.as_published and (given is None or len(np.unique(given)) < len(SPLIT_NAMES))


class CorpusNotes:
    def __init__(self, steps: Steps, notebook: Notebook | None = None) -> None:
        self._notebook, self.steps = notebook or Notebook(), steps
        self._known: dict[str, PlacedNote] = {}

    def all(self) -> list[PlacedNote]:
        return [placed for placed in self._placed if placed.is_here]

    def marked(self) -> list[PlacedNote]:
        return [placed for placed in self.all() if placed.note.marked]

    def elsewhere(self) -> list[PlacedNote]:
        """List the notes that belong to other corpora."""
        return [placed for placed in self._placed if not placed.is_here]

    def on(self, subject: Subject) -> list[PlacedNote]:
        """List the notes that stand on a subject, the best overlap first."""
        if subject.note_id:
            return [placed for placed in self._placed if placed.subject.note_id == subject.note_id]
        return self._by_key.get(subject.key) or self._by_key.get(subject.selections, [])

    def own(self, subject: Subject) -> PlacedNote | None:
        """Give the note that editing the subject changes. A weak note is no node's own."""
        return next((placed for placed in self.on(subject) if subject.note_id or not placed.is_weak), None)

    def note_on(self, subject: Subject) -> Note:
        """Give the subject's own note, or a blank one."""
        own = self.own(subject)
        return own.note if own else Note(word="")

    def reload(self) -> None:
        """Take in what other explorers have saved."""
        self._notebook.load()
        self._forget()

    def change(self, subject: Subject, **changes: str | bool) -> bool:
        """A note keeps the uses that it was first written about. This says if another's text was joined."""
        own = self.own(subject)
        if own and own.subject.note_id:
            note_id, note = own.subject.note_id, own.note
        elif subject.selections:
            note_id, note = self._blank_note(subject)
        else:
            return False
        # A note on a sense becomes one on its contrast too, once it is changed from the list of contrasts.
        is_wider = own and own.subject.key == subject.key and len(subject.selections) > len(note.selections)
        widened = {"selections": saved(subject.selections)} if is_wider else {}
        was_joined = self._notebook.change(note_id, note, **changes, **widened)
        self._forget()
        return was_joined

    def _blank_note(self, subject: Subject) -> tuple[str, Note]:
        first, branch = subject.selections[0], subject.branch
        uses, names = (
            first.uses(self.steps).without_copies(),
            [each.name(self.steps) for each in subject.key],
        )
        sentences = (
            branch.tree.examples(branch.node, SENTENCES_KEPT) if branch else uses.examples(SENTENCES_KEPT)
        )
        note = Note(
            word=subject.word,
            kind=first.KIND,
            selections=saved(subject.selections),
            cluster=(branch.node.id or branch.node.name) if branch else names[0],
            against=names[1] if len(names) > 1 else "",
            corpus=self.steps.corpus.name,
            model=str(self.steps.settings.model),
            uses=" ".join(dict.fromkeys(uses.digests())),
            sentences=kept(sentences),
        )
        return note_id_of(note.kind, "" if first.address else repr(saved(subject.key)), note.uses), note

    def _forget(self) -> None:
        vars(self).pop("_placed", None)
        vars(self).pop("_by_key", None)

    @cached_property
    def _placed(self) -> list[PlacedNote]:
        """Placing is slow, so a note whose words alone have changed keeps its place."""
        found = {}
        for note_id, note in self._notebook.notes.items():
            known = self._known.get(note_id)
            if known and (known.note.selections, known.note.uses) == (note.selections, note.uses):
                found[note_id] = replace(known, note=note)
            else:
                found[note_id] = place(note_id, note, self.steps)
        self._known = found
        return sorted(found.values(), key=_order)

    @cached_property
    def _by_key(self) -> dict[Selections, list[PlacedNote]]:
        found: dict[Selections, list[PlacedNote]] = {}
        for placed in sorted(self.all(), key=lambda placed: -placed.overlap):
            found.setdefault(placed.subject.key, []).append(placed)
            # Release 0.2.0 put the note on a contrast between senses on the node that splits.
            branch = placed.subject.branch
            if placed.note.first_format == 2 and branch and branch.node.contrast:
                found.setdefault(branch.node.contrast.selections, []).append(placed)
        return found


def _order(placed: PlacedNote) -> tuple[str, str, float, float]:
    """Notes come by word and in their trees' order, those without a node last."""
    branch = placed.subject.branch
    return placed.note.word, placed.note.kind, branch.node.index if branch else float("inf"), -placed.overlap


def open_notes(steps: Steps, *, may_build: bool = False) -> CorpusNotes:
    """A note on a node finds that node only in a built corpus. `may_build` builds if there is such a note."""
    notebook = Notebook().load()
    if may_build and not steps.is_built:
        here = [placed.note for placed in CorpusNotes(steps, notebook).all()]
        here += [note for note in notebook.notes.values() if _may_be_found(note, steps)]
        if any(each.needs_trees(steps) for note in here for each in restored(note.selections)):
            steps.build()
    if steps.is_built and (recovered := _recover(notebook, steps)):
        try:
            notebook.complete(recovered)
        except PoliteError as error:
            steps.warn(str(error))
    return CorpusNotes(steps, notebook)


def _recover(notebook: Notebook, steps: Steps) -> dict[str, Note]:
    """Notes from version 1 get their uses the first time that their corpus is open again."""
    waiting = {note_id: note for note_id, note in notebook.notes.items() if _may_be_found(note, steps)}
    if not waiting:
        return {}
    from polite_tui.build.legacy import first_clusters

    clusters = first_clusters(steps, sorted({note.word for note in waiting.values()}))
    recovered = {}
    for note_id in waiting.keys() & clusters.keys():
        note, digests = waiting[note_id], list(dict.fromkeys(clusters[note_id]))
        sentences = find_uses(digests, all_uses_of(steps, note.word)).examples(SENTENCES_KEPT)
        recovered[note_id] = replace(
            note, uses=" ".join(digests), sentences=kept(sentences), awaits_uses=False
        )
    return recovered


def _may_be_found(note: Note, steps: Steps) -> bool:
    if steps.corpus.untrainable or not (note.awaits_uses and note.word in steps.lexicon.numbers):
        return False
    return all(sentence.text in steps.corpus.texts for sentence in note.sentences)
