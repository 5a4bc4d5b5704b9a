"""The user's own question: a query's hits, set against another query's or against all other texts."""

from dataclasses import dataclass, field, replace

import numpy as np

from polite_tui.analysis.corpus.uses import Example, Uses
from polite_tui.analysis.errors import PoliteError
from polite_tui.study.concordance import Order, UsesFilter, select
from polite_tui.study.contrasts import Contrast, measures_of
from polite_tui.study.corpora import ScannedCorpus
from polite_tui.study.findings import require_speakers
from polite_tui.study.hits import find_hits
from polite_tui.study.sides import sides_between
from polite_tui.study.summary import Summariser, Summary


@dataclass(frozen=True, kw_only=True, eq=False)
class Search(Summary):
    """What a query finds. Its p is that of a single test, and is never corrected."""

    query: str
    against: str | None
    contrast: Contrast | None
    untested: str | None = None
    """Why there is no contrast."""
    uses: Uses = field(repr=False)
    other_uses: Uses | None = field(repr=False)
    scanned: ScannedCorpus = field(repr=False)

    @property
    def hits(self) -> list[Example]:
        """One for each hit in each row of the file, in its order."""
        uses = self.concordance()
        return [uses.example(index) for index in range(len(uses))]

    @property
    def title(self) -> str:
        return f"{self.query} against {self.against}" if self.against else self.query

    def concordance(self, order: Order | None = None) -> Uses:
        """With a line for each row of the file. Without an order, the file's."""
        as_read, lexicon = self.scanned.as_read, self.scanned.lexicon
        if order:
            return select(self.uses, UsesFilter(order, split=None), lexicon).in_each_copy(as_read)
        uses = self.uses.in_each_copy(as_read)
        return uses[np.argsort(uses.rows, kind="stable")]

    def require_contrast(self) -> Contrast:
        if self.contrast is None:
            raise PoliteError(self.untested)
        return self.contrast


def search(
    scanned: ScannedCorpus, query: str, against: str | None = None, label: str | None = None
) -> Search:
    """Of three labels or more, `label` is the one to compare."""
    queries = [query.strip(), against.strip()] if against else [query.strip()]
    found = [find_hits(scanned, each) for each in queries]
    contrast = untested = None
    try:
        contrast = _contrast(scanned, queries, found, label)
    except PoliteError as error:
        untested = str(error)
    return Search(
        **vars(Summariser(scanned).of(found[0])),
        query=queries[0],
        against=queries[1] if against else None,
        contrast=contrast,
        untested=untested,
        uses=found[0],
        other_uses=found[1] if against else None,
        scanned=scanned,
    )


def _contrast(scanned: ScannedCorpus, queries: list[str], found: list[Uses], label: str | None) -> Contrast:
    corpus, outcomes = scanned.corpus, scanned.outcomes
    corpus.require_outcomes("A comparison needs")
    require_speakers(scanned)
    for query, uses in zip(queries, found, strict=True):
        if not corpus.has_outcome[uses.rows].any():
            texts = "no text with a label or a score" if uses else "nothing"
            raise PoliteError(f"“{query}” finds {texts} in {corpus.title}. Try a wider query.")
    sides = sides_between(*found)
    if not all(sides):
        same = "Both queries find the same texts" if len(queries) > 1 else "Every text has it"
        raise PoliteError(f"{same}, so there is nothing to compare. Try a narrower query.")
    from polite_tui.analysis.statistics.contrast import contrast
    from polite_tui.analysis.statistics.sets import Pairs, sets_of_units

    sets = sets_of_units([outcomes.unit_of[side.rows] for side in sides], outcomes.units)
    figures = contrast(Pairs.apart(sets[0], sets[1]), outcomes)
    if label and len(figures) > 1:
        row = corpus.labels.names.index(label)
    else:  # Picking the clearest of many labels costs a factor, as Bonferroni has it.
        row = int(figures.p.argmin())
        figures = replace(figures, p=(figures.p * len(figures)).clip(max=1))
    names = [(name, name) for name in _side_names(corpus.noun, queries, found, sides)]
    return Contrast(
        kind="query", word=None, queries=tuple(queries), **measures_of(figures, row, corpus.labels, names)
    )


def _side_names(noun: str, queries: list[str], found: list[Uses], sides: tuple[Uses, Uses]) -> list[str]:
    if len(queries) == 1:
        return [queries[0], f"all other {noun}"]
    includes_the_other = [np.isin(sides[1 - side].rows, found[side].rows).all() for side in (0, 1)]
    return [
        f"other {query}" if includes else query
        for query, includes in zip(queries, includes_the_other, strict=True)
    ]
