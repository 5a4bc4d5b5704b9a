"""The user's own question: a selection's uses, set against another's or against all other texts."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from polite_tui.analysis.arrays import Array, distinct, first_places, joined_ranges, marked, stable_order
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.pools import SPLIT_OF_NAME, Pools
from polite_tui.analysis.corpus.units import NO_UNIT
from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.corpus.words import word_key
from polite_tui.analysis.cues.query import cure_for, hint_for
from polite_tui.analysis.errors import CorpusError, PoliteError
from polite_tui.analysis.progress import stop_if_unwanted
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.figures import DETERMINED
from polite_tui.build.answers import matching_outcomes_of
from polite_tui.build.steps import Steps
from polite_tui.codes.book import Checks
from polite_tui.questions.contrasts import Contrast, Side, Subject, measures_of
from polite_tui.questions.selection import Everything, Selection, Selections, label_named

UsesOrder = Literal["typicality", "left context", "right context", "label"]
_CONTEXT_WORDS = 4


@dataclass(frozen=True)
class UsesFilter:
    order: UsesOrder = "typicality"
    """Uses come with the most typical first, so this order leaves them as they are."""
    containing: str = ""
    label: str | None = None
    split: str | None = "train"


def select(steps: Steps, uses: Uses, wanted: UsesFilter) -> Uses:
    if wanted.split and not uses.corpus.untrainable:
        uses = uses[uses.split_of == SPLIT_OF_NAME[wanted.split]]
    if wanted.label:
        uses = uses[uses.label_of == uses.corpus.labels.names.index(wanted.label)]
    if part := word_key(wanted.containing):
        uses = uses[np.array([part in text.lower().replace("’", "'") for text in uses.texts], bool)]
    return _sorted(uses, wanted.order, steps.lexicon)


def _sorted(uses: Uses, order: UsesOrder, lexicon: Lexicon) -> Uses:
    if order == "typicality":
        return uses
    if order == "label":
        return uses[np.argsort(uses.label_of, kind="stable")]
    first, last = uses.runs_in(lexicon)
    numbers, side = (first, -1) if order == "left context" else (last, 1)
    numbers = numbers.clip(0, len(lexicon.word_of) - 1)  # A hit of only spaces has no word.
    # Words are numbered alphabetically, so their numbers sort as they do. The last key counts most.
    keys = [lexicon.neighbours(numbers, side * step) for step in range(_CONTEXT_WORDS, 0, -1)]
    return uses[np.lexsort(keys)]


@dataclass(frozen=True, kw_only=True, eq=False)
class Summary:
    n: int
    """This counts the distinct texts, or another unit if one was chosen, with a label or without."""
    mean: float | None
    """This is the mean score, or the share of the second of two labels. It is None if there is neither."""
    shares: dict[str, float]
    """Each label has this share of the labelled texts."""


class Summariser:
    def __init__(self, as_read: Corpus, design: Design) -> None:
        self._names, self._design = as_read.labels.names, design
        self._label_of = _labels_of_pools(as_read, design.pools)

    def of(self, rows: Array) -> Summary:
        design = self._design
        label_of = self._label_of[distinct(design.pools.of_row.take(rows))]
        counts = np.bincount(label_of[label_of != NO_LABEL], minlength=len(self._names))
        shares = dict(zip(self._names, (counts / counts.sum()).tolist(), strict=True)) if counts.any() else {}
        units = distinct(design.unit_of.take(rows))
        values = design.values.take(units[units != NO_UNIT], axis=0)
        has_mean = len(values) > 0 and values.shape[1] == 1
        return Summary(n=len(label_of), mean=float(values.mean()) if has_mean else None, shares=shares)


@lru_cache(maxsize=1)
def _labels_of_pools(as_read: Corpus, pools: Pools) -> Array:
    """This is kept, since each keystroke of a query asks for it."""
    return pools.majority(as_read.label_of)


@dataclass(frozen=True, eq=False)
class Sides:
    design: Design
    """It tells apart the copies of a text that the selections tell apart."""
    found: tuple[Uses, Uses]
    """These are all the uses of each selection."""
    selections: tuple[Selection, Selection]
    unit_of: Array
    has_use: tuple[Array, Array]
    """These say of each unit whether each selection has a use in it."""

    @classmethod
    def between(
        cls, steps: Steps, first: Selection, second: Selection, *, needs_outcome: bool = True
    ) -> "Sides":
        found = first.uses(steps), second.uses(steps)
        design = steps.design.about(steps.as_read, sorted({*first.about(steps), *second.about(steps)}))
        if first.needs_trees(steps) or second.needs_trees(steps):  # Trees place only the sample.
            found = steps.sample.keep(found[0]), steps.sample.keep(found[1])
        for selection, uses in zip((first, second), found, strict=True):
            if (part_of := selection.parts(steps, uses)) is not None:
                design = design.parted_by(steps.as_read, part_of)
        unit_of, units = design.unit_of, design.units
        if not needs_outcome:
            unit_of, units = design.pools.of_row, len(design.pools)

        def has_use(selection: Selection, uses: Uses) -> Array:
            if selection == Everything() and len(uses) == len(unit_of):
                return np.ones(units, bool)
            return marked(unit_of.take(uses.rows), units)

        return cls(
            design, found, (first, second), unit_of, (has_use(first, found[0]), has_use(second, found[1]))
        )

    @cached_property
    def is_counted(self) -> tuple[Array, Array]:
        """Say of each unit whether it counts on each side.

        A unit on both sides is left out, unless one side lies within the other, and so keeps its units.
        """
        ours, theirs = self.has_use
        only_ours, only_theirs = ours & ~theirs, theirs & ~ours
        if not only_ours.any():
            return ours, only_theirs
        return only_ours, only_theirs if only_theirs.any() else theirs

    def counted(self, side: int) -> Uses:
        """Give one use for each unit that counts on a side."""
        uses = self.found[side]
        if self.design.is_pooled:  # Or each participant would be shown by their greeting.
            uses = _to_read(uses, self.selections[side])
        uses = _once_a_unit(uses, self.unit_of)
        return uses[self.is_counted[side][self.unit_of[uses.rows]]]


def sides_of(steps: Steps, contrast: Contrast) -> tuple[Uses, Uses]:
    """Give each side's sentences. Of a contrast in a rate, these are the ones that have what is counted."""
    first, second, rate_of = contrast.a.selection, contrast.b.selection, contrast.rate_of
    sides = Sides.between(steps, first, second, needs_outcome=rate_of is None)
    if rate_of is None:
        ours, theirs = sides.counted(0), sides.counted(1)
    else:
        hits, pool_of = rate_of.uses(steps), sides.design.pools.of_row
        ours, theirs = (_once_a_unit(hits[side[pool_of[hits.rows]]], pool_of) for side in sides.is_counted)
    return _to_read(ours, first), _to_read(theirs, second)


def _once_a_unit(uses: Uses, unit_of: Array) -> Uses:
    units = unit_of[uses.rows]
    is_first = first_places(units, len(unit_of) + 1)[units] == np.arange(len(units))
    return uses[is_first & (units != NO_UNIT)]


def _to_read(uses: Uses, selection: Selection) -> Uses:
    if selection.IS_RANKED:
        return uses
    # Sorted by text first, so that the sample does not depend on the order of the file.
    by_text = stable_order(uses.analysed_rows)
    return uses[np.random.default_rng(0).permutation(by_text)]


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
    steps: Steps = field(repr=False)
    selections: Selections = field(default=(), repr=False)

    @property
    def hits(self) -> list[Example]:
        """List each hit in each row of the file, in the file's order."""
        uses = self.concordance()
        return [uses.example(index) for index in range(len(uses))]

    @property
    def checks(self) -> tuple[Checks, ...]:
        return _checks(self.steps, self.selections)

    @property
    def needs_trees(self) -> bool:
        return any(each.needs_trees(self.steps) for each in self.selections)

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

    def concordance(self, order: UsesOrder | None = None) -> Uses:
        """Sort the hits. Without an order, they come as in the file."""
        if order:
            return select(self.steps, self.uses, UsesFilter(order, split=None))
        return self.uses[stable_order(self.uses.rows)]

    def require_contrast(self) -> Contrast:
        if self.contrast is None:
            raise PoliteError(self.untested)
        return self.contrast


def search(steps: Steps, selections: Selections, label: str | None = None) -> Search:
    """Of three labels or more, `label` is the one to compare."""
    first, second = (*selections, Everything())[:2]
    sides, has_second = Sides.between(steps, first, second), second != Everything()
    contrast = untested = None
    try:
        contrast = _single_test(steps, (first, second), sides, label)
    except PoliteError as error:
        untested = str(error)
    return Search(
        **vars(Summariser(steps.as_read, sides.design).of(sides.found[0].rows)),
        query=first.name(steps),
        against=second.name(steps) if has_second else None,
        contrast=contrast,
        untested=untested,
        uses=sides.found[0],
        other_uses=sides.found[1] if has_second else None,
        steps=steps,
        selections=selections,
    )


def _single_test(steps: Steps, pair: Selections, sides: Sides, label: str | None) -> Contrast:
    corpus, design = steps.as_read, sides.design
    _require_both_sides(steps, pair, sides)
    from polite_tui.analysis.statistics.contrast import contrast
    from polite_tui.analysis.statistics.sets import Pairs

    tries = 1 if label else len(design.labels)
    stop_if_unwanted()
    own_words = _own_words(steps, sides)
    stop_if_unwanted()
    figures = contrast(Pairs.of_masks(*sides.is_counted), design, own_words, tries)
    stop_if_unwanted()
    row = corpus.labels.names.index(label) if label and len(figures) > 1 else int(figures.p.argmin())
    named = []
    for side, other in ((0, 1), (1, 0)):
        includes_the_other = not (sides.is_counted[other] & ~sides.has_use[side]).any()
        named.append(Side.unmeasured(steps, pair[side], beyond=pair[other] if includes_the_other else None))
    measures = measures_of(figures, row, corpus.labels, named[0], named[1], design)
    if figures.untested[row] == DETERMINED:
        raise PoliteError(
            f"There is nothing to test, since {measures['untested']}. Leave out that --control."
        )
    checks, lost = _checks(steps, pair), sum(selection.lost_codes(steps) for selection in pair)
    return Contrast(kind="query", word=None, checks=checks, lost_codes=lost, **measures)


def _checks(steps: Steps, selections: Selections) -> tuple[Checks, ...]:
    return tuple(dict.fromkeys(each for selection in selections for each in selection.checks(steps)))


def _own_words(steps: Steps, sides: Sides) -> Array | None:
    """Say how much more the words of the hits add to the prediction on the first side than on the second."""
    lexicon, unit_of, weights = steps.lexicon, sides.design.unit_of, sides.design.word_weights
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


def _require_both_sides(steps: Steps, pair: Selections, sides: Sides) -> None:
    corpus = steps.as_read
    corpus.require_outcomes("A comparison needs")
    require_speakers(steps)
    for selection, uses, has_use in zip(pair, sides.found, sides.has_use, strict=True):
        if not has_use.any():
            texts = "no text with a label or a score" if uses else "nothing"
            name = selection.name(steps)
            raise PoliteError(f"“{name}” finds {texts} in {corpus.title}. {cure_for(name)}")
    if not all(map(np.any, sides.is_counted)):
        same = "Every text has it" if pair[1] == Everything() else "Both queries find the same texts"
        raise PoliteError(f"{same}, so there is nothing to compare. Try a narrower query.")


def replicate_search(found: Search, other: Steps) -> Contrast:
    """Give the search's contrast, with the same question's answer in the other corpus beside it."""
    contrast, ours = found.require_contrast(), found.steps
    matching_outcomes_of(ours, other)
    if found.needs_trees:
        raise PoliteError(
            "A cluster or a sense belongs to one corpus. `contrasts --cross` replicates senses."
        )
    label = label_named(other.corpus.labels, contrast.label) if len(ours.corpus.labels) > 2 else None
    there = search(other, found.selections, label).contrast
    return replace(contrast, cross=there, cross_corpus=other.corpus.name)


def has_one_speaker(steps: Steps) -> bool:
    column = steps.as_read.origin.speaker_column
    return any(each.name == column and each.count == 1 for each in steps.design.groupings)


def require_speakers(steps: Steps) -> None:
    if has_one_speaker(steps):
        raise CorpusError(
            f"All texts of {steps.corpus.name} have one speaker, so no contrast can be tested across "
            "speakers. Without --speaker-column they can be tested, and tell of that speaker only."
        )
