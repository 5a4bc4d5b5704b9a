"""The user's notes as one open corpus sees them: finding those on a subject, and writing new ones."""

from dataclasses import replace
from functools import cached_property

from polite_tui.study.corpora import ScannedCorpus
from polite_tui.study.selection import Selections
from polite_tui.study.subject import Subject
from polite_tui.userdata.earlier_notes import note_id_of
from polite_tui.userdata.notebook import Note, Notebook
from polite_tui.userdata.placing import SENTENCES_KEPT, PlacedNote, kept, place


class CorpusNotes:
    def __init__(self, notebook: Notebook, scanned: ScannedCorpus) -> None:
        self._notebook, self.scanned = notebook, scanned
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
        from polite_tui.userdata.saved_selections import saved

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
        from polite_tui.userdata.saved_selections import saved

        first, branch = subject.selections[0], subject.branch
        uses, names = (
            first.uses(self.scanned).without_copies(),
            [each.name(self.scanned) for each in subject.key],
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
            corpus=self.scanned.corpus.name,
            model=self.scanned.settings.model,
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
                found[note_id] = place(note_id, note, self.scanned)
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
