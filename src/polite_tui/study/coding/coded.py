"""The user's codes as uses: for a query, for groups, and in the leaves of a tree."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import lru_cache

import numpy as np

from polite_tui.analysis.arrays import Array, matching_places
from polite_tui.analysis.corpus.cells import column_key
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.errors import PoliteError
from polite_tui.codes.book import Codebook, Given, Item, uses_of
from polite_tui.study.corpora import BuiltCorpus, OpenCorpus

CODE_COLUMN, NOT_CODED = "code", "(not coded)"


def coded_so(opened: OpenCorpus, name: str, *, with_suggestions: bool) -> Uses:
    from polite_tui.study.coding.suggestions import suggested_for

    code = opened.codes.require(name)
    items = [item for item, given in opened.codes.given().items() if given.code == code]
    if with_suggestions:
        if not isinstance(opened, BuiltCorpus):
            raise PoliteError("Suggestions must wait until the trees are built.")
        items += suggested_for(opened, code)
    return uses_of(opened.as_read, sorted(items))


def touches(hits: Uses, coded: Uses) -> Array:
    """Say of each hit whether it overlaps one of the coded uses. A whole text overlaps all that is in it."""
    hit, use = matching_places(hits.rows, coded.rows)
    ours, theirs = hits.spans[hit], coded.spans[use]
    overlaps = (ours[:, 0] < theirs[:, 1]) & (theirs[:, 0] < ours[:, 1])
    return np.isin(np.arange(len(hits)), hit[overlaps | (ours[:, 1] == 0) | (theirs[:, 1] == 0)])


def with_code_column(opened: OpenCorpus) -> Corpus:
    """Give the rows with their codes as one more column, to group by. A column that is so named stays."""
    return _with_code_column(opened.as_read, opened.codes, opened.codes.version)


@lru_cache(maxsize=1)
def _with_code_column(as_read: Corpus, book: Codebook, version: int) -> Corpus:
    codes_in: dict[int, set[str]] = defaultdict(set)
    for item, given in book.given().items():
        codes_in[item.row].add(given.code)
    if not codes_in:
        return as_read
    cells = [NOT_CODED] * len(as_read.texts)
    for row, codes in codes_in.items():
        cells[row] = " + ".join(sorted(codes))
    title = f"my {CODE_COLUMN}" if CODE_COLUMN in map(column_key, as_read.columns) else CODE_COLUMN
    return replace(as_read, columns=as_read.columns | {title: cells})


def codes_by_use(opened: OpenCorpus, given: dict[Item, Given]) -> dict[int, Counter[str]]:
    """Count the codes on each of the lexicon's uses, which stands for all the copies of its text."""
    found = defaultdict[int, Counter[str]](Counter)
    if items := [item for item in given if item.end]:
        first, last = uses_of(opened.as_read, items).runs_in(opened.lexicon)
        for at in np.flatnonzero(first == last).tolist():
            found[int(first[at])][given[items[at]].code] += 1
    return dict(found)


def codes_among(by_use: dict[int, Counter[str]], numbers: Array) -> dict[str, int]:
    """Count the codes on these uses of the lexicon, the commonest first."""
    counts = Counter[str]()
    for number in np.intersect1d(numbers, list(by_use)).tolist():
        counts.update(by_use[number])
    return dict(counts.most_common())
