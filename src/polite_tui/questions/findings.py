"""The contrasts that are found unasked: listed, filtered, folded, and set beside a second corpus's."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from polite_tui.analysis.contrasts.tested import Tested
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.corpus.words import is_punctuation, word_key
from polite_tui.analysis.cues.phrases import START, Phrase, find_phrase, query_of
from polite_tui.analysis.cues.spelling import Name
from polite_tui.analysis.statistics.figures import FALSE_DISCOVERY_RATE, TESTED, Figures
from polite_tui.build.answers import replicated_phrases, replicated_senses
from polite_tui.build.steps import Steps
from polite_tui.questions.contrasts import CandidateKind, Contrast, ContrastOrder, Side, in_order, measures_of
from polite_tui.questions.node_selections import sense_contrast
from polite_tui.questions.search import require_speakers, sides_of
from polite_tui.questions.selection import Everything, Selection, Selections

SAME_TEXTS = 0.5
"""Two sides are alike if they share this much of the texts that either has."""


@dataclass(frozen=True)
class PhraseSelection(Selection):
    KIND = "phrase"
    CHOOSES_OTHER_SIDE = True

    phrase: Phrase

    def name(self, steps: Steps) -> str:
        return query_of(self.phrase)

    def naming(self, steps: Steps) -> Name:
        return Name(steps.speller.phrase(self.phrase), query_of(self.phrase), 1.0, 1.0, [self.phrase])

    def uses(self, steps: Steps) -> Uses:
        runs = find_phrase(steps.lexicon, steps.cues, self.phrase)
        return Uses.between(steps.corpus, steps.lexicon, *runs).in_each_copy(steps.as_read)

    @property
    def words(self) -> list[str]:
        return [word for word in self.phrase if word != START]

    def corrected_contrast(self, steps: Steps, others: Selections) -> Contrast | None:
        """With many labels, this is the contrast in the label that the phrase tells most surely."""
        tested = steps.phrases
        rows = [row for row, phrase in enumerate(tested.phrases) if phrase == self.phrase]
        return phrase_contrast(steps, min(rows, key=lambda row: tested.figures.p[row])) if rows else None


def phrase_contrast(steps: Steps, row: int) -> Contrast:
    found, lexicon = steps.phrases, steps.lexicon
    phrase, part = PhraseSelection(found.phrases[row]), PhraseSelection(found.parts[row])
    rarest = min(part.words or phrase.words, key=lambda word: len(lexicon.uses_of(lexicon.numbers[word])))
    other = Side.unmeasured(steps, part if part.words else Everything(), beyond=phrase)
    is_finding = found.figures.q[row] <= FALSE_DISCOVERY_RATE  # Completing thousands of names takes seconds.
    name = steps.speller.completed(phrase.phrase) if is_finding else phrase.naming(steps)
    sides = Side(phrase.name(steps), name.wording, 0, 0.0, phrase, name.query, name.covers, 1.0), other
    measures = measures_of(found.figures, row, steps.corpus.labels, *sides, steps.design)
    return Contrast(kind="phrase", word=rarest, **measures)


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
    """The findings are the phrases, the senses, or by default both. Phrases alone load no encoder."""

    def __init__(self, steps: Steps, kind: CandidateKind | None = None, cross: Steps | None = None) -> None:
        self.steps, self.cross = steps, cross
        self.tested: dict[CandidateKind, Tested] = {}
        self._replicated: dict[CandidateKind, Figures] = {}
        if kind != "sense":
            self.tested["phrase"] = steps.phrases
            if cross:
                self._replicated["phrase"] = replicated_phrases(steps, cross)
        if kind != "phrase":
            if cross:  # This comes first, so that labels which do not match are refused before a build.
                self._replicated["sense"] = replicated_senses(steps, cross)
            self.tested["sense"] = steps.senses.tested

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
        require_speakers(self.steps)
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
        contrast_at = phrase_contrast if kind == "phrase" else sense_contrast
        found = [contrast_at(self.steps, row) for row in rows]
        if (other := self.cross) is None:
            return found
        figures = self._replicated[kind]
        row_there = {row: there for there, row in enumerate(figures.pair.tolist())}
        for place, row in enumerate(rows):
            ours, cross = found[place], None
            if row in row_there:
                measures = measures_of(
                    figures, row_there[row], other.corpus.labels, ours.a, ours.b, other.design
                )
                cross = replace(ours, **measures)
            found[place] = replace(ours, cross=cross, cross_corpus=other.corpus.name)
        return found


def _has_idle_marks(contrast: Contrast) -> bool:
    """A question mark or an exclamation mark is a choice of wording. Its senses only echo their sentences."""
    telling = ("?", "!") if contrast.kind == "phrase" else ()
    return any(is_punctuation(word) and word not in telling for word in contrast.words)


@dataclass(frozen=True, eq=False)
class FoldedRow:
    contrast: Contrast
    echoes: list[Contrast] = field(default_factory=list)


class Folding:
    """Overlaps are found once, so that folding is quick under any filter. Only confirmed rows fold."""

    def __init__(self, steps: Steps, contrasts: Sequence[Contrast]) -> None:
        self.contrasts = contrasts
        """The confirmed ones come first."""
        self._like = _find_likes(steps, [contrast for contrast in contrasts if contrast.confirmed])

    def folded(self, wanted: ContrastFilter, order: ContrastOrder = "evidence") -> list[FoldedRow]:
        """Each row joins the earliest row that it is like."""
        rows: list[FoldedRow] = []
        place_of: dict[int, int] = {}
        number_of = {id(contrast): number for number, contrast in enumerate(self.contrasts)}
        for contrast in in_order(filter(wanted.passes, self.contrasts), order):
            number = number_of[id(contrast)]
            if places := [place_of[other] for other in self._like.get(number, ()) if other in place_of]:
                rows[min(places)].echoes.append(contrast)
            else:
                place_of[number] = len(rows)
                rows.append(FoldedRow(contrast))
        return rows


def _find_likes(steps: Steps, contrasts: list[Contrast]) -> dict[int, set[int]]:
    from polite_tui.analysis.statistics.sets import sets_of_units, sizes_of

    if not contrasts:
        return {}
    units = [steps.design.unit_of[side.rows] for contrast in contrasts for side in sides_of(steps, contrast)]
    sets = sets_of_units(units, steps.design.units)
    firsts, seconds = sets[0::2], sets[1::2]
    like: dict[int, set[int]] = {number: set() for number in range(len(contrasts))}
    # Second sides are never compared with each other: most are just the word's remaining uses.
    for others, is_second in ((firsts, False), (seconds, True)):
        shared = (firsts @ others.T).tocoo()
        either = sizes_of(firsts)[shared.row] + sizes_of(others)[shared.col] - shared.data
        close = shared.data >= SAME_TEXTS * either
        for one, other in zip(shared.row[close].tolist(), shared.col[close].tolist(), strict=True):
            if _agree(contrasts[one], contrasts[other], is_second):
                like[one].add(other)
                like[other].add(one)
    return like


def _agree(one: Contrast, other: Contrast, other_is_second: bool) -> bool:
    """Say whether two sides with the same texts stand out in the same way."""
    if other_is_second and other.kind != "sense":
        return False
    if one.label != other.label:
        return True  # More of one label is less of another.
    same_sign = (one.effect > 0) == (other.effect > 0)
    return same_sign != other_is_second
