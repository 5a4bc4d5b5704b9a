"""A corpus's contrasts: listed, filtered, and set beside a second corpus's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from polite_tui.analysis.contrasts.tested import Tested
from polite_tui.analysis.corpus.labels import Labels
from polite_tui.analysis.corpus.words import is_punctuation, word_key
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.figures import TESTED, Figures
from polite_tui.study.contrasts import CandidateKind, Contrast
from polite_tui.study.corpora import BuiltCorpus, ScannedCorpus, TestedCorpus
from polite_tui.study.node_selections import sense_contrast
from polite_tui.study.ordering import ContrastOrder, in_order
from polite_tui.study.phrase_selection import phrase_contrast


@dataclass(frozen=True, eq=False)
class Replication:
    name: str
    labels: Labels
    design: Design
    figures: dict[CandidateKind, Figures]
    """Each row's `pair` is its row in the first corpus."""


@dataclass(frozen=True)
class ContrastFilter:
    """A filter only hides rows: q is always corrected over every candidate of a kind."""

    kind: CandidateKind | None = None
    word: str = ""
    lean: str | None = None
    punctuation: bool = False
    by_prefix: bool = False
    """The word is still being typed, so any word that starts with it passes."""

    def passes(self, contrast: Contrast) -> bool:
        if self.kind not in (None, contrast.kind) or self.lean not in (None, contrast.lean):
            return False
        wanted = word_key(self.word.strip())
        shows_punctuation = self.punctuation or is_punctuation(wanted)
        if not shows_punctuation and _has_idle_marks(contrast):
            return False
        if not wanted:
            return True
        if self.by_prefix:
            return any(word.startswith(wanted) for word in contrast.words)
        return wanted in contrast.words


class Findings:
    """The findings are the phrases, and the senses too once the corpus is built."""

    def __init__(
        self,
        scanned: TestedCorpus,
        kind: CandidateKind | None = None,
        replication: Replication | None = None,
    ) -> None:
        self.scanned, self.replication = scanned, replication
        self.tested: dict[CandidateKind, Tested] = {}
        if kind != "sense":
            self.tested["phrase"] = scanned.phrases
        if kind != "phrase" and isinstance(scanned, BuiltCorpus):
            self.tested["sense"] = scanned.senses.tested

    @property
    def candidates(self) -> int:
        return sum(len(tested.figures) for tested in self.tested.values())

    @property
    def confirmed(self) -> int:
        return sum(int(tested.figures.confirmed.sum()) for tested in self.tested.values())

    def listed(
        self,
        wanted: ContrastFilter | None = None,
        order: ContrastOrder = "evidence",
        *,
        unconfirmed: bool = False,
    ) -> list[Contrast]:
        require_speakers(self.scanned)
        found = []
        for kind, tested in self.tested.items():
            found += self._contrasts(kind, np.flatnonzero(tested.figures.confirmed | unconfirmed).tolist())
        return in_order(filter(wanted.passes, found) if wanted else found, order)

    def first_untested(self) -> str | None:
        for kind, tested in self.tested.items():
            if len(rows := np.flatnonzero(tested.figures.untested != TESTED)):
                return self._contrasts(kind, [int(rows[0])])[0].untested
        return None

    def detectable(self) -> tuple[float, float]:
        """Give the effect that the best-attested candidate would need to be confirmed, and a typical one."""
        tested = [each.figures for each in self.tested.values() if len(each.figures)]
        effects = np.concatenate([figures.detectable() for figures in tested])
        return float(effects.min()), float(np.median(effects))

    def _contrasts(self, kind: CandidateKind, rows: Sequence[int]) -> list[Contrast]:
        if kind == "phrase":
            found = [phrase_contrast(self.scanned, row) for row in rows]
        else:
            assert isinstance(self.scanned, BuiltCorpus)
            found = [sense_contrast(self.scanned, row) for row in rows]
        if self.replication is None or kind not in self.replication.figures:
            return found
        figures, labels = self.replication.figures[kind], self.replication.labels
        design = self.replication.design
        row_there = {row: there for there, row in enumerate(figures.pair.tolist())}
        for place, row in enumerate(rows):
            cross = (
                found[place].measured_as(figures, row_there[row], labels, design)
                if row in row_there
                else None
            )
            found[place] = replace(found[place], cross=cross, cross_corpus=self.replication.name)
        return found


def _has_idle_marks(contrast: Contrast) -> bool:
    """A question mark or an exclamation mark is a choice of wording. Its senses only echo their sentences."""
    telling = ("?", "!") if contrast.kind == "phrase" else ()
    return any(is_punctuation(word) and word not in telling for word in contrast.words)


def has_one_speaker(scanned: ScannedCorpus) -> bool:
    column = scanned.as_read.origin.speaker_column
    return any(each.name == column and each.count == 1 for each in scanned.design.groupings)


def require_speakers(scanned: ScannedCorpus) -> None:
    if has_one_speaker(scanned):
        raise CorpusError(
            f"All texts of {scanned.corpus.name} have one speaker, so no contrast can be tested across "
            "speakers. Without --speaker-column they can be tested, and tell of that speaker only."
        )
