"""Opening the notes for a corpus. Those from version 1 get their uses the first time it is open again."""

from dataclasses import replace

from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.progress import Progress, silent
from polite_tui.build.builder import Builder
from polite_tui.study.corpora import BuiltCorpus, OpenCorpus, ScannedCorpus
from polite_tui.study.node_selections import all_uses_of
from polite_tui.userdata.corpus_notes import CorpusNotes
from polite_tui.userdata.notebook import Note, Notebook
from polite_tui.userdata.placing import SENTENCES_KEPT, find_uses, kept


def open_notes(builder: Builder, scanned: ScannedCorpus, progress: Progress = silent) -> CorpusNotes:
    """This builds nothing. A note on a node finds that node only if `scanned` is a built corpus."""
    notebook = Notebook().load()
    if isinstance(scanned, BuiltCorpus) and (recovered := _recover(notebook, builder, progress)):
        try:
            notebook.complete(recovered)
        except PoliteError as error:
            builder.warn(str(error))
    return CorpusNotes(notebook, scanned)


def ready_for_notes(builder: Builder, progress: Progress = silent) -> ScannedCorpus:
    """Run the steps that this corpus's notes need. Only a note on a node needs the encoder."""
    from polite_tui.userdata.saved_selections import restored

    notebook = Notebook().load()
    here = [placed.note for placed in CorpusNotes(notebook, builder.scan()).all()]
    here += [note for note in notebook.notes.values() if _may_be_found(note, builder.opened)]
    return builder.ready_for([each for note in here for each in restored(note.selections)], progress)


def _recover(notebook: Notebook, builder: Builder, progress: Progress) -> dict[str, Note]:
    opened = builder.opened
    waiting = {note_id: note for note_id, note in notebook.notes.items() if _may_be_found(note, opened)}
    if not waiting:
        return {}
    from polite_tui.build.legacy import first_clusters

    clusters = first_clusters(builder, sorted({note.word for note in waiting.values()}), progress)
    recovered = {}
    for note_id in waiting.keys() & clusters.keys():
        note, digests = waiting[note_id], list(dict.fromkeys(clusters[note_id]))
        sentences = find_uses(digests, all_uses_of(opened, note.word)).examples(SENTENCES_KEPT)
        recovered[note_id] = replace(
            note, uses=" ".join(digests), sentences=kept(sentences), awaits_uses=False
        )
    return recovered


def _may_be_found(note: Note, opened: OpenCorpus) -> bool:
    if opened.corpus.untrainable or not (note.awaits_uses and note.word in opened.lexicon.numbers):
        return False
    return all(sentence.text in opened.corpus.texts for sentence in note.sentences)
