"""The user's own question: a selection's uses, set against another's or against all other texts."""

from dataclasses import dataclass, field

import numpy as np

from polite_tui.analysis.arrays import Array, distinct, joined_ranges, stable_order
from polite_tui.analysis.corpus.units import NO_UNIT
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.cues.hints import cure_for, hint_for
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.statistics.figures import DETERMINED
from polite_tui.codes.agreement import Checks
from polite_tui.study.concordance import Order, UsesFilter, select
from polite_tui.study.contrasts import Contrast, Side, measures_of
from polite_tui.study.corpora import ScannedCorpus
from polite_tui.study.findings import require_speakers
from polite_tui.study.selection import Everything, Selections
from polite_tui.study.sides import Sides
from polite_tui.study.subject import Subject
from polite_tui.study.summary import Summariser, Summary


@dataclass(frozen=True, kw_only=True, eq=False)
class Search(Summary):
    """A search holds what a query finds. Its p is that of a single test, and is never corrected."""

    query: str
    against: str | None
    contrast: Contrast | None
    untested: str | None = None
    """This says why there is no contrast."""
    uses: Uses = field(repr=False)
    other_uses: Uses | None = field(repr=False)
    scanned: ScannedCorpus = field(repr=False)
    selections: Selections = field(default=(), repr=False)

    @property
    def hits(self) -> list[Example]:
        """List each hit in each row of the file, in the file's order."""
        uses = self.concordance()
        return [uses.example(index) for index in range(len(uses))]

    @property
    def checks(self) -> tuple[Checks, ...]:
        return _checks(self.scanned, self.selections)

    @property
    def hint(self) -> str | None:
        """Say what a query without hits may have meant."""
        return None if self.uses else hint_for(self.query)

    @property
    def title(self) -> str:
        return f"{self.query} against {self.against}" if self.against else self.query

    @property
    def subject(self) -> Subject:
        return Subject(self.selections, self.title, contrast=self.contrast)

    def concordance(self, order: Order | None = None) -> Uses:
        """Sort the hits. Without an order, they come as in the file."""
        if order:
            return select(self.uses, UsesFilter(order, split=None), self.scanned.lexicon)
        return self.uses[stable_order(self.uses.rows)]

    def require_contrast(self) -> Contrast:
        if self.contrast is None:
            raise PoliteError(self.untested)
        return self.contrast


def search(scanned: ScannedCorpus, selections: Selections, label: str | None = None) -> Search:
    """Of three labels or more, `label` is the one to compare."""
    first, second = (*selections, Everything())[:2]
    sides, has_second = Sides.between(scanned, first, second), second != Everything()
    contrast = untested = None
    try:
        contrast = _single_test(scanned, (first, second), sides, label)
    except PoliteError as error:
        untested = str(error)
    return Search(
        **vars(Summariser(scanned.as_read, sides.design).of(sides.found[0].rows)),
        query=first.name(scanned),
        against=second.name(scanned) if has_second else None,
        contrast=contrast,
        untested=untested,
        uses=sides.found[0],
        other_uses=sides.found[1] if has_second else None,
        scanned=scanned,
        selections=selections,
    )


def _single_test(scanned: ScannedCorpus, pair: Selections, sides: Sides, label: str | None) -> Contrast:
    corpus, design = scanned.as_read, sides.design
    _require_both_sides(scanned, pair, sides)
    from polite_tui.analysis.statistics.contrast import contrast
    from polite_tui.analysis.statistics.sets import Pairs

    tries = 1 if label else len(design.labels)
    figures = contrast(Pairs.of_masks(*sides.is_counted), design, _own_words(scanned, sides), tries)
    row = corpus.labels.names.index(label) if label and len(figures) > 1 else int(figures.p.argmin())
    named = []
    for side, other in ((0, 1), (1, 0)):
        includes_the_other = not (sides.is_counted[other] & ~sides.has_use[side]).any()
        named.append(Side.unmeasured(scanned, pair[side], beyond=pair[other] if includes_the_other else None))
    queries = tuple(selection.name(scanned) for selection in pair if selection != Everything())
    measures = measures_of(figures, row, corpus.labels, named[0], named[1], design)
    if figures.untested[row] == DETERMINED:
        raise PoliteError(
            f"There is nothing to test, since {measures['untested']}. Leave out that --control."
        )
    checks, lost = _checks(scanned, pair), sum(selection.lost_codes(scanned) for selection in pair)
    return Contrast(kind="query", word=None, queries=queries, checks=checks, lost_codes=lost, **measures)


def _checks(scanned: ScannedCorpus, selections: Selections) -> tuple[Checks, ...]:
    return tuple(dict.fromkeys(each for selection in selections for each in selection.checks(scanned)))


def _own_words(scanned: ScannedCorpus, sides: Sides) -> Array | None:
    """Say how much more the words of the hits add to the prediction on the first side than on the second."""
    lexicon, unit_of, weights = scanned.lexicon, sides.design.unit_of, sides.design.word_weights
    if weights is None:
        return None
    added = np.zeros((2, weights.shape[1]))
    for side, (found, is_counted) in enumerate(zip(sides.found, sides.is_counted, strict=True)):
        if sides.selections[side] == Everything():
            continue
        first, last = found.runs_in(lexicon)
        units = unit_of.take(found.rows)
        sizes = (last - first + 1).clip(min=0) * (is_counted.take(units) & (units != NO_UNIT))
        words = lexicon.word_of.take(joined_ranges(first, sizes))
        once_a_unit = distinct((np.repeat(units, sizes) << 32) + words) & 0xFFFFFFFF
        added[side] = weights.take(once_a_unit, axis=0).sum(axis=0) / np.count_nonzero(is_counted)
    return np.array([added[0] - added[1]])


def _require_both_sides(scanned: ScannedCorpus, pair: Selections, sides: Sides) -> None:
    corpus = scanned.as_read
    corpus.require_outcomes("A comparison needs")
    require_speakers(scanned)
    for selection, uses, has_use in zip(pair, sides.found, sides.has_use, strict=True):
        if not has_use.any():
            texts = "no text with a label or a score" if uses else "nothing"
            name = selection.name(scanned)
            raise PoliteError(f"“{name}” finds {texts} in {corpus.title}. {cure_for(name)}")
    if not all(map(np.any, sides.is_counted)):
        same = "Every text has it" if pair[1] == Everything() else "Both queries find the same texts"
        raise PoliteError(f"{same}, so there is nothing to compare. Try a narrower query.")
