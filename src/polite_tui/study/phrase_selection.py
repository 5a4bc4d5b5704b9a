"""A word or a phrase as a selection, and its contrast with all other texts or with one of its parts."""

from dataclasses import dataclass

from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.cues.names import Name
from polite_tui.analysis.cues.phrases import START, Phrase, query_of
from polite_tui.analysis.cues.runs import find_phrase
from polite_tui.analysis.statistics.evidence import FALSE_DISCOVERY_RATE
from polite_tui.study.contrasts import Contrast, Side, measures_of
from polite_tui.study.corpora import OpenCorpus, ScannedCorpus, TestedCorpus
from polite_tui.study.selection import Everything, Selection, Selections


@dataclass(frozen=True)
class PhraseSelection(Selection):
    KIND = "phrase"
    CHOOSES_OTHER_SIDE = True

    phrase: Phrase

    def name(self, scanned: ScannedCorpus) -> str:
        return query_of(self.phrase)

    def naming(self, scanned: ScannedCorpus) -> Name:
        return Name(scanned.speller.phrase(self.phrase), query_of(self.phrase), 1.0, 1.0, [self.phrase])

    def uses(self, scanned: ScannedCorpus) -> Uses:
        runs = find_phrase(scanned.lexicon, scanned.cues, self.phrase)
        return Uses.between(scanned.corpus, scanned.lexicon, *runs).in_each_copy(scanned.as_read)

    def needs(self, opened: OpenCorpus) -> type[ScannedCorpus]:
        return TestedCorpus

    @property
    def words(self) -> list[str]:
        return [word for word in self.phrase if word != START]

    def corrected_contrast(self, scanned: ScannedCorpus, others: Selections) -> Contrast | None:
        """With many labels, this is the contrast in the label that the phrase tells most surely."""
        if not isinstance(scanned, TestedCorpus):
            return None
        tested = scanned.phrases
        rows = [row for row, phrase in enumerate(tested.phrases) if phrase == self.phrase]
        return phrase_contrast(scanned, min(rows, key=lambda row: tested.figures.p[row])) if rows else None


def phrase_contrast(tested: TestedCorpus, row: int) -> Contrast:
    found, lexicon = tested.phrases, tested.lexicon
    phrase, part = PhraseSelection(found.phrases[row]), PhraseSelection(found.parts[row])
    rarest = min(part.words or phrase.words, key=lambda word: len(lexicon.uses_of(lexicon.numbers[word])))
    other = Side.unmeasured(tested, part if part.words else Everything(), beyond=phrase)
    is_finding = found.figures.q[row] <= FALSE_DISCOVERY_RATE  # Completing thousands of names takes seconds.
    name = tested.speller.completed(phrase.phrase) if is_finding else phrase.naming(tested)
    sides = Side(phrase.name(tested), name.wording, 0, 0.0, phrase, name.query, name.covers, 1.0), other
    measures = measures_of(found.figures, row, tested.corpus.labels, *sides, tested.design)
    return Contrast(kind="phrase", word=rarest, phrase=phrase.phrase, part=part.phrase, **measures)
